// Package textstyle recognises the same text, or the same icon, in another weight, size, letter spacing or typeface.
//
// The entry function MatchStyle reads the ink of each image (readInkBlock), and measures how its height, width
// and mass changed. Those name the property. It then scales both to one height, aligns their gradient
// histograms by dynamic time warping (warpLines), and takes the largest local distance. An edited glyph shows
// there, whatever the style.
package textstyle

import (
	"math"

	"redline/compare/raster"
)

// Property is what changed about a text.
type Property string

// The properties.
const (
	PropertyWeight   Property = "weight"
	PropertySize     Property = "size"
	PropertyTracking Property = "tracking"
	PropertyFont     Property = "font"
)

// Match is a change of style that reproduces a text.
type Match struct {
	// IsInk is set if both are strokes that stand out from a plain background, and not the edge of a box.
	IsInk bool
	// Property is empty if Alternative is too uncertain without other matches of its kind.
	Property Property
	// Alternative is another property that fits, or empty.
	Alternative Property
	// Width and Weight are the capture's over the baseline's. Weight is relative to the size.
	Width, Weight float64
	// IsUnchanged is set for the same text in the same style, at another fraction of a pixel or on another background.
	IsUnchanged bool
	// IsRecolored is set for the same glyphs in another colour.
	IsRecolored bool
	// FitsRedraw is set if another rasteriser could account for the difference.
	FitsRedraw bool
	// BeforeColor and AfterColor are equal unless the ink's colour changed.
	BeforeColor, AfterColor raster.Pixel
}

// MatchStyle compares two texts. Its result has no Property if no change of style reproduces the second.
func MatchStyle(before, after Text) Match {
	first, isReadable := readInkBlock(before)
	if !isReadable {
		return Match{}
	}
	second, isReadable := readInkBlock(after)
	if !isReadable {
		return Match{}
	}
	match := Match{IsInk: true}
	if !hasSameHues(first, second) {
		return match
	}
	firstLine, secondLine := measureLine(first.line), measureLine(second.line)
	change := measureGeometry(firstLine, secondLine)
	if !hasSameColor(first, second) {
		match.BeforeColor, match.AfterColor = first.color, second.color
	} else if first.background.Distance(second.background) <= minContrast {
		// Thin strokes never reach the ink's colour, so coverage is relative to an estimate that varies with the weight.
		change.mass += math.Log(second.measureContrast() / first.measureContrast())
	}
	if !change.isComparable(min(firstLine.rows.deviation, secondLine.rows.deviation)) {
		return Match{IsInk: true}
	}
	distances := compareLines(firstLine, secondLine)
	if change.fitsTracking() && !distances.fitsTracking() {
		// A gap that opens between two hinted glyphs counts as a difference in both.
		distances = compareLines(measureLine(first.line.removeGaps()), measureLine(second.line.removeGaps()))
	}
	match.IsUnchanged = change.isUnchanged() && distances.peak <= maxUnchangedPeak && match.BeforeColor == match.AfterColor
	match.IsRecolored = change.keepsSize() && distances.peak <= maxRecoloredPeak && match.BeforeColor != match.AfterColor
	match.FitsRedraw = change.fitsRedraw() && distances.hasSameGlyphs(change.glyphCount) && match.BeforeColor == match.AfterColor
	if !match.IsUnchanged {
		match.Property, match.Alternative = classifyChange(change, distances)
	}
	match.Width, match.Weight = math.Exp(change.width), math.Exp(change.getWeight())
	return match
}

// hasSameHues reports whether about as much of each text has a second colour. A word that took on another
// colour is a change of its own.
func hasSameHues(first, second inkBlock) bool {
	smaller, larger := min(first.otherHueShare, second.otherHueShare), max(first.otherHueShare, second.otherHueShare)
	return 2*smaller >= larger
}

// hasSameColor reports whether two inks can be one colour, at the coverages of a light and a bold stroke.
func hasSameColor(first, second inkBlock) bool {
	const minCosine, maxContrastRatio = 0.96, 1.45
	if first.background.Distance(second.background) > minContrast {
		return first.color.Distance(second.color) <= 2*minContrast
	}
	ratio := second.measureContrast() / first.measureContrast()
	cosine := first.toVector(first.color).computeDot(second.toVector(second.color)) / first.measureContrast() / second.measureContrast()
	return cosine >= minCosine && max(ratio, 1/ratio) <= maxContrastRatio
}
