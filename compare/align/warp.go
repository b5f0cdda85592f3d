package align

import (
	"image"

	"redline/compare/raster"
)

// MapMasks returns what the baseline's masks cover in the capture.
func (l Layout) MapMasks(masks []image.Rectangle) []image.Rectangle {
	var areas []image.Rectangle
	for _, mask := range masks {
		areas = append(areas, l.mapBox(mask)...)
	}
	return areas
}

// WarpBaseline transforms baseline into the capture's coordinates. Pixels that have no source, or lie in
// masked, are copied from capture and therefore compare as equal.
func (l Layout) WarpBaseline(baseline, capture *raster.Image, masked []image.Rectangle) *raster.Image {
	if len(masked) == 0 && baseline.Size() == capture.Size() && l.Equal(NewIdentityLayout(baseline.Size(), capture.Size())) {
		return baseline
	}
	w := warper{baseline: baseline, capture: capture, builder: raster.NewBuilder(capture.Width, capture.Height)}
	row := make([]*raster.Span, capture.StripCount())
	runIndexes := make([]int, len(l))
	for y := range capture.Height {
		w.parts = w.parts[:0]
		for i, c := range l {
			for runIndexes[i] < len(c.Runs) && c.Runs[runIndexes[i]].Bottom <= y {
				runIndexes[i]++
			}
			if runIndexes[i] < len(c.Runs) && c.Runs[runIndexes[i]].Top <= y {
				offset := c.Runs[runIndexes[i]].Offset()
				w.addPart(interval{max(c.Left, offset.X), min(c.Right, baseline.Width+offset.X)}, offset, y, masked)
			}
		}
		if len(w.parts) == 1 && w.parts[0].length() == capture.Width && baseline.Width == capture.Width {
			w.builder.ShareRow(baseline.Row(y - w.parts[0].offset.Y))
			continue
		}
		w.buildRow(row, y)
		w.builder.AddSpans(row)
	}
	return w.builder.Image()
}

// rowPart is a piece of a row that comes from the baseline.
type rowPart struct {
	interval
	offset image.Point
}

type warper struct {
	baseline, capture *raster.Image
	builder           *raster.Builder
	parts             []rowPart
}

// addPart records xRange of row y, excluding the areas in masked.
func (w *warper) addPart(xRange interval, offset image.Point, y int, masked []image.Rectangle) {
	if xRange.length() <= 0 {
		return
	}
	for i, mask := range masked {
		if mask.Overlaps(image.Rect(xRange.start, y, xRange.end, y+1)) {
			w.addPart(interval{xRange.start, mask.Min.X}, offset, y, masked[i+1:])
			w.addPart(interval{mask.Max.X, xRange.end}, offset, y, masked[i+1:])
			return
		}
	}
	w.parts = append(w.parts, rowPart{xRange, offset})
}

// buildRow builds a row from its parts, which are in order, sharing whole spans where it can.
func (w *warper) buildRow(row []*raster.Span, y int) {
	copy(row, w.capture.Row(y))
	var span raster.Span
	for _, part := range w.parts {
		source := w.baseline.Row(y - part.offset.Y)
		for strip := part.start / stripWidth; strip*stripWidth < part.end; strip++ {
			left := strip * stripWidth
			start, end := max(part.start, left), min(part.end, left+stripWidth)
			if part.offset.X == 0 && end-start == stripWidth {
				strip += copy(row[strip:part.end/stripWidth], source[strip:]) - 1
				continue
			}
			span = *row[strip]
			w.baseline.ReadRow(span[start-left:end-left], start-part.offset.X, y-part.offset.Y)
			if span != *row[strip] {
				row[strip] = w.builder.InternSpan(strip, &span)
			}
		}
	}
}
