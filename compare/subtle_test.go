package compare

import (
	"image"
	"testing"

	"redline/compare/raster"
)

func TestAChangedCornerRadiusIsFound(t *testing.T) {
	for _, colors := range [][3]uint32{{0xFFFFFF, 0xDDDDDD, 0xFFFFFF}, {0xFFFFFF, 0xE5E7EB, 0xFFFFFF}, {0xF3F4F6, 0xFFFFFF, 0xFFFFFF}, {0x111418, 0x2A2F38, 0x111418}} {
		for offset := range 8 {
			drawCard := func(radius, samples int) image.Image {
				c := newCanvas(400, 200, 1+offset%2, colors[0])
				card := image.Rect(20, 20, 300, 140).Add(image.Pt(offset, offset))
				c.fillRoundedRect(card, radius, samples, colors[1])
				c.fillRoundedRect(card.Inset(1), radius-1, samples, colors[2])
				c.drawText(50, 70, 0x777777, "Pro plan")
				return c.NRGBA
			}
			if got := compareImages(t, drawCard(6, 4), drawCard(8, 4)).Status; got != Changed {
				t.Errorf("%06X at offset %d, radius 6 to 8: got %s", colors, offset, got)
			}
			if got := compareImages(t, drawCard(6, 4), drawCard(6, 6)).Verdict; got != VerdictPass {
				t.Errorf("%06X at offset %d, other anti-aliasing: got %s", colors, offset, got)
			}
		}
	}
}

func TestATinyImageThatChangesColorFails(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {2, 1}, {3, 3}, {1, 200}, {8, 8}} {
		// The two colours have the same luma.
		before, after := newCanvas(size.X, size.Y, 1, 0xFF0000), newCanvas(size.X, size.Y, 1, 0xFF0000)
		after.fillRect(image.Rect(0, 0, 1, 1), 0x008200)
		expectResult(t, compareImages(t, before.NRGBA, after.NRGBA), Changed)
	}
}

func drawDisplayP3(rgb uint32) *raster.Image {
	stored := raster.FromImage(newCanvas(40, 40, 1, rgb).NRGBA)
	clamped := stored.MapColors(func(p raster.Pixel) raster.Pixel { return raster.DisplayP3.Convert(p, raster.SRGB) })
	return clamped.WithUnclamped(stored, raster.DisplayP3)
}

func TestColorsOutsideSRGBAreComparedUnclamped(t *testing.T) {
	compareRasters := func(baseline, capture *raster.Image) *Comparison {
		c, err := DiffImages(baseline, capture, DefaultSettings())
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	red := raster.FromImage(newCanvas(40, 40, 1, 0xFF0000).NRGBA)
	c := compareRasters(drawDisplayP3(0xFF0000), drawDisplayP3(0xF50000))
	expectResult(t, c, Changed, "color(display-p3 1 0 0) became color(display-p3 0.961 0 0)")
	if !c.Capture.Equal(red) {
		t.Errorf("the capture to display is %v, expected sRGB red", c.Capture.Pixel(0, 0))
	}
	expectResult(t, compareRasters(red, drawDisplayP3(0xFF0000)), Changed, "#FF0000 became color(display-p3 1 0 0)")
	expectResult(t, compareRasters(red, drawDisplayP3(0xEA3323)), Identical)
}
