package detect

import (
	"iter"
	"math/bits"
	"slices"

	"redline/compare/raster"
)

const (
	// minNoiseCoveragePercent separates noise, which affects most edges, from edits, as a percentage of the detail.
	minNoiseCoveragePercent = 20
	// smallTileCount is the number of tiles with detail below which that percentage cannot be estimated.
	smallTileCount = 128
	// minNoisyTilePercent is the percentage of the detailed tiles that must have a score for it to be the noise level.
	minNoisyTilePercent = 15
	// minNoisyTileCount separates noise from one edited word in a small image.
	minNoisyTileCount = 8
	// minDetailRowCount separates a tile of text from one with a box or a rule, in rows that have an edge.
	minDetailRowCount = 6
	// noiseSampleSize is the number of tiles that are scored to estimate the noise level.
	noiseSampleSize = 128
	// If more than pilotEditPercent of a first sample of pilotSampleSize tiles are edits, the pair is not noisy.
	pilotSampleSize, pilotEditPercent = noiseSampleSize / 4, 75
	// coverageSampleSize is the number of tiles that are read to estimate how much of the image has detail.
	coverageSampleSize = 2048
	// edgeContrast separates an edge from a shadow or a gradient, in levels between adjacent rows.
	edgeContrast = 16
	// deformationScore separates blurred or changed strokes from shifted ones, as the median shapeDeltaAnyDirection.
	deformationScore = 7
)

// estimateNoise returns the peak scores of a sample of the noisy tiles, or nil if the pair has no noise.
func (d *detector) estimateNoise() []cellScores {
	candidates := slices.DeleteFunc(d.differing.listMarkedTiles(), func(tileIndex int) bool {
		return !d.hasDetail(tileIndex)
	})
	if len(candidates) < minNoisyTileCount {
		return nil
	}
	detailedCount, affectedCount := d.measureCoverage()
	if 100*affectedCount < minNoiseCoveragePercent*detailedCount {
		return nil
	}
	_, editCount, sampleCount := d.sampleTiles(candidates, pilotSampleSize)
	if 100*editCount > pilotEditPercent*sampleCount {
		return nil
	}
	noise, editCount, sampleCount := d.sampleTiles(candidates, noiseSampleSize)
	uneditedCount := sampleCount - editCount
	requiredCount := max(minNoisyTileCount, minNoisyTilePercent*detailedCount/100) * sampleCount / len(candidates)
	isDeformed := len(noise) >= minNoisyTileCount && computePercentile(noise, shapeDeltaAnyDirection, 50) >= deformationScore
	if uneditedCount <= editCount || uneditedCount < requiredCount || isDeformed {
		return nil
	}
	// A few tiles above rounding may be the edit itself. Padding with zeros keeps them from setting the level.
	return append(noise, make([]cellScores, max(requiredCount-len(noise), 1))...)
}

// sampleTiles scores up to limit evenly spaced tiles, and returns the peaks of those that are noise.
// sampleCount includes the tiles that differ only by rounding.
func (d *detector) sampleTiles(tileIndexes []int, limit int) (noise []cellScores, editCount, sampleCount int) {
	sampleCount = min(len(tileIndexes), limit)
	var selected []int
	for i := range sampleCount {
		if tileIndex := tileIndexes[i*len(tileIndexes)/sampleCount]; d.significant.tiles[tileIndex] != nil {
			selected = append(selected, tileIndex)
		}
	}
	d.measureTiles(selected)
	for _, tileIndex := range selected {
		scores := d.scoresByTile[tileIndex]
		if peak := scores.computePeak(); !peak.reachesAny(maxNoisyThresholds) && !scores.isRecolored() {
			noise = append(noise, peak)
		}
	}
	return noise, len(selected) - len(noise), sampleCount
}

// isRecolored reports whether most of the tile's differing cells have a new colour.
func (t *tileScores) isRecolored() bool {
	differingCount, recoloredCount := 0, 0
	for _, cell := range t {
		if cell != (cellScores{}) {
			differingCount++
		}
		if cell[colorShift] >= minRunColorShift || cell[flatDelta] >= strictCellThresholds[flatDelta] {
			recoloredCount++
		}
	}
	return 2*recoloredCount > differingCount
}

// measureCoverage estimates the number of tiles that have detail, and how much of that detail differs,
// also in tiles. Noise affects nearly every edge, whereas even a repeated edit leaves the text around it equal.
func (d *detector) measureCoverage() (detailedCount, affectedCount int) {
	tileCount := len(d.differing.tiles)
	step := tileCount/coverageSampleSize + 1
	affected := 0.0
	for start := 0; start < tileCount; start += step {
		// Jitter by the tile's row, so that the sample includes every strip.
		tileIndex := start + start/d.differing.columnCount%min(step, tileCount-start)
		if !d.hasDetail(tileIndex) {
			continue
		}
		detailedCount += step
		differing := d.differing.tiles[tileIndex]
		if differing == nil {
			continue
		}
		edgeCount, affectedEdgeCount := 0, 0
		for y, edges := range d.findEdges(tileIndex) {
			edgeCount += bits.OnesCount32(edges)
			affectedEdgeCount += bits.OnesCount32(edges & (differing[y] | differing[y-1]))
		}
		affected += float64(step*affectedEdgeCount) / float64(max(edgeCount, 1))
	}
	return detailedCount, int(affected)
}

// findEdges yields each row of a tile of the capture, but the first, in which pixels differ from the one
// above by more than edgeContrast, with the bits of those pixels.
func (d *detector) findEdges(tileIndex int) iter.Seq2[int, uint32] {
	return func(yield func(int, uint32) bool) {
		strip := tileIndex % d.differing.columnCount
		top := tileIndex / d.differing.columnCount * tileSize
		above := d.capture.Row(top)[strip]
		for y := top + 1; y < min(top+tileSize, d.capture.Height); y++ {
			span := d.capture.Row(y)[strip]
			if edges := span.FindDifferences(above, edgeContrast); edges != 0 && !yield(y-top, edges) {
				return
			}
			above = span
		}
	}
}

// hasDetail reports whether minDetailRowCount rows of a tile of the capture have an edge.
func (d *detector) hasDetail(tileIndex int) bool {
	rowCount := 0
	for range d.findEdges(tileIndex) {
		rowCount++
		if rowCount == minDetailRowCount {
			return true
		}
	}
	return false
}

// IsWidespread reports whether differing reaches enough of the capture's detail to come from another renderer.
// It reads only as many tiles as it needs, so it is quick for a small edit.
func IsWidespread(capture *raster.Image, differing *Marks) bool {
	d := detector{capture: capture, differing: differing}
	tileIndexes := differing.listMarkedTiles()
	if len(tileIndexes) == 0 {
		return false
	}
	// The unmarked detail that outweighs a few marks is found sooner than a sample is read.
	remainingCount := len(tileIndexes) * (100 - minNoiseCoveragePercent) / minNoiseCoveragePercent
	for i := 0; i < len(differing.tiles) && remainingCount < coverageSampleSize/4; i++ {
		tileIndex := (tileIndexes[0] + i) % len(differing.tiles)
		if differing.tiles[tileIndex] == nil && d.hasDetail(tileIndex) {
			remainingCount--
		}
		if remainingCount < 0 {
			return false
		}
	}
	// A recoloured fill marks many tiles and few edges.
	detailedCount, affectedCount := d.measureCoverage()
	return detailedCount < smallTileCount || 100*affectedCount >= minNoiseCoveragePercent*detailedCount
}
