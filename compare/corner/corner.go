// Package corner recognises a box corner whose radius changed, from the pixels of two aligned images.
//
// The entry function is FindCorners. It pairs the points at which a difference ends on a straight edge
// (findCandidates), reads the border, fill and shadow there (newModels), fits a radius to each image by
// least absolute error (fitRadius), and keeps the models that reproduce both images (Corner.Reproduces).
// SelectPaired then discards the corners that do not belong to a box.
package corner

import (
	"cmp"
	"image"
	"math"
	"slices"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// colorTolerance separates the error of a predicted colour from another colour, in levels.
	colorTolerance = 3
	// The larger radius is in this range, in pixels. Below it, a corner is indistinguishable from part of a glyph.
	minRadius, maxRadius = 4, 128
	// minReproducedShare is the part of the pixels on the two arcs that a model must reproduce. It separates
	// a corner that an edit overlaps from another shape.
	minReproducedShare = 0.85
	// maxMarkCount separates a few corners with their shadows from a change that is not worth searching.
	maxMarkCount = 1 << 13
	// A changed line of text is minLineRatio times as wide as high, and 1/lineDensityShare marked. Corners are neither.
	minLineRatio, lineDensityShare = 3, 3
)

// Corner is a box corner with a fitted radius in each image.
type Corner struct {
	model
	beforeRadius, afterRadius float64
	// reproducedCount is the number of changed pixels that the model reproduces between the tangent points.
	reproducedCount int
	fitError        float64
}

// FindCorners returns the corners whose radius differs between before and after, among the marks in box.
func FindCorners(before, after *raster.Image, marks *detect.Marks, box image.Rectangle) []*Corner {
	markCount := marks.CountIn(box)
	isTextLine := box.Dx() >= minLineRatio*box.Dy() && markCount*lineDensityShare >= box.Dx()*box.Dy()
	if min(box.Dx(), box.Dy()) < minRadius/2 || markCount > maxMarkCount || isTextLine {
		return nil
	}
	var fitted []Corner
	for _, candidate := range findCandidates(before, after, marks.Points(box)) {
		fits := fitCandidate(candidate)
		if len(fits) == 0 {
			continue
		}
		fitted = append(fitted, fits...)
		// A hairline border can have too little contrast with the shadow for its outer edge to be a candidate.
		for _, offset := range []image.Point{{-1, 0}, {0, -1}, {-1, -1}} {
			if moved, ok := candidate.includeHairline(offset); ok {
				fitted = append(fitted, fitCandidate(moved)...)
			}
		}
	}
	slices.SortStableFunc(fitted, func(first, second Corner) int {
		return cmp.Or(second.reproducedCount-first.reproducedCount, cmp.Compare(first.fitError, second.fitError))
	})
	var corners []*Corner
	for _, corner := range fitted {
		if !slices.ContainsFunc(corners, corner.isDuplicate) {
			corners = append(corners, &corner)
		}
	}
	return corners
}

// Radii returns the outer radius in each image, rounded to pixels.
func (c *Corner) Radii() (before, after int) {
	return int(math.Round(c.beforeRadius)), int(math.Round(c.afterRadius))
}

// Vertex returns the pixel at which the two sides would meet without a radius.
func (c *Corner) Vertex() image.Point { return c.before.toImage(image.Point{}) }

// Bounds returns the area in which the change of radius can affect the box or its shadow.
func (c *Corner) Bounds() image.Rectangle {
	diagonal := image.Pt(1, 1)
	first := c.before.toImage(diagonal.Mul(-c.shadow.length - 1))
	last := c.before.toImage(diagonal.Mul(c.getSide() + c.shadow.length))
	bounds := image.Rectangle{first, last}.Canon()
	bounds.Max = bounds.Max.Add(diagonal)
	return bounds
}

// measureDistance returns the Chebyshev distance from the corner's vertex to position.
func (c *Corner) measureDistance(position image.Point) int {
	offset := c.before.toLocal(position)
	return max(offset.X, -offset.X, offset.Y, -offset.Y)
}

// Reproduces reports whether the change of radius accounts for the pixel at position in both images.
func (c *Corner) Reproduces(position image.Point) bool {
	if !position.In(c.Bounds()) {
		return false
	}
	p := c.before.toLocal(position)
	beforeCoverage := c.computeCoverage(p, c.beforeRadius)
	afterCoverage := c.computeCoverage(p, c.afterRadius)
	switch {
	case min(p.X, p.Y) < 0, beforeCoverage.isOutside() && afterCoverage.isOutside():
		return c.isShadowChange(p, -max(beforeCoverage.outer, afterCoverage.outer))
	case max(p.X, p.Y) >= c.getSide(), beforeCoverage.isFill() && afterCoverage.isFill():
		return false
	}
	return c.reproducesPixel(c.before, p, c.beforeRadius) && c.reproducesPixel(c.after, p, c.afterRadius)
}

// getSide returns the side of the square at the vertex that contains both arcs.
func (c *Corner) getSide() int { return int(max(c.beforeRadius, c.afterRadius)) + 2 }

// isDuplicate reports whether other is a fit of the same corner, such as one of its border's inner edge.
func (c *Corner) isDuplicate(other *Corner) bool {
	return c.before.direction == other.before.direction && c.measureDistance(other.before.origin) <= maxBorderWidth
}

// isShadowChange reports whether the difference at p, which is distance pixels outside the box, is as faint
// and as smooth as the shadow.
func (c *Corner) isShadowChange(p image.Point, distance float64) bool {
	if c.before.getPixel(p).Distance(c.after.getPixel(p)) > c.shadow.amplitude {
		return false
	}
	difference := subtractFrames(c.before, c.after, p)
	// The neighbours away from the vertex may belong to the box.
	for _, neighbor := range []image.Point{{p.X - 1, p.Y}, {p.X, p.Y - 1}} {
		step := difference.subtract(subtractFrames(c.before, c.after, neighbor))
		if step.computeMaxNorm() > colorTolerance+c.shadow.getSlope(distance) {
			return false
		}
	}
	return true
}

// fitCandidate returns a corner for each model of c that reproduces both images.
func fitCandidate(c candidate) []Corner {
	var corners []Corner
	for _, m := range newModels(c) {
		if corner, ok := fitCorner(m, c.extent); ok {
			corners = append(corners, corner)
		}
	}
	return corners
}

// fitCorner fits both radii, and reports whether they differ and the model reproduces both arcs.
func fitCorner(m model, extent int) (Corner, bool) {
	c := Corner{model: m}
	var ok bool
	c.beforeRadius, ok = m.searchRadius(m.before, extent)
	if !ok {
		return c, false
	}
	c.afterRadius, ok = m.searchRadius(m.after, extent)
	if !ok || c.beforeRadius == c.afterRadius {
		return c, false
	}
	var beforeError, afterError float64
	c.beforeRadius, beforeError = m.fitRadius(m.before, c.beforeRadius)
	c.afterRadius, afterError = m.fitRadius(m.after, c.afterRadius)
	c.fitError = beforeError + afterError
	before, after := c.Radii()
	if math.Abs(c.beforeRadius-c.afterRadius) < maxRadiusError || max(before, after) < minRadius ||
		!m.reproducesArc(m.before, c.beforeRadius) || !m.reproducesArc(m.after, c.afterRadius) {
		return c, false
	}
	changedCount := 0
	for p := range iterateSquare(c.getSide() - 2) {
		isInterior := c.computeCoverage(p, c.beforeRadius).isFill() && c.computeCoverage(p, c.afterRadius).isFill()
		if isInterior || m.before.getPixel(p).Distance(m.after.getPixel(p)) <= colorTolerance {
			continue
		}
		changedCount++
		if c.Reproduces(m.before.toImage(p)) {
			c.reproducedCount++
		}
	}
	return c, c.reproducedCount >= minRadius && 2*c.reproducedCount > changedCount
}
