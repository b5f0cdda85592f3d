package scene

import (
	"image"
	"image/draw"
	"math"

	"redline/compare/raster"
)

// These zooms are in points per image pixel.
const (
	maxCloseupZoom = 3
	// minOverviewZoom is the least at which a whole change is recognizable. A larger change is shown in part, at detailZoom.
	minOverviewZoom = 0.3
	detailZoom      = 0.6
)

// These bound the context around a change, in image pixels.
const minCloseupMargin, maxCloseupMargin = 12, 56

// minCloseupWidth, in image pixels, keeps a speck from being shown without what it belongs to.
const minCloseupWidth = 120

// AddCloseupMargins returns the size of a change with its context. The height of a change in text is about
// its font size, so the horizontal margin has room for the neighbouring characters.
func AddCloseupMargins(size image.Point) image.Point {
	margin := min(max(size.Y*3/2, minCloseupMargin), maxCloseupMargin)
	// A change that is wider than a few characters is legible by itself.
	if size.X > 3*maxCloseupMargin {
		margin = minCloseupMargin
	}
	return image.Pt(max(size.X+2*margin, minCloseupWidth), size.Y+2*minCloseupMargin)
}

// CloseupSpec describes a tight before and after of one change.
type CloseupSpec struct {
	// Boxes holds the change's area in each image. If both are zero, the close-up is of the images' tops.
	Boxes [2]image.Rectangle
	// Size is that of one side in screen pixels, and Scale is screen pixels per point.
	Size  image.Point
	Scale float64
}

// Closeup is a rendered CloseupSpec. The side of an absent image is nil.
type Closeup struct {
	Sides [2]*image.RGBA
	// Marked is the After side with a contour around the changed pixels, or that side itself if it has none.
	Marked *image.RGBA
}

// MemorySize returns an upper bound of the close-up's bytes.
func (c Closeup) MemorySize() int {
	byteCount := 0
	for _, pixels := range []*image.RGBA{c.Sides[Before], c.Sides[After], c.Marked} {
		if pixels != nil {
			byteCount += len(pixels.Pix)
		}
	}
	return byteCount
}

// closeupWindow is the part of each image that a close-up shows.
type closeupWindow struct {
	zoom    float64
	size    image.Point
	origins [2]image.Point
}

// Draw renders the close-up of images, of which one may be nil.
func (s CloseupSpec) Draw(images [2]*raster.Image, backdrop Backdrop) Closeup {
	window := s.selectWindow(images)
	var closeup Closeup
	for side, source := range images {
		if source != nil {
			closeup.Sides[side] = window.drawSide(source, Side(side), s.Size, backdrop)
		}
	}
	closeup.Marked = closeup.Sides[After]
	if s.hasBoxes() && images[Before] != nil && images[After] != nil {
		closeup.Marked = drawContour(closeup.Sides[After], window.markChanges(images, s), s.Scale)
	}
	return closeup
}

func (s CloseupSpec) hasBoxes() bool { return s.Boxes != [2]image.Rectangle{} }

func (s CloseupSpec) newWindow(zoom float64) closeupWindow {
	size := image.Pt(int(math.Ceil(float64(s.Size.X)/zoom)), int(math.Ceil(float64(s.Size.Y)/zoom)))
	return closeupWindow{zoom: zoom, size: size}
}

func (s CloseupSpec) selectWindow(images [2]*raster.Image) closeupWindow {
	var extent image.Point
	for _, source := range images {
		if source != nil {
			extent = image.Pt(max(extent.X, source.Width), max(extent.Y, source.Height))
		}
	}
	if !s.hasBoxes() {
		window := s.newWindow(min(float64(s.Size.X)/float64(extent.X), s.Scale))
		origin := clampOrigin(image.Point{}, window.size, extent)
		window.origins = [2]image.Point{origin, origin}
		return window
	}
	needed := AddCloseupMargins(image.Pt(max(s.Boxes[Before].Dx(), s.Boxes[After].Dx()), max(s.Boxes[Before].Dy(), s.Boxes[After].Dy())))
	// An image that is smaller than the margins needs no room for them.
	width, height := min(needed.X, extent.X), min(needed.Y, extent.Y)
	zoom := min(float64(s.Size.X)/float64(width), float64(s.Size.Y)/float64(height), maxCloseupZoom*s.Scale)
	isPartial := zoom < minOverviewZoom*s.Scale && images[Before] != nil && images[After] != nil
	if isPartial {
		zoom = detailZoom * s.Scale
	} else if zoom > s.Scale {
		zoom = math.Floor(zoom) // every image pixel then has the same size
	}
	window := s.newWindow(zoom)
	center := getCenter(s.Boxes[After])
	offset := s.computeOffset()
	if isPartial {
		center = findBusiestPoint(images, s.Boxes[After], offset, window.size)
	}
	window.origins[After] = clampOrigin(center.Sub(window.size.Div(2)), window.size, extent)
	window.origins[Before] = window.origins[After].Add(offset)
	return window
}

// computeOffset returns what to add to a point of the After image to reach its counterpart.
func (s CloseupSpec) computeOffset() image.Point {
	return getCenter(s.Boxes[Before]).Sub(getCenter(s.Boxes[After]))
}

func getCenter(box image.Rectangle) image.Point { return box.Min.Add(box.Size().Div(2)) }

// clampOrigin keeps a window of size within extent, or centers extent in it if that is smaller.
func clampOrigin(origin, size, extent image.Point) image.Point {
	clamp := func(start, length, limit int) int {
		if length >= limit {
			return (limit - length) / 2
		}
		return max(min(start, limit-length), 0)
	}
	return image.Pt(clamp(origin.X, size.X, extent.X), clamp(origin.Y, size.Y, extent.Y))
}

// drawSide slices the window's rows first, so that a tall image is not downsampled as a whole.
func (w closeupWindow) drawSide(source *raster.Image, side Side, size image.Point, backdrop Backdrop) *image.RGBA {
	origin := w.origins[side]
	top := min(max(origin.Y, 0), source.Height-1)
	bottom := max(min(origin.Y+w.size.Y+1, source.Height), top+1)
	offset := image.Pt(ScaleLength(origin.X, w.zoom), ScaleLength(origin.Y-top, w.zoom))
	return NewLayer(source.SliceRows(top, bottom)).DrawArea(image.Rectangle{Max: size}.Add(offset), w.zoom, backdrop)
}

// findBusiestPoint returns the center of the window of size in which box has the most changed detail. It
// counts only pixels at an edge, so that a recoloured background does not outweigh the text on it.
func findBusiestPoint(images [2]*raster.Image, box image.Rectangle, offset, size image.Point) image.Point {
	const cellsPerWindow, maxSampledRows = 4, 400
	cellSize := image.Pt(max(size.X/cellsPerWindow, 1), max(size.Y/cellsPerWindow, 1))
	counts := map[image.Point]int{}
	before, after := make([]raster.Pixel, box.Dx()), make([]raster.Pixel, box.Dx())
	for y := box.Min.Y; y < box.Max.Y; y += box.Dy()/maxSampledRows + 1 {
		images[Before].ReadRow(before, box.Min.X+offset.X, y+offset.Y)
		images[After].ReadRow(after, box.Min.X, y)
		for x := 1; x < len(after); x++ {
			if before[x] != after[x] && (before[x] != before[x-1] || after[x] != after[x-1]) {
				counts[image.Pt(x/cellSize.X, (y-box.Min.Y)/cellSize.Y)]++
			}
		}
	}
	busiest, bestScore := getCenter(box), 0
	for row := range box.Dy()/cellSize.Y + 1 {
		for column := range box.Dx()/cellSize.X + 1 {
			// The cell itself counts twice, which centers the detail.
			score := counts[image.Pt(column, row)]
			for neighbor := range 9 {
				score += counts[image.Pt(column+neighbor%3-1, row+neighbor/3-1)]
			}
			if score > bestScore {
				bestScore = score
				busiest = box.Min.Add(image.Pt(column*cellSize.X, row*cellSize.Y)).Add(cellSize.Div(2))
			}
		}
	}
	// Along an axis on which box fits, all of it is shown.
	inner := size.Sub(image.Pt(minCloseupMargin, minCloseupMargin))
	corner := clampOrigin(busiest.Sub(size.Div(2)).Sub(box.Min), inner, box.Size())
	return box.Min.Add(corner).Add(inner.Div(2))
}

// markChanges returns, in screen pixels, which pixels of the change differ between images.
func (w closeupWindow) markChanges(images [2]*raster.Image, spec CloseupSpec) *image.Alpha {
	// A difference of less than this fraction of the largest is anti-aliasing or noise beside the change.
	const significanceDivisor = 12
	area := spec.Boxes[After].Intersect(image.Rectangle{Max: w.size}.Add(w.origins[After]))
	offset := spec.computeOffset()
	marks := image.NewAlpha(image.Rectangle{Max: spec.Size})
	before, after := make([]raster.Pixel, area.Dx()), make([]raster.Pixel, area.Dx())
	span := int(math.Ceil(w.zoom))
	var largest uint8
	for y := area.Min.Y; y < area.Max.Y; y++ {
		images[Before].ReadRow(before, area.Min.X+offset.X, y+offset.Y)
		images[After].ReadRow(after, area.Min.X, y)
		for x := range after {
			if before[x] == after[x] {
				continue
			}
			distance := uint8(min(before[x].Distance(after[x]), math.MaxUint8))
			largest = max(largest, distance)
			corner := image.Pt(ScaleLength(area.Min.X+x-w.origins[After].X, w.zoom), ScaleLength(y-w.origins[After].Y, w.zoom))
			for index := range span * span {
				if point := corner.Add(image.Pt(index%span, index/span)); point.In(marks.Rect) {
					value := &marks.Pix[marks.PixOffset(point.X, point.Y)]
					*value = max(*value, distance)
				}
			}
		}
	}
	if largest == 0 {
		// The change is one that no single pixel shows, so all of its box is marked.
		box := Camera{Zoom: w.zoom}.ToScreen(area.Sub(w.origins[After]))
		draw.Draw(marks, box, image.Opaque, image.Point{}, draw.Src)
	}
	for index, distance := range marks.Pix {
		if distance <= largest/significanceDivisor {
			marks.Pix[index] = 0
		}
	}
	return marks
}
