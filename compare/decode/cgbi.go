package decode

import (
	"errors"

	"redline/compare/raster"
)

// Xcode's optimised PNGs start with a CgBI chunk. They hold premultiplied BGRA pixels in a raw
// deflate stream, with no zlib header or checksum.

// ErrUnsupportedCgBI is the error for a CgBI file that the streaming decoder cannot read.
var ErrUnsupportedCgBI = errors.New("this PNG is in Xcode's CgBI format, which is read only as 8-bit RGB or RGBA without interlacing; " +
	"convert it with `xcrun pngcrush -revert-iphone-optimizations`")

// convertCgBIPixels turns premultiplied BGRA into straight RGBA.
func convertCgBIPixels(pixels []raster.Pixel) {
	for i, p := range pixels {
		pixels[i] = raster.Unpremultiply(p.B(), p.G(), p.R(), p.A())
	}
}
