package detect

import (
	"image"
	"testing"

	"pgregory.net/rapid"

	"redline/compare/raster"
	"redline/internal/testpage"
)

// drawGrayImage returns a 96x96 image of level 128, with area filled at level.
func drawGrayImage(area image.Rectangle, level uint32) *raster.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 96, 96))
	testpage.FillRect(img, img.Rect, testpage.ColorFromHex(0x808080))
	testpage.FillRect(img, area, testpage.ColorFromHex(level*0x010101))
	return raster.FromImage(img)
}

func markChanges(baseline, capture *raster.Image, context Context) *Marks {
	return MarkAboveNoise(baseline, capture, MarkDifferences(baseline, capture, 0), context)
}

func TestMarkAboveNoiseThresholdsAFill(t *testing.T) {
	area := image.Rect(16, 16, 48, 40)
	atSeam := Context{Seams: []image.Rectangle{image.Rect(0, 0, 96, 64)}}
	for name, c := range map[string]struct {
		level         uint32
		context       Context
		expectedCount int
	}{
		"one level is rounding":    {129, Context{}, 0},
		"two levels are a change":  {130, Context{}, 768},
		"two levels at a seam":     {130, atSeam, 0},
		"six levels at a seam":     {134, atSeam, 768},
		"two levels and displaced": {130, Context{Displaced: true}, 768},
	} {
		marks := markChanges(drawGrayImage(area, 128), drawGrayImage(area, c.level), c.context)
		if marks.Count() != c.expectedCount {
			t.Errorf("%s: %d pixels are marked, expected %d", name, marks.Count(), c.expectedCount)
		}
	}
}

func TestMarkAboveNoiseSeparatesAnEditFromSubpixelNoise(t *testing.T) {
	baseline := testpage.Page{}.Raster()
	noisy := testpage.Page{SubpixelOffset: 20}.Raster()
	if count := markChanges(baseline, noisy, Context{}).Count(); count != 0 {
		t.Errorf("%d pixels of noise are marked", count)
	}
	if markChanges(baseline, noisy, Context{Displaced: true}).IsEmpty() {
		t.Error("Displaced does not select the strict thresholds")
	}
	edited := testpage.Page{SubpixelOffset: 20, Price: "$78.00"}
	marks := markChanges(baseline, edited.Raster(), Context{})
	if marks.IsEmpty() || marks.CountIn(edited.PriceBox()) != marks.Count() {
		t.Errorf("%d of %d marks are in the price", marks.CountIn(edited.PriceBox()), marks.Count())
	}
}

func TestComputeThresholds(t *testing.T) {
	for noise, expected := range map[cellScores]thresholds{
		{}: {
			high:            cellScores{21, 19, 17, 255, 60, 16, 255},
			low:             cellScores{16, 15, 13, 192, 45, 12, 192},
			runColorPercent: 16,
			margin:          2,
		},
		{shapeDelta: 20, shapeDeltaAnyDirection: 20}: {
			high:            cellScores{46, 23, 27, 255, 60, 16, 255},
			low:             cellScores{35, 18, 21, 192, 45, 12, 192},
			runColorPercent: 23,
			margin:          2,
		},
	} {
		if actual := computeThresholds([]cellScores{noise}); actual != expected {
			t.Errorf("for noise %v: got %+v, expected %+v", noise, actual, expected)
		}
	}
}

func TestMarkAboveNoiseMarksExactlyASolidBlock(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		corner := image.Pt(rapid.IntRange(0, 60).Draw(t, "x"), rapid.IntRange(0, 60).Draw(t, "y"))
		size := image.Pt(rapid.IntRange(4, 36).Draw(t, "width"), rapid.IntRange(4, 36).Draw(t, "height"))
		area := image.Rectangle{Min: corner, Max: corner.Add(size)}
		level := rapid.Uint32Range(160, 255).Draw(t, "level")
		marks := markChanges(drawGrayImage(area, 128), drawGrayImage(area, level), Context{})
		if expected := size.X * size.Y; marks.Count() != expected || marks.CountIn(area) != expected {
			t.Fatalf("%d pixels are marked, expected the %d in %v", marks.Count(), expected, area)
		}
	})
}
