package compare

import (
	"image"
	"slices"

	"redline/compare/raster"
)

// findUnusedMasks returns those of masks under which the two images have equal pixels. baselineSize is
// the size before scaling.
func (c *Comparison) findUnusedMasks(masks []Mask, baselineSize image.Point) []Mask {
	var unused []Mask
	for _, mask := range masks {
		box := ScaleRect(mask.Rect(baselineSize), baselineSize, c.Baseline.Size())
		area := c.Layout.EncloseBox(box)
		if area.Size() == box.Size() && areAreasEqual(c.Baseline, box, c.Capture, area.Min) {
			unused = append(unused, mask)
		}
	}
	return unused
}

// areAreasEqual reports whether box of first has the pixels that second has at origin.
func areAreasEqual(first *raster.Image, box image.Rectangle, second *raster.Image, origin image.Point) bool {
	firstRow := make([]raster.Pixel, box.Dx())
	secondRow := make([]raster.Pixel, box.Dx())
	for y := range box.Dy() {
		first.ReadRow(firstRow, box.Min.X, box.Min.Y+y)
		second.ReadRow(secondRow, origin.X, origin.Y+y)
		if !slices.Equal(firstRow, secondRow) {
			return false
		}
	}
	return true
}

// IsMaskUnused reports whether mask, which was applied, is known to have covered no differing pixel.
func (r Result) IsMaskUnused(mask Mask) bool {
	return r.Status == Identical || slices.Contains(r.UnusedMasks, mask)
}
