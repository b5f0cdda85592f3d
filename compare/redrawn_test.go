package compare

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"redline/compare/raster"
	"redline/internal/testpage"
)

var articleLines = []string{
	"Your plan renews on the first of each month",
	"The invoice for March came to $38.60",
	"Shipping and returns are handled by the seller",
	"Export the report before you close the account",
	"Seven members have not confirmed an address",
	"Payment history is kept for two years",
}

// article is lines of text above a button that is as wide as its label. The zero value is the baseline.
type article struct {
	// hasRoundedAdvances and hasLCDText select the rasteriser.
	hasRoundedAdvances, hasLCDText bool
	padding                        int
	// editedLine is the index of the line that style applies to, or -1 for all.
	editedLine int
	style      lineStyle
	fill       color.NRGBA
}

type lineStyle struct {
	// replacement is a character and the one that replaces its first occurrence.
	replacement    string
	font           []byte
	size           float64
	color          color.NRGBA
	offset, spread int
}

func (a article) getLineBox(index int) image.Rectangle {
	return image.Rect(16, 0, 440, 24).Add(image.Pt(0, 150+a.padding+28*index))
}

func (a article) getButtonBox() image.Rectangle { return a.getLineBox(len(articleLines) + 1).Inset(-8) }

func (a article) drawImage() *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, 480, 400+a.padding))
	testpage.FillRect(img, img.Rect, colorFromHex(0xFFFFFF))
	testpage.FillRect(img, image.Rect(0, 0, 480, 130), colorFromHex(0x1E293B))
	for i, text := range articleLines {
		var style lineStyle
		if i == a.editedLine || a.editedLine < 0 {
			style = a.style
		}
		a.drawText(img, a.getLineBox(i).Min, text, style)
	}
	const label = "Download the statement"
	button := a.getButtonBox()
	button.Max.X = a.drawText(image.NewNRGBA(img.Rect), button.Min, label, lineStyle{}) + 24
	testpage.FillRect(img, button, cmp.Or(a.fill, colorFromHex(0xBFDBFE)))
	a.drawText(img, button.Min.Add(image.Pt(12, 8)), label, lineStyle{})
	return img
}

// drawText returns the x at which the text ends.
func (a article) drawText(img *image.NRGBA, origin image.Point, text string, style lineStyle) int {
	if style.font == nil {
		style.font = goregular.TTF
	}
	if style.replacement != "" {
		text = strings.Replace(text, style.replacement[:1], style.replacement[1:], 1)
	}
	parsed, _ := opentype.Parse(style.font)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: cmp.Or(style.size, 15), DPI: 72})
	coverage := image.NewAlpha(image.Rect(0, origin.Y, img.Rect.Dx(), origin.Y+24))
	drawer := font.Drawer{Dst: coverage, Src: image.Opaque, Face: face, Dot: fixed.P(origin.X+style.offset, origin.Y+17)}
	for _, character := range text {
		drawer.DrawString(string(character))
		drawer.Dot.X += fixed.I(style.spread)
		if a.hasRoundedAdvances {
			drawer.Dot.X = fixed.I(drawer.Dot.X.Round())
		}
	}
	ink := cmp.Or(style.color, colorFromHex(0x2F3841))
	for y := coverage.Rect.Min.Y; y < coverage.Rect.Max.Y; y++ {
		for x := range coverage.Rect.Dx() {
			if coverage.AlphaAt(x-1, y).A|coverage.AlphaAt(x, y).A|coverage.AlphaAt(x+1, y).A == 0 {
				continue
			}
			blendChannel := func(background, foreground uint8, side int) uint8 {
				alpha := int(coverage.AlphaAt(x, y).A)
				if a.hasLCDText {
					alpha = (2*alpha + int(coverage.AlphaAt(x+side, y).A)) / 3
				}
				return uint8((int(background)*(255-alpha) + int(foreground)*alpha) / 255)
			}
			c := img.NRGBAAt(x, y)
			img.SetNRGBA(x, y, color.NRGBA{blendChannel(c.R, ink.R, -1), blendChannel(c.G, ink.G, 0), blendChannel(c.B, ink.B, 1), 255})
		}
	}
	return drawer.Dot.X.Round()
}

var visibleStyles = map[string]lineStyle{
	"a letter":       {replacement: "ae"},
	"another letter": {replacement: "es"},
	"weight":         {font: gomedium.TTF},
	"size":           {size: 17},
	"hue":            {color: colorFromHex(0x166534)},
	"lightness":      {color: colorFromHex(0x6B7280)},
	"position":       {offset: 5},
	"letter spacing": {spread: 1},
}

func TestRedrawnTextIsAWarningThatListsItsWorstGlyphs(t *testing.T) {
	for name, after := range map[string]article{"LCD text": {hasLCDText: true}, "drift": {hasRoundedAdvances: true}} {
		t.Run(name, func(t *testing.T) {
			c := compareImages(t, article{}.drawImage(), after.drawImage())
			expectResult(t, c, Redrawn)
			isSorted := slices.IsSortedFunc(c.RedrawnGlyphs, func(first, second RedrawnGlyph) int { return second.Score - first.Score })
			if c.Verdict != VerdictWarn || len(c.Regions) > 0 || !isSorted || c.RedrawnGlyphs[0].Score > 100 {
				t.Fatalf("got %s with regions %v and glyphs %v", c.Verdict, c.Regions, c.RedrawnGlyphs)
			}
			expectResult(t, compareImages(t, article{}.drawImage(), after.drawImage(), func(s *Settings) { s.Mode = ModeExact }), Changed)
		})
	}
}

func TestAnEditedGlyphInRedrawnTextIsOneSmallRegion(t *testing.T) {
	before := article{}.drawImage()
	after := article{hasRoundedAdvances: true, hasLCDText: true, editedLine: 1, style: lineStyle{replacement: "38"}}.drawImage()
	c := compareImages(t, before, after)
	expectOnlyIn(t, c, article{}.getLineBox(1))
	if len(c.Regions) != 1 || c.Regions[0].Width > 20 || c.Regions[0].Aspect() != AspectContent {
		t.Fatalf("got %+v, expected one region of content around one digit", c.Regions)
	}
	restored, err := RestoreComparison(raster.FromImage(before), raster.FromImage(after), DefaultSettings(), c.Result)
	if err != nil || !restored.RenderDiff(true).Equal(c.RenderDiff(true)) {
		t.Fatalf("the restored diff image differs (error: %v)", err)
	}
}

// copyArea draws area of img again, moved by offset.
func copyArea(img *image.NRGBA, area image.Rectangle, offset image.Point) {
	draw.Draw(img, area.Add(offset), img.SubImage(area), area.Min, draw.Src)
}

func TestAGlyphThatHintingFitsToOtherRowsIsNoEdit(t *testing.T) {
	drawSign := func(a article, isStretched bool) *image.NRGBA {
		img, origin := a.drawImage(), a.getLineBox(len(articleLines)-1).Min
		origin.X = a.drawText(image.NewNRGBA(img.Rect), origin, articleLines[len(articleLines)-1], lineStyle{}) + 9
		article{}.drawText(img, origin, "$", lineStyle{})
		if isStretched {
			upperHalf := image.Rect(0, 0, 12, 12).Add(origin)
			copyArea(img, upperHalf.Add(image.Pt(0, 1)), image.Pt(0, -1))
		}
		return img
	}
	expectResult(t, compareImages(t, drawSign(article{}, false), drawSign(article{hasLCDText: true}, true)), Redrawn)
}

func TestAGapThatGrewInRedrawnTextIsAChange(t *testing.T) {
	before := article{}.drawImage()
	after := article{hasLCDText: true}.drawImage()
	line := article{}.getLineBox(0)
	line.Min.X = article{}.drawText(image.NewNRGBA(after.Rect), line.Min, "Your plan renews", lineStyle{}) + 2
	copyArea(after, line, image.Pt(4, 0))
	testpage.FillRect(after, image.Rect(line.Min.X, line.Min.Y, line.Min.X+4, line.Max.Y), colorFromHex(0xFFFFFF))
	if c := compareImages(t, before, after); c.Status != Changed {
		t.Fatalf("got %s, expected %s", c.Status, Changed)
	}
}

func TestANewFillBehindRedrawnTextIsOneRecolour(t *testing.T) {
	c := compareImages(t, article{}.drawImage(), article{hasLCDText: true, fill: colorFromHex(0xFECACA)}.drawImage())
	expectResult(t, c, Changed, "#BFDBFE became #FECACA")
}

func TestAStyleForAllTextIsNotRedrawn(t *testing.T) {
	for _, name := range []string{"weight", "size", "hue", "lightness", "letter spacing"} {
		for _, hasLCDText := range []bool{false, true} {
			after := article{hasLCDText: hasLCDText, editedLine: -1, style: visibleStyles[name]}
			if c := compareImages(t, article{}.drawImage(), after.drawImage()); c.Status != Changed {
				t.Errorf("%s with hasLCDText %t: got %s", name, hasLCDText, c.Status)
			}
		}
	}
}

func TestAVisibleEditHasARegionUnderAnyForgivenDifference(t *testing.T) {
	before := article{}.drawImage()
	random := rand.New(rand.NewPCG(1, 1))
	styleNames := slices.Sorted(maps.Keys(visibleStyles))
	// Each edit meets each rasteriser. The line, the padding and the rounding are random.
	for i := range 4 * (len(styleNames) + 1) {
		after := article{
			hasRoundedAdvances: i&1 != 0,
			hasLCDText:         i&2 != 0,
			padding:            []int{0, 3, 8}[random.IntN(3)],
			editedLine:         random.IntN(len(articleLines)),
		}
		editName, editedBox := "fill", after.getButtonBox()
		if i/4 < len(styleNames) {
			editName, editedBox = styleNames[i/4], after.getLineBox(after.editedLine)
			after.style = visibleStyles[editName]
		} else {
			after.fill = colorFromHex(0xB7D3F6)
		}
		img := after.drawImage()
		if random.IntN(2) == 0 {
			img = mapPixels(img, func(_, _ int, c color.NRGBA) color.NRGBA { c.G--; return c })
		}
		c := compareImages(t, before, img)
		isOwnRegion := func(region Region) bool {
			return region.Rect().Overlaps(editedBox) && region.Rect().In(editedBox.Inset(-32))
		}
		if c.Verdict != VerdictFail || !slices.ContainsFunc(c.Regions, isOwnRegion) {
			t.Errorf("case %d, %s: got %s with %v, expected a region at %v", i, editName, c.Status, c.Regions, editedBox)
		}
	}
}

func TestOnlyAShapeThatKeepsItsInkIsForgivenASmallOffset(t *testing.T) {
	drawBar := func(coverages ...uint8) image.Image {
		img := page{}.Draw()
		for i, coverage := range coverages {
			column := image.Rect(400+i, 500, 401+i, 520)
			draw.DrawMask(img, column, image.Black, image.Point{}, image.NewUniform(color.Alpha{coverage}), image.Point{}, draw.Over)
		}
		return img
	}
	expectResult(t, compareImages(t, drawBar(255, 255), drawBar(128, 255, 127)), Match)
	expectResult(t, compareImages(t, drawBar(255, 255), drawBar(0, 255, 255)), Moved)
	expectResult(t, compareImages(t, drawBar(255, 255), drawBar(255, 255, 128)), Changed)
	expectResult(t, compareImages(t, drawBar(255, 255), drawBar(255, 255, 255)), Changed)
}

func TestANewFillOnAFloatingCardIsNotItsShadow(t *testing.T) {
	drawCard := func(background page, fill uint32) image.Image {
		img := background.Draw()
		card := image.Rect(300, 200, 460, 290)
		draw.Draw(img, card, page{}.Draw(), image.Pt(170, 85), draw.Src)
		testpage.FillRect(img, image.Rect(310, 230, 450, 256), colorFromHex(fill))
		return cropViewport(img, 0, 0)
	}
	c := compareImages(t, drawCard(page{}, 0xE6FFE6), drawCard(page{Padding: 4}, 0xFAEBE6))
	if !slices.ContainsFunc(c.Regions, func(region Region) bool { return image.Pt(380, 243).In(region.Rect()) }) {
		t.Fatalf("got %s with %v, expected a region on the fill", c.Status, c.Regions)
	}
}
