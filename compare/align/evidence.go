package align

// minMatchedShare separates content that moved from blank rows between two gaps: the segment must match
// 1/minMatchedShare of the detail that the gaps skip.
const minMatchedShare = 8

// measureMatch returns the detail of the capture's row y that has a counterpart at an offset. Blank rows match
// at any offset, so they are no evidence for one.
func (cl classifier) measureMatch(c pathColumn, y, offsetIndex int) int {
	strips := c.getStripRange()
	details, costs := cl.captureDetail().row(y), cl.costs[offsetIndex].row(y)
	total := 0
	for strip := strips.start; strip < min(strips.end, len(details)); strip++ {
		total += max(int(details[strip])-2*int(costs[strip]), 0)
	}
	return total
}

// getGapDetail returns the detail of the image that has the rows of g.
func (cl classifier) getGapDetail(g gap) costGrid {
	if g.size < 0 {
		return cl.baselineDetail()
	}
	return cl.captureDetail()
}

// measureSkippedDetail returns the detail in the rows of g.
func (cl classifier) measureSkippedDetail(c pathColumn, g gap) int {
	total := 0
	for y := g.rows.start; y < g.rows.end; y++ {
		total += cl.getGapDetail(g).sumRow(y, c.getStripRange())
	}
	return total
}

// isDetour reports whether a path leaves its offset for s only to skip content that changed in place: once in
// the capture, and once in the baseline.
func (cl classifier) isDetour(c pathColumn, above, s, below segment) bool {
	if above.offsetIndex != below.offsetIndex {
		return false
	}
	matched := 0
	for y := s.top; y < s.bottom; y++ {
		matched += cl.measureMatch(c, y, s.offsetIndex)
	}
	opening, closing := cl.computeGap(above, s), cl.computeGap(s, below)
	first, second := cl.measureSkippedDetail(c, opening), cl.measureSkippedDetail(c, closing)
	skipped := first + second
	if opening.rows.length() > cl.Band/2 {
		skipped = min(first, second) // a large block may be real, with free space to absorb it
	}
	return matched*minMatchedShare < skipped
}

// relocateGaps moves each gap that cuts through changed content to blank rows, if that loses no match. A path
// puts it in the content because skipping rows costs less than mismatching them.
func (cl classifier) relocateGaps(columns []pathColumn) {
	if len(cl.Masks) > 0 {
		return // positionMaskedGaps has placed them
	}
	for _, c := range columns {
		for i := 1; i < len(c.path); i++ {
			above, below := &c.path[i-1], &c.path[i]
			g := cl.computeGap(*above, *below)
			if g.size == 0 || !cl.cutsContent(c, g) || cl.isMatchedNear(c, *above, above.bottom-1, -1) || cl.isMatchedNear(c, *below, below.top, 1) {
				continue
			}
			if y, isFound := cl.findBlankGapRow(c, *above, *below, g); isFound {
				below.top += y - above.bottom
				above.bottom = y
			}
		}
	}
}

// isMatchedNear reports whether most of the detail of s matches, in half a band of rows from y in the direction step.
func (cl classifier) isMatchedNear(c pathColumn, s segment, y, step int) bool {
	matched, total := 0, 0
	for end := y + step*cl.Band/2; y != end && y >= s.top && y < s.bottom; y += step {
		matched += cl.measureMatch(c, y, s.offsetIndex)
		total += cl.captureDetail().sumRow(y, c.getStripRange())
	}
	return 2*matched >= total
}

// cutsContent reports whether ink continues across an edge of g.
func (cl classifier) cutsContent(c pathColumn, g gap) bool {
	detail := cl.getGapDetail(g)
	hasDetail := func(y int) bool { return y >= 0 && y < detail.height() && detail.sumRow(y, c.getStripRange()) > 0 }
	return hasDetail(g.rows.start-1) && hasDetail(g.rows.start) && hasDetail(g.rows.start+1) ||
		hasDetail(g.rows.end-1) && hasDetail(g.rows.end) && hasDetail(g.rows.end+1)
}

// findBlankGapRow returns the capture's row at which g would be blank and the most detail would match, if that
// is about as much as matches now. Of equal rows it returns the nearest.
func (cl classifier) findBlankGapRow(c pathColumn, above, below segment, g gap) (row int, isFound bool) {
	insertedCount := max(g.size, 0)
	skippedSums := computePrefixSums(cl.getGapDetail(g), c.getStripRange())
	// Chance matches among the skipped rows may be lost.
	bestGain := -cl.measureSkippedDetail(c, g) / minMatchedShare
	for _, step := range [...]int{1, -1} {
		gain := 0
		for y := g.y + step; y >= above.top && y+insertedCount <= below.bottom; y += step {
			// The row at the gap's top changes to the upper offset, and the one at its bottom leaves the lower.
			top := min(y, y-step)
			gain += step * (cl.measureMatch(c, top, above.offsetIndex) - cl.measureMatch(c, top+insertedCount, below.offsetIndex))
			start := g.rows.start + y - g.y
			if start < 0 || start+g.rows.length() >= len(skippedSums) {
				break
			}
			if isBlank := skippedSums[start+g.rows.length()] == skippedSums[start]; isBlank && (gain > bestGain || gain == bestGain && !isFound) {
				row, bestGain, isFound = y, gain, true
			}
		}
	}
	return row, isFound
}
