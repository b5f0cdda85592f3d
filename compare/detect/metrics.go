package detect

import (
	"image"
	"slices"

	"redline/compare/raster"
)

// metric is one way to quantify the difference in a cell. Each kind of noise is large on some
// metrics and small on the others, where an edit remains detectable.
type metric int

const (
	// shapeDelta is the peak difference in blurred luma, as a percentage of the local contrast.
	shapeDelta metric = iota
	// shapeDeltaVertical is shapeDelta with a tolerance of one pixel vertically, for font hinting.
	shapeDeltaVertical
	// shapeDeltaAnyDirection is shapeDelta with a tolerance of one pixel in any direction, for a sub-pixel offset.
	shapeDeltaAnyDirection
	// colorShift is the distance in levels by which colours left their local range, all in one direction.
	// Noise redistributes intensity, whereas a recolour or a new line adds or removes it.
	colorShift
	// colorShiftPercent is colorShift as a percentage of the local contrast.
	colorShiftPercent
	// flatDelta is the difference in levels between patches that are flat in both images.
	flatDelta
	// outlineDelta is shapeDelta without contrastFloor, for a curved edge that has another position
	// in each image. It detects in a low-contrast border what shapeDelta detects in a high-contrast one.
	outlineDelta
	metricCount
)

type cellScores [metricCount]uint8

// updateMax raises the score of m to value, clamped to 0 to 255.
func (s *cellScores) updateMax(m metric, value int) { s[m] = max(s[m], uint8(min(max(value, 0), 255))) }

const (
	// roundingTolerance is the difference in levels that arithmetic alone produces.
	roundingTolerance = 1
	// contrastFloor is added to the local contrast, so that a few levels on a flat background score low.
	contrastFloor = 32
	// minShapeDelta is the shapeDelta below which the slower shape metrics cannot reach any threshold.
	minShapeDelta = 5
	// unidirectionalRatio separates a change of colour from a shift, as the ratio of rise to fall or its inverse.
	unidirectionalRatio = 12
	// minColorShiftPixels separates a new colour in a cell from the pixels that anti-aliasing changes.
	minColorShiftPixels = 3
	// channelContrastRatio is the multiple of the luma contrast above which a channel is scored instead of luma.
	channelContrastRatio = 2
	// patchSize is the side of a flat patch. It separates a fill from a stroke of body text and its fringe.
	patchSize = 4
	// minOutlineLevels separates a moved edge from dithering or a shadow's rounding.
	minOutlineLevels = 5
	// minCurveExtent separates a curve from a straight edge that rounds to the next pixel, in rows and columns.
	minCurveExtent = 3
	// blurGain is the sum of the weights of the 3x3 binomial filter.
	blurGain = 16
)

// tileScorer computes the scores of one tile.
type tileScorer struct {
	baseline, capture window
	// imageEnd is the image's bottom right corner in window coordinates. Beyond it, the windows repeat the edge.
	imageEnd image.Point
}

// tileScores holds a tile's cells in reading order.
type tileScores [cellsPerSide * cellsPerSide]cellScores

func (t *tileScores) computePeak() cellScores {
	var peak cellScores
	for _, cell := range t {
		for m, value := range cell {
			peak[m] = max(peak[m], value)
		}
	}
	return peak
}

func (ts *tileScorer) measureTile(baseline, capture *raster.Image, origin image.Point, significant *tile) *tileScores {
	result := new(tileScores)
	ts.baseline.loadTile(baseline, origin)
	ts.capture.loadTile(capture, origin)
	ts.imageEnd = capture.Size().Sub(origin).Add(image.Pt(halo, halo))
	ts.baseline.blurLuma(lumaWeights)
	ts.capture.blurLuma(lumaWeights)
	var cellsByChannel [3][]int
	for cell := range result {
		if significant.computeCellBounds(cell).Empty() {
			continue
		}
		corner := getCellCorner(cell)
		scores := &result[cell]
		contrast := max(ts.baseline.measureContrast(corner), ts.capture.measureContrast(corner)) + contrastFloor
		if channel, found := ts.selectChannel(corner, contrast-contrastFloor); found {
			cellsByChannel[channel] = append(cellsByChannel[channel], cell)
		} else {
			ts.measureShape(scores, corner, contrast)
		}
		ts.measureFlatDelta(scores, corner)
		if _, ok := findDominantChannel(ts.sumChannelChanges(corner, cellSize)); ok {
			ts.measureColorShift(scores, corner, contrast)
		}
	}
	for channel, cells := range cellsByChannel {
		if len(cells) > 0 {
			var weights channelWeights
			weights[channel] = 256
			ts.baseline.blurLuma(weights)
			ts.capture.blurLuma(weights)
		}
		for _, cell := range cells {
			corner := getCellCorner(cell)
			contrast := max(ts.baseline.measureContrast(corner), ts.capture.measureContrast(corner)) + contrastFloor
			ts.measureShape(&result[cell], corner, contrast)
		}
	}
	return result
}

// getCellCorner returns the top left corner of a cell in window coordinates.
func getCellCorner(cell int) image.Point {
	return image.Pt(cell%cellsPerSide, cell/cellsPerSide).Mul(cellSize).Add(image.Pt(halo, halo))
}

// selectChannel returns the channel that has a cell's contrast if luma does not, as with red text on blue.
func (ts *tileScorer) selectChannel(corner image.Point, lumaContrast int) (channel int, found bool) {
	if channelContrastRatio*lumaContrast > 255 {
		return 0, false
	}
	channel, before := ts.baseline.findWidestChannel(corner)
	other, after := ts.capture.findWidestChannel(corner)
	if after > before {
		channel = other
	}
	// Colour that only one image has is a fringe or a recolour, which the other metrics score.
	return channel, min(before, after) > max(channelContrastRatio*lumaContrast, contrastFloor)
}

// sumChannelChanges sums the increases and the decreases in a square, per channel in 16-bit lanes.
func (ts *tileScorer) sumChannelChanges(corner image.Point, side int) (rise, fall uint64) {
	var rowRise, rowFall uint64
	for y := corner.Y; y < corner.Y+side; y++ {
		if y == corner.Y || !ts.baseline.isRepeatedRow[y] || !ts.capture.isRepeatedRow[y] {
			rowRise, rowFall = 0, 0
			captureRow := ts.capture.pixels[y][corner.X:][:side]
			for x, pixel := range ts.baseline.pixels[y][corner.X:][:side] {
				before, after := pixel.Lanes(), captureRow[x].Lanes()
				rowRise += raster.SubtractSaturating(after, before)
				rowFall += raster.SubtractSaturating(before, after)
			}
		}
		rise += rowRise
		fall += rowFall
	}
	return rise, fall
}

// findDominantChannel returns the bit position in a pixel of the channel that changed most, and
// whether it changed in one direction only.
func findDominantChannel(rise, fall uint64) (shift uint, isUnidirectional bool) {
	maxChange := 0
	for lane, channelShift := range raster.LaneShifts {
		up, down := int(uint16(rise>>(16*lane))), int(uint16(fall>>(16*lane)))
		if up+down > maxChange {
			maxChange = up + down
			shift = channelShift
			isUnidirectional = max(up, down) >= unidirectionalRatio*min(up, down)
		}
	}
	return shift, isUnidirectional
}

func (ts *tileScorer) measureShape(scores *cellScores, corner image.Point, contrast int) {
	toPercent := func(blurred int) int { return blurred * 100 / (blurGain * contrast) }
	peak := 0
	for y := corner.Y; y < corner.Y+cellSize; y++ {
		captureRow := ts.capture.blurred[y][corner.X:][:cellSize]
		for x, v := range ts.baseline.blurred[y][corner.X:][:cellSize] {
			d := int(v) - int(captureRow[x])
			peak = max(peak, d, -d)
		}
	}
	scores.updateMax(shapeDelta, toPercent(peak))
	if scores[shapeDelta] < strictCellThresholds[shapeDelta] {
		ts.measureOutline(scores, corner, peak)
	}
	if scores[shapeDelta] < minShapeDelta {
		return
	}
	// The neighbourhood search can only reduce a difference, so most pixels do not need it.
	minDifference := minShapeDelta * blurGain * contrast / 100
	vertical, around := 0, 0
	for y := corner.Y; y < corner.Y+cellSize && around < peak; y++ {
		for x := corner.X; x < corner.X+cellSize; x++ {
			before, after := ts.baseline.blurred[y][x], ts.capture.blurred[y][x]
			if d := int(before) - int(after); max(d, -d) > max(around, minDifference) {
				baselineVertical, baselineAround := ts.baseline.measureBlurredOvershoot(after, x, y)
				captureVertical, captureAround := ts.capture.measureBlurredOvershoot(before, x, y)
				vertical = max(vertical, baselineVertical, captureVertical)
				around = max(around, baselineAround, captureAround)
			}
		}
	}
	scores.updateMax(shapeDeltaVertical, toPercent(vertical))
	scores.updateMax(shapeDeltaAnyDirection, toPercent(around))
}

// measureOutline sets outlineDelta. blurredPeak is the cell's peak difference in blurred luma, times blurGain.
func (ts *tileScorer) measureOutline(scores *cellScores, corner image.Point, blurredPeak int) {
	peak := 0
	for y := corner.Y; y < corner.Y+cellSize; y++ {
		for x := corner.X; x < corner.X+cellSize; x++ {
			d := int(ts.baseline.luma[y][x] - ts.capture.luma[y][x])
			peak = max(peak, d, -d)
		}
	}
	// Blurring reduces the difference at a sharp edge by a third or more, and that in a shadow not at all.
	if peak < minOutlineLevels || 2*blurGain*peak < 3*blurredPeak {
		return
	}
	before, after := ts.baseline.measureContrast(corner), ts.capture.measureContrast(corner)
	contrast := max(before, after)
	// Anti-aliasing changes a pixel's coverage by less than half.
	if 2*peak > contrast && 2*min(before, after) > contrast && ts.isCurved(corner, contrast/4) {
		scores.updateMax(outlineDelta, blurredPeak*100/(blurGain*contrast))
	}
}

// isCurved reports whether the pixels of a cell and its halo that differ in luma by more than
// tolerance extend both ways, with no straight line as long as a cell among them.
func (ts *tileScorer) isCurved(corner image.Point, tolerance int) bool {
	const side = cellSize + 2*halo
	var rowCounts, columnCounts [side]int
	for i := range side * side {
		x, y := corner.X-halo+i%side, corner.Y-halo+i/side
		if d := int(ts.baseline.luma[y][x] - ts.capture.luma[y][x]); max(d, -d) > tolerance {
			rowCounts[i/side]++
			columnCounts[i%side]++
		}
	}
	for _, counts := range [...][side]int{rowCounts, columnCounts} {
		extent := 0
		for _, count := range counts {
			extent += min(count, 1)
		}
		if extent < minCurveExtent || slices.Max(counts[:]) >= cellSize {
			return false
		}
	}
	return true
}

func (ts *tileScorer) measureColorShift(scores *cellScores, corner image.Point, contrast int) {
	// With the halo, a cell that holds one side of a shifted stroke includes the other side too.
	shift, ok := findDominantChannel(ts.sumChannelChanges(corner.Sub(image.Pt(halo, halo)), cellSize+2*halo))
	if !ok {
		return
	}
	var largest [minColorShiftPixels]int // in descending order
	for y := corner.Y; y < min(corner.Y+cellSize, ts.imageEnd.Y); y++ {
		for x := corner.X; x < min(corner.X+cellSize, ts.imageEnd.X); x++ {
			p, q := ts.baseline.pixels[y][x], ts.capture.pixels[y][x]
			before, after := int(p>>shift&0xFF), int(q>>shift&0xFF)
			if max(before-after, after-before) <= largest[minColorShiftPixels-1] {
				continue
			}
			amount := max(
				ts.baseline.measureChannelOvershoot(after, shift, x, y),
				ts.capture.measureChannelOvershoot(before, shift, x, y),
			)
			for i, kept := range largest {
				largest[i], amount = max(kept, amount), min(kept, amount)
			}
		}
	}
	scores.updateMax(colorShift, largest[minColorShiftPixels-1])
	scores.updateMax(colorShiftPercent, largest[minColorShiftPixels-1]*100/contrast)
}

func (ts *tileScorer) measureFlatDelta(scores *cellScores, corner image.Point) {
	for y := corner.Y; y+patchSize <= min(corner.Y+cellSize, ts.imageEnd.Y); y += patchSize {
		for x := corner.X; x+patchSize <= min(corner.X+cellSize, ts.imageEnd.X); x += patchSize {
			distance := ts.baseline.pixels[y][x].Distance(ts.capture.pixels[y][x])
			if distance > int(scores[flatDelta]) && ts.baseline.isFlat(x, y, patchSize) && ts.capture.isFlat(x, y, patchSize) {
				scores.updateMax(flatDelta, distance)
			}
		}
	}
}
