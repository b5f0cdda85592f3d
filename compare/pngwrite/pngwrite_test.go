package pngwrite

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"
	"math/rand/v2"
	"testing"

	"redline/compare/raster"
)

// newRandomImage returns an image in which about one pixel in changeInterval differs from the one above it.
func newRandomImage(random *rand.Rand, size image.Point, changeInterval int, alphaBits raster.Pixel) *image.NRGBA {
	img := image.NewNRGBA(image.Rectangle{Max: size})
	pixels := raster.ViewAsPixels(img.Pix)
	for i := range pixels {
		if i < size.X || random.IntN(changeInterval) == 0 {
			pixels[i] = raster.Pixel(random.Uint32()) | alphaBits
		} else {
			pixels[i] = pixels[i-size.X]
		}
	}
	return img
}

func assertRoundTrip(t *testing.T, expected *image.NRGBA) {
	t.Helper()
	var file bytes.Buffer
	size := expected.Rect.Size()
	err := Encode(&file, size, func(row []raster.Pixel, y int) { copy(row, raster.ViewAsPixels(expected.Pix[y*expected.Stride:])) })
	if err != nil {
		t.Fatal(err)
	}
	actual, err := png.Decode(&file)
	if err != nil || actual.Bounds() != expected.Rect {
		t.Fatalf("decoding an image of %v: %v", size, err)
	}
	if hasAlpha := actual.ColorModel() == color.NRGBAModel; hasAlpha == expected.Opaque() {
		t.Fatalf("an image of %v has an alpha channel: %v, and is opaque: %v", size, hasAlpha, expected.Opaque())
	}
	for y := range size.Y {
		for x := range size.X {
			if pixel := color.NRGBAModel.Convert(actual.At(x, y)); pixel != expected.NRGBAAt(x, y) {
				t.Fatalf("an image of %v has %v at %d,%d, expected %v", size, pixel, x, y, expected.NRGBAAt(x, y))
			}
		}
	}
}

func TestImagePNGDecodesTheSamePixels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		size := image.Pt(1+random.IntN(100), 1+random.IntN(40))
		img := newRandomImage(random, size, 1+random.IntN(200), raster.Opaque*raster.Pixel(i%2))
		if i%10 == 1 {
			img.Pix[len(img.Pix)-1] = 254 // only the last pixel is translucent
		}
		assertRoundTrip(t, img)
	}
	// Noise does not compress, so this needs several IDAT chunks.
	assertRoundTrip(t, newRandomImage(random, image.Pt(800, 700), 1, 0))
}

func TestAnEmptyImageIsAnError(t *testing.T) {
	if err := Encode(io.Discard, image.Pt(0, 5), nil); err == nil {
		t.Fatal("got no error for a width of 0")
	}
}
