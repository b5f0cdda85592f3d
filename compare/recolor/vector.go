package recolor

import (
	"math"

	"redline/compare/raster"
)

// vector is a colour with premultiplied alpha, in which blending is linear. As a struct it stays in registers.
type vector struct{ r, g, b, a float64 }

func toVector(p raster.Pixel) vector {
	v := vector{float64(p.R()), float64(p.G()), float64(p.B()), float64(p.A())}
	if p < raster.Opaque {
		opacity := v.a / 255
		return vector{v.r * opacity, v.g * opacity, v.b * opacity, v.a}
	}
	return v
}

func fromChannels(c [4]float64) vector { return vector{c[0], c[1], c[2], c[3]} }

func (v vector) toChannels() [4]float64 { return [4]float64{v.r, v.g, v.b, v.a} }

func (v vector) toPixel() raster.Pixel {
	return raster.Unpremultiply(int(v.r+0.5), int(v.g+0.5), int(v.b+0.5), int(v.a+0.5))
}

func subtractColors(p, q raster.Pixel) vector { return toVector(p).addScaled(toVector(q), -1) }

func (v vector) addScaled(w vector, factor float64) vector {
	return vector{v.r + factor*w.r, v.g + factor*w.g, v.b + factor*w.b, v.a + factor*w.a}
}

func (v vector) dot(w vector) float64 { return v.r*w.r + v.g*w.g + v.b*w.b + v.a*w.a }

// maxNorm compares bit patterns, which order as non-negative floats do and need no test for NaN.
func (v vector) maxNorm() float64 {
	const magnitude = math.MaxInt64
	return math.Float64frombits(max(math.Float64bits(v.r)&magnitude, math.Float64bits(v.g)&magnitude,
		math.Float64bits(v.b)&magnitude, math.Float64bits(v.a)&magnitude))
}

// projectOnto returns the multiple of axis that is nearest to v, and how many levels v is away from that.
func (v vector) projectOnto(axis vector) (factor, distance float64) {
	if norm := axis.dot(axis); norm > 0 {
		factor = v.dot(axis) / norm
	}
	return factor, v.addScaled(axis, -factor).maxNorm()
}

// snapVector is snap for a premultiplied colour.
func snapVector(expected vector, actual raster.Pixel, tolerance float64) raster.Pixel {
	if expected.addScaled(toVector(actual), -1).maxNorm() <= tolerance {
		return actual
	}
	return expected.toPixel()
}
