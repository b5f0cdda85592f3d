package scene

import (
	"image"
	"math"

	"redline/compare/raster"
)

// Backdrop holds the patterns that are drawn behind an image.
type Backdrop struct {
	// Checkerboard is drawn behind transparency. Hatch holds the background and line colors of a gap.
	Checkerboard, Hatch [2]raster.Pixel
	// Pitch is the size of both patterns, in screen pixels.
	Pitch int
}

func (p Backdrop) pixelBehind(source raster.Pixel, x, y int) raster.Pixel {
	if source != gapPixel {
		return p.Checkerboard[(x/p.Pitch+y/p.Pitch)&1]
	}
	if (x+y)%p.Pitch < p.Pitch/4 {
		return p.Hatch[1]
	}
	return p.Hatch[0]
}

// tap is the three source pixels under one screen pixel, with weights that add up to 256.
type tap struct {
	first   int
	weights [3]uint64
}

// computeTaps builds a box filter for the screen pixels in [from, to). Above 100%, each source pixel stays a sharp square.
func computeTaps(from, to int, zoom float64) []tap {
	out := make([]tap, to-from)
	for i := range out {
		start := float64(from+i) / zoom
		t := &out[i]
		t.first = int(start)
		covered := uint64(0)
		for k := range t.weights {
			cumulative := uint64(math.Round(min((float64(t.first+k+1)-start)*zoom, 1) * 256))
			t.weights[k] = cumulative - covered
			covered = cumulative
		}
		t.weights[2] += 256 - covered
	}
	return out
}

// ScaledSize is the layer's size on screen.
func (l *Layer) ScaledSize(zoom float64) image.Point {
	return image.Pt(max(ScaleLength(l.Size.X, zoom), 1), max(ScaleLength(l.Size.Y, zoom), 1))
}

// ScaleLength converts a length in the view to screen pixels.
func ScaleLength(length int, zoom float64) int { return int(math.Round(float64(length) * zoom)) }

// DrawArea renders an area of the zoomed layer, in screen pixels. Outside the layer it is transparent.
func (l *Layer) DrawArea(area image.Rectangle, zoom float64, backdrop Backdrop) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: area.Size()})
	clipped := area.Intersect(image.Rectangle{Max: l.ScaledSize(zoom)})
	if clipped.Empty() {
		return out
	}
	level := 0
	for ; zoom <= 0.5 && level < levelCount-1; level++ {
		zoom *= 2
	}
	s := sampler{image: l.imageAtLevel(level), columnTaps: computeTaps(clipped.Min.X, clipped.Max.X, zoom), rowIndexes: [3]int{-1, -1, -1}}
	s.source = make([]raster.Pixel, s.columnTaps[len(s.columnTaps)-1].first-s.columnTaps[0].first+3)
	for i, rowTap := range computeTaps(clipped.Min.Y, clipped.Max.Y, zoom) {
		y := clipped.Min.Y + i
		row := raster.ViewAsPixels(out.Pix[out.PixOffset(clipped.Min.X-area.Min.X, y-area.Min.Y):])[:clipped.Dx()]
		first, second, third := s.resampleRow(rowTap.first), s.resampleRow(rowTap.first+1), s.resampleRow(rowTap.first+2)
		for x := range row {
			sum := first[x]*rowTap.weights[0] + second[x]*rowTap.weights[1] + third[x]*rowTap.weights[2]
			blended := raster.FromLanes((sum + laneHalves) >> 8 & laneBytes)
			if blended < raster.Opaque {
				var nearest [1]raster.Pixel
				s.image.ReadRow(nearest[:], s.columnTaps[x].first, rowTap.first)
				behind := backdrop.pixelBehind(nearest[0], clipped.Min.X+x, y).Lanes() * uint64(256-blended.A())
				blended = (blended + raster.FromLanes(behind>>8&laneBytes)) | raster.Opaque
			}
			row[x] = blended
		}
	}
	return out
}

// sampler resamples rows horizontally, and caches the three that the next screen row may need.
type sampler struct {
	image      *raster.Image
	columnTaps []tap
	source     []raster.Pixel
	rowIndexes [3]int
	rows       [3][]uint64
}

// resampleRow returns a source row at the screen's width, premultiplied, in lanes.
func (s *sampler) resampleRow(y int) []uint64 {
	slot, previous := y%3, (y+2)%3
	if s.rowIndexes[slot] == y {
		return s.rows[slot]
	}
	s.rowIndexes[slot] = y
	if s.rows[slot] == nil {
		s.rows[slot] = make([]uint64, len(s.columnTaps))
	}
	if y > 0 && y < s.image.Height && s.rowIndexes[previous] == y-1 && s.image.IsRepeatedRow(y) {
		copy(s.rows[slot], s.rows[previous])
		return s.rows[slot]
	}
	left := s.columnTaps[0].first
	s.image.ReadRow(s.source, left, y)
	for i, p := range s.source {
		if p < raster.Opaque {
			s.source[i] = p.CompositeOver(raster.Opaque).WithAlpha(uint8(p.A()))
		}
	}
	for x, t := range s.columnTaps {
		p := s.source[t.first-left:][:3]
		s.rows[slot][x] = (p[0].Lanes()*t.weights[0] + p[1].Lanes()*t.weights[1] + p[2].Lanes()*t.weights[2] + laneHalves) >> 8 & laneBytes
	}
	return s.rows[slot]
}

// DrawThumbnail draws the layer around box, or its top if box is empty, filling size screen pixels.
// It zooms in at most to maxZoom, unless filling requires more. It also returns box in thumbnail pixels.
func (l *Layer) DrawThumbnail(box image.Rectangle, size image.Point, maxZoom float64, backdrop Backdrop) (*image.RGBA, image.Rectangle) {
	fillZoom := max(float64(size.X)/float64(l.Size.X), float64(size.Y)/float64(l.Size.Y))
	if box.Empty() {
		return l.DrawArea(image.Rectangle{Max: size}, fillZoom, backdrop), box
	}
	const boxFraction = 0.8
	zoom := max(min(boxFraction*float64(size.X)/float64(box.Dx()), boxFraction*float64(size.Y)/float64(box.Dy()), maxZoom), fillZoom)
	offset := image.Pt(ScaleLength(box.Min.X+box.Max.X, zoom)-size.X, ScaleLength(box.Min.Y+box.Max.Y, zoom)-size.Y).Div(2)
	maxOffset := l.ScaledSize(zoom).Sub(size)
	offset = image.Pt(max(min(offset.X, maxOffset.X), 0), max(min(offset.Y, maxOffset.Y), 0))
	return l.DrawArea(image.Rectangle{Max: size}.Add(offset), zoom, backdrop), Camera{Zoom: zoom, Offset: offset}.ToScreen(box)
}
