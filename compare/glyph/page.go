package glyph

import "slices"

// These constants were fitted on the tuning seeds of package corpus.
const (
	// minSampleWidth is the width of text, in line heights, from which what is typical of it can be trusted.
	minSampleWidth = 25
	// maxResampledDeviation separates equal outlines at another sub-pixel position from hinted ones.
	maxResampledDeviation = 0.018
	// maxResampledInk separates the ink of equal outlines at another sub-pixel position from a medium weight's.
	maxResampledInk = 0.045
	// minFringeChange separates a switch to or from LCD text from a new colour in part of a line.
	minFringeChange = 0.06
	// minStemSharpnessChange separates stems that were fitted to the pixel grid from those of another typeface.
	minStemSharpnessChange = 0.07
	// minBarSharpnessChange separates the same for horizontal strokes, if that changes their thickness.
	minBarSharpnessChange = 0.15
	// maxSameTypefaceDeviation is below the deviation between two similar typefaces.
	maxSameTypefaceDeviation = 0.035
	// maxRigidStretch separates glyphs that kept their widths from those that were hinted horizontally.
	maxRigidStretch = 0.012
)

// pageSummary is what is typical of the lines that differ. A spread is a percentile of absolute values.
type pageSummary struct {
	isLargeSample, hasNewFringes, hasCommonOffset bool
	deviation, stretch                            float32
	inkChange, inkSpread                          float32
	drift, driftSpread                            float32
	// driftUniformity is 1 if every gap between glyphs changes in the same direction, and 0 if the changes cancel.
	driftUniformity float32
	// stemSharpness and barSharpness are the absolute changes in sharpness along x and y.
	stemSharpness, barSharpness float32
}

// findTypicalValue returns a percentile of a value of the lines, each weighted by its width.
func findTypicalValue(pairs []*linePair, percentile int, getValue func(*linePair) float32) float32 {
	var values []float32
	for _, pair := range pairs {
		values = append(values, slices.Repeat([]float32{getValue(pair)}, pair.box.Dx()/16+1)...)
	}
	return findPercentile(values, percentile)
}

func summarizePage(measured []*linePair) pageSummary {
	sampleWidth := 0
	for _, pair := range measured {
		sampleWidth += pair.box.Dx() / pair.box.Dy()
	}
	findValue := func(percentile int, getValue func(*linePair) float32) float32 {
		return findTypicalValue(measured, percentile, getValue)
	}
	inkChange := findValue(50, func(p *linePair) float32 { return p.whole.inkChange })
	return pageSummary{
		isLargeSample:   sampleWidth >= minSampleWidth,
		hasNewFringes:   findValue(70, func(p *linePair) float32 { return p.fringeChange }) > minFringeChange,
		hasCommonOffset: haveCommonOffset(measured) && computeAbsolute(inkChange) < 0.01,
		deviation:       findValue(60, func(p *linePair) float32 { return p.deviation }),
		stretch:         findValue(50, func(p *linePair) float32 { return p.stretch }),
		inkChange:       inkChange,
		inkSpread:       findValue(65, func(p *linePair) float32 { return computeAbsolute(p.whole.inkChange - inkChange) }),
		drift:           findValue(50, (*linePair).getDriftRate),
		driftSpread:     findValue(80, func(p *linePair) float32 { return computeAbsolute(p.getDriftRate()) }),
		driftUniformity: findValue(50, func(p *linePair) float32 { return computeAbsolute(p.getWidthChange()) / max(p.driftVariation, 1) }),
		stemSharpness:   findValue(50, func(p *linePair) float32 { return computeAbsolute(p.sharpnessChange[0]) }),
		barSharpness:    findValue(50, func(p *linePair) float32 { return computeAbsolute(p.sharpnessChange[1]) }),
	}
}

// hasOtherOutlines reports whether the glyphs are hinted or smoothed differently.
func (p pageSummary) hasOtherOutlines() bool {
	return p.hasNewFringes || p.deviation > maxResampledDeviation && !p.hasCommonOffset || p.stretch > maxRigidStretch
}

// hasRoundedAdvances reports whether rounding explains the typical change in width. Letter spacing widens
// every gap, whereas rounding widens some and narrows others.
func (p pageSummary) hasRoundedAdvances() bool {
	drift := computeAbsolute(p.drift)
	if p.hasOtherOutlines() {
		return drift <= 0.06
	}
	return p.isLargeSample && (drift <= 0.015 || drift <= 0.035 && p.driftUniformity <= 0.6)
}

// isSameTypeface reports whether the change in the glyphs' widths and ink is no more than the change in
// their sharpness accounts for. Another typeface or weight changes the first two alone.
func (p pageSummary) isSameTypeface() bool {
	maxStretch := float32(0.025)
	switch {
	case p.stemSharpness >= minStemSharpnessChange:
		maxStretch = 0.048
	case p.isLargeSample && p.deviation <= maxSameTypefaceDeviation:
		maxStretch = 0.037
	case !p.hasNewFringes && max(p.stemSharpness, p.barSharpness) < minBarSharpnessChange/4:
		maxStretch = 0.018
	}
	maxInkChange := float32(maxResampledInk)
	switch {
	case p.barSharpness >= minBarSharpnessChange:
		maxInkChange = 0.15
	case p.hasNewFringes || p.stemSharpness >= minStemSharpnessChange || p.barSharpness >= minBarSharpnessChange/4:
		maxInkChange = 0.105
	}
	return p.stretch <= maxStretch && computeAbsolute(p.inkChange) <= maxInkChange
}

// hasOtherWeight reports whether the ink changed while the glyphs are as sharp and as smoothed as before.
func (p pageSummary) hasOtherWeight() bool {
	hasSameRasterizer := !p.hasNewFringes && max(p.stemSharpness, p.barSharpness) < minBarSharpnessChange/4
	return p.isLargeSample && hasSameRasterizer && computeAbsolute(p.inkChange) > maxResampledInk
}

// haveCommonOffset reports whether several lines all moved down or up by one fraction of a pixel. That changes their
// sharpness as hinting does, but hinting moves each line's ink by another distance.
func haveCommonOffset(measured []*linePair) bool {
	const minLineCount, minOffset, maxSpread = 4, 0.1, 0.04
	getOffset := func(p *linePair) float32 { return p.verticalOffset }
	low, high := findTypicalValue(measured, 10, getOffset), findTypicalValue(measured, 90, getOffset)
	return len(measured) >= minLineCount && computeAbsolute(low) > minOffset && computeAbsolute(low) < 1-minOffset && high-low <= maxSpread
}
