package corner

import (
	"image"
	"math"
)

const (
	// fitRange is the error of searchRadius, and fitStep the precision of fitRadius, in pixels. No
	// multiple of fitStep is halfway between two pixels, where rounding would be biased.
	fitRange, fitStep = 2, 0.2
	// maxDiagonalMismatchCount allows an edit to cross the diagonal, in pixels.
	maxDiagonalMismatchCount = 4
)

// searchRadius returns the whole radius that best fits the pixels of f along the diagonal, and whether
// it reproduces them. It rejects most candidates, at a small part of the cost of fitRadius.
func (m *model) searchRadius(f frame, extent int) (float64, bool) {
	limit := extent + int(math.Sqrt(float64(2*extent))) + 2
	// An arc crosses the diagonal at 1 - 1/√2 of its radius.
	length := limit*3/10 + max(m.top.width, m.left.width) + 1
	var bestRadius float64
	var bestMismatchCount int
	bestCost := math.Inf(1)
	for radius := range limit + 1 {
		var cost float64
		mismatchCount := 0
		for i := 0; i < 3*length && cost < bestCost; i++ {
			p := image.Pt(i/3, i/3).Add([...]image.Point{{}, xAxis, yAxis}[i%3])
			distance, tolerance := m.measureError(f, p, float64(radius))
			cost += distance
			if distance > tolerance {
				mismatchCount++
			}
		}
		if cost < bestCost {
			bestCost = cost
			bestRadius = float64(radius)
			bestMismatchCount = mismatchCount
		}
	}
	return bestRadius, bestMismatchCount <= maxDiagonalMismatchCount
}

// fitRadius returns the radius near estimate with the least mean error, and that error. The error is
// not squared, so that the pixels of an edit do not dominate it.
func (m *model) fitRadius(f frame, estimate float64) (bestRadius, bestError float64) {
	points := m.listArcPixels(estimate, fitRange)
	bestError = math.Inf(1)
	for radius := max(estimate-fitRange, 0); radius <= estimate+fitRange; radius += fitStep {
		var sum float64
		for _, p := range points {
			distance, _ := m.measureError(f, p, radius)
			sum += distance
		}
		if meanError := sum / float64(len(points)); meanError < bestError {
			bestError = meanError
			bestRadius = radius
		}
	}
	return bestRadius, bestError
}

// reproducesArc reports whether the model reproduces minReproducedShare of the pixels of f along its arc.
func (m *model) reproducesArc(f frame, radius float64) bool {
	points := m.listArcPixels(radius, 1)
	count := 0
	for _, p := range points {
		if m.reproducesPixel(f, p, radius) {
			count++
		}
	}
	return float64(count) >= minReproducedShare*float64(len(points))
}

// listArcPixels returns the pixels of the border's arc, and those within margin of it.
func (m *model) listArcPixels(radius, margin float64) []image.Point {
	var points []image.Point
	for p := range iterateSquare(int(radius + margin + 1)) {
		if c := m.computeCoverage(p, radius); c.outer >= -margin && c.inner <= margin {
			points = append(points, p)
		}
	}
	return points
}
