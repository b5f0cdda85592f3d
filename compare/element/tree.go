package element

import (
	"cmp"
	"image"
	"slices"
)

const (
	// minFrameSide and minFrameRatio separate a control from a letter O, unless each side has minSquareSide pixels.
	minFrameSide, minFrameRatio, minSquareSide = 14, 1.3, 40
	// minIconButtonSide is that of the smallest square control, and more than the height of body text.
	minIconButtonSide = 24
	// maxStrokeWidth separates a border from a nested frame, in pixels.
	maxStrokeWidth = 8
	// A rule is at least minRuleLength long, which separates it from the underline of a link.
	minRuleLength = 160
	// Words are more than 1/wordGapShare of their line's height apart, and phrases more than its height.
	wordGapShare = 10
	// maxComponentCount bounds the work on one change.
	maxComponentCount = 2048
)

// node is a frame with its content, or a word. A frame is a filled or outlined box, or a rule.
type node struct {
	component
	isFrame  bool
	children []*node
	// startsPhrase is set for a word that begins a line, or follows a frame or a wide gap.
	startsPhrase bool
}

// buildTree nests the components in their frames, and returns the outermost nodes in reading order.
func (s *segmentation) buildTree() []*node {
	components := slices.Clone(s.components)
	slices.SortStableFunc(components, func(a, b component) int { return b.box.Dx()*b.box.Dy() - a.box.Dx()*a.box.Dy() })
	root := &node{}
	var frames []*node
	for _, current := range components {
		parent := root
		for _, frame := range frames {
			if current.box.In(frame.box) {
				parent = frame
			}
		}
		child := &node{component: current, isFrame: s.isFrame(current)}
		isInnerEdge := child.isFrame && parent != root && parent.box.Inset(maxStrokeWidth).In(child.box)
		if isInnerEdge {
			continue
		}
		parent.children = append(parent.children, child)
		if child.isFrame {
			frames = append(frames, child)
		}
	}
	for _, parent := range append(frames, root) {
		parent.children = arrangeLines(parent.children)
	}
	return root.children
}

// isFrame reports whether a component is a rule, or a thin ring with a straight top and bottom.
func (s *segmentation) isFrame(current component) bool {
	box := current.box
	width, height := box.Dx(), box.Dy()
	if min(width, height) <= maxStrokeWidth && max(width, height) >= minRuleLength {
		return true
	}
	if current.pixelCount > maxStrokeWidth*(width+height) || s.getLabel(box.Min.Add(box.Size().Div(2))) == current.label {
		return false
	}
	isWide := height >= minFrameSide && float64(width) >= minFrameRatio*float64(height)
	if isWide || min(width, height) >= minSquareSide {
		return s.hasStraightSides(current, image.Pt(1, 0), 2*width/5)
	}
	// A small square button has the proportions of a letter, but not its curves.
	return min(width, height) >= minIconButtonSide &&
		s.hasStraightSides(current, image.Pt(1, 0), 3*width/10) && s.hasStraightSides(current, image.Pt(0, 1), 3*height/10)
}

// hasStraightSides reports whether a component covers both sides of its box that run along direction, apart
// from cornerLength pixels at each end.
func (s *segmentation) hasStraightSides(current component, direction image.Point, cornerLength int) bool {
	first, last := current.box.Min, current.box.Max.Sub(image.Pt(1, 1))
	length := current.box.Dx()*direction.X + current.box.Dy()*direction.Y
	for i := cornerLength; i < length-cornerLength; i++ {
		step := direction.Mul(i)
		if s.getLabel(first.Add(step)) != current.label || s.getLabel(last.Sub(step)) != current.label {
			return false
		}
	}
	return true
}

// arrangeLines sorts nodes into lines that share rows, and joins the neighbouring glyphs of each into words.
func arrangeLines(nodes []*node) []*node {
	slices.SortStableFunc(nodes, func(a, b *node) int { return a.box.Min.Y - b.box.Min.Y })
	var arranged []*node
	for len(nodes) > 0 {
		end, bottom := 1, nodes[0].box.Max.Y
		// The boxes of two lines can share their margins.
		for end < len(nodes) && (nodes[end].box.Min.Y < bottom-2 || nodes[end].box.Max.Y <= bottom || isAccent(nodes[:end], nodes[end])) {
			bottom = max(bottom, nodes[end].box.Max.Y)
			end++
		}
		arranged = append(arranged, joinWords(nodes[:end])...)
		nodes = nodes[end:]
	}
	return arranged
}

// isAccent reports whether above is only dots or accents, directly above the glyph next.
func isAccent(above []*node, next *node) bool {
	return !slices.ContainsFunc(above, func(n *node) bool {
		return 2*n.box.Dy() > next.box.Dy() || next.box.Min.Y-n.box.Max.Y > n.box.Dy()/2
	})
}

// joinWords sorts one line from left to right, and merges glyphs that are less than a word space apart.
func joinWords(line []*node) []*node {
	slices.SortStableFunc(line, func(a, b *node) int { return cmp.Or(a.box.Min.X-b.box.Min.X, a.box.Min.Y-b.box.Min.Y) })
	height := 0
	for _, current := range line {
		if !current.isFrame {
			height = max(height, current.box.Dy())
		}
	}
	var words []*node
	for _, current := range line {
		current.startsPhrase = true
		if last := len(words) - 1; last >= 0 && !current.isFrame && !words[last].isFrame {
			gap := current.box.Min.X - words[last].box.Max.X
			if gap*wordGapShare <= height {
				words[last].box = words[last].box.Union(current.box)
				continue
			}
			current.startsPhrase = gap > height
		}
		words = append(words, current)
	}
	return words
}

// computeBounds returns the bounding box of nodes.
func computeBounds(nodes []*node) image.Rectangle {
	var bounds image.Rectangle
	for _, current := range nodes {
		bounds = bounds.Union(current.box)
	}
	return bounds
}

// splitNodes returns the groups of nodes that each begin at one for which startsGroup is true.
func splitNodes(nodes []*node, startsGroup func(index int) bool) [][]*node {
	var groups [][]*node
	start := 0
	for i := 1; i <= len(nodes); i++ {
		if i == len(nodes) || startsGroup(i) {
			groups = append(groups, nodes[start:i])
			start = i
		}
	}
	return groups
}
