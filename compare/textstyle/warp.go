package textstyle

import (
	"math"
	"slices"
)

const (
	// bandRadius is how far a glyph may be from where uniform scaling puts it, in feature vectors.
	bandRadius = 10
	// stretchCost is the penalty for repeating a vector, which keeps the warp from absorbing an edit.
	stretchCost = 0.05
	// windowLength is the number of steps that about half a glyph takes.
	windowLength = 4
)

// warpLines aligns two sequences by dynamic time warping within a band, and returns the distance at each step.
func warpLines(before, after []featureVector) []float32 {
	const bandWidth = 2*bandRadius + 1
	// With the longer one first, the bands of consecutive vectors overlap.
	if len(before) < len(after) {
		before, after = after, before
	}
	getBandStart := func(i int) int { return i*(len(after)-1)/(len(before)-1) - bandRadius }
	distances := make([]float32, len(before)*bandWidth)
	costs := slices.Repeat([]float32{math.MaxFloat32}, len(distances))
	getCost := func(i, j int) float32 {
		if i < 0 || j < getBandStart(i) || j >= getBandStart(i)+bandWidth {
			return math.MaxFloat32
		}
		return costs[i*bandWidth+j-getBandStart(i)]
	}
	// findPredecessor returns the cheapest cell from which a step leads to (i, j).
	findPredecessor := func(i, j int) (previousI, previousJ int, cost float32) {
		previousI, previousJ, cost = i-1, j-1, getCost(i-1, j-1)
		if other := getCost(i-1, j) + stretchCost; other < cost {
			previousI, previousJ, cost = i-1, j, other
		}
		if other := getCost(i, j-1) + stretchCost; other < cost {
			previousI, previousJ, cost = i, j-1, other
		}
		return previousI, previousJ, cost
	}
	for i := range before {
		start := getBandStart(i)
		for j := max(start, 0); j < min(start+bandWidth, len(after)); j++ {
			cell := i*bandWidth + j - start
			distances[cell] = measureDistance(&before[i], &after[j])
			costs[cell] = distances[cell]
			if i > 0 || j > 0 {
				_, _, cost := findPredecessor(i, j)
				costs[cell] += cost
			}
		}
	}
	var path []float32
	for i, j := len(before)-1, len(after)-1; i > 0 || j > 0; i, j, _ = findPredecessor(i, j) {
		path = append(path, distances[i*bandWidth+j-getBandStart(i)])
	}
	return path
}

// residual summarises the distances along a warp, each averaged over windowLength steps.
type residual struct{ median, peak float64 }

func measureResidual(path []float32) residual {
	length := min(windowLength, len(path))
	means := make([]float64, len(path)-length+1)
	for i := range means {
		for _, distance := range path[i : i+length] {
			means[i] += float64(distance) / float64(length)
		}
	}
	slices.Sort(means)
	return residual{median: means[len(means)/2], peak: means[len(means)-1]}
}
