// Package recolor fits a colour transform to a change, and predicts the pixels that it produces.
// The pixels that differ from that prediction are the residual.
//
// The entry function EstimateTransform selects among three models by consensus of sampled pixels,
// as RANSAC does: a Substitution, a Tint (robust linear regression per channel) and a Gradient.
// PredictImage applies the selected transforms.
package recolor

import (
	"image"

	"redline/compare/raster"
)

// roundingTolerance is the difference in levels that blending and rounding alone produce.
const roundingTolerance = 3

// Pair is two aligned images of one size.
type Pair struct{ Before, After *raster.Image }

// sample is one pixel of a Pair.
type sample struct {
	position      image.Point
	before, after raster.Pixel
}

// readSample takes the nearest pixel for a point outside the images.
func (p Pair) readSample(at image.Point) sample {
	x, y := min(max(at.X, 0), p.After.Width-1), min(max(at.Y, 0), p.After.Height-1)
	return sample{at, p.Before.Pixel(x, y), p.After.Pixel(x, y)}
}

var directions = [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

// isSmooth reports whether neither image has an edge at a sample.
func (p Pair) isSmooth(s sample) bool {
	for _, direction := range directions {
		neighbor := p.readSample(s.position.Add(direction))
		if neighbor.before.Distance(s.before) > roundingTolerance || neighbor.after.Distance(s.after) > roundingTolerance {
			return false
		}
	}
	return true
}

// Transform is a Substitution, a Tint or a Gradient.
type Transform interface {
	// predictPixel returns s.after if the transform reproduces it, and otherwise the colour that it expects.
	predictPixel(p Pair, s sample) raster.Pixel
}

// Chain is the transforms that apply in an area, the outermost first: a banner's fill, then its text.
type Chain []Transform

func (c Chain) predictPixel(p Pair, s sample) raster.Pixel {
	for _, transform := range c {
		if substitution, ok := transform.(Substitution); ok && substitution.splitsFill(p, s) {
			return substitution.To
		}
	}
	nearest := c[0].predictPixel(p, s)
	consider := func(expected raster.Pixel) {
		if expected.Distance(s.after) < nearest.Distance(s.after) {
			nearest = expected
		}
	}
	for i := 1; i < len(c) && nearest != s.after; i++ {
		consider(c[i].predictPixel(p, s))
		inner, isSubstitution := c[i].(Substitution)
		for _, transform := range c[:i] {
			if outer, ok := transform.(Substitution); ok && isSubstitution {
				consider(predictBlend(outer, inner, s))
			}
		}
	}
	return nearest
}

// canSplitFill reports whether splitsFill depends on the sample's neighbours for any transform.
func (c Chain) canSplitFill(s sample) bool {
	for _, transform := range c {
		if substitution, ok := transform.(Substitution); ok && substitution.isUnreplaced(s) {
			return true
		}
	}
	return false
}

// snapToActual returns actual if it is within tolerance levels of expected, and otherwise expected.
func snapToActual(expected, actual raster.Pixel, tolerance int) raster.Pixel {
	if expected.Distance(actual) <= tolerance {
		return actual
	}
	return expected
}
