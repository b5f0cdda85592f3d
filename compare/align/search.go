package align

import (
	"math"
	"slices"
	"sync"
)

const (
	// gapCost is the penalty for opening a gap: about one mismatched span of text. One more for each
	// strip keeps a wide path from adapting to a narrow column.
	gapCost = 20
	// beamWidth separates the states that may open a gap from those that are pruned, as cost above the row's best.
	beamWidth = gapCost / 2
	// maxPathSegments separates a real alignment from one that consists of chance matches.
	maxPathSegments = 128
	infiniteCost    = math.MaxInt32 / 2
)

// computePrefixSums returns, at index y, the total cost of strips in the rows above y.
func computePrefixSums(grid costGrid, strips interval) []int32 {
	sums := make([]int32, grid.height()+1)
	for y := range len(sums) - 1 {
		sums[y+1] = sums[y] + int32(grid.sumRow(y, strips))
	}
	return sums
}

// pathSearch is the state of findMinCostPath. The state y*len(offsets)+i is row y at offset i.
type pathSearch struct {
	*costModel
	strips                    interval
	baselineSums, captureSums []int32
	*searchTables
}

// searchTables hold each state's minimum cost, and the index of the offset that precedes it.
type searchTables struct {
	minCosts     []int32
	predecessors []uint8
}

// searchTablePool reuses the tables, since one page may need dozens of searches.
var searchTablePool = sync.Pool{New: func() any { return new(searchTables) }}

func (t *searchTables) resetStates(stateCount int) {
	t.minCosts = slices.Grow(t.minCosts[:0], stateCount)[:stateCount]
	t.predecessors = slices.Grow(t.predecessors[:0], stateCount)[:stateCount]
	for state := range t.minCosts {
		t.minCosts[state] = infiniteCost
	}
	t.minCosts[0] = 0
	clear(t.predecessors)
}

// findMinCostPath finds the minimum-cost path for strips by dynamic programming over (row, offset).
// A row costs its mismatch, and a gap its opening penalty plus half of its detail. The size of a
// blank gap therefore costs nothing, and content is skipped only if that reduces the total.
func (f pathFinder) findMinCostPath(strips interval) path {
	tables, _ := searchTablePool.Get().(*searchTables)
	defer searchTablePool.Put(tables)
	tables.resetStates((f.capture.Height + 1) * len(f.offsets))
	search := pathSearch{
		costModel:    f.costModel,
		strips:       strips,
		baselineSums: computePrefixSums(f.baselineDetail(), strips),
		captureSums:  computePrefixSums(f.captureDetail(), strips),
		searchTables: tables,
	}
	for y := range f.capture.Height {
		search.openGaps(y)
		search.extendSegments(y)
	}
	search.openGaps(f.capture.Height)
	segments := search.backtrackPath()
	if len(segments) > maxPathSegments {
		return f.newDirectPath()
	}
	f.positionMaskedGaps(segments, strips)
	return segments
}

func (s *pathSearch) getRowCosts(y int) []int32 {
	return s.minCosts[y*len(s.offsets):][:len(s.offsets)]
}

// openGaps relaxes the transitions from each state of row y that is within beamWidth of the best.
func (s *pathSearch) openGaps(y int) {
	rowCosts := s.getRowCosts(y)
	rowMinimum := slices.Min(rowCosts)
	for i, offset := range s.offsets {
		// At the end of either image a gap is the only transition, so no state is pruned there.
		isAtEnd := y == s.capture.Height || y-offset.Y == s.baseline.Height
		if rowCosts[i] < infiniteCost && (rowCosts[i] <= rowMinimum+beamWidth || isAtEnd) {
			s.openGapsFrom(y, i)
		}
	}
}

// openGapsFrom relaxes the transitions from row y at the offset source to every other offset.
func (s *pathSearch) openGapsFrom(y, source int) {
	minCosts, offsetCount, sourceDY := s.minCosts, len(s.offsets), s.offsets[source].Y
	captureSums, baselineSums := s.captureSums[y:], s.baselineSums[y-sourceDY:]
	openedCost := minCosts[y*offsetCount+source] + int32(gapCost+s.strips.length())
	for target, offset := range s.offsets {
		state := y*offsetCount + target
		var skippedDetail int32
		switch size := offset.Y - sourceDY; {
		case size >= 0 && size < len(captureSums):
			state += size * offsetCount
			skippedDetail = captureSums[size] - captureSums[0]
		case size < 0 && -size < len(baselineSums):
			skippedDetail = baselineSums[-size] - baselineSums[0]
		default:
			continue
		}
		if cost := openedCost + skippedDetail>>1; cost < minCosts[state] {
			minCosts[state] = cost
			s.predecessors[state] = uint8(source)
		}
	}
}

// extendSegments relaxes the transitions from row y to the next row at the same offset.
func (s *pathSearch) extendSegments(y int) {
	nextCosts := s.getRowCosts(y + 1)
	for i, cost := range s.getRowCosts(y) {
		if cost >= infiniteCost || cost > nextCosts[i] || y-s.offsets[i].Y >= s.baseline.Height {
			continue
		}
		cost += int32(s.costs[i].sumRow(y, s.strips))
		// Keeping the offset wins a tie, which moves each gap to its earliest row.
		if cost <= nextCosts[i] {
			nextCosts[i] = cost
			s.predecessors[(y+1)*len(s.offsets)+i] = uint8(i)
		}
	}
}

// backtrackPath follows predecessors from the last state to the first.
func (s *pathSearch) backtrackPath() path {
	current := segment{s.capture.Height, s.capture.Height, s.endOffsetIndex}
	var segments path
	for current.top > 0 || current.offsetIndex != 0 {
		source := int(s.predecessors[current.top*len(s.offsets)+current.offsetIndex])
		if source == current.offsetIndex {
			current.top--
			continue
		}
		segments = append(segments, current)
		y := current.top - max(s.offsets[current.offsetIndex].Y-s.offsets[source].Y, 0)
		current = segment{y, y, source}
	}
	segments = append(segments, current)
	slices.Reverse(segments)
	return segments
}
