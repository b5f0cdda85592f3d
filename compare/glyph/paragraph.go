package glyph

import (
	"image"
	"slices"
)

// maxParagraphWidth bounds the cost of aligning a paragraph's lines end to end, in pixels.
const maxParagraphWidth = 8192

// matchParagraphs accepts consecutive lines that were not accepted one by one, if they have the same text
// when joined end to end. That happens when drift makes a word wrap to another line.
func (l rasterizerLimits) matchParagraphs(pairs []*linePair) {
	var paragraphs [][]*linePair
	for _, pair := range pairs {
		if pair.state == stateIdentical || pair.state == stateUnmeasured || pair.state == stateAccepted && len(pair.edits) == 0 {
			continue
		}
		index := slices.IndexFunc(paragraphs, func(lines []*linePair) bool {
			last := lines[len(lines)-1].box
			gaps := measureGaps(last, pair.box)
			return gaps.X < 0 && gaps.Y > -margin && gaps.Y < 2*max(last.Dy(), pair.box.Dy())
		})
		if index >= 0 {
			paragraphs[index] = append(paragraphs[index], pair)
		} else if pair.hasWrappedWord() {
			paragraphs = append(paragraphs, []*linePair{pair})
		}
	}
	for _, lines := range paragraphs {
		if len(lines) > 1 && sumWidths(lines) <= maxParagraphWidth {
			l.judgeParagraph(lines)
		}
	}
}

// hasWrappedWord reports whether the line's width changed by more than a glyph.
func (p *linePair) hasWrappedWord() bool {
	change := p.inks[after].right - p.inks[after].left - p.inks[before].right + p.inks[before].left
	return 2*max(change, -change) > p.box.Dy()
}

// judgeParagraph accepts lines if they match when joined, and gives each its share of the edits.
func (l rasterizerLimits) judgeParagraph(lines []*linePair) {
	joined, offsets := joinLines(lines)
	if !canAlign(joined.inks) {
		return
	}
	joined.measurement = measureLine(joined.inks)
	joined.residuals = joined.computeResiduals(joined.sources, l.strokeTolerance)
	l.judgeLine(joined)
	if joined.state != stateAccepted {
		return
	}
	for i, pair := range lines {
		capture := pair.inks[after]
		*pair = linePair{line: pair.line, state: stateAccepted}
		for _, edit := range joined.edits {
			left, right := max(edit.Min.X-offsets[i], capture.left), min(edit.Max.X-offsets[i], capture.right)
			if left < right {
				pair.edits = append(pair.edits, pair.getColumnsBox(left, right))
			}
		}
	}
}

// joinLines returns lines end to end on one baseline, and the offset that each has there in the capture.
func joinLines(lines []*linePair) (joined *linePair, offsets []int) {
	baselines := make([]int, len(lines))
	ascent, descent := 0, 0
	for i, pair := range lines {
		baselines[i] = findBaselineRow(pair.inks)
		ascent = max(ascent, baselines[i])
		descent = max(descent, pair.box.Dy()+2*margin-baselines[i])
	}
	joined = new(linePair)
	offsets = make([]int, len(lines))
	for side := range joined.inks {
		target := &joined.inks[side]
		target.contrast.height = ascent + descent
		target.appendBlankColumns(margin)
		target.left = margin
		for i, pair := range lines {
			if source := pair.inks[side]; source.right > 0 {
				target.appendGlyphs(source, ascent-baselines[i])
				offsets[i] = target.right - source.right // the capture is the last side
				target.background = source.background
				target.appendBlankColumns(ascent / 5)
			}
		}
	}
	width := max(joined.inks[before].right, joined.inks[after].right) + ascent + margin
	for side := range joined.inks {
		joined.inks[side].appendBlankColumns(width - joined.inks[side].contrast.width)
	}
	joined.box = image.Rect(0, 0, width, ascent+descent).Inset(margin)
	return joined, offsets
}

// findBaselineRow returns the row of the planes below which the ink of both images falls most steeply.
func findBaselineRow(inks [sideCount]ink) int {
	drops := make([]float32, max(inks[before].contrast.height, inks[after].contrast.height))
	for _, source := range inks {
		for x := range source.contrast.width {
			column := source.contrast.getColumn(x)
			addScaled(drops[:len(column)-1], column[1:], 1)
			addScaled(drops[:len(column)-1], column, -1)
		}
	}
	return findMinIndex(drops)
}

func (k *ink) appendBlankColumns(count int) {
	k.contrast.values = append(k.contrast.values, make([]float32, count*k.contrast.height)...)
	k.contrast.width += count
	k.columnColors = append(k.columnColors, make([]color, count)...)
}

// appendGlyphs appends the columns of source that have glyphs, starting at row top.
func (k *ink) appendGlyphs(source ink, top int) {
	for x := source.left - 1; x < source.right; x++ {
		k.appendBlankColumns(1)
		copy(k.contrast.getColumn(k.contrast.width - 1)[top:], source.contrast.getColumn(x))
		k.columnColors[k.contrast.width-1] = source.columnColors[x]
	}
	k.right = k.contrast.width
}
