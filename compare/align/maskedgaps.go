package align

import (
	"cmp"
	"image"

	"redline/compare/raster"
)

// splitPenalty is how many times better the pixels must fit for rows to be inserted inside a mask
// rather than beside it.
const splitPenalty = 2

// positionMaskedGaps moves each gap within a band of a mask to the row that the masked pixels indicate.
// A masked span has zero cost, so the path search alone may map a mask onto the content beside it.
func (f pathFinder) positionMaskedGaps(segments path, strips interval) {
	for _, mask := range f.Masks {
		if mask.Max.X <= strips.start*stripWidth || mask.Min.X >= strips.end*stripWidth {
			continue
		}
		for i := 1; i < len(segments); i++ {
			g := f.computeGap(segments[i-1], segments[i])
			if g.size != 0 && g.baselineY <= mask.Max.Y+f.Band && g.baselineY+max(-g.size, 0) >= mask.Min.Y-f.Band {
				segments[i-1].bottom = f.findGapRow(segments[i-1], segments[i], mask, strips)
				segments[i].top = segments[i-1].bottom + max(g.size, 0)
			}
		}
	}
}

// findGapRow returns the capture row at which the gap between two segments has the lowest cost
// without mask, among the rows at which its cost with mask is no higher.
func (f pathFinder) findGapRow(above, below segment, mask image.Rectangle, strips interval) int {
	g := f.computeGap(above, below)
	inserted, removed := max(g.size, 0), max(-g.size, 0)
	dy := f.offsets[above.offsetIndex].Y
	first := max(above.top, min(mask.Min.Y+dy-removed, g.y))
	last := min(below.bottom-inserted, max(mask.Max.Y+dy, g.y))

	// Index i holds the cost of the rows from first to last, with the gap at row first+i.
	accumulateCosts := func(rowCost func(offsetIndex, y int) int) []int {
		costs := make([]int, last-first+1)
		for y := first; y < last; y++ {
			costs[0] += rowCost(below.offsetIndex, y+inserted)
		}
		for y := first; y < last; y++ {
			costs[y-first+1] = costs[y-first] + rowCost(above.offsetIndex, y) - rowCost(below.offsetIndex, y+inserted)
		}
		return costs
	}
	masked := accumulateCosts(func(offsetIndex, y int) int { return f.costs[offsetIndex].sumRow(y, strips) })
	unmasked := accumulateCosts(func(offsetIndex, y int) int {
		return f.computeUnmaskedCost(f.offsets[offsetIndex], y, strips)
	})

	// On equal cost, an insertion does not split the mask and a removal overlaps it as much as possible.
	computeRank := func(y int) (cost, tieBreak int) {
		baselineY := y - dy
		if inserted > f.Shift && mask.Min.Y < baselineY && baselineY < mask.Max.Y {
			return splitPenalty * unmasked[y-first], 1
		}
		return unmasked[y-first], -max(min(baselineY+removed, mask.Max.Y)-max(baselineY, mask.Min.Y), 0)
	}
	best := g.y
	for y := first; y <= last; y++ {
		cost, tieBreak := computeRank(y)
		bestCost, bestTieBreak := computeRank(best)
		if masked[y-first] <= masked[g.y-first] && cmp.Or(cost-bestCost, tieBreak-bestTieBreak) < 0 {
			best = y
		}
	}
	return best
}

// computeUnmaskedCost returns the cost of capture row y at an offset, as if there were no masks.
func (f pathFinder) computeUnmaskedCost(offset image.Point, y int, strips interval) int {
	var buffer raster.SpanBuffer
	cost := 0
	for strip := strips.start; strip < min(strips.end, f.capture.StripCount()); strip++ {
		source := f.baseline.ReadSpan(&buffer, strip*stripWidth-offset.X, y-offset.Y)
		cost += int(computeSpanCost(source, f.capture.Row(y)[strip]))
	}
	return cost
}

// addMaskedMismatches adds one to counts[x] where masked pixels differ along segments. That breaks
// ties between paths, and is too small to outweigh the unmasked pixels.
func (f pathFinder) addMaskedMismatches(counts []int32, segments path) {
	for _, mask := range f.Masks {
		for _, s := range segments {
			offset := f.offsets[s.offsetIndex]
			area := mask.Add(offset).Intersect(image.Rect(0, s.top, f.capture.Width, s.bottom))
			for x := area.Min.X; x < area.Max.X; x++ {
				for y := area.Min.Y; y < area.Max.Y; y++ {
					source := image.Pt(x, y).Sub(offset)
					if f.baseline.Pixel(source.X, source.Y).Distance(f.capture.Pixel(x, y)) > pixelTolerance {
						counts[x]++
						break
					}
				}
			}
		}
	}
}
