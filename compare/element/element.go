// Package element compares the parts of a changed area one by one, wherever each has moved to.
//
// A bolder label widens its button, which pushes the next one along, and all of that is one group of changed
// pixels. The entry function MatchElements segments each image by its edges (segmentImage), nests the words in
// their frames (buildTree), and pairs the nodes of the two trees in order.
package element

import (
	"image"
	"slices"

	"redline/compare/border"
	"redline/compare/raster"
	"redline/compare/textstyle"
)

// colorTolerance separates rounding and dithering from another colour, in levels.
const colorTolerance = 3

// Kind is how an element differs from its counterpart.
type Kind int

// The kinds of finding.
const (
	// KindContent is for an element that no transform reproduces.
	KindContent Kind = iota
	KindText
	KindBorder
	KindFill
	// KindResized is for a frame that differs only in its size.
	KindResized
)

// Finding is an element that differs from its counterpart in more than its position.
type Finding struct {
	Kind Kind
	// Before and After are the element's box in each image. One is empty if that image lacks it.
	Before, After image.Rectangle
	// IsText is set for words of several glyphs in both images.
	IsText bool
	// Text is set for KindText, and may have an Alternative for KindContent.
	Text textstyle.Match
	// The strokes are set for KindBorder, and the fills for KindFill.
	BeforeStroke, AfterStroke border.Stroke
	BeforeFill, AfterFill     raster.Pixel
}

// Result is the comparison of two areas that have the same structure.
type Result struct {
	Findings []Finding
	// Offsets has the offset of each element that is the same in both images.
	Offsets  []image.Point
	HasFrame bool
}

// matcher collects the Result of two segmentations.
type matcher struct {
	before, after *segmentation
	Result
}

// MatchElements compares the elements that reach into an area of each image. It fails if their frames differ in number.
func MatchElements(before, after *raster.Image, beforeSeed, afterSeed image.Rectangle) (Result, bool) {
	first, second := segmentationPool.Get().(*segmentation), segmentationPool.Get().(*segmentation)
	defer first.releaseLabels()
	defer second.releaseLabels()
	if !first.segmentImage(before, beforeSeed) || !second.segmentImage(after, afterSeed) {
		return Result{}, false
	}
	m := &matcher{before: first, after: second}
	isMatch := m.matchChildren(first.buildTree(), second.buildTree(), false)
	return m.Result, isMatch
}

// matchChildren pairs the frames of two lists, and the words between them. It adds nothing if that fails.
func (m *matcher) matchChildren(before, after []*node, isRecolored bool) bool {
	splitAtFrames := func(nodes []*node) [][]*node {
		return splitNodes(nodes, func(i int) bool { return nodes[i].isFrame || nodes[i-1].isFrame })
	}
	first, second := splitAtFrames(before), splitAtFrames(after)
	if !slices.EqualFunc(first, second, func(a, b []*node) bool { return a[0].isFrame == b[0].isFrame }) {
		return false
	}
	for i := range first {
		if first[i][0].isFrame {
			m.matchFrames(first[i][0], second[i][0])
		} else {
			m.matchParagraph(first[i], second[i], isRecolored)
		}
	}
	return true
}

// matchParagraph pairs the phrases of two lists of words or, if a line wraps elsewhere, the whole lists.
func (m *matcher) matchParagraph(before, after []*node, isRecolored bool) {
	splitPhrases := func(words []*node) [][]*node {
		return splitNodes(words, func(i int) bool { return words[i].startsPhrase })
	}
	first, second := splitPhrases(before), splitPhrases(after)
	phrases := &matcher{before: m.before, after: m.after}
	if len(first) == len(second) {
		for i := range first {
			phrases.matchWords(first[i], second[i], isRecolored)
		}
	}
	if len(first) != len(second) || len(first) > 1 && phrases.hasContent() {
		whole := &matcher{before: m.before, after: m.after}
		whole.matchWords(before, after, isRecolored)
		if len(first) != len(second) || !whole.hasContent() {
			phrases = whole
		}
	}
	m.Findings = append(m.Findings, phrases.Findings...)
	m.Offsets = append(m.Offsets, phrases.Offsets...)
}

func (m *matcher) hasContent() bool {
	return slices.ContainsFunc(m.Findings, func(finding Finding) bool { return finding.Kind == KindContent })
}

// matchWords sets aside the equal words at each end, such as an icon, and compares the style of the rest.
func (m *matcher) matchWords(before, after []*node, isRecolored bool) {
	for len(before) > 0 && len(after) > 0 && m.matchEqualWords(before[0], after[0]) {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && m.matchEqualWords(before[len(before)-1], after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	finding := Finding{Kind: KindContent, Before: computeBounds(before), After: computeBounds(after)}
	if len(before) > 0 && len(after) > 0 {
		finding.Text = textstyle.MatchStyle(m.before.newText(before), m.after.newText(after))
		finding.IsText = finding.Text.IsInk && isText(before) && isText(after)
		if finding.Text.Property != textstyle.PropertyTracking && m.sharesEndGlyph(before, after) {
			// Every other style changes every glyph.
			finding.Text.Property, finding.Text.Alternative = "", ""
		}
	}
	offset := finding.After.Min.Sub(finding.Before.Min)
	switch {
	case len(before) == 0 && len(after) == 0:
		return
	case finding.Text.IsUnchanged && (isRecolored || offset != image.Point{}):
		m.Offsets = append(m.Offsets, offset)
		return
	case finding.Text.Property != "":
		finding.Kind = KindText
	case finding.Text.IsRecolored && offset == image.Point{}:
		// LCD text takes a coverage for each channel from its colour, which no substitution reproduces.
		finding.Kind = KindFill
		finding.BeforeFill, finding.AfterFill = finding.Text.BeforeColor, finding.Text.AfterColor
	}
	m.Findings = append(m.Findings, finding)
}

// isText reports whether words have the proportions of text, and not of an icon or a picture.
func isText(words []*node) bool {
	const minWidthRatio, minLineHeight, maxLineHeight = 1.5, 9, 96
	width, height := 0, 0
	for _, word := range words {
		width += word.box.Dx()
		height = max(height, word.box.Dy())
	}
	return float64(width) >= minWidthRatio*float64(height) && height >= minLineHeight && height <= maxLineHeight && !words[0].isFrame
}

// matchEqualWords reports whether two words have the same pixels, and then records their offset.
func (m *matcher) matchEqualWords(before, after *node) bool {
	isEqual := m.areAreasEqual(before.box, after.box)
	if isEqual {
		m.Offsets = append(m.Offsets, after.box.Min.Sub(before.box.Min))
	}
	return isEqual
}

// sharesEndGlyph reports whether two lists of words begin or end with the same pixels, over a narrow glyph's width.
func (m *matcher) sharesEndGlyph(before, after []*node) bool {
	const widthShare = 4
	width := max(after[0].box.Dy()/widthShare, 4)
	getStart := func(words []*node) image.Rectangle {
		box := words[0].box
		box.Max.X = min(box.Min.X+width, box.Max.X)
		return box
	}
	getEnd := func(words []*node) image.Rectangle {
		box := words[len(words)-1].box
		box.Min.X = max(box.Max.X-width, box.Min.X)
		return box
	}
	return m.areAreasEqual(getStart(before), getStart(after)) || m.areAreasEqual(getEnd(before), getEnd(after))
}

func (m *matcher) areAreasEqual(before, after image.Rectangle) bool {
	if before.Size() != after.Size() {
		return false
	}
	offset := after.Min.Sub(before.Min)
	for y := after.Min.Y; y < after.Max.Y; y++ {
		for x := after.Min.X; x < after.Max.X; x++ {
			if m.after.image.Pixel(x, y).Distance(m.before.image.Pixel(x-offset.X, y-offset.Y)) > colorTolerance {
				return false
			}
		}
	}
	return true
}

// newText returns the lines that words are on.
func (s *segmentation) newText(words []*node) textstyle.Text {
	text := textstyle.Text{Image: s.image}
	for _, line := range splitNodes(words, func(i int) bool { return words[i].box.Min.X < words[i-1].box.Max.X }) {
		text.Lines = append(text.Lines, computeBounds(line))
	}
	return text
}
