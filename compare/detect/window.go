package detect

import (
	"image"

	"redline/compare/raster"
)

const (
	// halo is the context around a tile: one pixel for the blur, one for the search beside it.
	halo       = 2
	windowSize = tileSize + 2*halo
	// Translucent pixels are composited over mid grey, which contrasts with both light and dark content.
	neutralBackground raster.Pixel = 0xFF808080
)

type plane [windowSize][windowSize]int16

// window is a tile of one image with its halo.
type window struct {
	pixels [windowSize][windowSize]raster.Pixel
	luma   plane
	// blurred is the luma under a 3x3 binomial filter, times blurGain.
	blurred plane
	// isRepeatedRow marks the rows that equal the row above.
	isRepeatedRow [windowSize]bool
}

func (w *window) loadTile(img *raster.Image, origin image.Point) {
	for y := range windowSize {
		row := &w.pixels[y]
		img.ReadRow(row[:], origin.X-halo, origin.Y-halo+y)
		opacity := raster.Opaque
		for _, p := range row {
			opacity &= p
		}
		for x := 0; opacity != raster.Opaque && x < windowSize; x++ {
			row[x] = row[x].CompositeOver(neutralBackground).WithAlpha(uint8(row[x].A()))
		}
		w.isRepeatedRow[y] = y > 0 && *row == w.pixels[y-1]
	}
}

// channelWeights combine red, green and blue into luma. Their sum is 256.
type channelWeights [3]uint32

var lumaWeights = channelWeights{77, 150, 29}

// blurLuma fills luma and blurred.
func (w *window) blurLuma(weights channelWeights) {
	var rowSums plane
	for y := range windowSize {
		if w.isRepeatedRow[y] {
			w.luma[y] = w.luma[y-1]
			rowSums[y] = rowSums[y-1]
			continue
		}
		luma, sums := &w.luma[y], &rowSums[y]
		for x, p := range &w.pixels[y] {
			// One multiplication weighs both red and blue.
			luma[x] = int16((uint32(p&0xFF00FF)*(weights[0]<<16|weights[2])>>16 + uint32(p>>8&0xFF)*weights[1]) >> 8)
		}
		for x := 1; x < windowSize-1; x++ {
			sums[x] = luma[x-1] + 2*luma[x] + luma[x+1]
		}
	}
	for y := 1; y < windowSize-1; y++ {
		out, above, center, below := &w.blurred[y], &rowSums[y-1], &rowSums[y], &rowSums[y+1]
		for x := range out {
			out[x] = above[x] + 2*center[x] + below[x]
		}
	}
}

// measureContrast is the range of luma in a cell and its halo. The cell's corner is in window coordinates.
func (w *window) measureContrast(corner image.Point) int {
	lowest, highest := int32(255), int32(0)
	for y := corner.Y - halo; y < corner.Y+cellSize+halo; y++ {
		if w.isRepeatedRow[y] && y > corner.Y-halo {
			continue
		}
		for _, v := range w.luma[y][corner.X-halo:][:cellSize+2*halo] {
			lowest, highest = min(lowest, int32(v)), max(highest, int32(v))
		}
	}
	return int(highest - lowest)
}

// findWidestChannel returns the colour channel with the largest range in a cell, and that range.
func (w *window) findWidestChannel(corner image.Point) (channel, maxRange int) {
	low, high := ^uint64(0)&0x00FF00FF00FF00FF, uint64(0)
	for y := corner.Y; y < corner.Y+cellSize; y++ {
		for x := corner.X; x < corner.X+cellSize && (y == corner.Y || !w.isRepeatedRow[y]); x++ {
			lanes := w.pixels[y][x].Lanes()
			low -= raster.SubtractSaturating(low, lanes)
			high += raster.SubtractSaturating(lanes, high)
		}
	}
	ranges := raster.FromLanes(high - low)
	for i, value := range [...]int{ranges.R(), ranges.G(), ranges.B()} {
		if value > maxRange {
			channel = i
			maxRange = value
		}
	}
	return channel, maxRange
}

// measureBlurredOvershoot returns how far value lies outside the range of blurred within one pixel
// of (x, y): vertically, and in all directions.
func (w *window) measureBlurredOvershoot(value int16, x, y int) (vertical, around int) {
	above, center, below := w.blurred[y-1][x-1:x+2], w.blurred[y][x-1:x+2], w.blurred[y+1][x-1:x+2]
	level := int(value)
	lowVertical, highVertical := computeRange(above[1], center[1], below[1])
	lowAbove, highAbove := computeRange(above[0], above[1], above[2])
	lowCenter, highCenter := computeRange(center[0], center[1], center[2])
	lowBelow, highBelow := computeRange(below[0], below[1], below[2])
	vertical = max(lowVertical-level, level-highVertical)
	around = max(min(lowAbove, lowCenter, lowBelow)-level, level-max(highAbove, highCenter, highBelow))
	return vertical, around
}

func computeRange(a, b, c int16) (low, high int) {
	return min(int(a), int(b), int(c)), max(int(a), int(b), int(c))
}

// measureChannelOvershoot returns how far value lies outside the range of one channel in the 3x3 pixels at (x, y).
func (w *window) measureChannelOvershoot(value int, shift uint, x, y int) int {
	low, high := 255, 0
	for _, row := range [...]*[windowSize]raster.Pixel{&w.pixels[y-1], &w.pixels[y], &w.pixels[y+1]} {
		for _, p := range row[x-1 : x+2] {
			level := int(p >> shift & 0xFF)
			low, high = min(low, level), max(high, level)
		}
	}
	return max(low-value, value-high)
}

// isFlat reports whether the square of the given side at (x, y) is one colour.
func (w *window) isFlat(x, y, side int) bool {
	first := w.pixels[y][x]
	for j := y; j < y+side; j++ {
		for _, p := range w.pixels[j][x : x+side] {
			if p != first {
				return false
			}
		}
	}
	return true
}
