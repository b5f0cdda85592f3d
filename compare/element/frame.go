package element

import (
	"image"

	"redline/compare/border"
	"redline/compare/raster"
)

// edgeTolerance separates two renderings of one rounded corner from two radii, in levels.
const edgeTolerance = 24

// frameStyle is what the top edge of a frame shows.
type frameStyle struct {
	outside, fill raster.Pixel
	stroke        border.Stroke
}

// readFrameStyle reads the middle of a frame's top edge, from the outside inwards.
func (s *segmentation) readFrameStyle(frame *node) frameStyle {
	start, step := image.Pt((frame.box.Min.X+frame.box.Max.X)/2, frame.box.Min.Y), image.Pt(0, 1)
	if frame.box.Dx() <= maxStrokeWidth {
		start, step = image.Pt(frame.box.Min.X, (frame.box.Min.Y+frame.box.Max.Y)/2), image.Pt(1, 0)
	}
	readPixel := func(depth int) raster.Pixel { return s.getPixel(start.Add(step.Mul(depth))) }
	style := frameStyle{outside: readPixel(0), fill: readPixel(1)}
	for width := 1; width <= maxStrokeWidth; width++ {
		position := start.Add(step.Mul(width + 1))
		if pixel := s.getPixel(position); pixel.Distance(style.fill) >= edgeContrast {
			// Near the top of a small filled frame, the next edge may be its label's.
			if s.getLabel(position.Add(image.Pt(step.Y, step.X).Mul(minFrameSide/2))) == s.getLabel(position) && !frame.hasChildAt(position) {
				style.stroke = border.Stroke{Width: width, Color: style.fill}
				style.fill = pixel
			}
			break
		}
	}
	return style
}

func (n *node) hasChildAt(position image.Point) bool {
	for _, child := range n.children {
		if position.In(child.box) {
			return true
		}
	}
	return false
}

// matchFrames compares two frames, and their content if the frames can be one element.
func (m *matcher) matchFrames(before, after *node) {
	m.HasFrame = true
	first, second := m.before.readFrameStyle(before), m.after.readFrameStyle(after)
	finding := Finding{Before: before.box.Inset(1), After: after.box.Inset(1)}
	hasSameFill := first.fill.Distance(second.fill) <= 1
	hasSameStroke := first.stroke.Width == second.stroke.Width && first.stroke.Color.Distance(second.stroke.Color) <= 1
	switch {
	case hasSameFill && first.stroke.Width != second.stroke.Width:
		finding.Kind = KindBorder
		finding.BeforeStroke, finding.AfterStroke = first.stroke, second.stroke
	case !hasSameStroke || !m.hasSameOutline(before, after, first, second):
		finding.Kind = KindContent
	case !hasSameFill:
		finding.Kind = KindFill
		finding.BeforeFill, finding.AfterFill = first.fill, second.fill
	default:
		finding.Kind = KindResized
	}
	if finding.Kind != KindContent && !m.matchChildren(before.children, after.children, !hasSameFill) {
		finding.Kind = KindContent
	}
	isIcon := max(before.box.Dx(), after.box.Dx()) < minSquareSide && len(before.children)+len(after.children) == 0
	switch {
	case isIcon && finding.Kind == KindContent:
		m.matchWords([]*node{before}, []*node{after}, false)
	case finding.Kind == KindResized && before.box.Size() == after.box.Size():
		m.Offsets = append(m.Offsets, after.box.Min.Sub(before.box.Min))
	default:
		m.Findings = append(m.Findings, finding)
	}
}

// hasSameOutline reports whether stretching the middle of each frame gives the other's edge pixels (nine-slice scaling).
func (m *matcher) hasSameOutline(before, after *node, first, second frameStyle) bool {
	// A new fill or background changes the blended pixels by up to its own difference.
	tolerance := edgeTolerance + max(first.fill.Distance(second.fill), first.outside.Distance(second.outside))
	return coversOutline(m.before, before, m.after, after, tolerance) && coversOutline(m.after, after, m.before, before, tolerance)
}

// coversOutline reports whether target has the colour of each edge pixel of frame at the corresponding position.
func coversOutline(source *segmentation, frame *node, target *segmentation, targetFrame *node, tolerance int) bool {
	mapCoordinate := func(value, start, end, targetStart, targetEnd int) int {
		middle := (targetStart + targetEnd) / 2
		if value-start < end-value {
			return min(targetStart+value-start, middle)
		}
		return max(targetEnd-(end-value), middle)
	}
	box, targetBox := frame.box, targetFrame.box
	for y := box.Min.Y; y < box.Max.Y; y++ {
		targetY := mapCoordinate(y, box.Min.Y, box.Max.Y, targetBox.Min.Y, targetBox.Max.Y)
		for x := box.Min.X; x < box.Max.X; x++ {
			position := image.Pt(x, y)
			if source.labels[source.getIndex(position)] != frame.label {
				continue
			}
			counterpart := image.Pt(mapCoordinate(x, box.Min.X, box.Max.X, targetBox.Min.X, targetBox.Max.X), targetY)
			if source.getPixel(position).Distance(target.getPixel(counterpart)) > tolerance || !target.isNearLabel(counterpart, targetFrame.label) {
				return false
			}
		}
	}
	return true
}

// isNearLabel reports whether position or a neighbour has the expected label.
func (s *segmentation) isNearLabel(position image.Point, expected label) bool {
	for i := range 9 {
		if s.getLabel(position.Add(image.Pt(i%3-1, i/3-1))) == expected {
			return true
		}
	}
	return false
}
