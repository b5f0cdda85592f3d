package recolor

import (
	"maps"
	"math"
	"slices"

	"redline/compare/raster"
)

const (
	// tintTolerance is the rounding of a blend and of the fitted line together.
	tintTolerance = 2
	// minLevelSpan is how far apart two levels must be to give a slope.
	minLevelSpan = 24
	// minTintContrast is what must be left between black and white. With less, content was erased.
	minTintContrast = 32
	// slopeTrials bounds the lines that are tried for each channel.
	slopeTrials = 24
	// Any two colours fit some tint, so minThirdColorPixels pixels must have a third, thirdColorLevels away.
	minThirdColorPixels = 3
	thirdColorLevels    = 12
)

// Tint maps each of red, green and blue linearly, as a translucent overlay, a multiplied colour or an inversion does.
type Tint [3]Ramp

// Ramp holds what the levels 0 and 255 of a channel become, before clamping.
type Ramp struct {
	Black int `json:"black"`
	White int `json:"white"`
}

// mapLevel returns what a level becomes, times 255.
func (r Ramp) mapLevel(level int) int {
	return min(max(255*r.Black+(r.White-r.Black)*level, 0), 255*255)
}

func getChannel(p raster.Pixel, channel int) int { return int(p >> (8 * channel) & 0xFF) }

// MapColor returns the tinted colour.
func (t Tint) MapColor(p raster.Pixel) raster.Pixel {
	if p == 0 {
		return 0
	}
	level := func(channel int) uint8 { return uint8((t[channel].mapLevel(getChannel(p, channel)) + 127) / 255) }
	return raster.RGBA(level(0), level(1), level(2), uint8(p.A()))
}

func (t Tint) predictPixel(_ Pair, s sample) raster.Pixel {
	return snapToActual(t.MapColor(s.before), s.after, tintTolerance)
}

// fitTint fits a tint through the most frequent pair of colours, and reports whether other colours confirm it.
func fitTint(p Pair, samples []sample, dominant Substitution) (Tint, bool) {
	var tint Tint
	for channel := range tint {
		// Each key is a level before, times 256, plus the level after.
		distinct := map[int]bool{}
		for _, s := range samples {
			// Content that appeared on the dominant colour, or vanished into it, would form a line of its own.
			if (s.before == dominant.From) == (s.after == dominant.To) {
				distinct[getChannel(s.before, channel)<<8|getChannel(s.after, channel)] = true
			}
		}
		points := slices.Sorted(maps.Keys(distinct))
		tint[channel] = fitRamp(points, getChannel(dominant.From, channel), getChannel(dominant.To, channel))
	}
	inliers := slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return tint.predictPixel(p, s) != s.after })
	if len(inliers) == 0 {
		return tint, false
	}
	second := slices.MaxFunc(inliers, func(x, y sample) int {
		return x.before.Distance(dominant.From) - y.before.Distance(dominant.From)
	}).before
	thirdColorCount := 0
	for _, s := range inliers {
		_, distance := subtractColors(s.before, dominant.From).projectOnto(subtractColors(second, dominant.From))
		isBetween := min(s.before.Distance(dominant.From), s.before.Distance(second)) > thirdColorLevels
		if distance > thirdColorLevels || isBetween && p.isSmooth(s) {
			thirdColorCount++
		}
	}
	// A multiplied colour has no parameter beyond the dominant pair, and so needs no third colour.
	isMultiply := tint.MapColor(raster.Opaque) == raster.Opaque
	keepsContrast := tint.MapColor(raster.Opaque).Distance(tint.MapColor(^raster.Pixel(0))) >= minTintContrast
	isVisible := tint.MapColor(dominant.From).Distance(dominant.From) > tintTolerance
	return tint, isVisible && keepsContrast && (isMultiply || thirdColorCount >= minThirdColorPixels)
}

// fitRamp returns the line through the levels from and to that most of the points lie on.
func fitRamp(points []int, from, to int) Ramp {
	// An outlier costs no more than a point just off the line.
	computeError := func(r Ramp) int {
		total := 0
		for _, point := range points {
			residual := r.mapLevel(point>>8) - 255*(point&0xFF)
			total += min(residual*residual, 255*tintTolerance*255*tintTolerance)
		}
		return total
	}
	var best Ramp
	minError := math.MaxInt
	consider := func(r Ramp) {
		if total := computeError(r); total < minError {
			best = r
			minError = total
		}
	}
	considerPoint := func(level, result int) {
		if max(level-from, from-level) >= minLevelSpan {
			slope := float64(result-to) / float64(level-from)
			black := float64(to) - slope*float64(from)
			consider(Ramp{int(math.Round(black)), int(math.Round(black + 255*slope))})
		}
	}
	considerPoint(0, 0)
	considerPoint(255, 255)
	for i := 0; i < len(points); i += len(points)/slopeTrials + 1 {
		considerPoint(points[i]>>8, points[i]&0xFF)
	}
	const radius, side = 2, 5 // a local search corrects the rounding of the two end points
	start := best
	for i := range side * side {
		consider(Ramp{start.Black + i%side - radius, start.White + i/side - radius})
	}
	// One level out of range is the fit's own error, which must not give the same tint two signatures.
	if best.Black == -1 {
		best.Black = 0
	}
	if best.White == 256 {
		best.White = 255
	}
	return best
}
