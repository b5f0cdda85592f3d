package compare

import (
	"errors"
	"image"
	"strings"
	"testing"

	"redline/compare/align"
)

func TestMasksThatCoverTheWholeImageAreAnError(t *testing.T) {
	baseline := File{"a.png", page{}.PNG()}
	top, bottom := image.Rect(0, 0, 720, 300), image.Rect(0, 300, 720, 5000)
	for name, capture := range map[string]File{"identical": baseline, "changed": {"a.png", page{Bold: true}.PNG()}} {
		settings := DefaultSettings()
		withMasks(top, bottom)(&settings)
		if _, err := DiffFiles(baseline, capture, settings); !errors.Is(err, ErrFullyMasked) || !strings.Contains(err.Error(), "a.png") {
			t.Errorf("%s: got %v", name, err)
		}
		settings.Ignore[1] = MaskFromRect(bottom.Add(image.Pt(0, 1)))
		if _, err := DiffFiles(baseline, capture, settings); err != nil {
			t.Errorf("%s, with one row unmasked: %v", name, err)
		}
	}
}

// drawCheckout draws an advertisement of some 20 px lines at y=80, with optional paragraphs around it.
func drawCheckout(above, advertLines, below int, advert string) image.Image {
	c := newCanvas(600, 600, 1, 0xFFFFFF)
	c.drawText(20, 40, 0, "Checkout")
	y := 80
	drawLines := func(count int, text string) {
		for i := range count {
			c.drawText(40, y+15, 0, text[i:])
			y += 20
		}
	}
	drawLines(above, "A new paragraph that was never masked")
	if advertLines > 0 {
		c.fillRect(image.Rect(20, y, 580, y+20*advertLines), 0xFFCC00)
		drawLines(advertLines, advert)
		y += 20
	}
	drawLines(below, "A new paragraph that was never masked")
	for i, text := range []string{"Total $49", "Ships in two days", "Pay by card or bank transfer", "Questions? Write to us", "Privacy notice"} {
		c.drawText(20, y+25+50*i, 0, text)
	}
	return c.NRGBA
}

func TestFollowCoversOnlyTheMaskedContent(t *testing.T) {
	const advert, other = "Offer ends in 10:42", "Two for one, today"
	mask := image.Rect(16, 76, 584, 144)
	for name, c := range map[string]struct {
		capture  image.Image
		expected image.Rectangle
	}{
		"removed":                 {drawCheckout(0, 0, 0, ""), image.Rectangle{}},
		"partly removed":          {drawCheckout(0, 2, 0, advert), image.Rect(16, 76, 584, 124)},
		"insertion above":         {drawCheckout(2, 3, 0, advert), image.Rect(16, 116, 584, 184)},
		"insertion below":         {drawCheckout(0, 3, 2, advert), mask},
		"insertion below, edited": {drawCheckout(0, 3, 2, other), mask},
	} {
		result := compareImages(t, drawCheckout(0, 3, 0, advert), c.capture, withMasks(mask))
		got := result.Columns.FollowBox(mask)
		// The mask's 4 px margin may be on either side of a seam.
		if got.Empty() != c.expected.Empty() || !got.In(c.expected) || !c.expected.Inset(4).In(got) {
			t.Errorf("%s: got %v, expected %v in %+v", name, got, c.expected, result.Columns)
		}
	}
}

func TestFollowIncludesRowsInsertedInsideTheBox(t *testing.T) {
	layout := align.Layout{{Right: 400, Runs: []align.Run{{Bottom: 100}, {Top: 130, Bottom: 500, DY: 30}}}}
	if got := layout.FollowBox(image.Rect(10, 60, 300, 140)); got != image.Rect(10, 60, 300, 170) {
		t.Fatalf("got %v", got)
	}
}

func TestFollowDoesNotStretchAcrossColumns(t *testing.T) {
	layout := align.Layout{
		{Right: 100, Runs: []align.Run{{Bottom: 500}}},
		{Left: 100, Right: 400, Runs: []align.Run{{Top: 200, Bottom: 500, DY: 200}}},
	}
	if got := layout.FollowBox(image.Rect(90, 10, 300, 50)); got != image.Rect(100, 210, 300, 250) {
		t.Fatalf("got %v", got)
	}
}
