package align

import (
	"image"

	"redline/compare/raster"
)

const (
	// backgroundTolerance separates a continuation of the adjacent colour from an edge, in levels.
	backgroundTolerance = 8
	// maxOutlierPixels separates the end of a rounded corner from content.
	maxOutlierPixels = 6
	// A rule (a divider line) is at most maxRuleThickness thick, which separates it from a block, and
	// at least minRuleLength long, which separates it from a stroke of a glyph.
	maxRuleThickness = 3
	minRuleLength    = 48
	// A background colour covers at least 1/backgroundShare of an image, in a square grid of
	// samples with backgroundGridSize on each side.
	backgroundShare    = 12
	backgroundGridSize = 48
)

var downward, rightward = image.Pt(0, 1), image.Pt(1, 0)

// gapSlice is rows or pixel columns of one image that the other image lacks.
type gapSlice struct {
	image *raster.Image
	area  image.Rectangle
	// across is the unit step through the thickness: downward for rows, rightward for pixel columns.
	across image.Point
}

func (cl classifier) getGapSlice(c pathColumn, g gap) gapSlice {
	img := cl.capture
	if g.size < 0 {
		img = cl.baseline
	}
	return gapSlice{img, image.Rect(c.left, g.rows.start, c.right, g.rows.end).Intersect(img.Bounds()), downward}
}

// findGapContent returns the part of g that is not background, in the image that has it.
func (cl classifier) findGapContent(c pathColumn, g gap) image.Rectangle {
	s := cl.getGapSlice(c, g)
	seam := image.Rect(c.left, g.rows.start, c.right, g.rows.end)
	if g.size > 0 {
		seam.Min.Y, seam.Max.Y = g.baselineY, g.baselineY+1
	}
	content := s.findContent()
	for _, mask := range cl.Masks {
		if !content.Empty() && image.Rect(content.Min.X, seam.Min.Y, content.Max.X, seam.Max.Y).In(mask) {
			return image.Rectangle{}
		}
	}
	return content
}

func (s gapSlice) thickness() int { return s.area.Dx()*s.across.X + s.area.Dy()*s.across.Y }

// forEachLine calls visit with the first pixel of each line through the slice's thickness.
func (s gapSlice) forEachLine(visit func(start image.Point)) {
	along := image.Pt(s.across.Y, s.across.X)
	for start := s.area.Min; start.In(s.area); start = start.Add(along) {
		visit(start)
	}
}

// readPixel returns the pixel some steps across from start, and false outside the image.
func (s gapSlice) readPixel(start image.Point, steps int) (raster.Pixel, bool) {
	position := start.Add(s.across.Mul(steps))
	if !position.In(s.image.Bounds()) {
		return 0, false
	}
	return s.image.Pixel(position.X, position.Y), true
}

// findContent returns the bounds of the lines that do more than continue the colours on either side.
func (s gapSlice) findContent() image.Rectangle {
	var box image.Rectangle
	pixelCount := 0
	thickness := s.thickness()
	backgrounds := backgroundCache{}
	steps := s.listDistinctSteps()
	s.forEachLine(func(start image.Point) {
		before, hasBefore := s.readPixel(start, -1)
		after, hasAfter := s.readPixel(start, thickness)
		// A gap between two different blocks may show the page's background.
		isBetweenBlocks := !hasBefore || !hasAfter || before.Distance(after) > backgroundTolerance
		for _, step := range steps {
			pixel := s.image.Pixel(start.X+step*s.across.X, start.Y+step*s.across.Y)
			isContinuation := hasBefore && pixel.Distance(before) <= backgroundTolerance ||
				hasAfter && pixel.Distance(after) <= backgroundTolerance
			if isContinuation || isBetweenBlocks && s.isBackgroundColor(pixel, backgrounds) {
				continue
			}
			pixelCount += thickness - step
			box = box.Union(s.getLineBounds(start))
			return
		}
	})
	box = box.Union(s.findRule(true))
	if pixelCount <= maxOutlierPixels && box.Dx()+box.Dy() < minRuleLength {
		return image.Rectangle{}
	}
	return box
}

// listDistinctSteps returns the steps through the thickness, without those to a row that repeats the previous one.
func (s gapSlice) listDistinctSteps() []int {
	var steps []int
	for step := range s.thickness() {
		if step == 0 || s.across != downward || !s.image.IsRepeatedRow(s.area.Min.Y+step) {
			steps = append(steps, step)
		}
	}
	return steps
}

func (s gapSlice) getLineBounds(start image.Point) image.Rectangle {
	end := start.Add(s.across.Mul(s.thickness() - 1)).Add(image.Pt(1, 1))
	return image.Rectangle{Min: start, Max: end}
}

// findRule returns the bounds of a rule on a uniform background that the slice adds or thickens.
// If onlyThickened is set, the rule must extend outside the slice.
func (s gapSlice) findRule(onlyThickened bool) image.Rectangle {
	var box, run image.Rectangle
	s.forEachLine(func(start image.Point) {
		if !s.crossesRule(start, onlyThickened) {
			run = image.Rectangle{}
			return
		}
		run = run.Union(s.getLineBounds(start))
		if max(run.Dx(), run.Dy()) >= minRuleLength {
			box = box.Union(run)
		}
	})
	return box
}

// crossesRule is the test of findRule for the line at start.
func (s gapSlice) crossesRule(start image.Point, onlyThickened bool) bool {
	thickness := s.thickness()
	color, _ := s.readPixel(start, 0)
	hasColor := func(step int) bool {
		pixel, isInside := s.readPixel(start, step)
		return isInside && pixel.Distance(color) <= ditherTolerance
	}
	stepBefore, stepAfter := -1, 1
	for stepBefore >= -maxRuleThickness-1 && hasColor(stepBefore) {
		stepBefore--
	}
	before, hasBefore := s.readPixel(start, stepBefore)
	if !hasBefore || before.Distance(color) <= backgroundTolerance {
		return false
	}
	for stepAfter <= thickness+maxRuleThickness && hasColor(stepAfter) {
		stepAfter++
	}
	after, hasAfter := s.readPixel(start, stepAfter)
	outsideThickness := stepAfter - stepBefore - 1 - thickness
	isThin := stepAfter >= thickness && outsideThickness <= maxRuleThickness && (outsideThickness > 0 || !onlyThickened)
	return isThin && hasAfter && before.Distance(after) <= backgroundTolerance
}

// backgroundCache records whether each sampled colour of one image is a background colour.
type backgroundCache map[raster.Pixel]bool

// isBackgroundColor reports whether color is transparent, white, or covers 1/backgroundShare of the image.
func (s gapSlice) isBackgroundColor(color raster.Pixel, cache backgroundCache) bool {
	if color == 0 || color == ^raster.Pixel(0) {
		return true
	}
	if len(cache) == 0 {
		const sampleCount = backgroundGridSize * backgroundGridSize
		counts := map[raster.Pixel]int{}
		for i := range sampleCount {
			x := i % backgroundGridSize * s.image.Width / backgroundGridSize
			y := i / backgroundGridSize * s.image.Height / backgroundGridSize
			counts[s.image.Pixel(x, y)]++
		}
		for pixel, count := range counts {
			cache[pixel] = count*backgroundShare >= sampleCount
		}
	}
	return cache[color]
}
