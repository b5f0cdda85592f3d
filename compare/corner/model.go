package corner

import (
	"image"
	"math"
)

const (
	// maxBorderWidth separates a border from a fill, in pixels.
	maxBorderWidth = 8
	// coverageTolerance is the error in a pixel's coverage that rasterisers have on an arc.
	coverageTolerance = 0.45
	// edgeHalfWidth is the distance from an edge within which a pixel's centre can be anti-aliased.
	edgeHalfWidth = 0.5 + coverageTolerance
)

// model is the properties of a corner that both images share.
type model struct {
	before, after frame
	top, left     border
	fill          vector
	shadow        *shadow
}

// border is one side's border. A side without one has a width of 0 and the colour of the fill.
type border struct {
	width int
	color vector
}

// newModels returns the models that the edges of c allow. Content near an edge looks like the end of
// a border, so the model without a border is always among them.
func newModels(c candidate) []model {
	top, topFill := c.readBorder(xAxis, yAxis)
	left, leftFill := c.readBorder(yAxis, xAxis)
	var models []model
	background := measureShadow(c)
	appendModel := func(top, left border, fill, otherFill vector) {
		if fill.subtract(otherFill).computeMaxNorm() <= colorTolerance {
			models = append(models, model{c.before, c.after, top, left, fill, &background})
		}
	}
	noTop, noLeft := border{color: top.color}, border{color: left.color}
	appendModel(noTop, noLeft, top.color, left.color)
	if top.width > 0 {
		appendModel(top, noLeft, topFill, left.color)
	}
	if left.width > 0 {
		appendModel(noTop, left, top.color, leftFill)
	}
	if top.width > 0 && left.width > 0 {
		appendModel(top, left, topFill, leftFill)
	}
	return models
}

// readBorder returns the run of one colour from the edge along tangent inwards, and the colour after it. The
// width is 0 if the run is longer than maxBorderWidth.
func (c candidate) readBorder(tangent, normal image.Point) (border, vector) {
	source := c.selectStraighterFrame(tangent, normal)
	start := tangent.Mul(c.extent)
	color := source.getColor(start)
	for width := 1; width <= maxBorderWidth; width++ {
		next := source.getColor(start.Add(normal.Mul(width)))
		if next.subtract(color).computeMaxNorm() > colorTolerance {
			return border{width, color}, next
		}
	}
	return border{color: color}, color
}

// coverage is the signed distance of a pixel's centre from the border's two edges, positive inside.
type coverage struct{ outer, inner float64 }

func (c coverage) isOutside() bool { return c.outer <= -edgeHalfWidth }

func (c coverage) isFill() bool { return c.inner >= edgeHalfWidth }

func (m *model) computeCoverage(p image.Point, radius float64) coverage {
	x, y := float64(p.X)+0.5, float64(p.Y)+0.5
	left, top := float64(m.left.width), float64(m.top.width)
	return coverage{computeDistance(x, y, radius, radius), computeDistance(x-left, y-top, radius-left, radius-top)}
}

// computeDistance returns the signed distance of (x, y) from a corner with an elliptical arc. It is exact for a circle.
func computeDistance(x, y, radiusX, radiusY float64) float64 {
	if x >= radiusX || y >= radiusY || radiusX <= 0 || radiusY <= 0 {
		return min(x, y)
	}
	u, v := 1-x/radiusX, 1-y/radiusY
	norm := math.Sqrt(u*u + v*v)
	return (1 - norm) * norm / math.Sqrt(u*u/(radiusX*radiusX)+v*v/(radiusY*radiusY))
}

// locateBackground returns the pixel that gives the colour behind p: the next one along the arc's
// outward normal that the box does not cover.
func locateBackground(p image.Point, radius float64) image.Point {
	// Rounding to a pixel can shorten a step by up to √2/2.
	const clearance = edgeHalfWidth + math.Sqrt2/2
	x, y := radius-float64(p.X)-0.5, radius-float64(p.Y)-0.5
	if x <= 0 || y <= 0 {
		if p.X < p.Y {
			return p.Sub(xAxis)
		}
		return p.Sub(yAxis)
	}
	length := math.Sqrt(x*x + y*y)
	scale := max(radius-length+clearance, 1) / length
	return p.Sub(image.Pt(int(x*scale+0.5), int(y*scale+0.5)))
}

// measureError returns the distance of the pixel at p from its prediction, and the distance that
// anti-aliasing and the shadow allow there, in levels.
func (m *model) measureError(f frame, p image.Point, radius float64) (distance, tolerance float64) {
	c := m.computeCoverage(p, radius)
	outer := min(max(c.outer+0.5, 0), 1)
	inner := min(max(c.inner+0.5, 0), outer)
	borderColor, isOnMiter := m.selectBorderColor(p)
	tolerance = colorTolerance
	predicted := vector{}.addScaled(m.fill, inner).addScaled(borderColor, outer-inner)
	if c.outer < edgeHalfWidth {
		background := f.getColor(locateBackground(p, radius))
		predicted = predicted.addScaled(background, 1-outer)
		tolerance += 2 * m.shadow.getSlope(-c.outer) * (1 - outer)
		if !c.isOutside() {
			tolerance += coverageTolerance * background.subtract(borderColor).computeMaxNorm()
		}
	}
	if math.Abs(c.inner) < edgeHalfWidth || math.Abs(c.outer) < edgeHalfWidth {
		tolerance += coverageTolerance * m.fill.subtract(borderColor).computeMaxNorm()
	}
	if isOnMiter && !c.isOutside() && !c.isFill() {
		tolerance += m.top.color.subtract(m.left.color).computeMaxNorm()
	}
	return f.getColor(p).subtract(predicted).computeMaxNorm(), tolerance
}

// selectBorderColor returns the colour of the side that p belongs to, and whether p is on the line
// between the two sides, which runs from the vertex through the inner vertex.
func (m *model) selectBorderColor(p image.Point) (color vector, isOnMiter bool) {
	left, top := float64(m.left.width), float64(m.top.width)
	side := (float64(p.X)+0.5)*top - (float64(p.Y)+0.5)*left
	isOnMiter = left > 0 && top > 0 && side*side < left*left+top*top
	if side > 0 {
		return m.top.color, isOnMiter
	}
	return m.left.color, isOnMiter
}

// reproducesPixel reports whether the model with the given radius predicts the pixel of f at p.
func (m *model) reproducesPixel(f frame, p image.Point, radius float64) bool {
	// The prediction copies the background from a neighbour, so that colour needs a test of its own.
	if m.computeCoverage(p, radius).outer < edgeHalfWidth && !m.shadow.containsColor(f.getColor(locateBackground(p, radius))) {
		return false
	}
	distance, tolerance := m.measureError(f, p, radius)
	return distance <= tolerance
}
