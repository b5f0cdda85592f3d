package align

import (
	"slices"

	"redline/internal/parallel"
)

const (
	// maxSearches and maxPaths bound the work on a page where nothing aligns.
	maxSearches = 40
	maxPaths    = 12
	// pixelTolerance separates rounding from a mismatch when a column's edge is located, in levels.
	pixelTolerance = 3
	// columnPenalty separates a column from a chance match: it must remove this many mismatched pixels.
	columnPenalty = 6
	// On a noisy page, a column must also outweigh the noise in noiseColumns pixel columns.
	noiseColumns = 4
	// A path must save 1/minSavingShare of a strip's cost. A smaller saving is overfitting to noise.
	minSavingShare = 8
	// maxExcessCost separates a strip that its path fits from one that may need another path.
	maxExcessCost = gapCost / 4
	// minRefinedWidth separates a column that contains a whole strip from one that may not.
	minRefinedWidth = 2 * stripWidth
)

// pathColumn is a range of x coordinates and the path that they follow.
type pathColumn struct {
	left, right int
	path        path
}

// getStripRange returns the strips that lie wholly in the column or, if there are none, those that it overlaps.
func (c pathColumn) getStripRange() interval {
	inner := interval{(c.left + stripWidth - 1) / stripWidth, c.right / stripWidth}
	if inner.length() > 0 {
		return inner
	}
	return interval{c.left / stripWidth, (c.right-1)/stripWidth + 1}
}

// findColumns partitions the capture's width into columns, each with its minimum-cost path.
func (f pathFinder) findColumns() []pathColumn {
	if len(f.offsets) == 1 {
		return []pathColumn{{0, f.capture.Width, f.newDirectPath()}}
	}
	if f.isContentReplaced {
		return []pathColumn{{0, f.capture.Width, f.findMinCostPath(interval{0, f.capture.StripCount()})}}
	}
	paths := f.findCandidatePaths()
	var cache mismatchCache
	columns := f.splitIntoColumns(paths, &cache)
	// A strip that straddles two columns biases both paths, so each column is searched again without it.
	refined := make([]path, len(columns))
	parallel.For(len(columns), func(i int) {
		refined[i] = columns[i].path
		if len(columns) > 1 && len(columns) <= maxPaths && columns[i].right-columns[i].left >= minRefinedWidth {
			refined[i] = f.findMinCostPath(columns[i].getStripRange())
		}
	})
	hasNewPath := false
	for _, candidate := range refined {
		if findPathIndex(paths, candidate) < 0 {
			paths = append(paths, candidate)
			hasNewPath = true
		}
	}
	if hasNewPath {
		return f.splitIntoColumns(paths, &cache)
	}
	return columns
}

// findPathIndex returns the index of segments in paths, or -1.
func findPathIndex(paths []path, segments path) int {
	return slices.IndexFunc(paths, func(other path) bool { return slices.Equal(other, segments) })
}

// splitIntoColumns assigns each x the path with the fewest mismatches, preferring fewer segments on a tie.
func (f pathFinder) splitIntoColumns(paths []path, cache *mismatchCache) []pathColumn {
	if len(paths) == 1 {
		return []pathColumn{{0, f.capture.Width, paths[0]}}
	}
	slices.SortStableFunc(paths, func(first, second path) int { return len(first) - len(second) })
	var columns []pathColumn
	for x, pathIndex := range assignPaths(f.listMismatches(paths, cache)) {
		if x == 0 || !slices.Equal(paths[pathIndex], columns[len(columns)-1].path) {
			columns = append(columns, pathColumn{left: x, path: slices.Clone(paths[pathIndex])})
		}
		columns[len(columns)-1].right = x + 1
	}
	return columns
}

// findCandidatePaths finds the minimum-cost path for the whole width, and then for each range of
// strips that the paths so far fit poorly. A range that yields no saving is bisected.
func (f pathFinder) findCandidatePaths() []path {
	allStrips := interval{0, f.capture.StripCount()}
	paths := []path{f.findMinCostPath(allStrips)}
	bestCosts := f.computeStripCosts(paths[0])
	queue := f.findHighCostStrips(allStrips, bestCosts)
	for searchCount := 0; len(queue) > 0 && searchCount < maxSearches && len(paths) < maxPaths; searchCount++ {
		strips := queue[0]
		queue = queue[1:]
		candidate := f.findMinCostPath(strips)
		costs := bestCosts
		if findPathIndex(paths, candidate) < 0 {
			costs = f.computeStripCosts(candidate)
		}
		hasSaving := false
		for strip := strips.start; strip < strips.end; strip++ {
			hasSaving = hasSaving || (bestCosts[strip]-costs[strip])*minSavingShare > bestCosts[strip]
		}
		if hasSaving {
			paths = append(paths, candidate)
			for strip, cost := range costs {
				bestCosts[strip] = min(bestCosts[strip], cost)
			}
			queue = append(queue, f.findHighCostStrips(strips, bestCosts)...)
		} else if strips.length() > 1 {
			middle := (strips.start + strips.end) / 2
			queue = append(queue, interval{strips.start, middle}, interval{middle, strips.end})
		}
	}
	return paths
}

// findHighCostStrips returns the ranges of strips whose cost exceeds its lower bound by more than maxExcessCost.
func (f pathFinder) findHighCostStrips(strips interval, costs []int) []interval {
	lowerBounds := f.lowerBounds()
	var ranges []interval
	for strip := strips.start; strip < strips.end; strip++ {
		if costs[strip] <= lowerBounds[strip]+maxExcessCost {
			continue
		}
		if last := len(ranges) - 1; last >= 0 && ranges[last].end == strip {
			ranges[last].end++
		} else {
			ranges = append(ranges, interval{strip, strip + 1})
		}
	}
	return ranges
}

// computeLowerBounds returns each strip's total cost if every span took its lowest cost in any grid.
func computeLowerBounds(costs []costGrid) []int {
	totals := make([]int, costs[0].stripCount)
	minimums := make([]uint8, costs[0].stripCount)
	for y := range costs[0].height() {
		copy(minimums, costs[0].row(y))
		for _, grid := range costs[1:] {
			for strip, cost := range grid.row(y) {
				minimums[strip] = min(minimums[strip], cost)
			}
		}
		for strip, cost := range minimums {
			totals[strip] += int(cost)
		}
	}
	return totals
}

// assignPaths returns a path index for each x, given mismatches[pathIndex][x]. It minimizes the
// mismatches plus a penalty for each change of path, with the Viterbi algorithm.
func assignPaths(mismatches [][]int32) []int {
	pathCount, width := len(mismatches), len(mismatches[0])
	noise := 0
	for x := range width {
		minimum := mismatches[0][x]
		for _, counts := range mismatches[1:] {
			minimum = min(minimum, counts[x])
		}
		noise += int(minimum)
	}
	penalty := int32(columnPenalty + noiseColumns*noise/width)
	totals := make([]int32, pathCount)
	predecessors := make([]uint8, width*pathCount)
	for x := range width {
		bestIndex := slices.Index(totals, slices.Min(totals))
		switchCost := totals[bestIndex] + penalty
		for i := range totals {
			predecessors[x*pathCount+i] = uint8(i)
			if switchCost <= totals[i] {
				totals[i] = switchCost
				predecessors[x*pathCount+i] = uint8(bestIndex)
			}
			totals[i] += mismatches[i][x]
		}
	}
	pathIndexes := make([]int, width)
	current := slices.Index(totals, slices.Min(totals))
	for x := width - 1; x >= 0; x-- {
		pathIndexes[x] = current
		current = int(predecessors[x*pathCount+current])
	}
	return pathIndexes
}

func mergeEqualColumns(columns []pathColumn) []pathColumn {
	merged := columns[:1]
	for _, c := range columns[1:] {
		if last := &merged[len(merged)-1]; slices.Equal(last.path, c.path) {
			last.right = c.right
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}
