package align

import (
	"encoding/binary"
	"image"

	"redline/compare/raster"
	"redline/internal/parallel"
)

const (
	// A span costs one for each costUnit levels of difference, up to maxSpanCost. The cap keeps one
	// high-contrast edit from outweighing the many faint borders that determine the alignment.
	costUnit    = 40
	maxSpanCost = 24
	// rowsPerJob is the number of rows of a cost grid that one worker computes at a time.
	rowsPerJob = 256
)

// costGrid holds a cost for each span of an image, row by row.
type costGrid struct {
	stripCount int
	cells      []uint8
}

func (g costGrid) row(y int) []uint8 { return g.cells[y*g.stripCount:][:g.stripCount] }

func (g costGrid) height() int { return len(g.cells) / g.stripCount }

// sumRow returns the total cost of strips in row y.
func (g costGrid) sumRow(y int, strips interval) int {
	// One multiplication sums the bytes of a word, since eight times maxSpanCost fits in a byte.
	const byteOnes = 0x0101010101010101
	costs := g.row(y)[min(strips.start, g.stripCount):min(strips.end, g.stripCount)]
	total := 0
	for ; len(costs) >= 8; costs = costs[8:] {
		total += int(binary.LittleEndian.Uint64(costs) * byteOnes >> 56)
	}
	for _, cost := range costs {
		total += int(cost)
	}
	return total
}

// computeCostGrid returns the cost of each span of target against source shifted by offset.
func computeCostGrid(source, target *raster.Image, offset image.Point) costGrid {
	filler := gridFiller{
		costGrid:     costGrid{stripCount: target.StripCount(), cells: make([]uint8, target.StripCount()*target.Height)},
		source:       source,
		target:       target,
		offset:       offset,
		sourceStrips: make([][2]int, target.StripCount()),
	}
	clampStrip := func(x int) int { return min(max(x/stripWidth, 0), source.StripCount()-1) }
	for strip := range filler.sourceStrips {
		x := strip*stripWidth - offset.X
		filler.sourceStrips[strip] = [...]int{clampStrip(x), clampStrip(x + stripWidth - 1)}
	}
	parallel.For((target.Height+rowsPerJob-1)/rowsPerJob, func(job int) {
		for y := job * rowsPerJob; y < min((job+1)*rowsPerJob, target.Height); y++ {
			filler.fillRow(y, max(y-1, job*rowsPerJob))
		}
	})
	return filler.costGrid
}

// gridFiller holds the arguments and the result of computeCostGrid.
type gridFiller struct {
	costGrid
	source, target *raster.Image
	offset         image.Point
	// sourceStrips holds, for each strip of target, the first and last strip of source that it overlaps.
	sourceStrips [][2]int
}

// fillRow computes the costs of row y. Where both images repeat the row aboveY, which is y if there is
// none, it reuses that row's cost.
func (f *gridFiller) fillRow(y, aboveY int) {
	getSourceRow := func(y int) []*raster.Span { return f.source.Row(min(max(y-f.offset.Y, 0), f.source.Height-1)) }
	sourceRow, sourceAbove := getSourceRow(y), getSourceRow(aboveY)
	targetRow, targetAbove := f.target.Row(y), f.target.Row(aboveY)
	costs := f.row(y)
	copy(costs, f.row(aboveY))
	if y > aboveY && &sourceRow[0] == &sourceAbove[0] && f.target.IsRepeatedRow(y) {
		return
	}
	var buffer raster.SpanBuffer
	for strip, span := range targetRow {
		first, last := f.sourceStrips[strip][0], f.sourceStrips[strip][1]
		if span == targetAbove[strip] && sourceRow[first] == sourceAbove[first] && sourceRow[last] == sourceAbove[last] && y > aboveY {
			continue
		}
		shifted := sourceRow[first]
		if x := strip*stripWidth - f.offset.X; x != first*stripWidth {
			shifted = f.source.ReadSpan(&buffer, x, y-f.offset.Y)
		}
		costs[strip] = computeSpanCost(shifted, span)
	}
}

func computeSpanCost(a, b *raster.Span) uint8 {
	return uint8(min(uint(computeSpanDistance(a, b)+costUnit-1)/costUnit, maxSpanCost))
}

// computeSpanDistance sums the differences in green, which carries most of the luma, above ditherTolerance.
func computeSpanDistance(a, b *raster.Span) int { return a.SumGreenDifferences(b, ditherTolerance) }
