package textstyle

import (
	"math"
)

// line is a line of ink with its measurements.
type line struct {
	coverage      plane
	rows, columns moments
	// left and right bound the columns that have ink.
	left, right int
	// inkedWidth is the width without the gaps between glyphs.
	inkedWidth float64
}

func measureLine(coverage plane) line {
	columnSums := coverage.sumColumns()
	l := line{coverage: coverage, rows: computeMoments(coverage.sumRows()), columns: computeMoments(columnSums)}
	l.left, l.right = findExtent(columnSums)
	for _, sum := range columnSums {
		l.inkedWidth += min(sum, 1)
	}
	return l
}

func (l line) computeFeatures() []featureVector {
	return computeFeatures(resamplePlane(l.coverage, l.left, l.right, l.rows.mean, l.rows.deviation/gridDeviation).blurValues())
}

func compareLines(before, after line) residual {
	return measureResidual(warpLines(before.computeFeatures(), after.computeFeatures()))
}

// geometry is how a line changed. Each length is the logarithm of the capture's over the baseline's, so
// 0.1 is about 10% more.
type geometry struct {
	height, width, inkedWidth, mass float64
	// glyphCount is estimated from the line's proportions.
	glyphCount float64
}

// glyphWidth is the width of an average glyph, in standard deviations of a line's rows.
const glyphWidth = 2.8

func measureGeometry(before, after line) geometry {
	return geometry{
		height:     math.Log(after.rows.deviation / before.rows.deviation),
		width:      math.Log(after.columns.deviation / before.columns.deviation),
		inkedWidth: math.Log(after.inkedWidth / before.inkedWidth),
		mass:       math.Log(after.rows.mass / before.rows.mass),
		glyphCount: float64(before.right-before.left) / before.rows.deviation / glyphWidth,
	}
}

// getWeight returns the change of mass that the change of size does not account for.
func (g geometry) getWeight() float64 { return g.mass - 2*g.height }

// The limits on geometry. Each is wider than what 98 in 100 rendered lines need, across sizes, typefaces and rasterisers.
const (
	// maxScale separates another style from other content.
	maxScale = 0.7
	// minDeviation separates the smallest legible text from a rule or a dot, in pixels.
	minDeviation = 1.2
	// Tracking moves glyphs and leaves their ink, so it changes the height and the mass by rounding alone.
	maxTrackingError, minTrackingWidth = 0.025, 0.02
	// Scaling changes the width as it does the height, within the rounding of hinted glyphs to pixels.
	minScale, maxScaleError = 0.06, 0.11
	// minWeight is less than the step from regular to medium. Bolder strokes change the height by maxWeightHeight.
	minWeight, maxWeightHeight, maxWeightWidth = 0.10, 0.075, 0.16
	// Hinting rounds heights and advances by up to maxHintingError, and stems by up to maxHintingMass.
	maxHintingError, maxHintingMass = 0.09, 0.14
	// Two typefaces of one weight differ in mass by at most maxFontWeight, and in width by maxFontWidth.
	maxFontWeight, maxFontWidth = 0.45, 0.35
	// minGlyphCount separates a word from a few glyphs, in which an edit leaves none to compare it with.
	minGlyphCount = 2.5
)

// isComparable reports whether the line changed at most as some style does, which spares most edits the warping.
func (g geometry) isComparable(deviation float64) bool {
	isInRange := deviation >= minDeviation && max(math.Abs(g.height), math.Abs(g.width), math.Abs(g.inkedWidth)) <= maxScale
	return isInRange && (g.fitsRedraw() || g.fitsTracking() || g.fitsSize(maxScaleError) || g.fitsWeight() || g.fitsFont())
}

func (g geometry) keepsSize() bool {
	return math.Abs(g.height) <= maxTrackingError && math.Abs(g.width) < minTrackingWidth
}

func (g geometry) isUnchanged() bool { return g.keepsSize() && math.Abs(g.mass) <= maxTrackingError }

func (g geometry) fitsRedraw() bool {
	return max(math.Abs(g.height), math.Abs(g.width)) <= maxHintingError && math.Abs(g.mass) <= maxHintingMass
}

func (g geometry) fitsTracking() bool {
	return max(math.Abs(g.mass), math.Abs(g.height)) <= maxTrackingError && math.Abs(g.width) >= minTrackingWidth &&
		g.glyphCount >= minGlyphCount && math.Abs(g.inkedWidth) < math.Abs(g.width)
}

// fitsSize allows the mass to differ from that of a scaled line by massError.
func (g geometry) fitsSize(massError float64) bool {
	return math.Abs(g.width) >= minScale && math.Abs(g.width-g.height) <= maxScaleError &&
		math.Abs(g.mass-2*g.width) <= massError
}

func (g geometry) fitsWeight() bool {
	return math.Abs(g.getWeight()) >= minWeight && math.Abs(g.mass) >= minWeight &&
		math.Abs(g.height) <= maxWeightHeight && math.Abs(g.width) <= maxWeightWidth && g.width*g.mass >= -minTrackingWidth*math.Abs(g.mass)
}

func (g geometry) fitsFont() bool {
	return g.glyphCount >= minGlyphCount && math.Abs(g.getWeight()) <= maxFontWeight && math.Abs(g.width) <= maxFontWidth
}

// The limits on the residual, in which a vector of average energy against none is 1. A redrawn glyph is
// about 0.1 from its counterpart, and an edited one about 0.7.
const (
	// maxPeak and peakSlope give the limit within one typeface, which rises with the median for small text.
	maxPeak, peakSlope = 0.125, 1.6
	// maxUnchangedPeak allows for a fraction of a pixel.
	maxUnchangedPeak = 0.12
	// maxRecoloredPeak allows only for the gamma of another colour.
	maxRecoloredPeak = 0.03
	// maxMedian separates one typeface from two, and minFontMedian two from one.
	maxMedian, minFontMedian = 0.075, 0.045
	// Tracking has a higher limit, which allows for a gap that opens between two glyphs which touched.
	maxTrackingPeak, trackingPeakSlope = 0.36, 2.2
	// maxFontPeak allows for a letter that two typefaces construct differently, such as g.
	maxFontPeak, maxFontPeakRatio = 0.47, 5
)

// hasSameGlyphs reports whether no glyph stands out. Few glyphs give no median to rely on.
func (r residual) hasSameGlyphs(glyphCount float64) bool {
	if glyphCount < minGlyphCount {
		return r.peak <= maxPeak+peakSlope*min(r.median, minFontMedian)
	}
	return r.peak <= maxPeak+peakSlope*min(r.median, 2*maxMedian)
}

func (r residual) fitsTracking() bool {
	return r.peak <= min(maxTrackingPeak, maxPeak+trackingPeakSlope*r.median)
}

// classifyChange returns the property that best fits, and another that may.
func classifyChange(g geometry, r residual) (best, alternative Property) {
	if g.fitsTracking() && r.fitsTracking() {
		return PropertyTracking, ""
	}
	hasSameGlyphs := r.hasSameGlyphs(g.glyphCount)
	var property Property
	switch {
	case g.fitsSize(maxScaleError):
		property = PropertySize
	case g.fitsWeight():
		property = PropertyWeight
	case g.fitsSize(maxScale) && math.Abs(g.height) > maxWeightHeight && r.median <= maxMedian:
		property = PropertySize // and its weight changed too
	}
	var font Property
	if g.fitsFont() && !g.isUnchanged() && r.peak <= min(maxFontPeak, maxPeak+maxFontPeakRatio*r.median) && r.median >= minFontMedian/2 {
		font = PropertyFont
	}
	switch {
	case property != "" && hasSameGlyphs && (r.median <= maxMedian || font == "" || math.Abs(g.getWeight()) > maxFontWeight/2):
		return property, font
	case property != "" && hasSameGlyphs:
		return font, property
	case property == "" && !g.fitsTracking() && r.median >= minFontMedian && r.peak <= maxFontPeakRatio*r.median:
		return font, ""
	default:
		return "", font
	}
}
