package recolor

import (
	"image"
	"math"

	"redline/compare/raster"
)

const (
	// gammaShare is the part of a change in colour by which a half-covered pixel may be off, since a
	// rasteriser adjusts the coverage of text to its colour.
	gammaShare = 1.0 / 6
	// overlayTolerance is how much more opaque a dark grey shadow is than a black one that looks the same.
	overlayTolerance = 0.35
	// blendTolerance separates a blend of two colours from a third colour, in levels.
	blendTolerance = 4 * roundingTolerance
)

// Substitution replaces one colour with another. A pixel that the colour partly covers changes in proportion.
type Substitution struct{ From, To raster.Pixel }

// isReplaced reports whether a sample has exactly the two colours.
func (u Substitution) isReplaced(s sample) bool { return s.before == u.From && s.after == u.To }

// isUnreplaced reports whether a sample had the colour u.From and did not become u.To.
func (u Substitution) isUnreplaced(s sample) bool {
	return s.before == u.From && s.after.Distance(u.To) > 1
}

// splitsFill reports whether a sample is at a new edge inside the fill: a shape, which no recolour draws.
func (u Substitution) splitsFill(p Pair, s sample) bool {
	if !u.isUnreplaced(s) {
		return false
	}
	for _, direction := range directions {
		if u.isReplaced(p.readSample(s.position.Add(direction))) {
			return true
		}
	}
	return false
}

func (u Substitution) predictPixel(p Pair, s sample) raster.Pixel {
	switch {
	case s.before.Distance(s.after) <= 1:
		return s.after
	case s.before == u.From:
		return snapToActual(u.To, s.after, 1)
	}
	delta := subtractColors(u.To, u.From)
	observed := subtractColors(s.after, s.before)
	coverage, _ := observed.projectOnto(delta)
	before, from := toVector(s.before).toChannels(), toVector(u.From).toChannels()
	maxCoverage := 1.0
	for i := range before {
		maxCoverage = min(maxCoverage, computeMaxCoverage(before[i], from[i]))
	}
	if p.isSmooth(s) {
		// Away from edges, only a shadow or a highlight blends with a fill. Any other colour is a fill of its own.
		minCoverage := maxCoverage - overlayTolerance*min(maxCoverage, 1-maxCoverage)
		coverage = min(max(coverage, minCoverage), maxCoverage)
		return snapVector(fromChannels(before).addScaled(delta, coverage), s.after, roundingTolerance-1)
	}
	minCoverage, isCovered := u.computeMinCoverage(p, s)
	if !isCovered {
		return snapToActual(s.before, s.after, roundingTolerance)
	}
	coverage = min(max(coverage, minCoverage), maxCoverage)
	predicted := snapVector(fromChannels(before).addScaled(delta, coverage), s.after, computeTolerance(coverage, delta.maxNorm()))
	if predicted == s.after || !u.hasFringe(p, s) {
		return predicted
	}
	// LCD text has a coverage for each channel.
	expected := before
	for i, change := range delta.toChannels() {
		if change != 0 {
			expected[i] += change * min(max(observed.toChannels()[i]/change, 0), computeMaxCoverage(before[i], from[i]))
		}
	}
	return snapVector(fromChannels(expected), s.after, computeTolerance(0.5, delta.maxNorm()))
}

// computeMinCoverage returns the minimum share that u.From can have in a pixel: the other colour in the
// blend is at least as far from u.From as any neighbour in the same direction. isCovered is false if
// the same colour is unchanged beside the pixel, and so holds none of u.From.
func (u Substitution) computeMinCoverage(p Pair, s sample) (minCoverage float64, isCovered bool) {
	offset := subtractColors(s.before, u.From)
	maxDistance := s.before.Distance(u.From)
	for y := max(s.position.Y-1, 0); y < min(s.position.Y+2, p.Before.Height); y++ {
		for x := max(s.position.X-1, 0); x < min(s.position.X+2, p.Before.Width); x++ {
			switch neighbor := p.Before.Pixel(x, y); {
			case neighbor == s.before && p.After.Pixel(x, y) == s.before:
				return 0, false
			case neighbor == s.before || neighbor == u.From || neighbor.Distance(u.From) <= maxDistance:
			default:
				share, distance := offset.projectOnto(subtractColors(neighbor, u.From))
				if distance <= roundingTolerance && share > 0 {
					minCoverage = 1 - share
					maxDistance = neighbor.Distance(u.From)
				}
			}
		}
	}
	return minCoverage, true
}

// hasFringe reports whether a pixel and one beside it are no blends of the same two colours, as in LCD text.
func (u Substitution) hasFringe(p Pair, s sample) bool {
	for _, dx := range [...]int{-1, 1} {
		neighbor := p.readSample(s.position.Add(image.Pt(dx, 0))).before
		share, distance := subtractColors(s.before, u.From).projectOnto(subtractColors(neighbor, u.From))
		if share > 0 && distance/max(share, 1) > blendTolerance {
			return true
		}
	}
	return false
}

// computeMaxCoverage returns the largest share that the level from can have in a blend that gives level.
func computeMaxCoverage(level, from float64) float64 {
	return min((level+1)/(from+1), (256-level)/(256-from), 1)
}

func computeTolerance(coverage, change float64) float64 {
	return roundingTolerance + 4*max(coverage*(1-coverage), 0)*change*gammaShare
}

// predictBlend predicts a pixel on the edge between two fills that were both replaced.
func predictBlend(outer, inner Substitution, s sample) raster.Pixel {
	// Thin text may never reach its full colour, so a pixel can be a little purer than inner.From.
	const maxCoverage = 1.25
	// minAxisLevels is the least contrast from which a channel's own coverage can be read.
	const minAxisLevels = 48
	axis, target := subtractColors(inner.From, outer.From), subtractColors(inner.To, outer.To)
	offset := subtractColors(s.before, outer.From)
	coverage, _ := offset.projectOnto(axis)
	expected := toVector(outer.To).toChannels()
	offsets, targets := offset.toChannels(), target.toChannels()
	for i, length := range axis.toChannels() {
		share := coverage
		if math.Abs(length) >= minAxisLevels {
			share = offsets[i] / length
		}
		share = min(max(share, 0), maxCoverage)
		if math.Abs(offsets[i]-share*length) > blendTolerance {
			return s.before
		}
		expected[i] += share * targets[i]
	}
	return snapVector(fromChannels(expected), s.after, computeTolerance(coverage, target.maxNorm()))
}
