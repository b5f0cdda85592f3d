package glyph

import (
	"image"
	"slices"

	"redline/internal/parallel"
)

// These constants were fitted on the tuning seeds of package corpus.
const (
	// maxTextDeviation separates dense, strongly hinted text from other text or a picture.
	maxTextDeviation = 0.13
	// minDifferingPercent is the share of the text that another rasteriser affects. A style affects less.
	minDifferingPercent = 70

	// An edit is a residual above baseResidual plus residualSlope times the page's deviation, up to residualCeiling.
	baseResidual, residualSlope, residualCeiling = 0.072, 0.6, 0.095
	// With minTailWordCount words or more, the limit rises to tailMargin times the residual that nine tenths of
	// them stay under, up to tailCeiling. So a rasteriser that distorts many glyphs is not taken for many edits.
	minTailWordCount, tailMargin, tailCeiling = 30, 1.8, 0.13
	// How far hinting moves one glyph's stroke from where the line's model puts it, in pixels: a slope times the
	// page's stretch or deviation, within bounds.
	horizontalToleranceSlope, maxHorizontalTolerance                   = 10, 0.3
	verticalToleranceSlope, minVerticalTolerance, maxVerticalTolerance = 20, 0.2, 0.6
	// Among equal outlines, it is one above minResidual plus resamplingSlope times the line's deviation.
	minResidual, resamplingSlope = 0.025, 5
	// maxEditedPercent separates edits from another text or typeface, as a share of the line's width.
	maxEditedPercent = 45

	// maxHueChange separates the gamma of LCD text from a new colour, in levels.
	maxHueChange = 9
	// maxVerticalOffset separates a baseline that was rounded to another row from a displacement, in pixels.
	maxVerticalOffset = 1.55
	// maxAdvanceChange is the most that rounded advances add to text that is as wide as it is high, in pixels.
	maxAdvanceChange = 1.2
	// roundingOffset is how far rounding alone moves the end of a line, in pixels.
	roundingOffset = 1.3
)

// rasterizerLimits are the differences that one page's change of rasteriser explains.
type rasterizerLimits struct {
	// hasOtherOutlines is set if nearly all text is hinted or smoothed differently. Otherwise glyphs may only move.
	hasOtherOutlines bool
	// hasOtherWeight is set if nearly all text became bolder or lighter, which the pixel test can take for noise.
	hasOtherWeight  bool
	maxResidual     float32
	strokeTolerance tolerance
	maxDeviation    float32
	maxStretch      float32
	// maxDriftRate is the change in a line's width, as a fraction of it.
	maxDriftRate float32
	// A line's inkChange must be within inkTolerance of typicalInkChange.
	typicalInkChange, inkTolerance float32
	maxPeakChange                  float32
}

// resamplingLimits apply to glyphs that kept their outlines.
var resamplingLimits = rasterizerLimits{
	maxResidual:     0.085,
	strokeTolerance: tolerance{vertical: minVerticalTolerance},
	maxDeviation:    0.05,
	maxStretch:      0.03,
	maxDriftRate:    0.015,
	inkTolerance:    0.06,
	maxPeakChange:   0.04,
}

func sumWidths(pairs []*linePair) (width int) {
	for _, pair := range pairs {
		width += pair.box.Dx()
	}
	return width
}

// estimateRasterizer returns limits that are as strict as most of the page's text allows.
func estimateRasterizer(pairs []*linePair) rasterizerLimits {
	measured := selectPairs(pairs, stateMeasured)
	identicalText := slices.DeleteFunc(selectPairs(pairs, stateIdentical), (*linePair).isIcon)
	if 100*sumWidths(measured) < minDifferingPercent*(sumWidths(measured)+sumWidths(identicalText)) {
		return resamplingLimits
	}
	page := summarizePage(measured)
	limits := resamplingLimits
	if !page.isSameTypeface() {
		limits.hasOtherWeight = page.hasOtherWeight()
		return limits
	}
	limits.hasOtherOutlines = page.hasOtherOutlines()
	if page.hasRoundedAdvances() {
		limits.maxDriftRate += float32(4 * page.driftSpread)
	}
	if !limits.hasOtherOutlines {
		return limits
	}
	limits.maxResidual = min(baseResidual+float32(residualSlope*page.deviation), residualCeiling)
	limits.strokeTolerance = tolerance{
		horizontal: min(horizontalToleranceSlope*page.stretch, maxHorizontalTolerance),
		vertical:   min(max(verticalToleranceSlope*page.deviation, minVerticalTolerance), maxVerticalTolerance),
	}
	limits.maxDeviation = maxTextDeviation
	limits.maxStretch = min(0.04+float32(3*page.stretch), 0.1)
	limits.typicalInkChange = page.inkChange
	limits.inkTolerance = min(0.075+float32(2*page.inkSpread), 0.14)
	if page.hasNewFringes {
		limits.maxPeakChange = 0.1
	}
	return limits
}

// isText reports whether a measured line has the size of a word, and about the same shape in both images.
func (p *linePair) isText() bool { return !p.isIcon() && p.deviation <= maxTextDeviation }

// isIcon reports whether the line is too short to be a word.
func (p *linePair) isIcon() bool { return 2*p.box.Dx() < 3*p.box.Dy() || p.box.Dy() <= 4 }

func (p *linePair) getDriftRate() float32 { return p.getWidthChange() / float32(p.box.Dx()) }

// judgeLines computes the residuals of the measured lines, adapts l.maxResidual to them, and judges each line.
func (l *rasterizerLimits) judgeLines(measured []*linePair) {
	parallel.For(len(measured), func(i int) {
		measured[i].residuals = measured[i].computeResiduals(measured[i].sources, l.strokeTolerance)
	})
	var wordResiduals []float32
	for _, pair := range measured {
		for _, word := range pair.words {
			// Words that are another text say nothing about the rasteriser.
			if residual := slices.Max(pair.residuals[word.left:word.right]); residual < 2*tailCeiling && pair.isText() {
				wordResiduals = append(wordResiduals, residual)
			}
		}
	}
	if l.hasOtherOutlines && len(wordResiduals) >= minTailWordCount {
		l.maxResidual = max(l.maxResidual, min(tailMargin*findPercentile(wordResiduals, 90), tailCeiling))
	}
	for _, pair := range measured {
		l.judgeLine(pair)
	}
}

// judgeLine sets the state of a line with residuals, and the edits of an accepted one.
func (l rasterizerLimits) judgeLine(pair *linePair) {
	pair.state = stateRejected
	edits := l.dropRehintedGlyphs(pair, l.findEditedGlyphs(pair))
	editedWidth := 0
	for _, edit := range edits {
		editedWidth += edit.Dx()
	}
	// A small glyph's stems are rounded together, so the limits on a sum are wider for a short line.
	slack := 1 + float32(pair.box.Dy())/float32(pair.box.Dx())
	maxDriftRate := min(l.maxDriftRate, maxAdvanceChange/float32(pair.box.Dy()))
	maxWidthChange := roundingOffset + float32(maxDriftRate*float32(pair.box.Dx())) + float32(editedWidth)/2
	isSameText := 100*editedWidth <= maxEditedPercent*pair.box.Dx() &&
		pair.deviation <= l.maxDeviation && pair.stretch <= l.maxStretch*slack &&
		computeAbsolute(pair.getWidthChange()) <= maxWidthChange &&
		computeAbsolute(pair.verticalOffset) <= maxVerticalOffset
	if !isSameText || len(edits) == 0 && pair.hasResizedGap() || !l.isSameStyle(pair.whole, slack) {
		return
	}
	for _, word := range pair.words {
		box := pair.getColumnsBox(word.left, word.right)
		wordSlack := 1.2 + float32(2*pair.box.Dy())/float32(max(box.Dx(), 1))
		if len(pair.words) > 1 && !slices.ContainsFunc(edits, box.Overlaps) && !l.isSameStyle(word, wordSlack) {
			edits = append(edits, box)
		}
	}
	pair.state = stateAccepted
	pair.edits = edits
}

// isSameStyle reports whether colour and weight are within the limits, multiplied by slack.
func (l rasterizerLimits) isSameStyle(change styleChange, slack float32) bool {
	// The peak of a thin stroke depends on its sub-pixel position, so only the ink can confirm a new lightness.
	inkChange := change.inkChange - l.typicalInkChange
	hasNewLightness := computeAbsolute(change.peakChange) > l.maxPeakChange*slack && change.inkChange/change.peakChange > 0.6
	return !hasNewLightness && change.hueChange <= maxHueChange*slack && computeAbsolute(inkChange) <= l.inkTolerance*slack
}

// findEditedGlyphs returns a box around each group of columns whose residual is above the limit.
func (l rasterizerLimits) findEditedGlyphs(pair *linePair) []image.Rectangle {
	var edits []image.Rectangle
	limit := l.maxResidual
	if !l.hasOtherOutlines {
		limit = min(limit, minResidual+float32(resamplingSlope*pair.deviation))
	}
	for x, residual := range pair.residuals {
		if residual <= limit {
			continue
		}
		box := pair.getColumnsBox(x-pair.getGlyphRadius(), x+pair.getGlyphRadius()+1)
		if last := len(edits) - 1; last >= 0 && box.Min.X <= edits[last].Max.X+pair.box.Dy() {
			edits[last] = edits[last].Union(box)
		} else {
			edits = append(edits, box)
		}
	}
	return edits
}

// explainsPage reports whether enough of the text was accepted for the limits to describe the pair. If not,
// the lines that were accepted may be so by chance.
func (l rasterizerLimits) explainsPage(pairs []*linePair) bool {
	accepted := selectPairs(pairs, stateAccepted)
	if !l.hasOtherOutlines {
		// After an edit, the rest of its line has moved, which is no sign of another rasteriser.
		accepted = slices.DeleteFunc(accepted, func(pair *linePair) bool { return len(pair.edits) > 0 })
	}
	return len(accepted) > 0 && 2*sumWidths(accepted) >= sumWidths(selectPairs(pairs, stateRejected, stateUnmeasured))
}

// listIsolatedEdits returns the edits whose residual is far above both maxResidual and the rest of their line's.
// A wider glyph moves what follows by a fraction of a pixel, which the pixel test would take for noise throughout.
func listIsolatedEdits(pairs []*linePair, maxResidual float32) []image.Rectangle {
	const limitFactor, deviationFactor = 2, 10
	var edits []image.Rectangle
	for _, pair := range selectPairs(pairs, stateAccepted) {
		if !pair.isIcon() && findPeakMagnitude(pair.residuals) > max(limitFactor*maxResidual, deviationFactor*pair.deviation) {
			edits = append(edits, pair.edits...)
		}
	}
	return edits
}

// listRecoloredWords returns the words that kept their shape and clearly changed their hue.
func listRecoloredWords(pairs []*linePair) []image.Rectangle {
	var boxes []image.Rectangle
	for _, pair := range selectPairs(pairs, stateAccepted, stateRejected) {
		for _, word := range pair.words {
			box := pair.getColumnsBox(word.left, word.right)
			if word.hueChange > 2*maxHueChange && box.Dx() > box.Dy() && !pair.isIcon() {
				boxes = append(boxes, box)
			}
		}
	}
	return boxes
}
