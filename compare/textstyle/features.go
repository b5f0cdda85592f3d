package textstyle

import (
	"math"
)

const (
	// A line is resampled to gridHeight rows, in which its ink has a standard deviation of gridDeviation rows.
	gridHeight, gridDeviation = 32, 5.0
	// zoneCount is the number of horizontal zones, and directionCount that of gradient directions.
	zoneCount, directionCount = 8, 8
	// columnStep is the number of resampled columns for each feature vector.
	columnStep = 2
)

// featureVector is a histogram of the gradient's direction in each zone of a narrow window. Unlike pixels, the
// directions hardly change when a stroke becomes thicker.
type featureVector [zoneCount * directionCount]float32

// moments describes the distribution of ink along one axis.
type moments struct{ mass, mean, deviation float64 }

func computeMoments(sums []float64) moments {
	var m moments
	for i, sum := range sums {
		m.mass += sum
		m.mean += sum * (float64(i) + 0.5)
	}
	m.mean /= m.mass
	for i, sum := range sums {
		distance := float64(i) + 0.5 - m.mean
		m.deviation += sum * distance * distance
	}
	m.deviation = math.Sqrt(m.deviation / m.mass)
	return m
}

// resamplePlane scales the columns from left up to right to a grid of gridHeight rows, by bilinear interpolation.
// step is the side of a cell in the source's pixels, and centerY becomes the grid's middle.
func resamplePlane(source plane, left, right int, centerY, step float64) plane {
	const padding = 2 * columnStep
	grid := newPlane(int(float64(right-left)/step)+2*padding, gridHeight)
	// Several samples for each cell keep a large line from aliasing.
	sampleCount := int(math.Ceil(step))
	weight := 1 / float32(sampleCount*sampleCount)
	// The rows are interpolated first. blended has a zero on each side.
	blended := make([]float32, source.width+2)
	for y := range gridHeight {
		clear(blended)
		for sample := range sampleCount {
			sourceY, fraction := splitCoordinate(centerY + (float64(y)+(float64(sample)+0.5)/float64(sampleCount)-gridHeight/2)*step)
			source.addRow(blended[1:], sourceY, weight*(1-fraction))
			source.addRow(blended[1:], sourceY+1, weight*fraction)
		}
		row := grid.getRow(y)
		for sampleX := range grid.width * sampleCount {
			x, fraction := splitCoordinate(float64(left+1) + ((float64(sampleX)+0.5)/float64(sampleCount)-padding)*step)
			if x >= 0 && x+1 < len(blended) {
				row[sampleX/sampleCount] += blended[x]*(1-fraction) + blended[x+1]*fraction
			}
		}
	}
	return grid
}

// splitCoordinate returns the pixel whose centre is at or before coordinate, and the distance from that centre.
func splitCoordinate(coordinate float64) (index int, fraction float32) {
	floor := math.Floor(coordinate - 0.5)
	return int(floor), float32(coordinate - 0.5 - floor)
}

// computeFeatures returns a vector for every columnStep columns of grid. Their mean energy is 1.
func computeFeatures(grid plane) []featureVector {
	columns := make([]featureVector, grid.width)
	for y := range gridHeight {
		zone, zoneFraction := splitCoordinate((float64(y) + 0.5) * zoneCount / gridHeight)
		above, row, below := grid.getRow(max(y-1, 0)), grid.getRow(y), grid.getRow(min(y+1, gridHeight-1))
		upperZone, lowerZone := max(zone, 0)*directionCount, min(zone+1, zoneCount-1)*directionCount
		for x := 1; x < grid.width-1; x++ {
			dx, dy := row[x+1]-row[x-1], below[x]-above[x]
			if dx == 0 && dy == 0 {
				continue
			}
			straight, straightLength, diagonal, diagonalLength := decomposeGradient(dx, dy)
			histogram := &columns[x]
			histogram[upperZone+straight] += (1 - zoneFraction) * straightLength
			histogram[upperZone+diagonal] += (1 - zoneFraction) * diagonalLength
			histogram[lowerZone+straight] += zoneFraction * straightLength
			histogram[lowerZone+diagonal] += zoneFraction * diagonalLength
		}
	}
	features := make([]featureVector, grid.width/columnStep)
	var energy float32
	for i := range features {
		for j, weight := range blurKernel {
			if x := i*columnStep + j - len(blurKernel)/2; x >= 0 && x < grid.width {
				feature := &features[i]
				for k, value := range &columns[x] {
					feature[k] += weight * value
				}
			}
		}
		energy += measureDistance(&features[i], &featureVector{})
	}
	scale := float32(math.Sqrt(float64(len(features)) / float64(energy)))
	for i := range features {
		for k := range features[i] {
			features[i][k] *= scale
		}
	}
	return features
}

// blurKernel spreads an edge over the distance that a change of weight moves it.
var blurKernel = [...]float32{1, 3, 7, 13, 19, 22, 19, 13, 7, 3, 1}

// decomposeGradient splits a gradient between the two nearest of directionCount directions.
func decomposeGradient(dx, dy float32) (straight int, straightLength float32, diagonal int, diagonalLength float32) {
	lengthX, lengthY := float32(math.Abs(float64(dx))), float32(math.Abs(float64(dy)))
	diagonal = directionCount / 2
	if dx < 0 {
		diagonal++
	}
	if dy < 0 {
		diagonal += 2
	}
	switch {
	case lengthX >= lengthY && dx < 0:
		straight = 1
	case lengthX < lengthY && dy >= 0:
		straight = 2
	case lengthX < lengthY:
		straight = 3
	}
	if lengthX < lengthY {
		return straight, lengthY - lengthX, diagonal, math.Sqrt2 * lengthX
	}
	return straight, lengthX - lengthY, diagonal, math.Sqrt2 * lengthY
}

// measureDistance returns the squared Euclidean distance between two vectors.
func measureDistance(a, b *featureVector) float32 {
	// Two sums halve the chain of dependent additions.
	var even, odd float32
	for i := 0; i < len(a); i += 2 {
		first, second := a[i]-b[i], a[i+1]-b[i+1]
		even += first * first
		odd += second * second
	}
	return even + odd
}
