package decode

import (
	"encoding/binary"

	"redline/compare/raster"
)

// filter is the prediction that a PNG row stores its differences from.
type filter byte

const (
	filterNone filter = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// pixelFormat is 8-bit RGB or RGBA.
type pixelFormat struct {
	bytesPerPixel int
	// alpha is ORed into each pixel, to make RGB opaque.
	alpha raster.Pixel
}

var (
	formatRGB  = pixelFormat{bytesPerPixel: 3, alpha: raster.Opaque}
	formatRGBA = pixelFormat{bytesPerPixel: 4}
)

// spanResiduals starts with the filtered bytes of one span. For RGB, its last quarter is ignored.
type spanResiduals [4 * raster.SpanWidth]byte

// neighbors are the pixels that a span is predicted from. corner is above left.
type neighbors struct {
	above        *raster.Span
	left, corner raster.Pixel
}

// reverseFilter fills span with the pixels that residuals encodes.
func (f pixelFormat) reverseFilter(kind filter, span *raster.Span, residuals *spanResiduals, around neighbors) {
	if kind == filterPaeth {
		reversePaeth(span, residuals, around, f)
		return
	}
	f.unpackResiduals(span, residuals)
	left, above := around.left, around.above
	switch kind {
	case filterNone:
		for i := range span {
			span[i] |= f.alpha
		}
	case filterSub:
		for i := range span {
			left = addChannels(span[i], left)
			span[i] = left | f.alpha
		}
	case filterUp:
		pairs, upper := (*[4 * raster.SpanWidth]byte)(span.Bytes()), (*[4 * raster.SpanWidth]byte)(above.Bytes())
		for i := 0; i < len(pairs); i += 8 {
			sum := addChannels(binary.LittleEndian.Uint64(pairs[i:]), binary.LittleEndian.Uint64(upper[i:]))
			binary.LittleEndian.PutUint64(pairs[i:], sum|uint64(f.alpha)<<32|uint64(f.alpha))
		}
	case filterAverage:
		for i := range span {
			left = addChannels(span[i], left&above[i]+(left^above[i])&0xFEFEFEFE>>1) | f.alpha
			span[i] = left
		}
	}
}

// unpackResiduals spreads residuals over a span. For RGB, the alpha bytes are left meaningless.
func (f pixelFormat) unpackResiduals(span *raster.Span, residuals *spanResiduals) {
	pairs := (*spanResiduals)(span.Bytes())
	if f.bytesPerPixel == 4 {
		*pairs = *residuals
		return
	}
	for i := range raster.SpanWidth / 2 {
		two := binary.LittleEndian.Uint64(residuals[6*i:])
		binary.LittleEndian.PutUint64(pairs[8*i:], two&0xFFFFFF|two>>24<<32)
	}
}

// addChannels sums each channel of one pixel, or of two, modulo 256.
func addChannels[T raster.Pixel | uint64](p, q T) T {
	low := ^T(0) / 0xFF * 0x7F
	return (p&low + q&low) ^ (p^q)&^low
}
