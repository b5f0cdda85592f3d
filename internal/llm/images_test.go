package llm

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"pgregory.net/rapid"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/testpage"
)

var magenta = color.RGBA{255, 0, 255, 255}

func newWhiteImage(width, height int) *image.RGBA {
	out := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(out, out.Rect, image.White, image.Point{}, draw.Src)
	return out
}

func countMagentaPixels(m *image.RGBA) (pixels int) {
	for i := 0; i < len(m.Pix); i += 4 {
		if m.Pix[i] == 255 && m.Pix[i+1] == 0 {
			pixels++
		}
	}
	return pixels
}

func renderCloseUps(t *testing.T, baseline, capture image.Image) (before, after *image.RGBA) {
	c, err := compare.DiffImages(raster.FromImage(baseline), raster.FromImage(capture), compare.DefaultSettings())
	if err != nil {
		t.Fatal(err)
	}
	return layOutCrops(c).renderPair(maskedImage{Image: c.Baseline}, maskedImage{Image: c.Capture})
}

func TestSmallChangesOnATallPageAreInTheCloseUps(t *testing.T) {
	baseline, capture := newWhiteImage(800, 20000), newWhiteImage(800, 20000)
	for i := range 30 {
		draw.Draw(capture, image.Rect(0, 0, 4, 4).Add(image.Pt(60+20*i, 100+650*i)), image.NewUniform(magenta), image.Point{}, draw.Src)
	}
	if before, after := renderCloseUps(t, baseline, capture); countMagentaPixels(before) != 0 || countMagentaPixels(after) != 30*8*8 {
		t.Fatalf("got %d and %d pixels", countMagentaPixels(before), countMagentaPixels(after))
	}
	if img, columns := (maskedImage{Image: raster.FromImage(capture)}).renderOverview(); columns != 5 || img.Bounds().Dx() < 1500 {
		t.Fatalf("got %d columns in %v", columns, img.Bounds())
	}
}

func TestARemovedBlockIsInTheBaselinesCloseUp(t *testing.T) {
	capture := testpage.Page{Rows: 20}.Draw()
	size := capture.Bounds().Size()
	seam := 400
	baseline := newWhiteImage(size.X, size.Y+200)
	draw.Draw(baseline, image.Rect(0, 0, size.X, seam), capture, image.Point{}, draw.Src)
	draw.Draw(baseline, image.Rect(0, seam, size.X, seam+200), image.NewUniform(magenta), image.Point{}, draw.Src)
	draw.Draw(baseline, image.Rect(0, seam+200, size.X, size.Y+200), capture, image.Pt(0, seam), draw.Src)
	if before, after := renderCloseUps(t, baseline, capture); countMagentaPixels(before) < size.X*200 || countMagentaPixels(after) != 0 {
		t.Fatalf("got %d and %d pixels", countMagentaPixels(before), countMagentaPixels(after))
	}
}

func TestNoImageIsOverTheLimit(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {1, 30000}, {30000, 1}, {1569, 3}, {390, 9000}, {2000, 1700}} {
		img, _ := maskedImage{Image: raster.FromImage(newWhiteImage(size.X, size.Y))}.renderOverview()
		if actual := img.Bounds(); actual.Empty() || max(actual.Dx(), actual.Dy()) > maxEdge {
			t.Errorf("%v became %v", size, actual)
		}
	}
}

func TestCloseUpsNeitherOverlapNorOverflow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side := rapid.OneOf(rapid.IntRange(1, 300), rapid.IntRange(1, 9000))
		crops := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) crop {
			return crop{after: image.Rect(0, 0, side.Draw(t, "width"), side.Draw(t, "height"))}
		}), 1, 60).Draw(t, "crops")
		s := packCrops(crops, rapid.SampledFrom([]float64{2, 1, 0.75, 0.5}).Draw(t, "zoom"))
		var placed []image.Rectangle
		for _, c := range s.crops {
			box := image.Rectangle{Max: scaleSize(c.size(), c.zoom)}.Add(c.origin)
			for _, other := range placed {
				if other.Overlaps(box) {
					t.Fatalf("%v overlaps %v", box, other)
				}
			}
			placed = append(placed, box)
			if !box.In(image.Rectangle{Max: s.size}) {
				t.Fatalf("%v is outside %v", box, s.size)
			}
		}
		if len(placed) == 0 || len(placed)+s.omittedCount != len(crops) || max(s.size.X, s.size.Y) > maxEdge {
			t.Fatalf("got %+v", s)
		}
	})
}
