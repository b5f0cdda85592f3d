package glyph

import "math"

const (
	// gapStepCost penalises each change of offset by one phase.
	gapStepCost = 0.002
	// minSearchRadius is how far glyphs can drift from a uniform stretch of a short line, in pixels. It grows by
	// one for each searchRadiusWidth of the line's width.
	minSearchRadius, searchRadiusWidth = 3, 100
	// A path is pruned once it costs more than the best one plus the beam's width. That is minBeamWidth where
	// the best path fits, and rises with its recent cost to maxBeamWidth, which exceeds that of a wrong glyph.
	minBeamWidth, maxBeamWidth, beamGain, beamDecay = 0.4, 6, 3, 0.75
	unreachableCost                                 = math.MaxFloat32
)

// warpSearch bounds the search for the offset of each column.
type warpSearch struct {
	// The search follows the uniform stretch from leftOffset to rightOffset, which are in pixels.
	leftOffset, rightOffset int
	// radius is in phases.
	radius int
	// inkStepCost adds to gapStepCost in proportion to a column's ink, so that glyphs move rigidly and the
	// gaps between them stretch.
	inkStepCost float32
}

// newLineSearch returns the search along a line of width columns, whose ends moved by the two offsets.
func newLineSearch(width, leftOffset, rightOffset int) warpSearch {
	widthChange := max(rightOffset-leftOffset, leftOffset-rightOffset)
	radius := phaseCount * (minSearchRadius + width/searchRadiusWidth + widthChange/2)
	return warpSearch{leftOffset: leftOffset, rightOffset: rightOffset, radius: radius, inkStepCost: 0.012}
}

// findColumnSources returns, for each column of target, the position in source, in phases, that shows the same
// part of the same glyph. It runs the Viterbi algorithm with a beam.
func (s warpSearch) findColumnSources(source, target plane) []int {
	upsampled := source.upsampleColumns()
	stateCount := 2*s.radius + 1
	getFirstSource := func(x int) int {
		return phaseCount*(x-s.leftOffset) - phaseCount*(s.rightOffset-s.leftOffset)*x/target.width - s.radius
	}
	// Column x+1 of costs has the cost of the best path to each state of column x.
	costs := target.arena.newPlane(target.width+1, stateCount)
	steps := make([]warpStep, target.width)
	active := stateRange{0, stateCount}
	var recentCost, bestCost float32
	for x := range steps {
		column := target.getColumn(x)
		firstSource := getFirstSource(x)
		step := warpStep{
			previousStates: active,
			sameOffset:     firstSource - getFirstSource(x-1) - phaseCount,
			cost:           gapStepCost + float32(s.inkStepCost*sumValues(column)),
		}
		steps[x] = step
		previousCosts, currentCosts := costs.getColumn(x), costs.getColumn(x+1)
		active = step.getReachableStates(stateCount)
		for state := active.start; state < active.end; state++ {
			_, cost := step.findPredecessor(previousCosts, state)
			currentCosts[state] = cost + sumSquaredDifferences(column, upsampled.getColumn(firstSource+state))
		}
		minCost := currentCosts[active.findBestState(currentCosts)]
		recentCost = float32(beamDecay*recentCost) + minCost - bestCost
		bestCost = minCost
		active = active.pruneStates(currentCosts, minCost+min(minBeamWidth+float32(beamGain*recentCost), maxBeamWidth))
	}
	sources := make([]int, target.width)
	state := active.findBestState(costs.getColumn(target.width))
	for x := target.width - 1; x >= 0; x-- {
		sources[x] = getFirstSource(x) + state
		state, _ = steps[x].findPredecessor(costs.getColumn(x), state)
	}
	return sources
}

// stateRange is the states from start up to end.
type stateRange struct{ start, end int }

func (r stateRange) findBestState(costs []float32) int {
	return r.start + findMinIndex(costs[r.start:r.end])
}

// pruneStates removes the states at each end that cost more than limit.
func (r stateRange) pruneStates(costs []float32, limit float32) stateRange {
	for costs[r.start] > limit {
		r.start++
	}
	for costs[r.end-1] > limit {
		r.end--
	}
	return r
}

// warpStep is the transitions from the states of one column to those of the next. Each changes the offset by
// at most a pixel.
type warpStep struct {
	previousStates stateRange
	// sameOffset is the distance from a state to the one with the same offset in the previous column.
	sameOffset int
	// cost is for a change of one phase.
	cost float32
}

func (s warpStep) getReachableStates(stateCount int) stateRange {
	start := min(max(s.previousStates.start-s.sameOffset-phaseCount, 0), stateCount-1)
	return stateRange{start, max(min(s.previousStates.end-s.sameOffset+phaseCount, stateCount), start+1)}
}

// findPredecessor returns the previous state from which state is cheapest to reach, and that cost.
func (s warpStep) findPredecessor(costs []float32, state int) (predecessor int, minCost float32) {
	center := state + s.sameOffset
	start, end := max(center-phaseCount, s.previousStates.start), min(center+phaseCount+1, s.previousStates.end)
	predecessor, minCost = s.previousStates.start, unreachableCost
	for previous := start; previous < end; previous++ {
		if cost := costs[previous] + float32(s.cost*phaseDistances[previous-center+phaseCount]); cost < minCost {
			predecessor, minCost = previous, cost
		}
	}
	return predecessor, minCost
}

var phaseDistances = [2*phaseCount + 1]float32{4, 3, 2, 1, 0, 1, 2, 3, 4}

func findMinIndex(values []float32) (index int) {
	for i, value := range values {
		if value < values[index] {
			index = i
		}
	}
	return index
}

// sumSquaredDifferences leaves out the outermost values, which are in the blank margin.
func sumSquaredDifferences(first, second []float32) float32 {
	second = second[:len(first)]
	// Two sums halve the chain of dependent additions.
	var odd, even float32
	for i := 2; i < len(first); i += 2 {
		upper, lower := first[i-1]-second[i-1], first[i]-second[i]
		odd += float32(upper * upper)
		even += float32(lower * lower)
	}
	return odd + even
}
