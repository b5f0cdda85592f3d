package align

import "slices"

const (
	// scrollBarWidth separates a stationary scroll bar from content that did not shift horizontally.
	scrollBarWidth = 32
	// displacedShare separates a displaced block from a noisy page: the block's cost must be this many
	// times the cost of everything else.
	displacedShare = 4
)

// offsetEvidence is the content of a segment that matches better at its offset than at another.
type offsetEvidence struct {
	rows interval
	// gain is the cost that the offset saves, and remainingCost the cost that it leaves in the same rows.
	gain, remainingCost int
}

// measureEvidence compares the cost of s at its own offset with its cost at the offset otherIndex.
func (cl classifier) measureEvidence(c pathColumn, s segment, otherIndex int) offsetEvidence {
	var evidence offsetEvidence
	strips := c.getStripRange()
	for y := s.top; y < s.bottom; y++ {
		cost := cl.costs[s.offsetIndex].sumRow(y, strips)
		gain := cl.costs[otherIndex].sumRow(y, strips) - cost
		if gain <= 0 {
			continue
		}
		if evidence.gain == 0 {
			evidence.rows.start = y
		}
		evidence.rows.end = y + 1
		evidence.gain += gain
		evidence.remainingCost += cost
	}
	return evidence
}

// revertDisplacements removes each segment that moved relative to its neighbours, so that its
// pixels are reported as changed. It reports whether such segments are most of the difference.
func (cl classifier) revertDisplacements(columns []pathColumn) bool {
	if len(cl.offsets) == 1 {
		return false
	}
	var reflowed []segment
	for columnIndex, c := range columns {
		for i := 1; i < len(c.path)-1; i++ {
			if cl.isReflow(columns, columnIndex, i) {
				reflowed = append(reflowed, c.path[i])
			}
		}
		if last := c.path[len(c.path)-1]; last.bottom > last.top {
			reflowed = append(reflowed, last)
		}
	}
	revertedGain, remainingCost := 0, 0
	for columnIndex := range columns {
		c := &columns[columnIndex]
		for _, s := range c.path {
			for y := s.top; y < s.bottom; y++ {
				remainingCost += cl.costs[s.offsetIndex].sumRow(y, c.getStripRange())
			}
		}
		for {
			i, gain := cl.findWeakestDisplacement(columns, columnIndex, reflowed)
			if i < 0 {
				break
			}
			if c.path[i].offsetIndex != 0 {
				revertedGain += gain
			}
			c.path = cl.removeSegment(c.path, i)
		}
	}
	return revertedGain > displacedShare*remainingCost
}

// findWeakestDisplacement returns the index of the column's displaced segment with the lowest gain,
// or -1. That one is removed first, because its neighbours may be one block that it splits.
func (cl classifier) findWeakestDisplacement(columns []pathColumn, columnIndex int, reflowed []segment) (segmentIndex, gain int) {
	c := columns[columnIndex]
	segmentIndex = -1
	for i := 1; i < len(c.path)-1; i++ {
		s := c.path[i]
		// The edge of a block that reflows in another column is part of that reflow.
		isPartOfReflow := slices.ContainsFunc(reflowed, func(other segment) bool {
			return other.offsetIndex == s.offsetIndex && s.offsetIndex != 0 && other.top < s.bottom && s.top < other.bottom
		})
		if isPartOfReflow && !cl.isDetour(c, c.path[i-1], s, c.path[i+1]) || cl.isReflow(columns, columnIndex, i) {
			continue
		}
		evidence := cl.measureEvidence(c, s, c.path[i-1].offsetIndex)
		if segmentIndex < 0 || evidence.gain < gain {
			segmentIndex = i
			gain = evidence.gain
		}
	}
	return segmentIndex, gain
}

// isReflow reports whether an inner segment was shifted by a layout change, rather than displaced by itself.
func (cl classifier) isReflow(columns []pathColumn, columnIndex, segmentIndex int) bool {
	c := columns[columnIndex]
	above, s, below := c.path[segmentIndex-1], c.path[segmentIndex], c.path[segmentIndex+1]
	if s.offsetIndex == 0 {
		// Package compare handles a small fixed element, such as a floating button.
		return above.offsetIndex != below.offsetIndex ||
			cl.measureEvidence(c, s, above.offsetIndex).rows.length() >= cl.getMinBlockHeight()
	}
	if cl.offsets[s.offsetIndex].X != 0 {
		return cl.isHorizontalShift(columns[columnIndex:], s)
	}
	if cl.isDetour(c, above, s, below) {
		return false
	}
	opening := cl.computeGap(above, s)
	closing := cl.computeGap(s, below)
	moved := cl.measureEvidence(c, s, above.offsetIndex)
	switch {
	case moved.gain <= moved.remainingCost:
		return false // different content that matches slightly better by chance
	case opening.size*closing.size >= 0:
		return true
	case abs(opening.size) > cl.Shift && !cl.findGapContent(c, opening).Empty():
		return true
	case abs(closing.size) > cl.Shift && !cl.findGapContent(c, closing).Empty():
		return true
	case abs(opening.size) > roundingShift && !cl.hasText(c, s, above.offsetIndex) && cl.hasFrameBelow(c, s, below):
		return false // a chart's data, which moved relative to the frame below it
	case moved.rows.length() < cl.getMinBlockHeight():
		// Half a band is taller than a button. With nothing beside or below it, the block has no neighbours.
		endsPage := len(columns) == 1 && 2*moved.rows.length() >= cl.Band+2*cl.Shift &&
			cl.areRowsBlank(c, moved.rows.end, cl.Band)
		return endsPage || cl.isContainerResize(c, opening, closing, moved) && cl.hasSpaceBelow(c, moved.rows.end)
	}
	// The closing gap cancels the opening one. Reflow ends that way only at the image's edge, at fixed
	// content that hides the rest of the page, in empty space, or where its container grew.
	return below.top == cl.capture.Height || 2*moved.rows.length() >= cl.fullHeight ||
		cl.hasSpaceBelow(c, moved.rows.end) || cl.isContainerResize(c, opening, closing, moved)
}

// isContainerResize reports whether moved is the end of a wide container that changed height, in
// which case opening and closing have different background colours.
func (cl classifier) isContainerResize(c pathColumn, opening, closing gap, moved offsetEvidence) bool {
	if moved.rows.length() < getMinReflowHeight(cl.Band, cl.fullHeight) || c.right-c.left < cl.Band {
		return false
	}
	above := cl.getGapSlice(c, opening)
	below := cl.getGapSlice(c, closing)
	differingCount := 0
	for x := c.left; x < min(above.area.Max.X, below.area.Max.X); x++ {
		if above.image.Pixel(x, above.area.Min.Y).Distance(below.image.Pixel(x, below.area.Min.Y)) > ditherTolerance {
			differingCount++
		}
	}
	return differingCount >= cl.Band
}

// hasSpaceBelow reports whether half a band of blank rows, or the image's edge, follows the row top.
func (cl classifier) hasSpaceBelow(c pathColumn, top int) bool {
	return cl.areRowsBlank(c, top, cl.getMinBlockHeight()/2)
}

// areRowsBlank reports whether the rowCount rows of the capture from top have no detail in the column.
func (cl classifier) areRowsBlank(c pathColumn, top, rowCount int) bool {
	for y := top + 1; y < min(top+rowCount, cl.capture.Height); y++ {
		if cl.captureDetail().sumRow(y, c.getStripRange()) > 0 {
			return false
		}
	}
	return true
}

// isHorizontalShift reports whether the horizontal offset of s applies to half of the content's
// height, and to each of columns, which extend from the column of s to the right edge.
func (cl classifier) isHorizontalShift(columns []pathColumn, s segment) bool {
	dx := cl.offsets[s.offsetIndex].X
	if abs(dx) > cl.Shift && !cl.Scroll && cl.baseline.Width == cl.capture.Width {
		return false
	}
	height := 0
	for _, c := range columns {
		rowCount := 0
		for _, other := range c.path {
			if cl.offsets[other.offsetIndex].X == dx {
				rowCount += cl.measureEvidence(c, other, 0).rows.length()
			}
		}
		if rowCount == 0 && c.left < cl.capture.Width-scrollBarWidth {
			return false
		}
		height = max(height, rowCount)
	}
	return 2*height >= cl.measureContentHeight()
}

func (cl classifier) measureContentHeight() int {
	allStrips := interval{0, cl.capture.StripCount()}
	top, bottom := 0, cl.capture.Height
	for top < bottom && cl.captureDetail().sumRow(top, allStrips) == 0 {
		top++
	}
	for top < bottom && cl.captureDetail().sumRow(bottom-1, allStrips) == 0 {
		bottom--
	}
	return min(bottom-top, cl.baseline.Height) + cl.fullHeight - cl.capture.Height
}

// removeSegment merges the rows of segments[i] into the segment above it.
func (cl classifier) removeSegment(segments path, i int) path {
	above, below := &segments[i-1], segments[i+1]
	if above.offsetIndex == below.offsetIndex {
		above.bottom = below.bottom
		return slices.Delete(segments, i, i+2)
	}
	above.bottom = below.top - max(cl.offsets[below.offsetIndex].Y-cl.offsets[above.offsetIndex].Y, 0)
	return slices.Delete(segments, i, i+1)
}
