package detect

import (
	"image"

	"redline/compare/raster"
)

// maxYIQDistance is the distance between the two colours that are furthest apart.
const maxYIQDistance = 35215

// MarkYIQ returns the differing pixels that pixelmatch 7 counts: those further apart than threshold in
// Kotsarenko and Ramos's YIQ metric, unless Vyšniauskas's test classifies them as anti-aliasing.
func MarkYIQ(baseline, capture *raster.Image, differing *Marks, threshold float64) *Marks {
	limit := maxYIQDistance * threshold * threshold
	return differing.FilterPixels(func(x, y int) bool {
		luma, i, q := computeYIQDifference(baseline.Pixel(x, y), capture.Pixel(x, y), y*baseline.Width+x)
		position := image.Pt(x, y)
		return float64(0.5053*luma*luma)+float64(0.299*i*i)+float64(0.1957*q*q) > limit &&
			!isAntiAliased(baseline, capture, position) && !isAntiAliased(capture, baseline, position)
	})
}

// computeYIQDifference blends translucent pixels over a background that varies with index, so that no
// colour equals transparency. The conversions to float64 prevent fused multiply-add on arm64.
func computeYIQDifference(p, o raster.Pixel, index int) (luma, i, q float64) {
	r, g, b := float64(p.R()-o.R()), float64(p.G()-o.G()), float64(p.B()-o.B())
	if p&o < raster.Opaque {
		blend := func(first, second int, period float64) float64 {
			background := 48 + 159*(int(float64(4*index)/period)%2)
			return float64(first*p.A()-second*o.A()-background*(p.A()-o.A())) / 255
		}
		r = blend(p.R(), o.R(), 1)
		g = blend(p.G(), o.G(), 1.618033988749895)
		b = blend(p.B(), o.B(), 2.618033988749895)
	}
	weighChannels := func(wr, wg, wb float64) float64 { return float64(r*wr) + float64(g*wg) + float64(b*wb) }
	luma = weighChannels(0.29889531, 0.58662247, 0.11448223)
	i = weighChannels(0.59597799, -0.27417610, -0.32180189)
	q = weighChannels(0.21147017, -0.52261711, 0.31114694)
	return luma, i, q
}

// isAntiAliased reports whether a pixel of img lies between a darker and a lighter neighbour, one of which
// is part of a flat area in both images.
func isAntiAliased(img, other *raster.Image, position image.Point) bool {
	var darkest, lightest image.Point
	var lowest, highest float64
	center := img.Pixel(position.X, position.Y)
	equalCount := countNeighbors(img, position, func(neighbor image.Point) bool {
		luma, _, _ := computeYIQDifference(center, img.Pixel(neighbor.X, neighbor.Y), position.Y*img.Width+position.X)
		if luma < lowest {
			lowest = luma
			lightest = neighbor
		} else if luma > highest {
			highest = luma
			darkest = neighbor
		}
		return luma == 0
	})
	if equalCount > 2 || lowest == 0 || highest == 0 {
		return false
	}
	return isInFlatArea(img, lightest) && isInFlatArea(other, lightest) ||
		isInFlatArea(img, darkest) && isInFlatArea(other, darkest)
}

func isInFlatArea(img *raster.Image, position image.Point) bool {
	center := img.Pixel(position.X, position.Y)
	return countNeighbors(img, position, func(neighbor image.Point) bool { return img.Pixel(neighbor.X, neighbor.Y) == center }) > 2
}

// countNeighbors iterates column by column, which determines ties. The image's edge counts as one match.
func countNeighbors(img *raster.Image, position image.Point, match func(image.Point) bool) int {
	around := image.Rect(position.X-1, position.Y-1, position.X+2, position.Y+2)
	inside := around.Intersect(img.Bounds())
	count := 0
	if inside != around {
		count = 1
	}
	for x := inside.Min.X; x < inside.Max.X; x++ {
		for y := inside.Min.Y; y < inside.Max.Y; y++ {
			if neighbor := image.Pt(x, y); neighbor != position && match(neighbor) {
				count++
			}
		}
	}
	return count
}
