package compare

import (
	"image"
	"image/png"
	"io"

	"redline/compare/pngwrite"
	"redline/compare/raster"
)

// EncodePNG writes a diff image or a crop. It favours speed over size, since these files are temporary.
func EncodePNG(w io.Writer, img image.Image) error {
	switch source := img.(type) {
	case *raster.Image:
		return pngwrite.Encode(w, source.Size(), func(row []raster.Pixel, y int) { source.ReadRow(row, 0, y) })
	case *image.NRGBA:
		return pngwrite.Encode(w, source.Rect.Size(), func(row []raster.Pixel, y int) {
			copy(raster.ViewAsBytes(row), source.Pix[y*source.Stride:])
		})
	}
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return encoder.Encode(w, img)
}
