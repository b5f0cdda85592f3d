package scene

import (
	"image"
	"sync"
	"sync/atomic"

	"redline/compare/raster"
)

// gapPixel marks a position at which an image has no content. No real pixel has this value, because
// a transparent one is always zero.
const gapPixel raster.Pixel = 1

// levelCount is enough pyramid levels to reduce the tallest image to a thumbnail.
const levelCount = 12

// Layer is an image with its mipmap pyramid. Each level is computed when it is first drawn.
type Layer struct {
	Size image.Point
	// id is the layer's key in the tile cache, which must not retain the pixels.
	id      uint64
	pyramid [levelCount]func() *raster.Image
}

var layerCount atomic.Uint64

// NewLayer returns a layer that draws source.
func NewLayer(source *raster.Image) *Layer {
	return newLayer(source.Size(), func() *raster.Image { return source })
}

func newLayer(size image.Point, build func() *raster.Image) *Layer {
	l := &Layer{Size: size, id: layerCount.Add(1)}
	l.pyramid[0] = sync.OnceValue(build)
	for i := 1; i < levelCount; i++ {
		l.pyramid[i] = sync.OnceValue(func() *raster.Image { return downsampleByTwo(l.imageAtLevel(i - 1)) })
	}
	return l
}

func (l *Layer) imageAtLevel(level int) *raster.Image { return l.pyramid[level]() }

// downsampleByTwo averages each 2x2 block of pixels, and reuses spans that repeat the rows above.
func downsampleByTwo(source *raster.Image) *raster.Image {
	out := raster.NewBuilder((source.Width+1)/2, (source.Height+1)/2)
	row := make([]*raster.Span, out.Image().StripCount())
	sources := make([][4]*raster.Span, len(row))
	var span raster.Span
	for y := 0; y < source.Height; y += 2 {
		upper, lower := source.Row(y), source.Row(min(y+1, source.Height-1))
		for strip := range row {
			left, right := 2*strip, min(2*strip+1, len(upper)-1)
			inputSpans := [4]*raster.Span{upper[left], lower[left], upper[right], lower[right]}
			if inputSpans == sources[strip] {
				continue
			}
			for x := range span {
				top, bottom := inputSpans[x/16*2], inputSpans[x/16*2+1]
				i := x % 16 * 2
				span[x] = averagePixels(top[i], top[i+1], bottom[i], bottom[i+1])
			}
			sources[strip] = inputSpans
			row[strip] = out.InternSpan(strip, &span)
		}
		out.AddSpans(row)
	}
	return out.Image()
}

const laneBytes, laneHalves = 0x00FF00FF00FF00FF, 0x0080008000800080

func averagePixels(a, b, c, d raster.Pixel) raster.Pixel {
	if min(a, b, c, d) <= gapPixel {
		return a // a gap or a transparent pixel has no color to blend
	}
	return raster.FromLanes((a.Lanes() + b.Lanes() + c.Lanes() + d.Lanes() + laneHalves>>6) >> 2 & laneBytes)
}
