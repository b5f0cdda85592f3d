package compare

import (
	"image"
	"strings"
	"testing"

	"redline/compare/raster"
	"redline/internal/testpage"
)

func withMasks(boxes ...image.Rectangle) func(*Settings) {
	return func(s *Settings) {
		for _, box := range boxes {
			s.Ignore = append(s.Ignore, MaskFromRect(box))
		}
	}
}

// drawGraySquare is a grey square of 10,000 pixels with some areas in another grey.
func drawGraySquare(level uint32, areas ...image.Rectangle) image.Image {
	img := image.NewNRGBA(image.Rect(0, 0, 100, 100))
	testpage.FillRect(img, img.Rect, colorFromHex(0x808080))
	for _, area := range areas {
		testpage.FillRect(img, area, colorFromHex(level*0x010101))
	}
	return img
}

func TestSettingsDecideTheVerdict(t *testing.T) {
	dot, small, large := image.Rect(5, 5, 6, 6), image.Rect(10, 10, 15, 15), image.Rect(10, 30, 60, 60)
	other := small.Add(image.Pt(60, 70))
	for name, c := range map[string]struct {
		capture image.Image
		set     func(*Settings)
		status  Status
		verdict Verdict
		pixels  int
	}{
		"exact sees one level in one pixel":   {drawGraySquare(0x81, dot), func(s *Settings) { s.Mode = ModeExact }, Changed, VerdictFail, 1},
		"channel allows its tolerance":        {drawGraySquare(0x90, small), func(s *Settings) { s.Mode = ModeChannel }, Match, VerdictPass, 0},
		"channel fails past it":               {drawGraySquare(0x91, small), func(s *Settings) { s.Mode = ModeChannel }, Changed, VerdictFail, 25},
		"a tolerance below 1 is a fraction":   {drawGraySquare(0x99, small), func(s *Settings) { s.Mode, s.Tolerance = ModeChannel, 0.1 }, Match, VerdictPass, 0},
		"and fails past that fraction":        {drawGraySquare(0x9A, small), func(s *Settings) { s.Mode, s.Tolerance = ModeChannel, 0.1 }, Changed, VerdictFail, 25},
		"yiq allows its threshold":            {drawGraySquare(0x98, small), func(s *Settings) { s.Mode = ModeYIQ }, Match, VerdictPass, 0},
		"yiq follows color_threshold":         {drawGraySquare(0x98, small), func(s *Settings) { s.Mode, s.ColorThreshold = ModeYIQ, 0.05 }, Changed, VerdictFail, 25},
		"yiq drops a lone pixel":              {drawGraySquare(0x00, dot), func(s *Settings) { s.Mode = ModeYIQ }, Match, VerdictPass, 0},
		"off skips":                           {drawGraySquare(0x00, large), func(s *Settings) { s.Mode = ModeOff }, Skipped, VerdictNone, 0},
		"inside fail_pct is a match":          {drawGraySquare(0x00, small), func(s *Settings) { s.FailPct = new(0.25) }, Match, VerdictPass, 25},
		"above fail_pct fails":                {drawGraySquare(0x00, small), func(s *Settings) { s.FailPct = new(0.24) }, Changed, VerdictFail, 25},
		"warn_pct alone never fails":          {drawGraySquare(0x00, large), func(s *Settings) { s.WarnPct = new(1.0) }, Changed, VerdictWarn, 1500},
		"between the two tiers warns":         {drawGraySquare(0x00, large), func(s *Settings) { s.WarnPct, s.FailPct = new(10.0), new(25.0) }, Changed, VerdictWarn, 1500},
		"max_regions allows that many":        {drawGraySquare(0x00, large), func(s *Settings) { s.MaxRegions = new(1) }, Match, VerdictPass, 1500},
		"and fails on one more, within a pct": {drawGraySquare(0x00, small, other), func(s *Settings) { s.MaxRegions, s.FailPct = new(1), new(5.0) }, Changed, VerdictFail, 50},
		"channel with fail_pct 0.5":           {drawGraySquare(0x00, small), func(s *Settings) { s.Mode, s.FailPct = ModeChannel, new(0.5) }, Match, VerdictPass, 25},
		"yiq with fail_pct 0.5":               {drawGraySquare(0x00, large), func(s *Settings) { s.Mode, s.FailPct = ModeYIQ, new(0.5) }, Changed, VerdictFail, 1500},
	} {
		t.Run(name, func(t *testing.T) {
			if actual := compareImages(t, drawGraySquare(0), c.capture, c.set); actual.Status != c.status || actual.Verdict != c.verdict || actual.ChangedPixels != c.pixels {
				t.Fatalf("got %s, %s, %d pixels", actual.Status, actual.Verdict, actual.ChangedPixels)
			}
		})
	}
}

func TestShiftSetsTheToleratedReflow(t *testing.T) {
	shift := func(n int) func(*Settings) { return func(s *Settings) { s.Shift = n } }
	expectResult(t, compareImages(t, page{}.Draw(), page{Padding: 1}.Draw(), shift(0)), Changed, "1 px inserted")
	expectResult(t, compareImages(t, page{}.Draw(), page{Padding: 20}.Draw(), shift(20)), Moved)
	img := page{}.Draw()
	expectResult(t, compareImages(t, cropViewport(img, 0, 0), cropViewport(img, 5, 0), shift(0)), Changed)
	expectResult(t, compareImages(t, cropViewport(img, 0, 0), cropViewport(img, 0, 4), shift(0)), Changed)
}

func TestBandSetsTheSmallestBlockThatCanMove(t *testing.T) {
	before, after := page{}.Draw(), page{ButtonOffset: image.Pt(0, 3)}.Draw()
	expectResult(t, compareImages(t, before, after), Changed)
	expectResult(t, compareImages(t, before, after, func(s *Settings) { s.Band = 24 }), Moved)
}

func TestScrollToleratesAnyOffsetButNoEdit(t *testing.T) {
	scroll := func(s *Settings) { s.Scroll = true }
	img := page{}.Draw()
	for _, offset := range []image.Point{{0, 150}, {35, 0}, {30, 90}} {
		expectResult(t, compareImages(t, cropViewport(img, 0, 0), cropViewport(img, offset.X, offset.Y)), Changed)
		c := compareImages(t, cropViewport(img, 0, 0), cropViewport(img, offset.X, offset.Y), scroll)
		expectResult(t, c, Moved)
		expectMove(t, c, -offset.X, -offset.Y)
		edited := cropViewport(page{Price: "$78.00"}.Draw(), offset.X, offset.Y)
		expectOnlyIn(t, compareImages(t, cropViewport(img, 0, 0), edited, scroll), page{}.PriceBox().Sub(offset))
	}
}

func TestSizeRules(t *testing.T) {
	small := page{}.Raster()
	double := ScaleImage(small, small.Size().Mul(2))
	c := compareImages(t, small, double, func(s *Settings) { s.Size = SizeScale })
	expectResult(t, c, Match)
	if c.Width != double.Width {
		t.Fatalf("compared at %d px wide", c.Width)
	}
	expectResult(t, compareImages(t, small, double), Changed)
	strict := DefaultSettings()
	strict.Size = SizeStrict
	if _, err := DiffImages(small, page{Padding: 1}.Raster(), strict); err == nil || !strings.Contains(err.Error(), "720x643") {
		t.Fatalf("got %v", err)
	}
}

func TestAMaskHidesAChangeAndIsCounted(t *testing.T) {
	c := compareImages(t, page{}.Draw(), page{Clock: "10:26:53"}.Draw(), withMasks(testpage.ClockBox, testpage.ClockBox.Inset(2)))
	expectResult(t, c, Match)
	if c.MaskedPixels != 110*24 {
		t.Fatalf("%d pixels are masked", c.MaskedPixels)
	}
}

func TestAMaskFollowsItsContent(t *testing.T) {
	expectResult(t, compareImages(t, page{}.Draw(), page{Price: "$78.00", Banner: 84}.Draw(), withMasks(page{}.PriceBox())), Changed, "84 px inserted")
	expectResult(t, compareImages(t, page{}.Draw(), page{Price: "$78.00", Padding: 8}.Draw(), withMasks(page{}.PriceBox().Inset(4))), Moved)
}

func TestParseMaskAcceptsCommonNotations(t *testing.T) {
	size := image.Pt(1000, 500)
	for text, expected := range map[string]image.Rectangle{
		"10,20,30,40":           image.Rect(10, 20, 40, 60),
		"[10, 20, 30px, 40]":    image.Rect(10, 20, 40, 60),
		"0 0 100% 10%":          image.Rect(0, 0, 1000, 50),
		"900,400,1000,1000":     image.Rect(900, 400, 1000, 500),
		"33.3%,0,33.3%,0.5e2px": image.Rect(333, 0, 666, 50),
	} {
		if mask, err := ParseMask(text); err != nil || mask.Rect(size) != expected {
			t.Errorf("%q gives %v, %v", text, mask.Rect(size), err)
		}
	}
	for _, text := range []string{"", "1,2,3", "1,2,0,4", "-1,2,3,4", "1,2,3,101%", "a,b,c,d", "1,2,3,NaN", "1,2,3,Inf"} {
		if _, err := ParseMask(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzParseMask(f *testing.F) {
	f.Add("10,20.5,30%,40px")
	f.Fuzz(func(t *testing.T, text string) {
		if mask, err := ParseMask(text); err == nil {
			if again, err := ParseMask(mask.String()); err != nil || again != mask {
				t.Fatalf("%q reads back as %v, %v", mask, again, err)
			}
		}
	})
}

func TestEqualBytesMustStillBeAnImage(t *testing.T) {
	pointer := File{"logo.png", []byte("version https://git-lfs.github.com/spec/v1\n")}
	if _, err := DiffFiles(pointer, pointer, DefaultSettings()); err == nil || !strings.Contains(err.Error(), "logo.png") {
		t.Fatalf("got %v", err)
	}
	validFile := File{"page.png", testpage.EncodePNG(raster.FromImage(drawGraySquare(0)), 0)}
	if result, err := DiffFiles(validFile, validFile, DefaultSettings()); err != nil || result.Status != Identical || result.Width != 100 {
		t.Fatalf("got %+v, %v", result, err)
	}
}
