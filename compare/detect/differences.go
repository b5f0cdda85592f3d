package detect

import (
	"redline/compare/raster"
	"redline/internal/parallel"
)

// MarkDifferences marks every pixel in which some channel differs by more than tolerance levels.
func MarkDifferences(baseline, capture *raster.Image, tolerance uint8) *Marks {
	return markDifferencesWithin(baseline, capture, tolerance, nil)
}

// markDifferencesWithin reads only the tiles that have marks in candidates, unless that is nil.
func markDifferencesWithin(baseline, capture *raster.Image, tolerance uint8, candidates *Marks) *Marks {
	marks := NewMarks(capture.Size())
	parallel.For(len(marks.tiles)/marks.columnCount, func(tileRow int) {
		firstTile := tileRow * marks.columnCount
		top := tileRow * tileSize
		strips := make([]int, 0, marks.columnCount)
		for strip := range marks.columnCount {
			if candidates == nil || candidates.tiles[firstTile+strip] != nil {
				strips = append(strips, strip)
			}
		}
		// A span that repeats the row above in both images keeps its bitset.
		bitsets := make([]uint32, marks.columnCount)
		isRowMarked := false
		for y := top; y < min(top+tileSize, capture.Height) && len(strips) > 0; y++ {
			if y > top && !isRowMarked && baseline.IsRepeatedRow(y) && capture.IsRepeatedRow(y) {
				continue
			}
			isRowMarked = false
			baselineRow, captureRow := baseline.Row(y), capture.Row(y)
			baselineAbove, captureAbove := baseline.Row(max(y-1, 0)), capture.Row(max(y-1, 0))
			for _, strip := range strips {
				before, after := baselineRow[strip], captureRow[strip]
				if y == top || before != baselineAbove[strip] || after != captureAbove[strip] {
					insideImage := uint32(1<<min(capture.Width-strip*tileSize, tileSize) - 1)
					bitsets[strip] = before.FindDifferences(after, tolerance) & insideImage
				}
				if bitsets[strip] == 0 {
					continue
				}
				if marks.tiles[firstTile+strip] == nil {
					marks.tiles[firstTile+strip] = new(tile)
				}
				marks.tiles[firstTile+strip][y-top] = bitsets[strip]
				isRowMarked = true
			}
		}
	})
	return marks
}
