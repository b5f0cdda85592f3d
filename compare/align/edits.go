package align

import (
	"cmp"
	"image"
	"slices"
)

const (
	// seamThickness is the height of the box that stands for a removed block.
	seamThickness = 2
	// seamRadius is the distance from a seam within which soft shadows overlap differently.
	seamRadius = 24
	// A fixed header lies within the top 1/headerShare of the capture, and page content below it.
	headerShare = 4
)

// classifier interprets the paths of a cost model as moves, edits and displacements.
type classifier struct{ *costModel }

// columnGap is a gap with its column and the vertical offsets on either side.
type columnGap struct {
	pathColumn
	gap
	offsetAbove, offsetBelow int
	// shiftsContent is set if content follows at offsetBelow.
	shiftsContent bool
}

// findEdits returns the gaps that are not tolerated as reflow.
func (cl classifier) findEdits(columns []pathColumn) []Edit {
	var edits []Edit
	var reportedGaps, blankGaps []columnGap
	canScroll := cl.canScroll(columns)
	for _, c := range columns {
		var scrollGaps []int
		if canScroll {
			scrollGaps = cl.findScrollGaps(c)
		}
		for i := 1; i < len(c.path); i++ {
			above, below := c.path[i-1], c.path[i]
			g := columnGap{
				pathColumn:  c,
				gap:         cl.computeGap(above, below),
				offsetAbove: cl.offsets[above.offsetIndex].Y,
				offsetBelow: cl.offsets[below.offsetIndex].Y,
			}
			if g.size == 0 || slices.Contains(scrollGaps, i) {
				continue
			}
			if content := cl.findEditContent(c, g.gap, canScroll); !content.Empty() {
				edits = append(edits, cl.newEdit(g, content))
				reportedGaps = append(reportedGaps, g)
			} else {
				g.shiftsContent = cl.measureEvidence(c, below, above.offsetIndex).gain > 0
				blankGaps = append(blankGaps, g)
			}
		}
	}
	// A blank gap is an edit if it shifts content by more than Shift, unless another edit causes it.
	slices.SortStableFunc(blankGaps, compareBlankGaps)
	for _, g := range blankGaps {
		exceedsShift := abs(g.offsetBelow) > cl.Shift || abs(g.size) > cl.Shift && g.shiftsContent
		if exceedsShift && !slices.ContainsFunc(reportedGaps, g.isCausedBy) {
			edits = append(edits, cl.newEdit(g, cl.getGapSlice(g.pathColumn, g.gap).area))
			reportedGaps = append(reportedGaps, g)
		}
	}
	return append(edits, cl.findSideEdits(columns, canScroll)...)
}

// compareBlankGaps orders the gaps that shift content first, and then by row.
func compareBlankGaps(first, second columnGap) int {
	switch {
	case first.shiftsContent == second.shiftsContent:
		return cmp.Compare(first.y, second.y)
	case first.shiftsContent:
		return -1
	}
	return 1
}

// findEditContent returns the part of g that is not background or that resizes a component, in the image that has it.
func (cl classifier) findEditContent(c pathColumn, g gap, canScroll bool) image.Rectangle {
	content := cl.findGapContent(c, g)
	s := cl.getGapSlice(c, g)
	if !content.Empty() || s.area.Empty() || s.thickness() > cl.Shift || s.thickness() <= roundingShift {
		return content
	}
	heightChange := cl.capture.Height - cl.baseline.Height
	if cl.isSmall() && abs(heightChange) > roundingShift {
		return s.area
	}
	offset := image.Pt(0, g.y-g.baselineY)
	if !canScroll && (s.area.Min.Y == 0 || s.area.Max.Y == s.image.Height) {
		content = cl.findClippedContent(s, offset)
	}
	// A component that grows around its label has a gap on both sides of it. With one gap, anything
	// taller than a button is a container whose content reflowed.
	maxHeight := cl.Band / 2
	for i := 1; i < len(c.path); i++ {
		other := cl.computeGap(c.path[i-1], c.path[i])
		if other != g && other.size*g.size > 0 && abs(other.y-g.y) < cl.Band {
			maxHeight = cl.Band
		}
	}
	return content.Union(cl.findResizedComponents(s, offset, maxHeight))
}

// isCausedBy reports whether a blank gap is a consequence of the edit at cause: the same shift in
// another column, or free space that absorbs it.
func (g columnGap) isCausedBy(cause columnGap) bool {
	isAbsorbed := abs(g.size) <= abs(cause.size) && g.left != cause.left
	return !g.shiftsContent || g.offsetBelow == cause.offsetBelow || g.offsetBelow == cause.offsetAbove || isAbsorbed
}

// findScrollGaps returns the gaps that a tolerated scroll hid or revealed, as indexes of the segment below each.
func (cl classifier) findScrollGaps(c pathColumn) []int {
	var gaps []int
	for i := 1; i < len(c.path)-1; i++ {
		opening := cl.computeGap(c.path[i-1], c.path[i])
		if c.path[i].offsetIndex == 0 || abs(opening.size) > cl.Shift && !cl.Scroll {
			continue
		}
		// The scrolled content extends to the bottom edge, or to a fixed element there.
		end := i + 1
		for end < len(c.path)-1 && c.path[end].offsetIndex != 0 {
			end++
		}
		closing := cl.computeGap(c.path[end-1], c.path[end])
		atEdge := c.path[end].top == cl.capture.Height
		if opening.size*closing.size >= 0 || !atEdge && 2*(closing.y-opening.y) < cl.fullHeight {
			continue
		}
		if abs(closing.size) <= cl.Shift || cl.Scroll {
			gaps = append(gaps, end)
		}
		if c.path[i-1].offsetIndex == 0 && (cl.Scroll || cl.isScrolledContent(c, opening)) {
			gaps = append(gaps, i)
		}
	}
	return gaps
}

// isScrolledContent reports whether g is content that scrolled under or out from the top edge or a
// fixed header. A thin inserted or removed block shifts the page too, but it is complete, whereas
// a scroll clips content.
func (cl classifier) isScrolledContent(c pathColumn, g gap) bool {
	s := cl.getGapSlice(c, g)
	if g.y == 0 && g.size < 0 {
		return true
	}
	content := s.findContent()
	isBelowHeader := headerShare*g.y > cl.fullHeight
	if isBelowHeader || content.Empty() || s.area.Max.Y == s.image.Height || !s.findRule(false).Empty() {
		return false
	}
	edgeCount := 0
	y := s.area.Max.Y
	for x := content.Min.X + 1; x < content.Max.X; x++ {
		if s.image.Pixel(x, y).Distance(s.image.Pixel(x-1, y)) > backgroundTolerance {
			edgeCount++
		}
	}
	return edgeCount > maxOutlierPixels
}

func (cl classifier) newEdit(g columnGap, content image.Rectangle) Edit {
	if g.size > 0 {
		return Edit{Area: content, Content: content, CaptureRow: g.y}
	}
	top := max(min(g.y-seamThickness/2, cl.capture.Height-seamThickness), 0)
	area := image.Rect(content.Min.X, top, content.Max.X, top+seamThickness).Intersect(cl.capture.Bounds())
	return Edit{Area: area, Content: content, CaptureRow: g.y, Removed: true}
}

// findMoves returns the areas whose content shifted, merged across columns.
func (cl classifier) findMoves(columns []pathColumn) []Move {
	var moves []Move
	for _, c := range columns {
		for _, s := range c.path {
			if s.offsetIndex == 0 || cl.measureEvidence(c, s, 0).gain == 0 {
				continue
			}
			move := Move{image.Rect(c.left, s.top, c.right, s.bottom), cl.offsets[s.offsetIndex]}
			i := slices.IndexFunc(moves, func(other Move) bool {
				return other.Offset == move.Offset && other.Area.Max.X == c.left &&
					max(abs(other.Area.Min.Y-s.top), abs(other.Area.Max.Y-s.bottom)) <= cl.Band
			})
			if i < 0 {
				moves = append(moves, move)
			} else {
				moves[i].Area = moves[i].Area.Union(move.Area)
			}
		}
	}
	return moves
}

// findSeams returns the areas within seamRadius of a gap or of a boundary between columns.
func (cl classifier) findSeams(columns []pathColumn) []image.Rectangle {
	var seams []image.Rectangle
	for _, c := range columns {
		if c.left > 0 {
			seams = append(seams, image.Rect(c.left, 0, c.left, cl.capture.Height).Inset(-seamRadius))
		}
		for i := 1; i < len(c.path); i++ {
			seams = append(seams, image.Rect(c.left, c.path[i-1].bottom, c.right, c.path[i].top).Inset(-seamRadius))
		}
	}
	return seams
}
