package compare

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"testing"

	"redline/compare/raster"
	"redline/internal/testpage"
)

type page = testpage.Page

var colorFromHex = testpage.ColorFromHex

func compareImages(t *testing.T, baseline, capture image.Image, options ...func(*Settings)) *Comparison {
	t.Helper()
	settings := DefaultSettings()
	for _, applyOption := range options {
		applyOption(&settings)
	}
	c, err := DiffImages(raster.FromImage(baseline), raster.FromImage(capture), settings)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func expectResult(t *testing.T, c *Comparison, status Status, descriptions ...string) {
	t.Helper()
	var actual []string
	for _, region := range c.Regions {
		actual = append(actual, region.Describe())
	}
	if c.Status != status || len(descriptions) > 0 && !slices.Equal(actual, descriptions) {
		t.Fatalf("got %s with %q, expected %s with %q", c.Status, actual, status, descriptions)
	}
}

func expectOnlyIn(t *testing.T, c *Comparison, box image.Rectangle) {
	t.Helper()
	expectResult(t, c, Changed)
	for _, region := range c.Regions {
		if !region.Rect().In(box) {
			t.Fatalf("%v (%s) is not inside %v", region.Box, region.Describe(), box)
		}
	}
}

func expectMove(t *testing.T, c *Comparison, dx, dy int) {
	t.Helper()
	if !slices.ContainsFunc(c.Moves, func(m Move) bool { return m.DX == dx && m.DY == dy }) {
		t.Fatalf("no move by %d,%d among %+v", dx, dy, c.Moves)
	}
}

func cropViewport(img *image.NRGBA, x, y int) image.Image {
	return img.SubImage(image.Rect(x, y, x+680, y+400))
}

func mapPixels(img *image.NRGBA, convert func(x, y int, c color.NRGBA) color.NRGBA) *image.NRGBA {
	out := image.NewNRGBA(img.Rect)
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			out.SetNRGBA(x, y, convert(x, y, img.NRGBAAt(x, y)))
		}
	}
	return out
}

// noiseSources draw or encode a page with each kind of rendering noise.
var noiseSources = map[string]func(page) image.Image{
	"sub-pixel placement": func(p page) image.Image { p.SubpixelOffset = 20; return p.Draw() },
	"lossy compression": func(p page) image.Image {
		var file bytes.Buffer
		_ = jpeg.Encode(&file, p.Draw(), &jpeg.Options{Quality: 92})
		m, _ := jpeg.Decode(&file)
		return m
	},
	"rounding": func(p page) image.Image {
		return mapPixels(p.Draw(), func(_, _ int, c color.NRGBA) color.NRGBA { c.R, c.G, c.B = c.R-1, c.G-1, c.B-1; return c })
	},
	"LCD text": func(p page) image.Image {
		plain := p.Draw()
		return mapPixels(plain, func(x, y int, c color.NRGBA) color.NRGBA {
			left, right := plain.NRGBAAt(max(x-1, 0), y), plain.NRGBAAt(min(x+1, plain.Rect.Dx()-1), y)
			c.R, c.B = uint8((2*int(c.R)+int(left.R))/3), uint8((2*int(c.B)+int(right.B))/3)
			return c
		})
	},
}

func TestNoiseIsSuppressedAndCounted(t *testing.T) {
	for name, addNoise := range noiseSources {
		t.Run(name, func(t *testing.T) {
			c := compareImages(t, page{}.Draw(), addNoise(page{}))
			expected := Match
			if name == "LCD text" {
				expected = Redrawn
			}
			expectResult(t, c, expected)
			if c.NoisePixels == 0 || c.ChangedPixels != 0 {
				t.Fatalf("%d pixels of noise and %d changed", c.NoisePixels, c.ChangedPixels)
			}
		})
	}
}

func TestAWrongPriceIsFoundUnderNoise(t *testing.T) {
	for name, addNoise := range noiseSources {
		t.Run(name, func(t *testing.T) {
			expectOnlyIn(t, compareImages(t, page{}.Draw(), addNoise(page{Price: "$78.00"})), page{}.PriceBox())
		})
	}
}

func TestEverySmallEditToAPriceIsFound(t *testing.T) {
	for _, price := range []string{"$88.00", "$36.00", "$39.00", "$38.08", "$38,00"} {
		expectOnlyIn(t, compareImages(t, page{}.Draw(), page{Price: price}.Draw()), page{}.PriceBox())
		padded := page{Price: price, Padding: 6}
		expectOnlyIn(t, compareImages(t, page{}.Draw(), padded.Draw()), padded.PriceBox())
	}
}

func TestChangesToAWholePageAreNotNoise(t *testing.T) {
	for name, after := range map[string]page{
		"all text a little lighter": {TextColor: colorFromHex(0x383838)},
		"all text bold":             {Bold: true},
		"a hairline under each row": {RowSeparators: true},
		"a pale background":         {BackgroundColor: colorFromHex(0xFCFCFC)},
	} {
		t.Run(name, func(t *testing.T) { expectResult(t, compareImages(t, page{}.Draw(), after.Draw()), Changed) })
	}
}

func TestAnEditRepeatedDownThePageIsNotNoise(t *testing.T) {
	expectResult(t, compareImages(t, page{Currency: "£"}.Draw(), page{Currency: "€"}.Draw()), Changed)
}

func TestBlurredTextIsNotNoise(t *testing.T) {
	sharp := page{}.Raster()
	expectResult(t, compareImages(t, sharp, ScaleImage(ScaleImage(sharp, sharp.Size().Div(3)), sharp.Size())), Changed)
}

func TestTextWithTheLumaOfItsBackgroundIsCompared(t *testing.T) {
	redOnBlue := func(price string) image.Image {
		return page{TextColor: colorFromHex(0xDC2626), BackgroundColor: colorFromHex(0x2563EB), Price: price}.Draw()
	}
	expectOnlyIn(t, compareImages(t, redOnBlue("$18.00"), redOnBlue("$73.00")), page{}.PriceBox())
}

func TestAThinInsertionInAViewportIsNotAScroll(t *testing.T) {
	for _, top := range []int{0, 60, 300} {
		before := raster.FromImage(page{}.Draw())
		after := before.Crop(before.Bounds())
		draw.Draw(after, image.Rect(0, top+6, 720, after.Rect.Dy()), before, image.Pt(0, top), draw.Src)
		testpage.FillRect(after, image.Rect(0, top, 720, top+6), colorFromHex(0xE00000))
		expectResult(t, compareImages(t, cropViewport(page{}.Draw(), 0, 0), cropViewport(after, 0, 0)), Changed)
	}
}

func TestARecolourNamesBothColours(t *testing.T) {
	c := compareImages(t, page{}.Draw(), page{ButtonColor: colorFromHex(0x28A779)}.Draw())
	expectResult(t, c, Changed, "#28A745 became #28A779")
	if c.Regions[0].Kind != KindRecolored || c.Regions[0].Rect() != (page{}).ButtonBox() {
		t.Fatalf("got %+v", c.Regions[0])
	}
}

func TestNearBlackIsNotBlack(t *testing.T) {
	drawDarkPage := func(background uint32) image.Image {
		return page{BackgroundColor: colorFromHex(background), TextColor: colorFromHex(0xEEEEEE)}.Draw()
	}
	expectResult(t, compareImages(t, drawDarkPage(0x0A0A0A), drawDarkPage(0x000000)), Changed)
}

func TestABlankPageFails(t *testing.T) {
	blank := page{}.Draw()
	testpage.FillRect(blank, blank.Rect, colorFromHex(0xFFFFFF))
	expectResult(t, compareImages(t, page{}.Draw(), blank), Changed)
}

func TestAlphaIsComparedAndTransparentColorIsNot(t *testing.T) {
	drawWithPatch := func(c color.NRGBA) image.Image {
		m := page{}.Draw()
		testpage.FillRect(m, image.Rect(400, 530, 500, 560), colorFromHex(0xFFFFFF))
		return mapPixels(m, func(x, y int, old color.NRGBA) color.NRGBA {
			if image.Pt(x, y).In(image.Rect(400, 530, 500, 560)) {
				return c
			}
			return old
		})
	}
	expectResult(t, compareImages(t, page{}.Draw(), drawWithPatch(color.NRGBA{R: 255, G: 255, B: 255})), Changed)
	expectResult(t, compareImages(t, drawWithPatch(color.NRGBA{R: 9}), drawWithPatch(color.NRGBA{G: 200})), Identical)
}

func TestPaddingIsAMoveWhileTheSidebarStays(t *testing.T) {
	for _, padding := range []int{1, 4, 8} {
		c := compareImages(t, page{}.Draw(), page{Padding: padding}.Draw())
		expectResult(t, c, Moved)
		expectMove(t, c, 0, padding)
		if c.Verdict != VerdictWarn || c.Moves[0].X < 100 {
			t.Fatalf("verdict %s, moves %+v", c.Verdict, c.Moves)
		}
	}
}

func TestTooMuchPaddingIsAnInsertion(t *testing.T) {
	expectResult(t, compareImages(t, page{}.Draw(), page{Padding: 9}.Draw()), Changed, "9 px inserted")
}

func TestAButtonThatMovesAloneIsDisplaced(t *testing.T) {
	for offset, sentence := range map[image.Point]string{{0, 3}: "Displaced 3 px down", {-3, 0}: "Displaced 3 px left"} {
		expectResult(t, compareImages(t, page{}.Draw(), page{ButtonOffset: offset}.Draw()), Changed, sentence)
	}
}

func TestADisplacementOfOnePixelIsAMove(t *testing.T) {
	after := page{ButtonOffset: image.Pt(0, 1)}.Draw()
	c := compareImages(t, page{}.Draw(), after)
	expectResult(t, c, Moved)
	expectMove(t, c, 0, 1)
	expectResult(t, compareImages(t, page{}.Draw(), after, func(s *Settings) { s.Shift = 0 }), Changed)
}

func TestAWordThatMovesOnATallPageIsFound(t *testing.T) {
	tall := page{Rows: 500}
	moved := page{Rows: 500, ButtonOffset: image.Pt(300, 0)}
	expectOnlyIn(t, compareImages(t, tall.Draw(), moved.Draw()), tall.ButtonBox().Union(moved.ButtonBox()))
}

func TestInsertedAndRemovedBlocksAreReportedAsThemselves(t *testing.T) {
	after := page{Banner: 84, ExtraRow: 8, Price: "$78.00"}
	c := compareImages(t, page{}.Draw(), after.Draw())
	expectResult(t, c, Changed, "84 px inserted", c.Regions[1].Describe(), "36 px inserted")
	expectMove(t, c, 0, 84)
	expectMove(t, c, 0, 120)
	if !c.Regions[1].Rect().In(after.PriceBox()) {
		t.Fatalf("the price is at %v", c.Regions[1].Box)
	}
	c = compareImages(t, page{ExtraRow: 8}.Draw(), page{}.Draw())
	expectResult(t, c, Changed, "36 px removed")
	if c.Regions[0].Height != 2 || c.Regions[0].Kind != KindRemoved {
		t.Fatalf("got %+v", c.Regions[0])
	}
}

func TestABannerIsFoundOnANoisyPage(t *testing.T) {
	c := compareImages(t, page{}.Draw(), noiseSources["LCD text"](page{Banner: 60}))
	expectResult(t, c, Changed, "60 px inserted")
}

func TestANewRuleIsNotReflow(t *testing.T) {
	for _, thickness := range []int{1, 3} {
		after := page{Padding: thickness}.Draw()
		testpage.FillRect(after, image.Rect(200, 70, 600, 70+thickness), colorFromHex(0xDDDDDD))
		expectResult(t, compareImages(t, page{}.Draw(), after), Changed)
		expectResult(t, compareImages(t, cropViewport(page{}.Draw(), 0, 0), cropViewport(after, 0, 0)), Changed)
	}
}

func TestASmallScrollIsAMove(t *testing.T) {
	img := page{}.Draw()
	for _, offset := range []image.Point{{0, 4}, {5, 0}, {3, 6}} {
		c := compareImages(t, cropViewport(img, 0, 0), cropViewport(img, offset.X, offset.Y))
		expectResult(t, c, Moved)
		expectMove(t, c, -offset.X, -offset.Y)
	}
}

func TestAFixedButtonPassesUnlessItChanges(t *testing.T) {
	addFixedButton := func(p page, label page) image.Image {
		img := p.Draw()
		draw.Draw(img, image.Rect(430, 528, 570, 564), label.Draw(), label.ButtonBox().Min, draw.Src)
		return img
	}
	expectResult(t, compareImages(t, addFixedButton(page{}, page{}), addFixedButton(page{Padding: 4}, page{})), Moved)
	expectResult(t, compareImages(t, addFixedButton(page{}, page{}), addFixedButton(page{Padding: 4}, page{Bold: true})), Changed)
}

func TestAPixelOfHeightPassesAndAColumnOfWidthFails(t *testing.T) {
	taller := page{}.Draw()
	expectResult(t, compareImages(t, taller.SubImage(image.Rect(0, 0, 720, taller.Rect.Dy()-1)), taller), Match)
	expectResult(t, compareImages(t, page{}.Draw(), page{Width: 880}.Draw()), Changed, "160 px inserted at the side")
	expectResult(t, compareImages(t, page{Width: 880}.Draw(), page{}.Draw()), Changed, "160 px removed at the side")
}

func TestTheSameChangeHasOneSignature(t *testing.T) {
	getSignature := func(before, after page) Signature {
		return compareImages(t, before.Draw(), after.Draw()).Regions[0].Signature
	}
	for name, edit := range map[string]func(*page){
		"recolour": func(p *page) { p.ButtonColor = colorFromHex(0x28A779) },
		"price":    func(p *page) { p.Price = "$78.00" },
		"banner":   func(p *page) { p.Banner = 50 },
	} {
		first, second := page{}, page{Rows: 9, Padding: 13}
		editedFirst, editedSecond := first, second
		edit(&editedFirst)
		edit(&editedSecond)
		if getSignature(first, editedFirst) != getSignature(second, editedSecond) {
			t.Errorf("the same %s has two signatures", name)
		}
	}
	if getSignature(page{}, page{Price: "$78.00"}) == getSignature(page{}, page{Price: "$98.00"}) {
		t.Error("two prices have one signature")
	}
}

func TestTheRowMappingMapsEqualPixels(t *testing.T) {
	c := compareImages(t, page{}.Draw(), page{Banner: 84, ExtraRow: 8}.Draw())
	mappedCount := 0
	for area, offset := range c.Columns.Areas() {
		mappedCount += area.Dx() * area.Dy()
		if !bytes.Equal(c.Capture.Crop(area).Pix, c.Baseline.Crop(area.Sub(offset)).Pix) {
			t.Fatalf("%v is not the baseline moved by %v", area, offset)
		}
	}
	if expected := c.Baseline.Width * c.Baseline.Height; mappedCount != expected {
		t.Fatalf("%d pixels are mapped, expected %d", mappedCount, expected)
	}
}

func TestTheDiffImageColoursEachKind(t *testing.T) {
	after := page{Padding: 4, ButtonColor: colorFromHex(0xCC0000)}
	diff := compareImages(t, page{}.Draw(), after.Draw(), withMasks(testpage.ClockBox)).RenderDiff(false)
	corner := after.ButtonBox().Min
	changed := diff.Pixel(corner.X, corner.Y)
	moved := diff.Pixel(500, 300)
	masked := diff.Pixel(592, 18)
	plain := diff.Pixel(300, 5)
	if changed != ChangeColor || moved.R() <= moved.B()+20 || masked.B() <= masked.R()+20 || plain.R() != plain.B() || plain.R() < 190 {
		t.Fatalf("changed %v, moved %v, masked %v, unchanged %v", changed, moved, masked, plain)
	}
}

func TestPaddingAboveTheLastLinesOfAShortPageIsAMove(t *testing.T) {
	drawShortPage := func(rows, padding int) image.Image {
		whole := page{Rows: 20}.Draw()
		out := image.NewNRGBA(image.Rect(0, 0, 400, 800))
		draw.Draw(out, out.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(out, image.Rect(0, 0, 400, 50), whole, image.Pt(200, 0), draw.Src)
		draw.Draw(out, image.Rect(0, 0, 400, rows).Add(image.Pt(0, 80+padding)), whole, image.Pt(200, 200), draw.Src)
		return out
	}
	expectResult(t, compareImages(t, drawShortPage(100, 0), drawShortPage(100, 4)), Moved)
	expectResult(t, compareImages(t, drawShortPage(44, 0), drawShortPage(44, 4)), Changed)
}
