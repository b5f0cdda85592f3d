// Package raster stores screenshots in memory, with deduplicated rows. Most of a screenshot repeats
// the row above, so an Image is a grid of pointers to spans of SpanWidth pixels, and a repeated span
// is interned. That takes about a fifth of the memory, and lets a reader skip repeated content by
// comparing pointers. A strip is one column of that grid.
//
// The entry functions are FromImage, which copies an image.Image, and NewBuilder.
package raster

import (
	"image"
	"image/color"
	"unsafe"
)

// SpanWidth is the number of pixels in a span.
const SpanWidth = 32

// Span is a run of pixels in one row. At an image's right edge, the last pixel fills the rest.
type Span [SpanWidth]Pixel

// Bytes is the span's memory, as R, G, B, A on the little-endian machines that Redline supports.
func (s *Span) Bytes() []byte { return ViewAsBytes(s[:]) }

// Equal reports whether two spans hold the same pixels.
func (s *Span) Equal(t *Span) bool { return s == t || *s == *t }

// ViewAsBytes views pixels as R, G, B, A bytes without copying them.
func ViewAsBytes(pixels []Pixel) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(pixels))), 4*len(pixels))
}

// ViewAsPixels views R, G, B, A bytes as pixels without copying them.
func ViewAsPixels(data []byte) []Pixel {
	return unsafe.Slice((*Pixel)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/4)
}

// Image is an immutable image. Equal span pointers imply equal pixels, but not the reverse.
type Image struct {
	Width, Height int
	rows          [][]*Span
	byteCount     int
	// unclamped is nil for an sRGB image, and otherwise holds its colours encoded in gamut.
	unclamped *Image
	gamut     Gamut
}

// StripCount is the number of spans in a row.
func (m *Image) StripCount() int { return (m.Width + SpanWidth - 1) / SpanWidth }

// Row returns the spans of a row, which the caller must not change.
func (m *Image) Row(y int) []*Span { return m.rows[y] }

// IsRepeatedRow reports whether row y is known to equal the row above it.
func (m *Image) IsRepeatedRow(y int) bool { return y > 0 && &m.rows[y][0] == &m.rows[y-1][0] }

// Pixel returns the colour at a point inside the image.
func (m *Image) Pixel(x, y int) Pixel {
	return m.rows[y][uint(x)/SpanWidth][uint(x)%SpanWidth]
}

// SliceRows returns a horizontal slice of the image, sharing its pixels.
func (m *Image) SliceRows(top, bottom int) *Image {
	return &Image{Width: m.Width, Height: bottom - top, rows: m.rows[top:bottom]}
}

// ReadRow fills dst from row y, starting at x. Outside the image it repeats the nearest edge pixel.
func (m *Image) ReadRow(dst []Pixel, x, y int) {
	row := m.rows[min(max(y, 0), m.Height-1)]
	for ; x < 0 && len(dst) > 0; x++ {
		dst[0] = row[0][0]
		dst = dst[1:]
	}
	for len(dst) > 0 && x < len(row)*SpanWidth {
		copiedCount := copy(dst, row[uint(x)/SpanWidth][uint(x)%SpanWidth:])
		dst = dst[copiedCount:]
		x += copiedCount
	}
	for i := range dst {
		dst[i] = row[len(row)-1][SpanWidth-1]
	}
}

// SpanBuffer is the storage for a span that ReadSpan assembles.
type SpanBuffer [2 * SpanWidth]Pixel

// ReadSpan returns the span that ReadRow would fill. It is the image's own or part of buffer, and must not be changed.
func (m *Image) ReadSpan(buffer *SpanBuffer, x, y int) *Span {
	row := m.rows[min(max(y, 0), m.Height-1)]
	strip, offset := uint(x)/SpanWidth, uint(x)%SpanWidth
	switch {
	case offset == 0 && strip < uint(len(row)):
		return row[strip]
	case strip+1 < uint(len(row)):
		*(*Span)(buffer[:]) = *row[strip]
		*(*Span)(buffer[SpanWidth:]) = *row[strip+1]
		return (*Span)(buffer[offset:])
	}
	m.ReadRow(buffer[:SpanWidth], x, y)
	return (*Span)(buffer[:])
}

// Equal reports whether two images have the same size and pixels.
func (m *Image) Equal(other *Image) bool {
	if m.Size() != other.Size() {
		return false
	}
	for y, row := range m.rows {
		if m.IsRepeatedRow(y) && other.IsRepeatedRow(y) {
			continue
		}
		otherRow := other.rows[y]
		above, otherAbove := m.rows[max(y-1, 0)], other.rows[max(y-1, 0)]
		for i, span := range row {
			isRepeated := y > 0 && span == above[i] && otherRow[i] == otherAbove[i]
			if !isRepeated && !span.Equal(otherRow[i]) {
				return false
			}
		}
	}
	return true
}

// MemorySize is the number of bytes that the image retains.
func (m *Image) MemorySize() int { return m.byteCount }

// Size returns the width and height.
func (m *Image) Size() image.Point { return image.Pt(m.Width, m.Height) }

// Bounds implements image.Image.
func (m *Image) Bounds() image.Rectangle { return image.Rectangle{Max: m.Size()} }

// ColorModel implements image.Image.
func (m *Image) ColorModel() color.Model { return color.NRGBAModel }

// At implements image.Image.
func (m *Image) At(x, y int) color.Color {
	if !image.Pt(x, y).In(m.Bounds()) {
		return color.NRGBA{}
	}
	return m.Pixel(x, y).NRGBA()
}

// Crop copies part of the image into the standard library's type.
func (m *Image) Crop(area image.Rectangle) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: area.Size()})
	for y := range area.Dy() {
		m.ReadRow(ViewAsPixels(out.Pix[y*out.Stride:][:out.Stride]), area.Min.X, area.Min.Y+y)
	}
	return out
}
