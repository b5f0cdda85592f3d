package glyph

import (
	"math"
	"slices"
)

// The weights of blurValues for horizontal alignment, which must not depend on vertical hinting.
const alignmentBlurX, alignmentBlurY = 0.2, 0.3

// minRowShift separates hinting from a baseline that was rounded to the next row, in pixels.
const minRowShift = 0.65

// blankLevel separates a space from the edge of a glyph, as a fraction of the line's contrast.
const blankLevel = 0.08

// measurement is how a line in the capture differs from the same line in the baseline.
type measurement struct {
	shapeComparison
	// sources is the upsampled baseline column for each column of the capture.
	sources []int
	// leftOffset and rightOffset are how far the line's ends moved, and driftRange is the range of the
	// offsets of its glyphs, in pixels.
	leftOffset, rightOffset, driftRange float32
	// driftVariation is the sum of the absolute changes in offset along the line, in pixels.
	driftVariation float32
	// largestStep is the change in offset across the gap that changed most, in pixels.
	largestStep float32
	// fringeChange is the absolute difference in measureFringe.
	fringeChange float32
	// verticalOffset and heightChange are the differences in the mean row of the ink, and in its spread, in pixels.
	verticalOffset, heightChange float32
	// stretch is the mean change of offset within glyphs, in pixels for each column.
	stretch float32
	// sharpnessChange is the relative difference in measureSharpness, along x and y.
	sharpnessChange [2]float32
	// whole is the style of the line, and words that of each of its words.
	whole styleChange
	words []styleChange
}

// measureLine aligns the columns of two renderings of a line, and compares them.
func measureLine(inks [sideCount]ink) measurement {
	var m measurement
	temporary := acquireArena()
	defer temporary.releasePlanes()
	source, target := normalizeContrast(inks, temporary)
	meanBefore, spreadBefore := source.measureRowMoments()
	meanAfter, spreadAfter := target.measureRowMoments()
	m.verticalOffset = meanAfter - meanBefore
	m.heightChange = spreadAfter - spreadBefore
	for axis, stride := range [...]int{target.height, 1} {
		m.sharpnessChange[axis] = computeRelativeChange(source.measureSharpness(stride), target.measureSharpness(stride))
	}
	m.roundRowOffset(source)
	search := newLineSearch(target.width, inks[after].left-inks[before].left, inks[after].right-inks[before].right)
	m.sources = search.findColumnSources(source.blurValues(alignmentBlurX, alignmentBlurY), target.blurValues(alignmentBlurX, alignmentBlurY))
	warped := source.resampleColumns(m.sources)
	targetPeaks, columnPeaks := target.listColumnPeaks(), warped.listColumnPeaks()
	for x, peak := range targetPeaks {
		columnPeaks[x] = max(columnPeaks[x], peak)
	}
	m.measureOffsets(targetPeaks)
	m.shapeComparison = compareShapes(warped, target, columnPeaks)

	m.stretch = measureStretch(targetPeaks, m.sources)
	m.fringeChange = computeAbsolute(inks[after].measureFringe() - inks[before].measureFringe())

	measureColumns := func(left, right int) styleChange {
		sourceLeft := m.getSourceColumn(left)
		style := compareStyles(inks[before].measureStyle(sourceLeft, max(m.getSourceColumn(right), sourceLeft)), inks[after].measureStyle(left, right))
		style.left = left
		style.right = right
		return style
	}
	m.whole = measureColumns(0, target.width)
	left := 0
	for _, right := range findWordEnds(columnPeaks, target.height) {
		m.words = append(m.words, measureColumns(left, right))
		left = right
	}
	return m
}

// normalizeContrast returns the contrast of each ink, in a, as a fraction of the highest in either.
func normalizeContrast(inks [sideCount]ink, a *arena) (source, target plane) {
	source, target = inks[before].contrast.withArena(a), inks[after].contrast.withArena(a)
	peak := max(findPeakMagnitude(source.values), findPeakMagnitude(target.values), 1)
	return source.scaleValues(1 / peak), target.scaleValues(1 / peak)
}

// roundRowOffset moves source by a row if the line was rounded to the next one.
func (m *measurement) roundRowOffset(source plane) {
	if computeAbsolute(m.verticalOffset) > minRowShift {
		source.shiftRows(m.verticalOffset > 0)
	}
}

// measureOffsets sets the offsets from the columns that have ink, according to their peaks in the capture.
func (m *measurement) measureOffsets(peaks []float32) {
	const gapColumnCount = 4
	offsets := make([]float32, 0, len(peaks))
	for x, source := range m.sources {
		if peaks[x] > 2*blankLevel {
			offsets = append(offsets, float32(x)-float32(source)/phaseCount)
		}
	}
	for i := 1; i < len(offsets); i++ {
		m.driftVariation += computeAbsolute(offsets[i] - offsets[i-1])
		// The columns beside a gap take part of its change.
		if step := offsets[i] - offsets[max(i-gapColumnCount, 0)]; computeAbsolute(step) > computeAbsolute(m.largestStep) {
			m.largestStep = step
		}
	}
	if len(offsets) > 0 {
		// The outermost columns are the least reliable.
		endCount := min(len(offsets), 5)
		m.leftOffset = findPercentile(offsets[:endCount], 50)
		m.rightOffset = findPercentile(offsets[len(offsets)-endCount:], 50)
		slices.Sort(offsets)
		m.driftRange = offsets[(len(offsets)-1)*95/100] - offsets[(len(offsets)-1)*5/100]
	}
}

// getWidthChange is in pixels.
func (m measurement) getWidthChange() float32 { return m.rightOffset - m.leftOffset }

// findPercentile returns 0 if there are no values.
func findPercentile(values []float32, percentile int) float32 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	return sorted[(len(sorted)-1)*percentile/100]
}

// getSourceColumn returns the baseline's column for column x of the capture. Without a source, it returns x.
func (m measurement) getSourceColumn(x int) int {
	if x <= 0 || x >= len(m.sources) {
		return x
	}
	return min(max((m.sources[x]+phaseCount/2)/phaseCount, 0), len(m.sources))
}

// findWordEnds returns the middle of each space in planes of that height and those peaks, and then their width.
func findWordEnds(columnPeaks []float32, height int) []int {
	minSpaceWidth := max((height-2*margin)/6, 2)
	var ends []int
	blankCount := 0
	for x, peak := range columnPeaks {
		if peak < blankLevel {
			blankCount++
			continue
		}
		if blankCount >= minSpaceWidth && blankCount < x {
			ends = append(ends, x-blankCount/2)
		}
		blankCount = 0
	}
	return append(ends, len(columnPeaks))
}

// measureRowMoments returns the mean row of the ink, and the height of a uniform band with the same variance.
func (p plane) measureRowMoments() (mean, spread float32) {
	profile := make([]float32, p.height)
	for x := range p.width {
		addScaled(profile, p.getColumn(x), 1)
	}
	mass := max(sumValues(profile), 1e-3)
	var variance float32
	for y, value := range profile {
		mean += value * float32(y) / mass
	}
	for y, value := range profile {
		variance += value * (float32(y) - mean) * (float32(y) - mean) / mass
	}
	return mean, float32(math.Sqrt(float64(12 * variance)))
}

// measureStretch returns the mean change of offset between adjacent columns, weighted by their smaller peak.
func measureStretch(peaks []float32, sources []int) float32 {
	var sum, totalWeight float32
	for x := 1; x < len(peaks); x++ {
		weight := min(peaks[x-1], peaks[x])
		weight *= weight
		sum += float32(weight * computeAbsolute(float32(sources[x]-sources[x-1]-phaseCount)))
		totalWeight += float32(weight)
	}
	return sum / max(totalWeight, 1) / phaseCount
}

// measureSharpness returns the contrast of the edges along an axis, weighted by itself. Hinting raises it by
// moving edges to pixel boundaries. stride is the distance in values between neighbours on that axis.
func (p plane) measureSharpness(stride int) float32 {
	var squares, cubes float32
	for i, value := range p.values[stride:] {
		step := computeAbsolute(value - p.values[i])
		squares += float32(step * step)
		cubes += float32(step * step * step)
	}
	return (cubes + 1e-3) / (squares + 1e-3)
}
