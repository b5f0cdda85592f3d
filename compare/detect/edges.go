package detect

import (
	"image"
	"iter"

	"redline/compare/raster"
)

// SpanEdges has a bit for each pixel of a span that differs from its Left neighbour, or from the one Above.
type SpanEdges struct {
	Start       image.Point
	Left, Above uint32
}

// IterateEdges yields, in reading order, the spans of area in which neighbours differ by more than tolerance levels.
func IterateEdges(img *raster.Image, area image.Rectangle, tolerance uint8) iter.Seq[SpanEdges] {
	area = area.Intersect(img.Bounds())
	return func(yield func(SpanEdges) bool) {
		// A span that repeats the row above, as its left neighbour does, keeps its bitset.
		leftEdges := make([]uint32, img.StripCount())
		var buffer raster.SpanBuffer
		for y := area.Min.Y; y < area.Max.Y; y++ {
			row, above := img.Row(y), img.Row(max(y-1, 0))
			for strip := area.Min.X / tileSize; strip*tileSize < area.Max.X; strip++ {
				span, left := row[strip], max(strip-1, 0)
				edges := SpanEdges{Start: image.Pt(strip*tileSize, y)}
				if y == area.Min.Y || span != above[strip] || row[left] != above[left] {
					leftEdges[strip] = span.FindDifferences(img.ReadSpan(&buffer, edges.Start.X-1, y), tolerance)
					edges.Above = span.FindDifferences(above[strip], tolerance)
				}
				if leftEdges[strip]|edges.Above == 0 {
					continue
				}
				mask := getSpanMask(area, edges.Start.X)
				edges.Left = leftEdges[strip] & mask
				edges.Above &= mask
				if edges.Left|edges.Above != 0 && !yield(edges) {
					return
				}
			}
		}
	}
}

// MarkEdges marks the pixels of area that differ by more than tolerance levels from their left or upper neighbour.
func MarkEdges(img *raster.Image, area image.Rectangle, tolerance uint8) *Marks {
	marks := NewMarks(img.Size())
	for edges := range IterateEdges(img, area, tolerance) {
		marks.setBits(edges.Start.X/tileSize, edges.Start.Y, edges.Left|edges.Above)
	}
	return marks
}
