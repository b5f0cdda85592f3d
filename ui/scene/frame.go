package scene

import (
	"image"
	"slices"
	"sync"

	"redline/compare"
	"redline/compare/align"
	"redline/compare/raster"
)

// Side is one of a scene's two images.
type Side int

// The sides: the baseline or older version, and the capture or newer one.
const (
	Before Side = iota
	After
)

// Frame maps both images onto one plane, the view, either unaligned or aligned.
type Frame struct {
	Size   image.Point
	images [2]*raster.Image
	// layouts map each image into the view, as a comparison's layout maps the baseline into the capture.
	layouts [2]align.Layout
	// Layers draw each side. One is nil where the scene has no such image.
	Layers [2]*Layer
	// diffs draw the diff image, without and with the forgiven noise.
	diffs [2]*Layer
	// removedAreas maps the capture's marker box of each removed block to the rows inserted for it in the view.
	removedAreas map[image.Rectangle]image.Rectangle
}

func newUnalignedFrame(images [2]*raster.Image, comparison *compare.Comparison) *Frame {
	f := &Frame{images: images}
	for side, source := range images {
		if source != nil {
			f.Size = image.Pt(max(f.Size.X, source.Width), max(f.Size.Y, source.Height))
			f.layouts[side] = align.NewIdentityLayout(source.Size(), source.Size())
			f.Layers[side] = newLayer(source.Size(), func() *raster.Image { return source })
		}
	}
	for noise := range f.diffs {
		if comparison != nil {
			f.diffs[noise] = newLayer(comparison.Capture.Size(), func() *raster.Image { return comparison.RenderDiff(noise == 1) })
		}
	}
	return f
}

// newAlignedFrame keeps the capture's layout, but inserts full-width rows where a block was removed.
// The baseline is warped to match, with gaps where only the capture has content.
func newAlignedFrame(comparison *compare.Comparison, unaligned *Frame) *Frame {
	f := &Frame{images: unaligned.images, removedAreas: map[image.Rectangle]image.Rectangle{}}
	removed := slices.DeleteFunc(slices.Clone(comparison.Edits), func(edit align.Edit) bool { return !edit.Removed || edit.IsVerticalStrip })
	slices.SortStableFunc(removed, func(x, y align.Edit) int { return x.CaptureRow - y.CaptureRow })
	f.Size = image.Pt(max(comparison.Baseline.Width, comparison.Width), comparison.Height)
	for _, edit := range removed {
		top := edit.CaptureRow + f.Size.Y - comparison.Height
		f.removedAreas[edit.Area] = image.Rect(edit.Area.Min.X, top, edit.Area.Max.X, top+edit.Content.Dy())
		f.Size.Y += edit.Content.Dy()
	}
	f.layouts[Before] = f.insertRemovedRows(comparison.Layout, removed, true)
	f.layouts[Before][len(comparison.Layout)-1].Right = f.Size.X
	f.layouts[After] = f.insertRemovedRows(unaligned.layouts[After], removed, false)

	gaps := sync.OnceValue(func() *raster.Image {
		builder := raster.NewBuilder(f.Size.X, f.Size.Y)
		builder.AddPixels(slices.Repeat([]raster.Pixel{gapPixel}, f.Size.X))
		for builder.RowCount() < f.Size.Y {
			builder.RepeatLastRow()
		}
		return builder.Image()
	})
	newWarpedLayer := func(side Side, source *Layer) *Layer {
		return newLayer(f.Size, func() *raster.Image {
			return closeThinGaps(f.layouts[side], f.Size.Y).WarpBaseline(source.imageAtLevel(0), gaps(), nil)
		})
	}
	f.Layers = [2]*Layer{newWarpedLayer(Before, unaligned.Layers[Before]), newWarpedLayer(After, unaligned.Layers[After])}
	f.diffs = [2]*Layer{newWarpedLayer(After, unaligned.diffs[0]), newWarpedLayer(After, unaligned.diffs[1])}
	return f
}

// insertRemovedRows maps layout from the capture into the view, splitting its runs at each removed block.
// If showRemoved is true, the inserted rows display the removed content in the columns that lost it.
func (f *Frame) insertRemovedRows(layout align.Layout, removed []align.Edit, showRemoved bool) align.Layout {
	out := make(align.Layout, len(layout))
	for i, column := range layout {
		out[i] = align.Column{Left: column.Left, Right: column.Right}
		from, shiftY := 0, 0
		copyUntil := func(to int) {
			for _, run := range column.Runs {
				if top, bottom := max(run.Top, from), min(run.Bottom, to); top < bottom {
					out[i].Runs = append(out[i].Runs, align.Run{Top: top + shiftY, Bottom: bottom + shiftY, DX: run.DX, DY: run.DY + shiftY})
				}
			}
			from = to
		}
		for _, edit := range removed {
			copyUntil(edit.CaptureRow)
			if insertedArea := f.removedAreas[edit.Area]; showRemoved && edit.Content.Min.X < column.Right && column.Left < edit.Content.Max.X {
				out[i].Runs = append(out[i].Runs, align.Run{Top: insertedArea.Min.Y, Bottom: insertedArea.Max.Y, DY: insertedArea.Min.Y - edit.Content.Min.Y})
			}
			shiftY += edit.Content.Dy()
		}
		copyUntil(f.Size.Y)
	}
	return out
}

// DiffLayer returns the layer of the diff image, or nil if the scene has one image.
func (f *Frame) DiffLayer(noise bool) *Layer {
	if noise {
		return f.diffs[1]
	}
	return f.diffs[0]
}

// ToView returns where a box of one image is in the view.
func (f *Frame) ToView(side Side, box image.Rectangle) image.Rectangle {
	if insertedArea, found := f.removedAreas[box]; found && side == After {
		return insertedArea
	}
	return f.layouts[side].EncloseBox(box)
}

// ToSource is the inverse of ToView. It is empty for an area in which side has no content.
func (f *Frame) ToSource(side Side, area image.Rectangle) image.Rectangle {
	area = area.Intersect(image.Rectangle{Max: f.Size})
	if area.Empty() || f.images[side] == nil {
		return image.Rectangle{}
	}
	layout := f.layouts[side]
	last := area.Max.Sub(image.Pt(1, 1))
	box := image.Rectangle{Min: area.Min.Sub(layout.OffsetAt(area.Min)), Max: last.Sub(layout.OffsetAt(last)).Add(image.Pt(1, 0))}
	if layout.HasSourceAt(last) {
		box.Max.Y++
	}
	return box.Intersect(f.images[side].Bounds())
}

// PixelAt returns the position and colour that one image has at a point of the view, if it has any.
func (f *Frame) PixelAt(side Side, point image.Point) (image.Point, raster.Pixel, bool) {
	source := point.Sub(f.layouts[side].OffsetAt(point))
	if !f.layouts[side].HasSourceAt(point) || !source.In(f.images[side].Bounds()) {
		return image.Point{}, 0, false
	}
	return source, f.images[side].Pixel(source.X, source.Y), true
}

// MeasureDistance returns the distance between two points of the view in the image of side, excluding gaps.
func (f *Frame) MeasureDistance(side Side, from, to image.Point) image.Point {
	source := func(p image.Point) image.Point {
		return p.Sub(f.layouts[side].OffsetAt(image.Pt(min(p.X, f.Size.X-1), p.Y)))
	}
	return image.Rectangle{Min: source(from), Max: source(to)}.Canon().Size()
}
