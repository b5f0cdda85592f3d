package detect

import (
	"image"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"redline/compare/decode"
	"redline/compare/raster"
	"redline/internal/testpage"
)

// TestYIQGivesPixelmatchsCounts needs pixelmatch 7.2's test fixtures, in the directory that PIXELMATCH names.
func TestYIQGivesPixelmatchsCounts(t *testing.T) {
	if os.Getenv("PIXELMATCH") == "" {
		t.Skip("PIXELMATCH is not set")
	}
	loadFixture := func(name string) *raster.Image {
		data, _ := os.ReadFile(filepath.Join(os.Getenv("PIXELMATCH"), name+".png"))
		img, err := decode.Decode(data)
		if err != nil {
			t.Fatal(name, err)
		}
		return img
	}
	for _, c := range []struct {
		a, b      string
		threshold float64
		expected  int
	}{
		{"1a", "1b", 0.05, 143}, {"1a", "1b", 0.1, 106}, {"1a", "1a", 0, 0}, {"2a", "2b", 0.05, 12437}, {"3a", "3b", 0.05, 212},
		{"4a", "4b", 0.05, 36049}, {"5a", "5b", 0.05, 6}, {"6a", "6b", 0.05, 51}, {"7a", "7b", 0.1, 2448}, {"8a", "5b", 0.05, 32896},
	} {
		a, b := loadFixture(c.a), loadFixture(c.b)
		if actual := MarkYIQ(a, b, MarkDifferences(a, b, 0), c.threshold).Count(); actual != c.expected {
			t.Errorf("%s and %s at %v: got %d, expected %d", c.a, c.b, c.threshold, actual, c.expected)
		}
	}
}

func TestYIQIgnoresAntiAliasing(t *testing.T) {
	drawEdge := func(level uint32) *raster.Image {
		img := image.NewNRGBA(image.Rect(0, 0, 9, 9))
		testpage.FillRect(img, img.Rect, testpage.ColorFromHex(0xFFFFFF))
		testpage.FillRect(img, image.Rect(0, 0, 4, 9), testpage.ColorFromHex(0))
		testpage.FillRect(img, image.Rect(4, 0, 5, 9), testpage.ColorFromHex(level*0x010101))
		return raster.FromImage(img)
	}
	a, b := drawEdge(0x40), drawEdge(0xC0)
	if differing := MarkDifferences(a, b, 0); differing.Count() != 9 || MarkYIQ(a, b, differing, 0.1).Count() != 0 {
		t.Fatalf("%d differ and %d count", differing.Count(), MarkYIQ(a, b, differing, 0.1).Count())
	}
}

func TestMarkDifferencesAgreesWithAPixelLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(1, 70).Draw(t, "width"), rapid.IntRange(1, 40).Draw(t, "height"))
		drawRandomImage := func() *raster.Image {
			img := image.NewNRGBA(image.Rectangle{Max: size})
			for _, i := range rapid.SliceOfN(rapid.IntRange(0, size.X*size.Y-1), 0, 60).Draw(t, "indexes") {
				raster.ViewAsPixels(img.Pix)[i] = raster.Pixel(rapid.Uint32().Draw(t, "colour"))
			}
			return raster.FromImage(img)
		}
		a, b, tolerance := drawRandomImage(), drawRandomImage(), rapid.Uint8().Draw(t, "tolerance")
		marks, expected := MarkDifferences(a, b, tolerance), 0
		for i := range size.X * size.Y {
			x, y := i%size.X, i/size.X
			isDifferent := a.Pixel(x, y).Distance(b.Pixel(x, y)) > int(tolerance)
			if isDifferent {
				expected++
			}
			if marks.HasPixel(x, y) != isDifferent {
				t.Fatalf("%d,%d is wrong", x, y)
			}
		}
		if marks.Count() != expected {
			t.Fatalf("counted %d, expected %d", marks.Count(), expected)
		}
	})
}
