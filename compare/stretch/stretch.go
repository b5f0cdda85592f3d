// Package stretch recognises a strip whose content is the same in two images, apart from the space between its
// parts: a button with more padding, a narrower field, or a row that was pushed sideways.
//
// The entry function FindStretch run-length encodes the strip's lines of pixels in each image. The content is
// the same if the two sequences of runs differ only in their lengths.
package stretch

import (
	"cmp"
	"image"
	"slices"

	"redline/compare/raster"
)

const (
	// colorTolerance separates the dithering of a gradient or a shadow from an edge, in levels.
	colorTolerance = 3
	// contextLength is how far a line is read beyond the strip to tell whether it crosses an element, in pixels.
	contextLength = 3
	// minLineLength separates the side of an element from the tip of a glyph, in pixels.
	minLineLength = 12
)

// Axis is the direction in which a strip stretches.
type Axis image.Point

// The axes.
var (
	Horizontal = Axis{1, 0}
	Vertical   = Axis{0, 1}
)

// Stretch is the change of space in a strip.
type Stretch struct {
	// Growth is the most frequent change in the length of a gap. It is 0 if the content only moved over one background.
	Growth int
	// Offset is set if all the content that moved has the same one.
	Offset int
}

// strip is an area of one image, read as lines across an axis.
type strip struct {
	image *raster.Image
	// origin is the first pixel of the first line. along steps to the next line, and across to a line's next pixel.
	origin, along, across image.Point
	lineCount, lineLength int
}

// run is a range of equal lines.
type run struct{ start, length int }

// resizedRun is a run whose length changed by delta. line is one of its lines in strip.
type resizedRun struct {
	strip strip
	line  int
	delta int
}

// FindStretch returns the change of space along axis that turns area of before into area of after, if any does.
func FindStretch(before, after *raster.Image, area image.Rectangle, axis Axis) (Stretch, bool) {
	along := image.Point(axis)
	// The unchanged line on each side gives the background a run, however much of it the content covers.
	area = image.Rectangle{area.Min.Sub(along), area.Max.Add(along)}.Intersect(after.Bounds())
	resized, isSameContent := matchRuns(newStrip(before, area, along), newStrip(after, area, along))
	if !isSameContent || len(resized) < 2 {
		return Stretch{}, false
	}
	var found Stretch
	if first, last := resized[0], resized[1]; len(resized) == 2 {
		found.Offset = first.delta
		if first.strip.isLineEqual(first.line, last.strip, last.line) {
			return found, true
		}
	}
	if resized[0].strip.lineLength < minLineLength {
		return Stretch{}, false
	}
	counts := map[int]int{}
	for _, current := range resized {
		counts[current.delta]++
	}
	// Where an element and the background beside it change by opposite amounts, the element is the cause.
	main := slices.MaxFunc(resized, func(a, b resizedRun) int {
		return cmp.Or(counts[a.delta]-counts[b.delta], a.strip.countEdges(a.line)-b.strip.countEdges(b.line))
	})
	found.Growth = main.delta
	return found, !isLetterSpacing(resized)
}

// isLetterSpacing reports whether the runs are as many and as close together as the gaps between letters.
func isLetterSpacing(resized []resizedRun) bool {
	const minGapCount = 4
	if len(resized) < minGapCount {
		return false
	}
	meanDistance := (resized[len(resized)-1].line - resized[0].line) / (len(resized) - 1)
	height := resized[0].strip.lineLength
	if slices.ContainsFunc(resized, func(current resizedRun) bool { return current.strip.countEdges(current.line) > 0 }) {
		height /= 4 // the strip is as high as a button, and not as its label
	}
	return meanDistance < 2*height
}

// IsUniform reports whether all lines of area are equal along axis, as those of added padding are.
func IsUniform(img *raster.Image, area image.Rectangle, axis Axis) bool {
	s := newStrip(img, area, image.Point(axis))
	return s.readRun(0).length == s.lineCount
}

// matchRuns pairs the runs of two strips in order, and returns those whose lengths differ.
func matchRuns(before, after strip) (resized []resizedRun, isSameContent bool) {
	var first, second run
	for {
		first = before.readRun(first.start + first.length)
		second = after.readRun(second.start + second.length)
		if first.length == 0 || second.length == 0 {
			return resized, first.length == second.length
		}
		if !before.isLineEqual(first.start, after, second.start) {
			return nil, false
		}
		if delta := second.length - first.length; delta != 0 {
			resized = append(resized, resizedRun{after, second.start, delta})
		}
	}
}

func newStrip(img *raster.Image, area image.Rectangle, along image.Point) strip {
	s := strip{image: img, origin: area.Min, along: along, across: image.Pt(along.Y, along.X), lineCount: area.Dx(), lineLength: area.Dy()}
	if along.Y != 0 {
		s.lineCount, s.lineLength = s.lineLength, s.lineCount
	}
	return s
}

func (s strip) locatePixel(line, index int) image.Point {
	return s.origin.Add(s.along.Mul(line)).Add(s.across.Mul(index))
}

// readRun returns the run that begins at start. It is empty at the end of the strip.
func (s strip) readRun(start int) run {
	end := min(start+1, s.lineCount)
	for end < s.lineCount && s.isLineEqual(start, s, end) {
		end++
	}
	return run{start, end - start}
}

func (s strip) isLineEqual(line int, other strip, otherLine int) bool {
	position, otherPosition := s.locatePixel(line, 0), other.locatePixel(otherLine, 0)
	for range s.lineLength {
		pixel, otherPixel := s.image.Pixel(position.X, position.Y), other.image.Pixel(otherPosition.X, otherPosition.Y)
		if pixel != otherPixel && pixel.Distance(otherPixel) > colorTolerance {
			return false
		}
		position = position.Add(s.across)
		otherPosition = otherPosition.Add(s.across)
	}
	return true
}

// countEdges returns the number of edges on a line and its context.
func (s strip) countEdges(line int) int {
	count := 0
	for index := -contextLength; index < s.lineLength+contextLength; index++ {
		position, next := s.locatePixel(line, index), s.locatePixel(line, index+1)
		isInside := position.In(s.image.Bounds()) && next.In(s.image.Bounds())
		if isInside && s.image.Pixel(position.X, position.Y).Distance(s.image.Pixel(next.X, next.Y)) > colorTolerance {
			count++
		}
	}
	return count
}
