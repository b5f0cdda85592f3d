package align

import (
	"math/bits"
	"slices"

	"redline/compare/raster"
	"redline/internal/parallel"
)

// mismatchCache holds the result of countMismatches for each of paths.
type mismatchCache struct {
	paths  []path
	counts [][]int32
}

// listMismatches returns countMismatches for each of paths, and computes only those that cache lacks.
func (f pathFinder) listMismatches(paths []path, cache *mismatchCache) [][]int32 {
	counts := make([][]int32, len(paths))
	parallel.For(len(paths), func(i int) {
		if cacheIndex := findPathIndex(cache.paths, paths[i]); cacheIndex >= 0 {
			counts[i] = cache.counts[cacheIndex]
		} else {
			counts[i] = f.countMismatches(paths[i])
		}
	})
	*cache = mismatchCache{slices.Clone(paths), counts}
	return counts
}

// countMismatches counts, for each x, the pixels that segments mismatches or skips.
func (f pathFinder) countMismatches(segments path) []int32 {
	counters := make([]bitCounters, max(f.baseline.StripCount(), f.capture.StripCount()))
	var buffer raster.SpanBuffer
	for _, term := range f.listCostTerms(segments) {
		for y := term.rows.start; y < term.rows.end; y++ {
			for strip, cost := range term.costs.row(y) {
				if cost != 0 {
					source := term.source.ReadSpan(&buffer, strip*stripWidth-term.offset.X, y-term.offset.Y)
					counters[strip].incrementCounts(source.FindDifferences(term.target.Row(y)[strip], pixelTolerance))
				}
			}
		}
	}
	counts := make([]int32, len(counters)*stripWidth)
	for strip := range counters {
		counters[strip].readCounts(counts[strip*stripWidth:])
	}
	f.addMaskedMismatches(counts, segments)
	return counts[:f.capture.Width]
}

// bitCounters is a bit-sliced counter for each pixel of a span: element i holds bit i of every count.
type bitCounters [32]uint32

// incrementCounts adds one to the count of each pixel in bitset.
func (c *bitCounters) incrementCounts(bitset uint32) {
	for i, carry := 0, bitset; carry != 0; i++ {
		c[i] ^= carry
		carry &^= c[i]
	}
}

// readCounts adds the count of each pixel to its element of counts.
func (c *bitCounters) readCounts(counts []int32) {
	for i, bitset := range c {
		for ; bitset != 0; bitset &= bitset - 1 {
			counts[bits.TrailingZeros32(bitset)] += 1 << i
		}
	}
}
