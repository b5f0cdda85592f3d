package align

import "image"

// contentFinder returns the part of s that is an edit. offset is that of the adjacent content.
type contentFinder func(s gapSlice, offset image.Point) image.Rectangle

// findSideEdits lists the columns of pixels that one image has and the other lacks: at the image's
// sides, and between two columns that moved sideways by different offsets.
func (cl classifier) findSideEdits(columns []pathColumn, canScroll bool) []Edit {
	var edits []Edit
	// addEdit takes area in the capture's coordinates, even for a slice that only the baseline has.
	addEdit := func(area image.Rectangle, offset image.Point, removed bool, findContent contentFinder) {
		s := gapSlice{cl.capture, area.Intersect(cl.capture.Bounds()), rightward}
		if removed {
			s = gapSlice{cl.baseline, area.Sub(offset).Intersect(cl.baseline.Bounds()), rightward}
		}
		if s.area.Empty() {
			return
		}
		switch content := findContent(s, offset); {
		case content.Empty():
		case removed:
			left := max(min(area.Min.X, cl.capture.Width-seamThickness), 0)
			seam := image.Rect(left, content.Min.Y+offset.Y, left+seamThickness, content.Max.Y+offset.Y)
			edits = append(edits, Edit{Area: seam.Intersect(cl.capture.Bounds()), Content: content, Removed: true, IsVerticalStrip: true})
		default:
			edits = append(edits, Edit{Area: content, Content: content, IsVerticalStrip: true})
		}
	}
	findAtSide := func(s gapSlice, offset image.Point) image.Rectangle {
		return cl.findSideContent(s, offset, canScroll)
	}
	for i, c := range columns {
		for _, s := range c.path {
			offset := cl.offsets[s.offsetIndex]
			newArea := func(left, right int) image.Rectangle {
				return image.Rectangle{Min: image.Pt(left, s.top), Max: image.Pt(right, s.bottom)}
			}
			addEdit(newArea(c.left, min(offset.X, c.right)), offset, false, findAtSide)
			addEdit(newArea(max(cl.baseline.Width+offset.X, c.left), c.right), offset, false, findAtSide)
			if i == len(columns)-1 {
				addEdit(newArea(cl.capture.Width, cl.baseline.Width+offset.X), offset, true, findAtSide)
			}
			if i == 0 {
				addEdit(newArea(offset.X, 0), offset, true, findAtSide)
				continue
			}
			for _, neighbor := range columns[i-1].path {
				step := offset.X - cl.offsets[neighbor.offsetIndex].X
				area := newArea(c.left+min(step, 0), c.left+max(step, 0))
				area.Min.Y = max(s.top, neighbor.top)
				area.Max.Y = min(s.bottom, neighbor.bottom)
				if !cl.Scroll {
					addEdit(area, offset, step < 0, cl.findInnerContent)
				}
			}
		}
	}
	return edits
}

// findSideContent returns the part of s, at the image's side, that a shift does not explain.
func (cl classifier) findSideContent(s gapSlice, offset image.Point, canScroll bool) image.Rectangle {
	widthChange := abs(cl.capture.Width - cl.baseline.Width)
	switch {
	case widthChange == 0 && canScroll:
		return image.Rectangle{}
	case widthChange != 0 && (s.thickness() > cl.Shift || !s.findContent().Empty()):
		return s.area
	case widthChange > roundingShift && cl.isSmall():
		return s.area
	}
	return cl.findClippedContent(s, offset)
}

// findInnerContent returns the part of s, between two columns, that is not background.
func (cl classifier) findInnerContent(s gapSlice, offset image.Point) image.Rectangle {
	if s.thickness() <= roundingShift {
		return image.Rectangle{}
	}
	return cl.findClippedContent(s, offset).Union(cl.findResizedComponents(s, offset, cl.Band))
}
