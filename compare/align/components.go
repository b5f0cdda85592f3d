package align

import (
	"cmp"
	"image"
	"slices"

	"redline/compare/raster"
)

const (
	// roundingShift is the change in size that rounding a fractional layout produces.
	roundingShift = 1
	// minComponentWidth separates a component from a border or a stroke of text.
	minComponentWidth = 6
	// A component is shorter than a band, and narrower than componentAspect bands.
	componentAspect = 3
	// maxBorderWidth is the thickest border of a component, with its anti-aliasing.
	maxBorderWidth = 4
	// A span of text has textEdges changes of more than textContrast levels; one of a graph has fewer.
	textEdges    = 6
	textContrast = 32
	// In a block with text, at least 1/textShare of the spans that moved are text.
	textShare = 8
)

// findResizedComponents returns the part of s that lengthens a chart's bars, or a freestanding
// component less than maxHeight tall, rather than the background between them.
func (cl classifier) findResizedComponents(s gapSlice, offset image.Point, maxHeight int) image.Rectangle {
	fullImage := cl.fullCapture
	if s.image == cl.baseline {
		fullImage = cl.fullBaseline
	}
	componentLimit := image.Pt(componentAspect*cl.Band, maxHeight)
	// A bar is narrower than a band, and may be as long as the image.
	barLimit := image.Pt(cl.Band, fullImage.Height)
	if s.across.X != 0 {
		barLimit = image.Pt(fullImage.Width, cl.Band)
	}
	type barGroup struct {
		parts              image.Rectangle
		firstLength        int
		hasDistinctLengths bool
	}
	var resized image.Rectangle
	groups := map[raster.Pixel]barGroup{}
	for _, part := range s.splitAtEdges() {
		seed := part.Min.Add(part.Max).Div(2).Add(image.Pt(0, cl.sectionTop))
		if cl.isMasked(s, part, offset) {
			continue
		}
		if box, ok := findEnclosedArea(fullImage, seed, componentLimit); ok && isFreestanding(fullImage, box) {
			resized = resized.Union(part)
		} else if box, ok := findEnclosedArea(fullImage, seed, barLimit); ok {
			color := fullImage.Pixel(seed.X, seed.Y)
			length := box.Dx()*s.across.X + box.Dy()*s.across.Y
			group := groups[color]
			group.parts = group.parts.Union(part)
			group.firstLength = cmp.Or(group.firstLength, length)
			isDistinct := abs(length-group.firstLength) > minComponentWidth
			group.hasDistinctLengths = group.hasDistinctLengths || isDistinct
			groups[color] = group
		}
	}
	// The cells in a table's row have one colour too, but also one length.
	for _, group := range groups {
		if group.hasDistinctLengths {
			resized = resized.Union(group.parts)
		}
	}
	return resized
}

// isFreestanding reports whether unbroken background surrounds box and its border, as it does a
// button and does not a row of a list.
func isFreestanding(img *raster.Image, box image.Rectangle) bool {
	// A margin of 1 is the border itself, which a table's cell has too.
	for margin := 2; margin <= maxBorderWidth+1; margin++ {
		ring := box.Inset(-margin).Intersect(img.Bounds())
		sides := [...]gapSlice{
			{img, image.Rect(ring.Min.X, ring.Min.Y, ring.Max.X, ring.Min.Y+1), downward},
			{img, image.Rect(ring.Min.X, ring.Max.Y-1, ring.Max.X, ring.Max.Y), downward},
			{img, image.Rect(ring.Min.X, ring.Min.Y, ring.Min.X+1, ring.Max.Y), rightward},
			{img, image.Rect(ring.Max.X-1, ring.Min.Y, ring.Max.X, ring.Max.Y), rightward},
		}
		isBroken := func(side gapSlice) bool { return !slices.Equal(side.splitAtEdges(), []image.Rectangle{side.area}) }
		if !slices.ContainsFunc(sides[:], isBroken) {
			return true
		}
	}
	return false
}

// splitAtEdges returns the parts of the slice that lie between two edges, at least minComponentWidth apart.
func (s gapSlice) splitAtEdges() []image.Rectangle {
	var parts []image.Rectangle
	along := image.Pt(s.across.Y, s.across.X)
	var current image.Rectangle
	length := 0
	closePart := func() {
		if length >= minComponentWidth {
			parts = append(parts, current)
		}
		current = image.Rectangle{}
		length = 0
	}
	s.forEachLine(func(start image.Point) {
		previous := start.Sub(along)
		if length > 0 && s.image.Pixel(start.X, start.Y).Distance(s.image.Pixel(previous.X, previous.Y)) > backgroundTolerance {
			closePart()
		}
		current = current.Union(s.getLineBounds(start))
		length++
	})
	closePart()
	return parts
}

// findEnclosedArea flood-fills from seed. It returns the bounding box, and whether that is smaller than
// limit both ways and clear of the image's edges.
func findEnclosedArea(img *raster.Image, seed, limit image.Point) (image.Rectangle, bool) {
	interior := img.Bounds().Inset(1)
	box := image.Rectangle{Min: seed, Max: seed.Add(image.Pt(1, 1))}
	visited := map[image.Point]bool{}
	isConnected := func(x, y int, neighbor raster.Pixel) bool {
		return img.Pixel(x, y).Distance(neighbor) <= pixelTolerance
	}
	for stack := []image.Point{seed}; len(stack) > 0; {
		position := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		left, right := position.X, position.X+1
		for left > 0 && isConnected(left-1, position.Y, img.Pixel(left, position.Y)) {
			left--
		}
		if visited[image.Pt(left, position.Y)] {
			continue
		}
		visited[image.Pt(left, position.Y)] = true
		for right < img.Width && isConnected(right, position.Y, img.Pixel(right-1, position.Y)) {
			right++
		}
		box = box.Union(image.Rect(left, position.Y, right, position.Y+1))
		if !box.In(interior) || box.Dx() >= limit.X || box.Dy() >= limit.Y {
			return box, false
		}
		for _, y := range [...]int{position.Y - 1, position.Y + 1} {
			// One point stands for each run of the neighbouring row.
			inRun := false
			for x := left; x < right; x++ {
				connected := isConnected(x, y, img.Pixel(x, position.Y))
				if connected && (!inRun || !isConnected(x, y, img.Pixel(x-1, y))) {
					stack = append(stack, image.Pt(x, y))
				}
				inRun = connected
			}
		}
	}
	return box, true
}

// hasFrameBelow reports whether the column has content below moved that did not move with it.
func (cl classifier) hasFrameBelow(c pathColumn, moved, below segment) bool {
	if cl.measureEvidence(c, below, moved.offsetIndex).gain > 0 {
		return true
	}
	strips := c.getStripRange()
	for y := cl.sectionTop + cl.capture.Height; y < cl.fullHeight; y++ {
		row := cl.fullCapture.Row(y)[strips.start:strips.end]
		above := cl.fullCapture.Row(y - 1)[strips.start:strips.end]
		if !slices.EqualFunc(row, above, (*raster.Span).Equal) {
			return true
		}
	}
	return false
}

// hasText reports whether the content that matches better in s than at the offset otherIndex includes
// text, which separates a reflowed block from a chart's data.
func (cl classifier) hasText(c pathColumn, s segment, otherIndex int) bool {
	strips := c.getStripRange()
	movedCount, textCount := 0, 0
	for y := s.top; y < s.bottom; y++ {
		for strip := strips.start; strip < min(strips.end, cl.capture.StripCount()); strip++ {
			if cl.costs[otherIndex].row(y)[strip] <= cl.costs[s.offsetIndex].row(y)[strip] {
				continue
			}
			movedCount++
			if countEdges(cl.capture.Row(y)[strip]) >= textEdges {
				textCount++
			}
		}
	}
	return textCount*textShare >= movedCount
}

// countEdges counts the rises and falls of at least textContrast in green along a span, where they alternate.
func countEdges(span *raster.Span) int {
	count, direction := 0, 0
	low, high := span[0].G(), span[0].G()
	for _, pixel := range span {
		level := pixel.G()
		low, high = min(low, level), max(high, level)
		switch {
		case direction <= 0 && level-low >= textContrast:
			direction = 1
		case direction >= 0 && high-level >= textContrast:
			direction = -1
		default:
			continue
		}
		count++
		low, high = level, level
	}
	return count
}
