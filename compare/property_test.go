package compare

import (
	"image"
	"image/color"
	"image/draw"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"redline/compare/raster"
	"redline/internal/testpage"
)

var sourcePage = page{RowSeparators: true}.Draw()

func drawRandomBox(t *rapid.T, bounds image.Rectangle) image.Rectangle {
	left := rapid.IntRange(bounds.Min.X, bounds.Max.X-1).Draw(t, "left")
	top := rapid.IntRange(bounds.Min.Y, bounds.Max.Y-1).Draw(t, "top")
	right := rapid.IntRange(left+1, bounds.Max.X).Draw(t, "right")
	bottom := rapid.IntRange(top+1, bounds.Max.Y).Draw(t, "bottom")
	return image.Rect(left, top, right, bottom)
}

// drawRandomImage returns a crop of sourcePage, of any size from one pixel, with some blocks filled or shifted.
func drawRandomImage(t *rapid.T) *image.NRGBA {
	img := raster.FromImage(sourcePage).Crop(drawRandomBox(t, sourcePage.Rect))
	for range rapid.IntRange(0, 3).Draw(t, "blocks") {
		editArea(t, img, drawRandomBox(t, img.Rect))
	}
	return img
}

func editArea(t *rapid.T, img *image.NRGBA, area image.Rectangle) {
	if rapid.Bool().Draw(t, "paint") {
		testpage.FillRect(img, area, raster.Pixel(rapid.Uint32().Draw(t, "colour")).NRGBA())
		return
	}
	offset := image.Pt(rapid.SampledFrom([]int{0, 0, 3, -5}).Draw(t, "dx"), rapid.IntRange(-40, 40).Draw(t, "dy"))
	draw.Draw(img, area, cloneImage(img), area.Min.Add(offset), draw.Src)
}

func cloneImage(img *image.NRGBA) *image.NRGBA {
	return &image.NRGBA{Pix: slices.Clone(img.Pix), Stride: img.Stride, Rect: img.Rect}
}

func drawRandomSettings(t *rapid.T) Settings {
	settings := DefaultSettings()
	settings.Mode = rapid.SampledFrom([]Mode{ModeAuto, ModeAuto, ModeChannel, ModeYIQ, ModeExact}).Draw(t, "mode")
	settings.Shift = rapid.SampledFrom([]int{8, 0, 40}).Draw(t, "shift")
	settings.Band = rapid.SampledFrom([]int{120, 1, 30, 5000}).Draw(t, "band")
	settings.Scroll = rapid.Bool().Draw(t, "scroll")
	return settings
}

func mustCompare(t *rapid.T, baseline, capture *image.NRGBA, settings Settings) *Comparison {
	c, err := DiffImages(raster.FromImage(baseline), raster.FromImage(capture), settings)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAnImageMatchesItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img, settings := drawRandomImage(t), drawRandomSettings(t)
		settings.Ignore = []Mask{MaskFromRect(drawRandomBox(t, img.Rect))}
		if c := mustCompare(t, img, cloneImage(img), settings); c.Status != Identical {
			t.Fatalf("got %s", c.Status)
		}
	})
}

func TestAnEditOutsideTheMasksIsNeverIdentical(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img, settings := drawRandomImage(t), drawRandomSettings(t)
		mask := drawRandomBox(t, img.Rect)
		position := drawRandomBox(t, img.Rect).Min
		if !position.In(mask) {
			settings.Ignore = []Mask{MaskFromRect(mask)}
		}
		edited := cloneImage(img)
		old := img.NRGBAAt(position.X, position.Y)
		edited.SetNRGBA(position.X, position.Y, color.NRGBA{R: old.R ^ 1, G: old.G, B: old.B, A: max(old.A, 1)})
		if c := mustCompare(t, img, edited, settings); c.Status == Identical {
			t.Fatal("an edited image is identical")
		}
	})
}

func TestAnEditInsideAMaskNeverFails(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		img, settings := drawRandomImage(t), drawRandomSettings(t)
		mask := drawRandomBox(t, img.Rect)
		edited := cloneImage(img)
		settings.Ignore = []Mask{MaskFromRect(mask)}
		editArea(t, edited, drawRandomBox(t, mask))
		if c := mustCompare(t, img, edited, settings); c.Verdict != VerdictPass {
			t.Fatalf("got %s with %+v", c.Verdict, c.Regions)
		}
	})
}

// drawRandomPair is two images that share most of their content, and may differ in size.
func drawRandomPair(t *rapid.T) (baseline, capture *image.NRGBA) {
	baseline = drawRandomImage(t)
	drawGrowth := func(label string) int { return rapid.SampledFrom([]int{0, 0, 0, 3, -2, 50}).Draw(t, label) }
	capture = raster.FromImage(baseline).Crop(image.Rect(0, 0, max(baseline.Rect.Dx()+drawGrowth("wider"), 1), max(baseline.Rect.Dy()+drawGrowth("taller"), 1)))
	for range rapid.IntRange(1, 3).Draw(t, "edits") {
		editArea(t, capture, drawRandomBox(t, capture.Rect))
	}
	return baseline, capture
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rapid.Check(t, func(t *rapid.T) {
		baseline, capture := drawRandomPair(t)
		settings := drawRandomSettings(t)
		runtime.GOMAXPROCS(1)
		sequential := mustCompare(t, baseline, capture, settings).Result
		runtime.GOMAXPROCS(7)
		if concurrent := mustCompare(t, baseline, capture, settings).Result; !reflect.DeepEqual(sequential, concurrent) {
			t.Fatalf("one thread: %+v\nseven: %+v", sequential, concurrent)
		}
	})
}

func TestResultsStayInsideTheImages(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		baseline, capture := drawRandomPair(t)
		settings := drawRandomSettings(t)
		if rapid.Bool().Draw(t, "masked") {
			settings.Ignore = []Mask{MaskFromRect(drawRandomBox(t, baseline.Rect))}
		}
		c := mustCompare(t, baseline, capture, settings)
		diff := c.RenderDiff(true)
		for _, region := range c.Regions {
			c.RenderCrop(region.Box, diff) // must not panic
			if region.Rect().Empty() || !region.Rect().In(capture.Rect) {
				t.Fatalf("%+v is outside %v", region, capture.Rect)
			}
		}
		for _, column := range c.Layout {
			captureRow, baselineRow := 0, 0
			for _, run := range column.Runs {
				if run.Top < captureRow || run.Top-run.DY < baselineRow {
					t.Fatalf("the runs of %+v are out of order", column)
				}
				captureRow, baselineRow = run.Bottom, run.Bottom-run.DY
			}
		}
		if err := c.Layout.CheckBounds(baseline.Rect.Size(), capture.Rect.Size()); err != nil {
			t.Fatal(err)
		}
	})
}

func TestASolidBlockIsAlwaysFound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		after := page{RowSeparators: true, Padding: rapid.IntRange(0, 8).Draw(t, "padding")}.Draw()
		block := drawRandomBox(t, image.Rect(0, 0, after.Rect.Dx()-6, after.Rect.Dy()-6))
		block.Max = block.Max.Add(image.Pt(5, 5))
		testpage.FillRect(after, block, colorFromHex(0xD000D0))
		c := mustCompare(t, sourcePage, after, DefaultSettings())
		if !slices.ContainsFunc(c.Regions, func(r Region) bool { return r.Rect().Overlaps(block) }) {
			t.Fatalf("no region is on %v: %+v", block, c.Result)
		}
	})
}
