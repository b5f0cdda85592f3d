package corner

import (
	"image"
	"iter"

	"redline/compare/raster"
)

// frame is a view of an image in which any corner is a top left one, with its vertex at (0, 0).
type frame struct {
	image  *raster.Image
	origin image.Point
	// direction is the sign of each axis in the image, towards the inside of the box.
	direction image.Point
}

func (f frame) toImage(p image.Point) image.Point {
	return f.origin.Add(image.Pt(p.X*f.direction.X, p.Y*f.direction.Y))
}

func (f frame) toLocal(position image.Point) image.Point {
	offset := position.Sub(f.origin)
	return image.Pt(offset.X*f.direction.X, offset.Y*f.direction.Y)
}

// getPixel returns the pixel at p, or the nearest one if p is outside the image.
func (f frame) getPixel(p image.Point) raster.Pixel {
	position := f.toImage(p)
	return f.image.Pixel(min(max(position.X, 0), f.image.Width-1), min(max(position.Y, 0), f.image.Height-1))
}

func (f frame) getColor(p image.Point) vector { return newVector(f.getPixel(p)) }

func subtractFrames(before, after frame, p image.Point) vector {
	return after.getColor(p).subtract(before.getColor(p))
}

// iterateSquare yields the pixels of the square at the vertex with the given side.
func iterateSquare(side int) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for y := range side {
			for x := range side {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}

// vector is a colour with premultiplied alpha, in which anti-aliasing is linear, or a difference of two.
type vector [4]float64

func newVector(pixel raster.Pixel) vector {
	opacity := float64(pixel.A()) / 255
	return vector{float64(pixel.R()) * opacity, float64(pixel.G()) * opacity, float64(pixel.B()) * opacity, float64(pixel.A())}
}

func (v vector) subtract(other vector) vector { return v.addScaled(other, -1) }

func (v vector) addScaled(other vector, factor float64) vector {
	return vector{v[0] + other[0]*factor, v[1] + other[1]*factor, v[2] + other[2]*factor, v[3] + other[3]*factor}
}

func (v vector) computeMaxNorm() float64 {
	var norm float64
	for _, component := range v {
		if component > norm {
			norm = component
		} else if -component > norm {
			norm = -component
		}
	}
	return norm
}
