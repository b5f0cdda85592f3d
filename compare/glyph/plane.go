package glyph

import (
	"math"
	"slices"
	"sync"
)

// plane is one value for each pixel of a line, stored by column.
//
// Each product in this package is converted explicitly, which prevents fused multiply-add, so every
// architecture computes the same scores.
type plane struct {
	width, height int
	values        []float32
	// arena holds the planes that are derived from this one. If it is nil, they are on the heap.
	arena *arena
}

// arena is a bump allocator for the temporary planes of one line, of which there are about twenty.
type arena struct {
	values    []float32
	usedCount int
}

var arenaPool = sync.Pool{New: func() any { return new(arena) }}

func acquireArena() *arena { return arenaPool.Get().(*arena) }

// releasePlanes invalidates the arena's planes, and returns it to the pool.
func (a *arena) releasePlanes() {
	a.usedCount = 0
	arenaPool.Put(a)
}

// newPlane returns a blank plane. a may be nil.
func (a *arena) newPlane(width, height int) plane {
	count := width * height
	if a == nil {
		return plane{width, height, make([]float32, count), nil}
	}
	if a.usedCount+count > len(a.values) {
		a.values = make([]float32, 2*max(len(a.values), count))
		a.usedCount = 0
	}
	values := a.values[a.usedCount:][:count:count]
	a.usedCount += count
	clear(values)
	return plane{width, height, values, a}
}

// withArena returns the same values, from which planes are derived in a.
func (p plane) withArena(a *arena) plane { return plane{p.width, p.height, p.values, a} }

// copyToHeap returns a copy that outlives the plane's arena.
func (p plane) copyToHeap() plane { return plane{p.width, p.height, slices.Clone(p.values), nil} }

// getColumn returns the column at x, or the nearest one.
func (p plane) getColumn(x int) []float32 {
	return p.values[min(max(x, 0), p.width-1)*p.height:][:p.height]
}

// sliceColumns returns the columns from left up to right, sharing their values.
func (p plane) sliceColumns(left, right int) plane {
	return plane{right - left, p.height, p.values[left*p.height : right*p.height], p.arena}
}

// transposeValues returns a plane whose columns are the rows of p, padded with zeros to length.
func (p plane) transposeValues(length int) plane {
	result := p.arena.newPlane(p.height, length)
	for x := range p.width {
		for y, value := range p.getColumn(x) {
			result.values[y*length+x] = value
		}
	}
	return result
}

// listColumnPeaks returns the largest magnitude in each column.
func (p plane) listColumnPeaks() []float32 {
	peaks := make([]float32, p.width)
	for x := range peaks {
		peaks[x] = findPeakMagnitude(p.getColumn(x))
	}
	return peaks
}

// findPeakMagnitude compares bit patterns, which order as non-negative floats do and need no test for NaN.
func findPeakMagnitude(values []float32) float32 {
	var peak uint32
	for _, value := range values {
		peak = max(peak, math.Float32bits(value)&math.MaxInt32)
	}
	return math.Float32frombits(peak)
}

// addScaled adds weight times source to target.
func addScaled(target, source []float32, weight float32) {
	for i, value := range source[:len(target)] {
		target[i] += float32(weight * value)
	}
}

func sumValues(values []float32) (sum float32) {
	for _, value := range values {
		sum += value
	}
	return sum
}

func computeAbsolute(value float32) float32 {
	return math.Float32frombits(math.Float32bits(value) & math.MaxInt32)
}

// blurValues applies the filter {weight, 1 - 2 × weight, weight} in each direction. It relies on the
// plane's blank margin.
func (p plane) blurValues(horizontalWeight, verticalWeight float32) plane {
	result := p.arena.newPlane(p.width, p.height)
	inner := result.values[p.height : len(p.values)-p.height]
	left, center, right := p.values[:len(inner)], p.values[p.height:][:len(inner)], p.values[2*p.height:][:len(inner)]
	horizontalCenter, verticalCenter := 1-2*horizontalWeight, 1-2*verticalWeight
	// Each result is written one step late, once the horizontally blurred value below it is known.
	delayed := result.values[p.height-1:][:len(inner)]
	var above, middle float32
	for i := range delayed {
		below := float32(horizontalCenter*center[i]) + float32(horizontalWeight*(left[i]+right[i]))
		delayed[i] = float32(verticalCenter*middle) + float32(verticalWeight*(above+below))
		above, middle = middle, below
	}
	return result
}

// phaseCount is the number of sub-pixel positions that are tried in each pixel.
const phaseCount = 4

// catmullRomWeights has, for each phase, the weights of the four nearest columns.
var catmullRomWeights = [phaseCount][4]float32{
	{0, 1, 0, 0},
	{-9.0 / 128, 111.0 / 128, 29.0 / 128, -3.0 / 128},
	{-8.0 / 128, 72.0 / 128, 72.0 / 128, -8.0 / 128},
	{-3.0 / 128, 29.0 / 128, 111.0 / 128, -9.0 / 128},
}

// interpolateColumn fills result with the column at position, which is in phases.
func (p plane) interpolateColumn(result []float32, position int) {
	position = min(max(position, 0), phaseCount*p.width-1)
	x := position / phaseCount
	if position%phaseCount == 0 {
		copy(result, p.getColumn(x))
		return
	}
	weights := &catmullRomWeights[position%phaseCount]
	first, second := p.getColumn(x - 1)[:len(result)], p.getColumn(x)[:len(result)]
	third, fourth := p.getColumn(x + 1)[:len(result)], p.getColumn(x + 2)[:len(result)]
	for y := range result {
		result[y] = float32(weights[0]*first[y]) + float32(weights[1]*second[y]) + float32(weights[2]*third[y]) + float32(weights[3]*fourth[y])
	}
}

// upsampleColumns returns phaseCount columns for each column.
func (p plane) upsampleColumns() plane {
	result := p.arena.newPlane(p.width*phaseCount, p.height)
	for position := range result.width {
		p.interpolateColumn(result.getColumn(position), position)
	}
	return result
}

// resampleColumns returns the columns at positions, which are in phases.
func (p plane) resampleColumns(positions []int) plane {
	result := p.arena.newPlane(len(positions), p.height)
	for x, position := range positions {
		p.interpolateColumn(result.getColumn(x), position)
	}
	return result
}

func (p plane) scaleValues(factor float32) plane {
	result := p.arena.newPlane(p.width, p.height)
	for i, value := range p.values[:len(result.values)] {
		result.values[i] = factor * value
	}
	return result
}

// shiftRows moves the values one row down or up, into the blank margin.
func (p plane) shiftRows(isDown bool) {
	if isDown {
		copy(p.values[1:], p.values)
	} else {
		copy(p.values, p.values[1:])
	}
}
