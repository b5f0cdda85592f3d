// Package glyph separates text that another rasteriser drew from text that was edited.
//
// The entry function is CompareText, whose phases are:
//
//  1. findLines: connected-component labelling of edges, and grouping into lines.
//  2. measureLine: Viterbi alignment of columns, a least-squares filter for each row, and the residual.
//     Colour and weight are measured apart from shape.
//  3. estimateRasterizer and judgeLine: limits from what is typical of the page, and each line against them.
//  4. matchParagraphs: lines whose words wrapped differently.
//  5. predictCapture: the baseline with the accepted text, and the boxes that it pushed, as the capture has them.
package glyph

import (
	"cmp"
	"image"
	"math"
	"slices"

	"redline/compare/raster"
	"redline/internal/parallel"
)

// maxListedCount is the number of least well matched glyphs that a reviewer is asked to look at.
const maxListedCount = 8

// Match is a glyph that was accepted as equal to its counterpart.
type Match struct {
	Box image.Rectangle
	// Score is its residual, as a percentage of the limit.
	Score int
}

// Comparison is the result of CompareText. Its boxes are in the capture.
type Comparison struct {
	// Expected is the baseline with the accepted differences applied. It is nil if none were accepted.
	Expected *raster.Image
	// HasDifferingText is set if some line has the same position and other pixels.
	HasDifferingText bool
	// UnmatchedWidth is the total width of the lines that differ and were not accepted, in pixels.
	UnmatchedWidth int
	// Offset is how far all text moved right by a fractional distance, rounded. It is 0 below a pixel.
	Offset int
	// MaxDrift is the largest change in the width of an accepted line, with its rounding, in pixels.
	MaxDrift int
	// WorstMatches has the highest score first. It is empty unless the text is redrawn.
	WorstMatches []Match
	// Changes are the glyphs, words and lines that have changed, however noisy the pair is.
	Changes []image.Rectangle
	// EditedGlyphs is the part of Changes that is a glyph or two in an accepted line.
	EditedGlyphs []image.Rectangle
	// Unmeasured are the lines whose background is not plain, such as text on a picture.
	Unmeasured []image.Rectangle
}

// IsRedrawn reports whether the accepted text differs by more than a sub-pixel offset.
func (c Comparison) IsRedrawn() bool { return len(c.WorstMatches) > 0 }

// lineState is the outcome for a line.
type lineState int

const (
	stateUnmeasured lineState = iota
	stateIdentical
	// stateUnpaired has glyphs in one image only, or on another background, or with a very different width.
	stateUnpaired
	stateMeasured
	stateRejected
	stateAccepted
)

// linePair is a line with what is known about it.
type linePair struct {
	line
	state lineState
	inks  [sideCount]ink
	measurement
	// residuals is the result of computeResiduals.
	residuals []float32
	// fillChange is the capture's background minus the baseline's.
	fillChange color
	// edits are the parts of an accepted line that changed.
	edits []image.Rectangle
}

// CompareText compares the text of two aligned images of one size. maxOffset bounds Comparison.Offset.
func CompareText(baseline, capture *raster.Image, maxOffset int) Comparison {
	if !hasPromisingBand(baseline, capture, maxOffset) {
		return Comparison{HasDifferingText: true, UnmatchedWidth: math.MaxInt}
	}
	images := [sideCount]*raster.Image{baseline, capture}
	lines := findLines(images)
	pairs, isPromising := measurePairs(images, lines)
	if !isPromising {
		return Comparison{HasDifferingText: true, UnmatchedWidth: math.MaxInt}
	}
	limits := estimateRasterizer(pairs)
	limits.judgeLines(selectPairs(pairs, stateMeasured))
	pageOffset := findFractionalOffset(pairs, maxOffset)
	rejectDisplacedLines(pairs, pageOffset)
	result := Comparison{HasDifferingText: len(selectPairs(pairs, stateAccepted, stateRejected)) > 0}
	if limits.hasOtherWeight {
		for _, pair := range selectPairs(pairs, stateAccepted, stateRejected) {
			if computeAbsolute(pair.whole.inkChange) > maxResampledInk {
				result.Changes = append(result.Changes, pair.box)
			}
		}
		result.UnmatchedWidth = math.MaxInt
		return result
	}
	if !limits.hasOtherOutlines {
		result.Changes = listIsolatedEdits(pairs, limits.maxResidual)
	}
	if !limits.explainsPage(pairs) {
		result.UnmatchedWidth = sumWidths(pairs) - sumWidths(selectPairs(pairs, stateIdentical))
		if limits.hasOtherOutlines {
			result.Changes = listRecoloredWords(pairs)
		}
		return result
	}
	accepted := selectPairs(pairs, stateAccepted)
	isRedrawn := limits.hasOtherOutlines || hasDrift(accepted)
	if isRedrawn {
		limits.matchRefilledLines(pairs)
		limits.matchParagraphs(pairs)
		result.describeRedrawing(pairs, limits)
		accepted = selectPairs(pairs, stateAccepted)
	} else {
		// An edit here may be another kind of noise, and a whole offset is a move. Both are for later phases.
		accepted = slices.DeleteFunc(accepted, func(pair *linePair) bool { return len(pair.edits) > 0 || pair.hasWholeOffset() })
	}
	result.UnmatchedWidth = sumWidths(selectPairs(pairs, stateUnpaired, stateRejected, stateUnmeasured))
	if len(accepted) > 0 {
		result.Offset = int(pageOffset)
		result.Expected = predictCapture(images, accepted)
	}
	return result
}

// hasPromisingBand reports whether text is accepted in one of a few bands of a long page, or the page is short.
// Finding every line of a long page that has simply changed would cost more than the rest of its comparison.
func hasPromisingBand(baseline, capture *raster.Image, maxOffset int) bool {
	const bandCount, bandHeight, minBandRatio = 4, 384, 4
	if capture.Height < minBandRatio*bandCount*bandHeight {
		return true
	}
	for i := range bandCount {
		top := (2*i+1)*capture.Height/(2*bandCount) - bandHeight/2
		if CompareText(baseline.SliceRows(top, top+bandHeight), capture.SliceRows(top, top+bandHeight), maxOffset).Expected != nil {
			return true
		}
	}
	return false
}

// describeRedrawing sets the fields that apply to redrawn text.
func (c *Comparison) describeRedrawing(pairs []*linePair, limits rasterizerLimits) {
	for _, pair := range pairs {
		switch {
		case pair.state == stateAccepted:
			c.Changes = append(c.Changes, pair.edits...)
			for _, edit := range pair.edits {
				if edit.Dx() <= 2*edit.Dy() {
					c.EditedGlyphs = append(c.EditedGlyphs, edit)
				}
			}
			c.MaxDrift = max(c.MaxDrift, int(computeAbsolute(pair.getWidthChange())+roundingOffset))
		case pair.state == stateRejected && pair.isText():
			c.Changes = append(c.Changes, pair.box)
		case pair.state == stateUnmeasured:
			c.Unmeasured = append(c.Unmeasured, pair.box.Inset(-1))
		}
	}
	c.WorstMatches = listWorstMatches(selectPairs(pairs, stateAccepted), limits.maxResidual)
}

func selectPairs(pairs []*linePair, states ...lineState) []*linePair {
	return slices.DeleteFunc(slices.Clone(pairs), func(pair *linePair) bool { return !slices.Contains(states, pair.state) })
}

// measurePairs measures a sample of the lines first, and stops if most of those are other text.
func measurePairs(images [sideCount]*raster.Image, lines []line) (pairs []*linePair, isPromising bool) {
	const sampleSize = 32
	step := len(lines)/sampleSize + 1
	pairs = make([]*linePair, len(lines))
	sample := make([]*linePair, (len(lines)+step-1)/step)
	parallel.For(len(sample), func(i int) {
		sample[i] = measurePair(images, lines[i*step])
		pairs[i*step] = sample[i]
	})
	similar := slices.DeleteFunc(selectPairs(sample, stateMeasured), func(pair *linePair) bool { return pair.deviation > maxTextDeviation })
	if step > 1 && 4*len(similar) <= len(sample)-len(selectPairs(sample, stateIdentical)) {
		return nil, false
	}
	parallel.For(len(lines), func(i int) {
		if pairs[i] == nil {
			pairs[i] = measurePair(images, lines[i])
		}
	})
	return pairs, true
}

func measurePair(images [sideCount]*raster.Image, text line) *linePair {
	pair := &linePair{line: text, state: stateUnpaired}
	if areAreasEqual(images, padGlyphBox(text.box)) {
		pair.state = stateIdentical
		return pair
	}
	for side, boxes := range text.glyphBoxes {
		if len(boxes) == 0 {
			continue
		}
		var isPlain bool
		pair.inks[side], isPlain = extractInk(images[side], text.box, boxes)
		if !isPlain {
			pair.state = stateUnmeasured
			return pair
		}
	}
	if hasNoisyBackground(images, text.box) {
		pair.state = stateUnmeasured
	} else if canAlign(pair.inks) {
		pair.measurement = measureLine(pair.inks)
		pair.state = stateMeasured
	}
	return pair
}

// canAlign reports whether both images have the line, on one background, at a width that drift or a short edit explains.
func canAlign(inks [sideCount]ink) bool {
	first, second := inks[before].right-inks[before].left, inks[after].right-inks[after].left
	backgroundChange := inks[after].background.subtractColor(inks[before].background)
	return first > 0 && second > 0 && findPeakMagnitude(backgroundChange[:]) <= maxBackgroundStep &&
		max(first-second, second-first) <= inks[after].contrast.height/2+min(first/6, maxGlyphHeight)
}

// hasNoisyBackground reports whether the rows beside box differ faintly and unevenly, as compression makes them.
func hasNoisyBackground(images [sideCount]*raster.Image, box image.Rectangle) bool {
	noisyCount := 0
	for _, y := range [...]int{max(box.Min.Y-2, 0), min(box.Max.Y+1, images[after].Height-1)} {
		previous := 0
		for x := box.Min.X; x < box.Max.X; x++ {
			distance := images[before].Pixel(x, y).Distance(images[after].Pixel(x, y))
			if distance != previous && max(distance, previous) > maxBackgroundStep && max(distance, previous) <= edgeContrast {
				noisyCount++
			}
			previous = distance
		}
	}
	return 3*noisyCount > box.Dx()
}

func areAreasEqual(images [sideCount]*raster.Image, area image.Rectangle) bool {
	first, second := make([]raster.Pixel, area.Dx()), make([]raster.Pixel, area.Dx())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		images[before].ReadRow(first, area.Min.X, y)
		images[after].ReadRow(second, area.Min.X, y)
		if !slices.EqualFunc(first, second, func(p, q raster.Pixel) bool { return p.Distance(q) <= maxBackgroundStep }) {
			return false
		}
	}
	return true
}

// getColumnsBox returns the part of the line's box between two columns of its planes.
func (p *linePair) getColumnsBox(left, right int) image.Rectangle {
	box := padGlyphBox(p.box)
	return box.Intersect(image.Rect(p.box.Min.X-margin+left, box.Min.Y, p.box.Min.X-margin+right, box.Max.Y))
}

// getGlyphRadius is half the width of a typical glyph.
func (p *linePair) getGlyphRadius() int { return max(p.box.Dy()/3, 3) }

// listWorstMatches returns the glyph with the highest residual of each line, for up to maxListedCount lines.
func listWorstMatches(accepted []*linePair, maxResidual float32) []Match {
	var matches []Match
	for _, pair := range accepted {
		worst := -1
		getBox := func(x int) image.Rectangle {
			return pair.getColumnsBox(x-pair.getGlyphRadius(), x+pair.getGlyphRadius()+1)
		}
		for x, residual := range pair.residuals {
			if (worst < 0 || residual > pair.residuals[worst]) && !slices.ContainsFunc(pair.edits, getBox(x).Overlaps) {
				worst = x
			}
		}
		if worst >= 0 {
			matches = append(matches, Match{getBox(worst), int(100 * pair.residuals[worst] / maxResidual)})
		}
	}
	slices.SortStableFunc(matches, func(first, second Match) int { return cmp.Compare(second.Score, first.Score) })
	return matches[:min(len(matches), maxListedCount)]
}
