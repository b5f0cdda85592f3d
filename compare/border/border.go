// Package border recognises a border or a divider that appeared, vanished or changed its width, from the
// pixels of two aligned images. One that only changed its colour is a recolour.
//
// The entry function FindBorders takes each connected component of the marks that is a thin ring or line,
// and reads the stroke across its sides in each image (readStroke).
package border

import (
	"image"
	"math"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// maxWidth separates a border from a fill, in pixels.
	maxWidth = 8
	// minRingSide separates the smallest control from a letter O, and minLineLength a divider from a dash, in pixels.
	minRingSide, minLineLength = 16, 40
	// colorTolerance separates the rounding of a stroke's colour from another colour, in levels.
	colorTolerance = 3
	// minContrast separates the edge of a stroke from the slope of a shadow, in levels.
	minContrast = 6
	// minSidePercent is the part of a ring's straight sides that a stroke covers, which allows for content on top.
	minSidePercent = 70
	// cornerTolerance allows for an outline whose radius differs a little from its box's, in pixels.
	cornerTolerance = 3
)

// Stroke is a line of one colour. Its Width is 0 where there is none.
type Stroke struct {
	Width int
	Color raster.Pixel
}

// Border is a ring or a line whose stroke changed.
type Border struct {
	Before, After Stroke

	before, after *raster.Image
	box           image.Rectangle
	// thickness is that of the marks, and radius that of the ring's outer corners.
	thickness int
	radius    float64
}

// side is the middle of one side of a box, and the direction from there into the box.
type side struct{ center, inward image.Point }

// FindBorders returns the borders among the marks in box.
func FindBorders(before, after *raster.Image, marks *detect.Marks, box image.Rectangle) []*Border {
	if min(box.Dx(), box.Dy()) < minRingSide && max(box.Dx(), box.Dy()) < minLineLength {
		return nil
	}
	var borders []*Border
	for _, component := range marks.FindComponents(box) {
		b := &Border{before: before, after: after, box: component}
		if sides := listSides(component); len(sides) > 0 && b.fitStrokes(marks, sides) && b.coversSides(marks) && b.isIsolated(marks) {
			borders = append(borders, b)
		}
	}
	return borders
}

// listSides returns the four sides of a ring, one side of a line, or none for a box that is neither.
func listSides(box image.Rectangle) []side {
	center := box.Min.Add(box.Size().Div(2))
	top := side{image.Pt(center.X, box.Min.Y), image.Pt(0, 1)}
	left := side{image.Pt(box.Min.X, center.Y), image.Pt(1, 0)}
	bottom := side{image.Pt(center.X, box.Max.Y-1), image.Pt(0, -1)}
	right := side{image.Pt(box.Max.X-1, center.Y), image.Pt(-1, 0)}
	switch {
	case min(box.Dx(), box.Dy()) >= minRingSide:
		return []side{bottom, right, top, left}
	case box.Dy() <= maxWidth/2 && box.Dx() >= minLineLength:
		return []side{top}
	case box.Dx() <= maxWidth/2 && box.Dy() >= minLineLength:
		return []side{left}
	default:
		return nil
	}
}

// fitStrokes sets the strokes that most sides have, and reports whether their widths differ.
func (b *Border) fitStrokes(marks *detect.Marks, sides []side) bool {
	type strokes struct{ before, after Stroke }
	counts := map[strokes]int{}
	bestCount, thinCount := 0, 0
	for _, s := range sides {
		thickness := countMarks(marks, s.center, s.inward, true, maxWidth+1)
		if thickness == 0 || thickness > maxWidth {
			continue
		}
		thinCount++
		b.thickness = max(b.thickness, thickness)
		found := strokes{readStroke(b.before, s, thickness), readStroke(b.after, s, thickness)}
		counts[found]++
		if counts[found] > bestCount {
			bestCount = counts[found]
			b.Before = found.before
			b.After = found.after
		}
	}
	// A circular corner of radius r is r(1 - 1/√2) from its vertex along each axis.
	cornerGap := countMarks(marks, b.box.Max.Sub(image.Pt(1, 1)), image.Pt(-1, -1), false, min(b.box.Dx(), b.box.Dy()))
	b.radius = min((float64(cornerGap)+0.5)/(1-math.Sqrt2/2), float64(min(b.box.Dx(), b.box.Dy()))/2)
	if len(sides) == 1 {
		b.radius = 0
	}
	return 4*thinCount >= 3*len(sides) && b.Before.Width != b.After.Width
}

// countMarks returns how many consecutive pixels from start, up to limit, are marked, or else unmarked.
func countMarks(marks *detect.Marks, start, step image.Point, isMarked bool, limit int) int {
	count := 0
	for position := start; count < limit && marks.HasPixel(position.X, position.Y) == isMarked; position = position.Add(step) {
		count++
	}
	return count
}

// readStroke returns the stroke of img that crosses or touches the thickness marks at s.
func readStroke(img *raster.Image, s side, thickness int) Stroke {
	readPixel := func(depth int) raster.Pixel {
		position := s.center.Add(s.inward.Mul(depth))
		return img.Pixel(min(max(position.X, 0), img.Width-1), min(max(position.Y, 0), img.Height-1))
	}
	for _, depth := range [...]int{0, thickness - 1, -1, thickness} {
		color := readPixel(depth)
		start, end := depth, depth+1
		for end-start <= maxWidth && readPixel(start-1).Distance(color) <= colorTolerance {
			start--
		}
		for end-start <= maxWidth && readPixel(end).Distance(color) <= colorTolerance {
			end++
		}
		if end-start <= maxWidth && min(readPixel(start-1).Distance(color), readPixel(end).Distance(color)) >= minContrast {
			return Stroke{end - start, color}
		}
	}
	return Stroke{}
}

// coversSides reports whether the wider stroke is along most of each long side.
func (b *Border) coversSides(marks *detect.Marks) bool {
	inset := int(b.radius)
	start, step, length := image.Pt(inset, 0), image.Pt(1, 0), b.box.Dx()-2*inset
	across := image.Pt(0, b.box.Dy()-1)
	if b.box.Dy() > b.box.Dx() {
		start, step, length = image.Pt(0, inset), image.Pt(0, 1), b.box.Dy()-2*inset
		across = image.Pt(b.box.Dx()-1, 0)
	}
	coveredCount := 0
	for i := range length {
		position := b.box.Min.Add(start).Add(step.Mul(i))
		for _, point := range [...]image.Point{position, position.Add(across)} {
			if marks.HasPixel(point.X, point.Y) && b.hasStrokeColor(point) {
				coveredCount++
			}
		}
	}
	return length >= minRingSide/2 && 100*coveredCount >= minSidePercent*2*length
}

// isIsolated reports whether little changed beside a line or inside a ring. Otherwise it may be an underline
// or an outline that moved here with its text.
func (b *Border) isIsolated(marks *detect.Marks) bool {
	const maxInteriorShare = 10
	if min(b.box.Dx(), b.box.Dy()) < minRingSide {
		return marks.CountIn(b.box.Inset(-maxWidth/2)) <= marks.CountIn(b.box)+minRingSide
	}
	interior := b.box.Inset(b.thickness + cornerTolerance)
	return marks.CountIn(interior)*maxInteriorShare <= interior.Dx()*interior.Dy()
}

// hasStrokeColor reports whether either image has its stroke's colour at position.
func (b *Border) hasStrokeColor(position image.Point) bool {
	matches := func(img *raster.Image, stroke Stroke) bool {
		return stroke.Width > 0 && img.Pixel(position.X, position.Y).Distance(stroke.Color) <= colorTolerance
	}
	return matches(b.after, b.After) || b.Before.Width > b.After.Width && matches(b.before, b.Before)
}

// Bounds returns the outer box of the border.
func (b *Border) Bounds() image.Rectangle { return b.box }

// Reproduces reports whether the change of stroke accounts for the difference at position.
func (b *Border) Reproduces(position image.Point) bool {
	if !position.In(b.box) {
		return false
	}
	depthX := float64(min(position.X-b.box.Min.X, b.box.Max.X-1-position.X)) + 0.5
	depthY := float64(min(position.Y-b.box.Min.Y, b.box.Max.Y-1-position.Y)) + 0.5
	thickness := float64(b.thickness)
	cornerSide := b.radius + thickness + cornerTolerance
	if b.radius == 0 || max(depthX, depthY) > cornerSide {
		return min(depthX, depthY) <= thickness && b.hasStrokeColor(position)
	}
	// The pixels of a corner are blends, so only their position is tested.
	depth := b.radius - math.Hypot(max(b.radius-depthX, 0), max(b.radius-depthY, 0)) + max(min(depthX, depthY)-b.radius, 0)
	return depth <= thickness+cornerTolerance
}
