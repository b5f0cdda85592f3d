package textstyle

import (
	"image"
	"math"
	"slices"

	"redline/compare/raster"
)

const (
	// minContrast separates ink from a gradient or a shadow behind it, in levels.
	minContrast = 24
	// maxHueError separates the fringes of LCD text, summed over a glyph, from another colour.
	maxHueError = 0.3
	// minBarLength and minBarRatio separate the top of a box from that of a letter T, by length and by length over height.
	minBarLength, minBarRatio = 24, 1.2
)

// Text is ink on a plain background.
type Text struct {
	Image *raster.Image
	// Lines has the box of each line in reading order, with a margin of background.
	Lines []image.Rectangle
}

// inkBlock is the measured ink of a Text.
type inkBlock struct {
	color, background raster.Pixel
	// line is the coverage of the lines, joined end to end.
	line plane
	// otherHueShare is the part of the ink that has another hue than most, as a link has.
	otherHueShare float64
}

// vector is a colour's difference from the background.
type vector [3]float64

func (a vector) computeDot(b vector) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

func (a vector) computeLength() float64 { return math.Sqrt(a.computeDot(a)) }

// readInkBlock fails if text has too little contrast, or includes a box.
func readInkBlock(text Text) (inkBlock, bool) {
	block := inkBlock{background: findBackground(text.Image, text.Lines[0])}
	block.color = block.findInkColor(text)
	if block.color.Distance(block.background) < minContrast {
		return inkBlock{}, false
	}
	lines := make([]plane, len(text.Lines))
	var windows []vector
	for i, box := range text.Lines {
		var lineWindows []vector
		lines[i], lineWindows = block.readCoverage(text.Image, box)
		if hasTopBar(lines[i]) {
			return inkBlock{}, false
		}
		windows = append(windows, lineWindows...)
	}
	block.line = joinLines(lines)
	block.otherHueShare = measureOtherHues(windows)
	return block, true
}

// findBackground returns the colour of median brightness on the top and bottom rows of box.
func findBackground(img *raster.Image, box image.Rectangle) raster.Pixel {
	var pixels []raster.Pixel
	for x := box.Min.X; x < box.Max.X; x++ {
		pixels = append(pixels, readPixel(img, x, box.Min.Y), readPixel(img, x, box.Max.Y-1))
	}
	slices.SortFunc(pixels, func(a, b raster.Pixel) int { return a.R() + a.G() + a.B() - b.R() - b.G() - b.B() })
	return pixels[len(pixels)/2]
}

// readPixel shows a transparent background as mid-grey, against which both dark and light ink have contrast.
func readPixel(img *raster.Image, x, y int) raster.Pixel {
	return img.Pixel(x, y).CompositeOver(raster.RGBA(128, 128, 128, 255))
}

func (b inkBlock) toVector(pixel raster.Pixel) vector {
	return vector{float64(pixel.R() - b.background.R()), float64(pixel.G() - b.background.G()), float64(pixel.B() - b.background.B())}
}

func (b inkBlock) measureContrast() float64 { return b.toVector(b.color).computeLength() }

// findInkColor returns the colour in text that is farthest from the background.
func (b inkBlock) findInkColor(text Text) raster.Pixel {
	color, maxDistance := b.background, 0.0
	for _, box := range text.Lines {
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				pixel := readPixel(text.Image, x, y)
				if difference := b.toVector(pixel); difference.computeDot(difference) > maxDistance {
					color = pixel
					maxDistance = difference.computeDot(difference)
				}
			}
		}
	}
	return color
}

// readCoverage projects each pixel of box on the ink's colour. It also sums the colours of each square window.
func (b inkBlock) readCoverage(img *raster.Image, box image.Rectangle) (coverage plane, windows []vector) {
	axis := b.toVector(b.color)
	squaredLength := axis.computeDot(axis)
	coverage = newPlane(box.Dx(), box.Dy())
	windows = make([]vector, max(box.Dx()/box.Dy(), 1))
	for y := range box.Dy() {
		row := coverage.getRow(y)
		for x := range row {
			difference := b.toVector(readPixel(img, box.Min.X+x, box.Min.Y+y))
			row[x] = float32(min(max(difference.computeDot(axis)/squaredLength, 0), 1))
			window := &windows[min(x/box.Dy(), len(windows)-1)]
			for i := range difference {
				window[i] += difference[i]
			}
		}
	}
	return coverage, windows
}

// measureOtherHues returns the share of the ink that is in windows whose hue differs from the total's.
func measureOtherHues(windows []vector) float64 {
	var total vector
	for _, window := range windows {
		for i := range window {
			total[i] += window[i]
		}
	}
	length, otherLength := 0.0, 0.0
	for _, window := range windows {
		length += window.computeLength()
		if window.computeDot(total) < math.Sqrt(1-maxHueError*maxHueError)*window.computeLength()*total.computeLength() {
			otherLength += window.computeLength()
		}
	}
	return otherLength / length
}

// hasTopBar reports whether one of the first rows has a run of ink that is too long for a glyph. A box would
// outweigh its label, and hide an edit to it.
func hasTopBar(line plane) bool {
	const rowCount, minCoverage = 4, 0.1
	minLength := max(minBarLength, int(minBarRatio*float64(line.height)))
	for y := range min(rowCount, line.height) {
		length := 0
		for _, value := range line.getRow(y) {
			length++
			if value < minCoverage {
				length = 0
			} else if length >= minLength {
				return true
			}
		}
	}
	return false
}

// joinLines lays lines end to end on one baseline, so that a line may wrap in only one image.
func joinLines(lines []plane) plane {
	if len(lines) == 1 {
		return lines[0]
	}
	baselines := make([]int, len(lines))
	ascent, descent, width := 0, 0, 0
	for i, line := range lines {
		baselines[i] = findBaseline(line.sumRows())
		ascent = max(ascent, baselines[i])
		descent = max(descent, line.height-baselines[i])
		width += line.width
	}
	// With the lines' own margins, that is about a word space.
	spaceWidth := ascent / 6
	joined := newPlane(width+len(lines)*spaceWidth, ascent+descent)
	left := 0
	for i, line := range lines {
		for y := range line.height {
			copy(joined.getRow(y + ascent - baselines[i])[left:], line.getRow(y))
		}
		left += line.width + spaceWidth
	}
	return joined
}

// findBaseline returns the row in the lower half of a line at which the ink falls off most.
func findBaseline(rowSums []float64) int {
	baseline, maxDrop := len(rowSums), 0.0
	for y := len(rowSums)/2 + 1; y < len(rowSums); y++ {
		if drop := rowSums[y-1] - rowSums[y]; drop > maxDrop {
			baseline = y
			maxDrop = drop
		}
	}
	return baseline
}
