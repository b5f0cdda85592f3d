package align

import (
	"image"

	"redline/compare/raster"
)

// pathFinder finds the minimum-cost paths through a cost model, and the columns that follow them.
type pathFinder struct{ *costModel }

// segment is a range of capture rows at one offset, which is an index into costModel.offsets.
type segment struct{ top, bottom, offsetIndex int }

// path is the segments of a column from top to bottom. The first has offset zero and the last aligns
// the bottom edges. Either may be empty, so that every gap lies between two segments.
type path []segment

// gap is the inserted or removed rows between two segments.
type gap struct {
	// rows are capture rows if size is positive, and baseline rows if it is negative.
	rows interval
	size int
	// y and baselineY are the gap's first row in the capture and in the baseline.
	y, baselineY int
}

// newDirectPath returns the path that changes offset only at the bottom edge, if at all.
func (f pathFinder) newDirectPath() path {
	height := f.capture.Height
	if f.endOffsetIndex == 0 {
		return path{{0, height, 0}}
	}
	return path{{0, min(f.baseline.Height, height), 0}, {height, height, f.endOffsetIndex}}
}

// costTerm is the rows of one segment or gap, with the grid that holds their cost: that of target
// against source shifted by offset.
type costTerm struct {
	costs          costGrid
	rows           interval
	source, target *raster.Image
	offset         image.Point
	// isGap is set for rows that only one image has. Their cost is their detail.
	isGap bool
}

// listCostTerms returns the terms of a path's cost. With Scroll, gaps at the image's edges are omitted.
func (f pathFinder) listCostTerms(segments path) []costTerm {
	var terms []costTerm
	for i, s := range segments {
		terms = append(terms, costTerm{
			costs:  f.costs[s.offsetIndex],
			rows:   interval{s.top, s.bottom},
			source: f.baseline,
			target: f.capture,
			offset: f.offsets[s.offsetIndex],
		})
		if i == 0 || f.Scroll && (segments[i-1].bottom == 0 || s.top == f.capture.Height) {
			continue
		}
		g := f.computeGap(segments[i-1], s)
		img, getDetail := f.capture, f.captureDetail
		if g.size < 0 {
			img, getDetail = f.baseline, f.baselineDetail
		}
		terms = append(terms, costTerm{costs: getDetail(), rows: g.rows, source: img, target: img, offset: downward, isGap: true})
	}
	return terms
}

// computeStripCosts returns the cost of a path in each strip. A gap's rows have half the weight.
func (f pathFinder) computeStripCosts(segments path) []int {
	totals := make([]int, f.capture.StripCount())
	for _, term := range f.listCostTerms(segments) {
		weight := 2
		if term.isGap {
			weight = 1
		}
		for y := term.rows.start; y < term.rows.end; y++ {
			for strip, cost := range term.costs.row(y)[:min(term.costs.stripCount, len(totals))] {
				totals[strip] += weight * int(cost)
			}
		}
	}
	for strip := range totals {
		totals[strip] /= 2
	}
	return totals
}
