package corner

import (
	"image"
	"math"
	"slices"
)

const (
	// maxRadiusError is the difference between two fits of one radius, in pixels.
	maxRadiusError = 1.5
	// MinSideLength separates the side of a box from that of a glyph in body text, in pixels.
	MinSideLength = 16
)

// SelectPaired returns the corners that share an edge with another corner of the same radii. A box
// changes at least two, whereas one arc of a changed glyph can fit the model by chance.
func SelectPaired(corners []*Corner) []*Corner {
	var paired []*Corner
	for _, corner := range corners {
		if slices.ContainsFunc(corners, corner.sharesEdge) {
			paired = append(paired, corner)
		}
	}
	return paired
}

// sharesEdge reports whether other mirrors c at the other end of an edge whose middle is unchanged.
func (c *Corner) sharesEdge(other *Corner) bool {
	offset := c.before.toLocal(other.before.origin)
	direction := c.before.direction
	var tangent, normal image.Point
	switch other.before.direction {
	case image.Pt(-direction.X, direction.Y):
		tangent, normal = xAxis, yAxis
	case image.Pt(direction.X, -direction.Y):
		tangent, normal = yAxis, xAxis
	default:
		return false
	}
	length := offset.X*tangent.X + offset.Y*tangent.Y
	// A faint border may be part of only one of the two fits.
	misalignment := offset.X*normal.X + offset.Y*normal.Y
	radiusError := max(math.Abs(c.beforeRadius-other.beforeRadius), math.Abs(c.afterRadius-other.afterRadius))
	hasRoom := float64(length+1) >= max(MinSideLength, 2*(max(c.beforeRadius, c.afterRadius)-maxRadiusError))
	if max(misalignment, -misalignment) > 1 || radiusError > maxRadiusError || !hasRoom {
		return false
	}
	middle := tangent.Mul(length / 2)
	contrast := min(measureContrast(c.before, middle, normal), measureContrast(c.after, middle, normal))
	difference := c.before.getPixel(middle).Distance(c.after.getPixel(middle))
	return contrast > colorTolerance && difference <= max(colorTolerance, contrast/endpointContrastShare)
}
