package compare

import (
	"image"
	"slices"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// minFixedEdgePixels separates the outline of a fixed element from that of one letter.
	minFixedEdgePixels = 64
	// maxFixedArea separates a fixed element from a block that alignment gives its own run.
	maxFixedArea = 512 * 512
	// shadowTolerance separates a fixed element's shadow on the content under it from a change, in levels.
	shadowTolerance = 24
	// fillPatchSize is the side of a square of one colour that separates a fill from a shadow.
	fillPatchSize = 4
	// maxFringePixels separates an anti-aliased edge from the smallest changed digit.
	maxFringePixels = 4
	// minRoundingShiftCount separates layout rounding, which shifts many lines by one pixel, from a displacement.
	minRoundingShiftCount = 3
)

// suppressFixedElements unmarks the elements that kept their position while the page moved, such as
// a floating button. Each differs twice: at its position, and where the layout maps it to. A change
// to the element itself stays marked. The result reports whether any box held such an element.
func (c *Comparison) suppressFixedElements(boxes []image.Rectangle) bool {
	var elements []Move
	for _, box := range boxes {
		center := box.Min.Add(box.Size().Div(2))
		offset := c.Layout.OffsetAt(center)
		hasMoved := offset != image.Point{} && c.Layout.HasSourceAt(center)
		if hasMoved && (c.isStationary(box) || c.isStationary(box.Sub(offset))) {
			elements = append(elements, Move{BoxFromRect(box), offset.X, offset.Y})
		}
	}
	if len(elements) == 0 {
		return false
	}
	c.unmarkPixels(elements, c.isExplainedByFixedElement)
	// An anti-aliased edge blends with the content behind it, which leaves a few marks.
	elements = slices.DeleteFunc(elements, func(element Move) bool {
		return c.changed.CountIn(element.Rect()) > maxFringePixels
	})
	c.unmarkPixels(elements, func(Move, image.Point) bool { return true })
	return true
}

func (c *Comparison) isExplainedByFixedElement(element Move, position image.Point) bool {
	if c.isRefilled(position) {
		return false
	}
	expected := c.warped.Pixel(position.X, position.Y)
	corner := element.Rect().Max
	background := c.warped.Pixel(min(corner.X, c.Width-1), min(corner.Y, c.Height-1))
	// The content that the element covered in the baseline is unknown, so any colour is accepted there.
	isUncovered := c.isPixelUnchanged(position.Sub(image.Pt(element.DX, element.DY)), colorTolerance) &&
		expected.Distance(background) > colorTolerance
	return isUncovered || c.isPixelUnchanged(position, shadowTolerance) ||
		expected.Distance(c.Capture.Pixel(position.X, position.Y)) <= shadowTolerance
}

// isRefilled reports whether position is in a fill whose colour is new, whether or not it moved with the page.
func (c *Comparison) isRefilled(position image.Point) bool {
	patch := image.Rect(0, 0, fillPatchSize, fillPatchSize).Add(position)
	if !patch.In(c.Baseline.Bounds()) || !patch.In(c.Capture.Bounds()) {
		return false
	}
	for _, img := range []*raster.Image{c.Baseline, c.warped, c.Capture} {
		if !isBlank(img, patch) {
			return false
		}
	}
	return c.warped.Pixel(position.X, position.Y).Distance(c.Capture.Pixel(position.X, position.Y)) > colorTolerance/2 &&
		!c.isPixelUnchanged(position, colorTolerance/2)
}

// suppressSubpixelOffsets unmarks the shapes that are drawn less than a pixel from where they were.
func (c *Comparison) suppressSubpixelOffsets() {
	boxes := slices.DeleteFunc(clusterMarks(c.changed), func(box image.Rectangle) bool {
		return !detect.IsSubpixelOffset(c.warped, c.Capture, c.differing, box)
	})
	if len(boxes) > 0 {
		resampled := c.changed.ClipToAreas(boxes)
		c.changed = c.changed.FilterPixels(func(x, y int) bool { return !resampled.HasPixel(x, y) })
	}
}

// recordRoundingShifts sets c.Detection.RoundingShifts to the changes that layout rounded to a neighbouring pixel.
// It adds them to c.Moves, unless they are rows of a block of fractional height that moved as a whole.
func (c *Comparison) recordRoundingShifts(changes []change, shift int) {
	var rowShifts, otherShifts []Move
	for _, candidate := range changes {
		offset := candidate.offset
		if candidate.kind != KindDisplaced || max(offset.X, -offset.X, offset.Y, -offset.Y) != 1 {
			continue
		}
		move := Move{BoxFromRect(candidate.box), offset.X, offset.Y}
		if offset.X == 0 && c.Layout.OffsetAt(candidate.box.Min).Y != 0 {
			rowShifts = append(rowShifts, move)
		}
		// A line that became thicker has a displaced edge too.
		if shift > 0 && detect.IsInkConserved(c.warped, c.Capture, c.changed, candidate.box) {
			otherShifts = append(otherShifts, move)
		}
	}
	if len(rowShifts) < minRoundingShiftCount {
		rowShifts = nil
	}
	otherShifts = slices.DeleteFunc(otherShifts, func(move Move) bool { return slices.Contains(rowShifts, move) })
	c.Detection.RoundingShifts = slices.Concat(rowShifts, otherShifts)
	c.Moves = append(c.Moves, otherShifts...)
}

// suppressRoundingShifts unmarks the pixels that c.Detection.RoundingShifts explain.
func (c *Comparison) suppressRoundingShifts() {
	c.unmarkPixels(c.Detection.RoundingShifts, func(shift Move, position image.Point) bool {
		source := position.Sub(image.Pt(shift.DX, shift.DY))
		return source.In(c.Capture.Bounds()) &&
			c.warped.Pixel(source.X, source.Y).Distance(c.Capture.Pixel(position.X, position.Y)) <= colorTolerance
	})
}

// unmarkPixels removes from c.changed each pixel that lies in one of moves and satisfies isExplained.
func (c *Comparison) unmarkPixels(moves []Move, isExplained func(move Move, position image.Point) bool) {
	if len(moves) == 0 {
		return
	}
	c.changed = c.changed.FilterPixels(func(x, y int) bool {
		position := image.Pt(x, y)
		return !slices.ContainsFunc(moves, func(move Move) bool {
			return position.In(move.Rect()) && isExplained(move, position)
		})
	})
}

// isPixelUnchanged reports whether the unaligned images agree at position within tolerance levels.
func (c *Comparison) isPixelUnchanged(position image.Point, tolerance int) bool {
	return position.In(c.Baseline.Bounds()) && position.In(c.Capture.Bounds()) &&
		c.Baseline.Pixel(position.X, position.Y).Distance(c.Capture.Pixel(position.X, position.Y)) <= tolerance
}

// isStationary reports whether two thirds of the corner pixels in area are equal in the unaligned
// images. Straight edges are skipped, since they are invariant under a shift along their length.
func (c *Comparison) isStationary(area image.Rectangle) bool {
	area = area.Intersect(c.Baseline.Bounds().Inset(1)).Intersect(c.Capture.Bounds().Inset(1))
	if area.Dx()*area.Dy() > maxFixedArea {
		return false
	}
	isUnchanged := func(x, y int) bool { return c.isPixelUnchanged(image.Pt(x, y), colorTolerance) }
	unchangedCount, changedCount := 0, 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixel := c.Capture.Pixel(x, y)
			isCorner := pixel.Distance(c.Capture.Pixel(x, y-1)) > colorTolerance &&
				pixel.Distance(c.Capture.Pixel(x-1, y)) > colorTolerance
			if !isCorner {
				continue
			}
			if isUnchanged(x, y) && isUnchanged(x, y-1) && isUnchanged(x-1, y) {
				unchangedCount++
			} else {
				changedCount++
			}
		}
	}
	return unchangedCount >= minFixedEdgePixels && unchangedCount >= 2*changedCount
}
