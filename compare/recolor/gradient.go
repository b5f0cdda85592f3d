package recolor

import (
	"cmp"
	"image"
	"slices"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// minGradientLevels is more than dithering spreads a flat fill over.
	minGradientLevels = 8
	// maxGradientGain bounds how many times steeper a gradient may become, which multiplies its rounding.
	maxGradientGain = 6
	// fillSearchRadius is how far from a pixel of text the gradient behind it is looked for.
	fillSearchRadius = 16
)

// Gradient replaces both ends of a two-colour gradient.
type Gradient struct{ Start, End Substitution }

// predictFill returns the colour at the same position along the new gradient, and false if s.before
// is not on the old one. A position may be up to overshoot times the gradient's length past either end.
func (g Gradient) predictFill(s sample, overshoot float64) (raster.Pixel, bool) {
	axis, target := subtractColors(g.End.From, g.Start.From), subtractColors(g.End.To, g.Start.To)
	position, distance := subtractColors(s.before, g.Start.From).projectOnto(axis)
	tolerance := (roundingTolerance + 2*target.maxNorm()/axis.maxNorm()) * (1 + overshoot)
	overshoot += roundingTolerance / axis.maxNorm()
	isOnGradient := distance <= roundingTolerance*(1+overshoot) && position >= -overshoot && position <= 1+overshoot
	return snapVector(toVector(g.Start.To).addScaled(target, position), s.after, tolerance), isOnGradient
}

func (g Gradient) predictPixel(p Pair, s sample) raster.Pixel {
	expected, isOnGradient := g.predictFill(s, 0)
	switch {
	case isOnGradient && (expected == s.after || p.isSmooth(s)):
		return expected
	case !isOnGradient && s.before == s.after:
		return s.after
	}
	for distance := 1; distance <= fillSearchRadius; distance++ {
		for _, direction := range directions {
			fill := p.readSample(s.position.Add(direction.Mul(distance)))
			if color, ok := g.predictFill(fill, 0); ok && color == fill.after && p.isSmooth(fill) {
				if s.before.Distance(fill.before) <= roundingTolerance {
					return snapToActual(fill.after, s.after, 2*roundingTolerance)
				}
				return snapToActual(Substitution{fill.before, fill.after}.predictPixel(p, s), s.after, roundingTolerance)
			}
		}
	}
	return s.before
}

// fitGradient fits a gradient to the smooth samples, and then finds its exact ends among the marks in box.
func fitGradient(p Pair, smooth []sample, marks *detect.Marks, box image.Rectangle) (Gradient, bool) {
	channel, maxRange := 0, 0
	for candidate := range 3 {
		first, last := selectQuantiles(smooth, candidate)
		if span := getChannel(last.From, candidate) - getChannel(first.From, candidate); span > maxRange {
			channel = candidate
			maxRange = span
		}
	}
	var approximate Gradient
	approximate.Start, approximate.End = selectQuantiles(smooth, channel)
	if maxRange < minGradientLevels || approximate.End.To.Distance(approximate.Start.To) > maxGradientGain*maxRange {
		return Gradient{}, false
	}
	const overshoot = 0.5
	isOnApproximation := func(s sample) bool {
		expected, ok := approximate.predictFill(s, overshoot)
		return ok && expected == s.after
	}
	if 2*countFunc(smooth, isOnApproximation) < len(smooth) {
		return Gradient{}, false
	}
	exact := approximate
	for position := range marks.Points(box) {
		s := p.readSample(position)
		pair := Substitution{s.before, s.after}
		isBeforeStart := compareByChannel(pair, exact.Start, channel) < 0
		isAfterEnd := compareByChannel(pair, exact.End, channel) > 0
		switch {
		case !isBeforeStart && !isAfterEnd || !p.isSmooth(s) || !isOnApproximation(s):
		case isBeforeStart:
			exact.Start = pair
		default:
			exact.End = pair
		}
	}
	return exact, true
}

// selectQuantiles returns the pairs of colours a tenth of the way in from each end of a channel's range.
func selectQuantiles(samples []sample, channel int) (first, last Substitution) {
	pairs := make([]Substitution, len(samples))
	for i, s := range samples {
		pairs[i] = Substitution{s.before, s.after}
	}
	slices.SortFunc(pairs, func(x, y Substitution) int { return compareByChannel(x, y, channel) })
	return pairs[len(pairs)/10], pairs[len(pairs)-1-len(pairs)/10]
}

func compareByChannel(x, y Substitution, channel int) int {
	return cmp.Or(getChannel(x.From, channel)-getChannel(y.From, channel), cmp.Compare(x.From, y.From), cmp.Compare(x.To, y.To))
}
