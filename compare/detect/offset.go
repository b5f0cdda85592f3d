package detect

import (
	"image"
	"iter"
	"math"
	"math/bits"

	"redline/compare/raster"
)

const (
	// maxNetChangePercent separates a shape that moved from one that grew, as the net change in percent of the total.
	maxNetChangePercent = 12
	// maxSubpixelOffset separates a sub-pixel offset from a displacement, in pixels.
	maxSubpixelOffset = 0.8
	// maxOffsetArea bounds the cost of fitting one offset, in pixels.
	maxOffsetArea = 256 * 256
	// offsetMargin is the unchanged border that takes part in the fit, so that a corner cannot move without its sides.
	offsetMargin = 4
	// An offset must leave at most maxOffsetResidualPercent of the peak difference, and at most maxOffsetResidual levels.
	maxOffsetResidualPercent, maxOffsetResidual = 40, 18
)

// IsInkConserved reports whether the marked pixels of area lose about as much of each channel as they gain.
func IsInkConserved(baseline, capture *raster.Image, marks *Marks, area image.Rectangle) bool {
	var sums [len(raster.LaneShifts)]int
	total := 0
	var change spanChange
	for start, bitset := range marks.Spans(area) {
		strip := start.X / tileSize
		change.measureSpans(baseline.Row(start.Y)[strip], capture.Row(start.Y)[strip], bitset)
		for lane := range sums {
			rise, fall := int(uint16(change.rise>>(16*lane))), int(uint16(change.fall>>(16*lane)))
			sums[lane] += rise - fall
			total += rise + fall
		}
	}
	net := 0
	for _, sum := range sums {
		net += max(sum, -sum)
	}
	return 100*net <= maxNetChangePercent*total
}

// spanChange is the increases and the decreases of the pixels in bitset, summed per channel in 16-bit lanes.
type spanChange struct {
	before, after *raster.Span
	bitset        uint32
	rise, fall    uint64
}

// measureSpans keeps the sums if its arguments are the same as last time, as they are across a fill.
func (c *spanChange) measureSpans(before, after *raster.Span, bitset uint32) {
	if c.before == before && c.after == after && c.bitset == bitset {
		return
	}
	*c = spanChange{before: before, after: after, bitset: bitset}
	for ; bitset != 0; bitset &= bitset - 1 {
		x := bits.TrailingZeros32(bitset)
		c.rise += raster.SubtractSaturating(after[x].Lanes(), before[x].Lanes())
		c.fall += raster.SubtractSaturating(before[x].Lanes(), after[x].Lanes())
	}
}

// gradientSample is one channel of one pixel of the blurred images: their mean gradient, and their difference.
type gradientSample struct{ dx, dy, difference int }

// IsSubpixelOffset reports whether area is reproduced by resampling the baseline at one offset of
// less than a pixel. It fits the offset by the Lucas-Kanade method. differing marks the pixels that differ.
func IsSubpixelOffset(baseline, capture *raster.Image, differing *Marks, area image.Rectangle) bool {
	if area.Dx()*area.Dy() > maxOffsetArea || !IsInkConserved(baseline, capture, differing, area) {
		return false
	}
	samples := generateGradientSamples(baseline, capture, area.Inset(-offsetMargin))
	// The initial values keep the system solvable for a straight line.
	xx, yy := 1, 1
	var xy, xd, yd, peak int
	for s := range samples {
		xx += s.dx * s.dx
		yy += s.dy * s.dy
		xy += s.dx * s.dy
		xd += s.dx * s.difference
		yd += s.dy * s.difference
		peak = max(peak, s.difference, -s.difference)
	}
	// The conversions of products prevent fused multiply-add on arm64.
	computeDeterminant := func(a, b, c, d int) float64 { return float64(float64(a)*float64(d)) - float64(float64(b)*float64(c)) }
	offsetX := computeDeterminant(xd, xy, yd, yy) / computeDeterminant(xx, xy, xy, yy)
	offsetY := computeDeterminant(xx, xd, xy, yd) / computeDeterminant(xx, xy, xy, yy)
	maxResidual := float64(min(peak*maxOffsetResidualPercent/100, maxOffsetResidual*sampleGain))
	for s := range samples {
		if math.Abs(float64(s.difference)-float64(offsetX*float64(s.dx))-float64(offsetY*float64(s.dy))) > maxResidual {
			return false
		}
	}
	return max(math.Abs(offsetX), math.Abs(offsetY)) <= maxSubpixelOffset
}

// sampleGain is the scale of a gradientSample: that of two binomial blurs, and of a central difference of two images.
const sampleGain = 4 * blurGain * blurGain

// generateGradientSamples yields the samples of area, without most of those that are all zero.
func generateGradientSamples(baseline, capture *raster.Image, area image.Rectangle) iter.Seq[gradientSample] {
	area = area.Inset(-1) // the gradient reads the neighbours
	before, stride := readBlurredLanes(baseline, area)
	after, _ := readBlurredLanes(capture, area)
	return func(yield func(gradientSample) bool) {
		for y := 1; y < area.Dy()-1; y++ {
			for i := y*stride + 1; i < y*stride+area.Dx()-1; i++ {
				left, right, above, below := i-1, i+1, i-stride, i+stride
				// A lane is zero where the pixel is flat and equal in both images.
				activeLanes := (before[i] ^ after[i]) | (before[left] ^ before[right]) | (after[left] ^ after[right]) |
					(before[above] ^ before[below]) | (after[above] ^ after[below])
				for shift := uint(0); activeLanes>>shift != 0; shift += 16 {
					getLane := func(lanes uint64) int { return int(uint16(lanes >> (shift % 64))) }
					getSum := func(i int) int { return getLane(before[i]) + getLane(after[i]) }
					difference := 4 * (getLane(after[i]) - getLane(before[i]))
					if !yield(gradientSample{getSum(right) - getSum(left), getSum(below) - getSum(above), difference}) {
						return
					}
				}
			}
		}
	}
}

// readBlurredLanes returns area under the 3x3 binomial filter applied twice, with a pixel's channels in
// 16-bit lanes. Rows are stride elements apart.
func readBlurredLanes(img *raster.Image, area image.Rectangle) (values []uint64, stride int) {
	const radius = 2
	area = area.Inset(-radius)
	stride = area.Dx()
	row := make([]raster.Pixel, stride)
	values = make([]uint64, 0, stride*area.Dy())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		img.ReadRow(row, area.Min.X, y)
		for _, pixel := range row {
			values = append(values, pixel.CompositeOver(neutralBackground).WithAlpha(uint8(pixel.A())).Lanes())
		}
	}
	// Summing adjacent elements 2*radius times is the binomial filter, and shifts the result back by radius.
	for range 2 * radius {
		for _, step := range [...]int{1, stride} {
			for i, next := range values[step:] {
				values[i] += next
			}
		}
	}
	return values, stride
}
