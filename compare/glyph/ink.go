package glyph

import (
	"image"
	"slices"

	"redline/compare/raster"
)

const (
	// margin is the blank border of a plane, which holds the blur and the vertical search, in pixels.
	margin = 3
	// maxBackgroundDeviation separates a plain fill or a slow gradient from a picture, in levels.
	maxBackgroundDeviation = 10
	// maxBackgroundStep separates them from compression artefacts, in levels between adjacent pixels.
	maxBackgroundStep = 1
	// minPlainPercent is the share of the pixels around a line that must be within both limits.
	minPlainPercent = 60
)

// color is red, green and blue, or a difference in them, in levels.
type color [3]float32

// neutralBackground is composited under translucent pixels. It contrasts with both light and dark text.
const neutralBackground raster.Pixel = 0xFF808080

func newColor(pixel raster.Pixel) color {
	pixel = pixel.CompositeOver(neutralBackground)
	return color{float32(pixel.R()), float32(pixel.G()), float32(pixel.B())}
}

func (c color) addColor(other color) color {
	return color{c[0] + other[0], c[1] + other[1], c[2] + other[2]}
}

func (c color) subtractColor(other color) color {
	return color{c[0] - other[0], c[1] - other[1], c[2] - other[2]}
}

// computeMagnitude is the mean absolute channel, which is nearly the same for LCD and greyscale text.
func (c color) computeMagnitude() float32 {
	return (computeAbsolute(c[0]) + computeAbsolute(c[1]) + computeAbsolute(c[2])) / 3
}

// ink is the glyphs of a line in one image, separated from their background.
type ink struct {
	// area is the part of the image that the planes cover.
	area image.Rectangle
	// contrast is each pixel's distance from the background, in levels.
	contrast plane
	// columnColors is the sum of each column's differences from the background.
	columnColors []color
	background   color
	// left and right bound the columns that have glyphs.
	left, right int
}

// extractInk reads the pixels of glyphBoxes within lineBox. It returns false if the background is not plain.
func extractInk(img *raster.Image, lineBox image.Rectangle, glyphBoxes []image.Rectangle) (ink, bool) {
	var bounds image.Rectangle
	for _, box := range glyphBoxes {
		bounds = bounds.Union(box)
	}
	area := lineBox.Inset(-margin)
	top, bottom, isPlain := estimateBackground(img, bounds)
	if !isPlain {
		return ink{}, false
	}
	result := ink{
		area:         area,
		contrast:     plane{width: area.Dx(), height: area.Dy(), values: make([]float32, area.Dx()*area.Dy())},
		columnColors: make([]color, area.Dx()),
		background:   top,
		left:         bounds.Min.X - area.Min.X,
		right:        bounds.Max.X - area.Min.X,
	}
	slope := bottom.subtractColor(top)
	row, isInGlyph := make([]raster.Pixel, area.Dx()), make([]bool, area.Dx())
	for y := max(bounds.Min.Y-1, 0); y < bounds.Max.Y; y++ {
		background := top
		addScaled(background[:], slope[:], float32(y-bounds.Min.Y)/float32(bounds.Dy()))
		clear(isInGlyph)
		for _, box := range glyphBoxes {
			box = padGlyphBox(box)
			for x := max(box.Min.X, 0); x < box.Max.X && y >= box.Min.Y && y < box.Max.Y; x++ {
				isInGlyph[x-area.Min.X] = true
			}
		}
		img.ReadRow(row, area.Min.X, y)
		result.addRow(y-area.Min.Y, row, isInGlyph, background)
	}
	return result, true
}

// addRow adds the pixels of row y of the planes that are in a glyph's box.
func (k *ink) addRow(y int, pixels []raster.Pixel, isInGlyph []bool, background color) {
	for x, pixel := range pixels {
		if !isInGlyph[x] {
			continue
		}
		pixel = pixel.CompositeOver(neutralBackground)
		red, green, blue := float32(pixel.R())-background[0], float32(pixel.G())-background[1], float32(pixel.B())-background[2]
		k.contrast.values[x*k.contrast.height+y] = (computeAbsolute(red) + computeAbsolute(green) + computeAbsolute(blue)) / 3
		sum := &k.columnColors[x]
		sum[0] += red
		sum[1] += green
		sum[2] += blue
	}
}

// padGlyphBox adds the faint pixels above and left of a box. Its edges already include those on the other sides.
func padGlyphBox(box image.Rectangle) image.Rectangle {
	box.Min = box.Min.Sub(image.Pt(1, 1))
	return box
}

// estimateBackground returns the median colours of the rows above and below bounds. If they differ, as
// beside a border, it returns the one that is more frequent between the glyphs.
func estimateBackground(img *raster.Image, bounds image.Rectangle) (top, bottom color, isPlain bool) {
	row := make([]raster.Pixel, bounds.Dx()+4)
	measureRow := func(y int) (color, bool) {
		img.ReadRow(row, bounds.Min.X-2, y)
		median := row[0]
		if !slices.Equal(row[1:], row[:len(row)-1]) {
			median = slices.Sorted(slices.Values(row))[len(row)/2]
		}
		plainCount := 0
		for x, pixel := range row {
			if pixel.Distance(median) <= maxBackgroundDeviation && pixel.Distance(row[max(x-1, 0)]) <= maxBackgroundStep {
				plainCount++
			}
		}
		return newColor(median), 100*plainCount >= minPlainPercent*len(row)
	}
	top, isTopPlain := measureRow(bounds.Min.Y - 1)
	bottom, isBottomPlain := measureRow(bounds.Max.Y)
	if isTopPlain && isBottomPlain && top.subtractColor(bottom).computeMagnitude() <= maxBackgroundDeviation {
		return top, bottom, true
	}
	countPixels := func(background color) (count int) {
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			for x := bounds.Min.X; x < bounds.Max.X; x++ {
				if newColor(img.Pixel(x, y)).subtractColor(background).computeMagnitude() <= maxBackgroundStep {
					count++
				}
			}
		}
		return count
	}
	if !isTopPlain || isBottomPlain && countPixels(bottom) > countPixels(top) {
		top = bottom
	}
	return top, top, isTopPlain || isBottomPlain
}
