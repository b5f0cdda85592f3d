package glyph

import "math"

const (
	// The weights of blurValues before shapes are compared, and on their differences.
	shapeBlurX, shapeBlurY, differenceBlur = 0.2, 0.15, 0.25
	// stepTolerance is the horizontal tolerance beside a change of offset of one pixel, where glyphs can overlap.
	stepTolerance = 0.35
	// minLocalPeak keeps the residual of a pale icon or a blank part of a line from being amplified.
	minLocalPeak = 0.45
	// negligibleDifference is one level at full contrast.
	negligibleDifference = 1.0 / 255
)

// shapeComparison is two blurred renderings of a line, aligned as well as a model of the whole line can.
type shapeComparison struct {
	source, target plane
	// localPeaks is the highest contrast near each column. Differences are fractions of it.
	localPeaks []float32
	// deviation is the median, over the columns that have ink, of the peak difference.
	deviation float32
}

// tolerance is how far a stroke may move along each axis, in pixels.
type tolerance struct{ horizontal, vertical float32 }

// compareShapes compares target with source, whose columns are aligned with it. columnPeaks is the highest
// contrast in each column of either.
func compareShapes(source, target plane, columnPeaks []float32) shapeComparison {
	localPeaks := make([]float32, target.width)
	radius := target.height / 2
	for x := range localPeaks {
		localPeaks[x] = max(findPeakMagnitude(columnPeaks[max(x-radius, 0):min(x+radius+1, target.width)]), minLocalPeak)
	}
	target = target.blurValues(shapeBlurX, shapeBlurY)
	source = filterRows(source.blurValues(shapeBlurX, shapeBlurY), target)
	difference := source.scaleValues(-1)
	addScaled(difference.values, target.values, 1)
	deviations := findRelativePeaks(difference, localPeaks)
	inkedCount := 0
	for x, deviation := range deviations {
		if 4*columnPeaks[x] > localPeaks[x] {
			deviations[inkedCount] = deviation
			inkedCount++
		}
	}
	return shapeComparison{source.withArena(nil), target.copyToHeap(), localPeaks, findPercentile(deviations[:inkedCount], 50)}
}

// computeResiduals returns the peak difference in each column that no movement of a stroke within base explains.
// sources is the result of findColumnSources.
func (c shapeComparison) computeResiduals(sources []int, base tolerance) []float32 {
	temporary := acquireArena()
	defer temporary.releasePlanes()
	source, target, height := c.source.values, c.target.values, c.target.height
	residual := temporary.newPlane(c.target.width, height)
	allowed := base
	for x := 1; x < c.target.width-1; x++ {
		allowed.horizontal = base.horizontal + float32(stepTolerance*measureStep(sources, x))
		for i := x*height + 1; i < (x+1)*height-1; i++ {
			difference := target[i] - source[i]
			magnitude := computeAbsolute(difference)
			if magnitude < negligibleDifference {
				continue
			}
			sign := difference / magnitude
			forward := magnitude - c.source.measureReach(i, sign, allowed)
			backward := magnitude - c.target.measureReach(i, -sign, allowed)
			residual.values[i] = sign * (max(forward, 0) + max(backward, 0)) / 2
		}
	}
	return findRelativePeaks(residual, c.localPeaks)
}

// findRelativePeaks blurs difference, and returns each column's peak magnitude as a fraction of localPeaks.
func findRelativePeaks(difference plane, localPeaks []float32) []float32 {
	peaks := difference.blurValues(differenceBlur, differenceBlur).listColumnPeaks()
	for x := range peaks {
		peaks[x] /= localPeaks[x]
	}
	return peaks
}

// measureStep returns the largest change of offset across a column within one of x, up to one pixel.
func measureStep(sources []int, x int) float32 {
	step := 0
	for center := max(x-1, 1); center < min(x+2, len(sources)-1); center++ {
		change := sources[center+1] - sources[center-1] - 2*phaseCount
		step = max(step, change, -change)
	}
	return float32(min(step, phaseCount)) / phaseCount
}

// measureReach returns how far the value at index rises (sign 1) or falls (sign -1) within allowed of that position.
func (p *plane) measureReach(index int, sign float32, allowed tolerance) float32 {
	center := p.values[index]
	vertical, horizontal := sign*allowed.vertical, sign*allowed.horizontal
	// As signed integers, the bit patterns of positive floats are ordered, and those of negative ones are below 0.
	getBits := func(neighbor int, distance float32) int32 {
		return int32(math.Float32bits(distance * (p.values[neighbor] - center)))
	}
	reach := max(getBits(index-1, vertical), getBits(index+1, vertical), getBits(index-p.height, horizontal), getBits(index+p.height, horizontal), 0)
	return math.Float32frombits(uint32(reach))
}
