package detect

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"

	"redline/compare/raster"
)

func TestMarkEdgesAgreesWithAPixelLoop(t *testing.T) {
	const width, height, tolerance = 100, 50, 16
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		newBox := func() image.Rectangle {
			return image.Rect(random.IntN(width+1), random.IntN(height+1), random.IntN(width+1), random.IntN(height+1))
		}
		canvas := image.NewNRGBA(image.Rect(0, 0, width, height))
		for range 12 {
			fill := color.NRGBA{G: uint8(random.IntN(3 * tolerance)), A: 255}
			draw.Draw(canvas, newBox(), image.NewUniform(fill), image.Point{}, draw.Src)
		}
		img, area := raster.FromImage(canvas), newBox()
		marks := MarkEdges(img, area, tolerance)
		for i := range width * height {
			x, y := i%width, i/width
			pixel := img.Pixel(x, y)
			contrast := max(pixel.Distance(img.Pixel(max(x-1, 0), y)), pixel.Distance(img.Pixel(x, max(y-1, 0))))
			if expected := image.Pt(x, y).In(area) && contrast > tolerance; marks.HasPixel(x, y) != expected {
				t.Fatalf("seed %d: the mark at %d,%d is %t, expected %t", seed, x, y, !expected, expected)
			}
		}
	}
}
