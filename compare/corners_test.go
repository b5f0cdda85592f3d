package compare

import (
	"image"
	"image/color"
	"math/rand/v2"
	"slices"
	"testing"

	"redline/compare/raster"
)

// boxScene is a box with a label on a plain page. A borderWidth of 0 omits the border.
type boxScene struct {
	area                  image.Rectangle
	scale, borderWidth    int
	page, border, fill    uint32
	radius, changedRadius int
}

func newRandomBoxScene(random *rand.Rand) boxScene {
	colors := []uint32{0xFFFFFF, 0x111827, 0x2563EB, 0xD1D5DB, 0xF59E0B}
	random.Shuffle(len(colors), func(i, j int) { colors[i], colors[j] = colors[j], colors[i] })
	radii := []int{random.IntN(8), 12 + random.IntN(10)}
	first := random.IntN(2)
	return boxScene{
		area:          image.Rect(20+random.IntN(9), 20+random.IntN(9), 120+random.IntN(40), 76+random.IntN(20)),
		scale:         1 + random.IntN(2),
		borderWidth:   random.IntN(4),
		page:          colors[0],
		border:        colors[1],
		fill:          colors[2],
		radius:        radii[first],
		changedRadius: radii[1-first],
	}
}

func (s boxScene) draw(radius int) canvas {
	const sampleCount = 6
	c := newCanvas(180, 120, s.scale, s.page)
	if s.borderWidth > 0 {
		c.fillRoundedRect(s.area, radius, sampleCount, s.border)
	}
	c.fillRoundedRect(s.area.Inset(s.borderWidth), max(radius-s.borderWidth, 0), sampleCount, s.fill)
	c.drawText(s.area.Min.X+24, s.area.Min.Y+30, s.border, "Total")
	return c
}

func isCornerRegion(region Region) bool { return region.Aspect() == AspectCorner }

func TestChangedCornersShareOneSignature(t *testing.T) {
	for seed := range uint64(60) {
		scene := newRandomBoxScene(rand.New(rand.NewPCG(seed, 1)))
		baseline, capture := scene.draw(scene.radius), scene.draw(scene.changedRadius)
		radii := RadiusChange{scene.radius * scene.scale, scene.changedRadius * scene.scale}
		expected := computeSignature(KindChanged, Measurement{Type: MeasurementCorner, Corner: radii}, image.Rectangle{})
		c := compareImages(t, baseline, capture)
		if len(c.Columns) > 0 {
			continue // alignment took the arcs for moved rows, so the corners are not at the same position
		}
		isOther := func(region Region) bool { return region.Signature != expected }
		if len(c.Regions) != 4 || slices.ContainsFunc(c.Regions, isOther) {
			t.Errorf("seed %d, %+v: expected 4 corners with %v, got %s", seed, scene, radii, formatRegions(c.Regions))
		}
		expectRestoredEqualsFresh(t, raster.FromImage(baseline), raster.FromImage(capture), DefaultSettings())
	}
}

func TestAnEditAtAChangedCornerKeepsItsOwnRegion(t *testing.T) {
	const seedCount = 200
	recognisedCount := 0
	for seed := range uint64(seedCount) {
		random := rand.New(rand.NewPCG(seed, 2))
		scene := newRandomBoxScene(random)
		position := scene.area.Min.Add(image.Pt(random.IntN(28)-8, random.IntN(28)-8))
		edit := image.Rect(0, 0, 2+random.IntN(5), 2+random.IntN(5)).Add(position)
		images := []canvas{scene.draw(scene.radius), scene.draw(scene.changedRadius)}
		edited := images[random.IntN(2)]
		edited.fillRect(edit, 0xC026D3)
		c := compareImages(t, images[0], images[1])
		if len(c.Columns) > 0 {
			continue // the edit's position in the capture is unknown
		}
		regions := c.Regions
		isEditRegion := func(region Region) bool {
			return !isCornerRegion(region) && region.Rect().Overlaps(edited.scaleRect(edit))
		}
		if !slices.ContainsFunc(regions, isEditRegion) {
			t.Errorf("seed %d, %+v: the edit at %v has no region in %s", seed, scene, edit, formatRegions(regions))
		}
		if len(slices.DeleteFunc(regions, func(region Region) bool { return !isCornerRegion(region) })) == 4 {
			recognisedCount++
		}
	}
	if recognisedCount < seedCount/2 {
		t.Errorf("the edited corner was recognised for %d of %d seeds, expected at least half", recognisedCount, seedCount)
	}
}

var cardScene = boxScene{area: image.Rect(20, 20, 140, 90), scale: 1, borderWidth: 1, page: 0xFFFFFF, border: 0x888888, fill: 0xEEF2FF}

// drawShadowedCard draws a white card whose shadow darkens the page by 2 levels per pixel towards it.
func drawShadowedCard(radius int) canvas {
	const shadowLength = 12
	area := image.Rect(20, 20, 280, 180)
	c := newCanvas(320, 220, 1, 0xFAFAFA)
	for distance := shadowLength; distance > 0; distance-- {
		gray := uint32(0xF8 - 2*(shadowLength-distance))
		c.fillRoundedRect(area.Inset(-distance), radius+distance, 4, gray*0x010101)
	}
	c.fillRoundedRect(area, radius, 4, 0xFFFFFF)
	return c
}

func TestAFaintEditInAChangedShadowKeepsItsOwnRegion(t *testing.T) {
	baseline, capture := drawShadowedCard(6), drawShadowedCard(20)
	expectResult(t, compareImages(t, baseline, capture), Changed, slices.Repeat([]string{"Corner radius 6 px became 20 px"}, 4)...)
	for y := 8; y < 40; y += 4 {
		for x := 8; x < 40; x += 4 {
			edit := image.Rect(x, y, x+5, y+5)
			edited := mapPixels(capture.NRGBA, func(x, y int, pixel color.NRGBA) color.NRGBA {
				if image.Pt(x, y).In(edit) {
					return color.NRGBA{R: pixel.R - 12, G: pixel.G - 12, B: pixel.B - 12, A: pixel.A}
				}
				return pixel
			})
			regions := slices.DeleteFunc(compareImages(t, baseline, edited).Regions, isCornerRegion)
			if !slices.ContainsFunc(regions, func(region Region) bool { return region.Rect().Overlaps(edit) }) {
				t.Errorf("the edit at %v has no region in %s", edit, formatRegions(regions))
			}
		}
	}
}

func TestACornerSignatureCoversNoOtherChangeToTheBox(t *testing.T) {
	for name, modify := range map[string]func(*boxScene){
		"fill":         func(s *boxScene) { s.fill = 0xEBEFFC },
		"page":         func(s *boxScene) { s.page = 0xFCFCFC },
		"border color": func(s *boxScene) { s.border = 0x777777 },
		"border width": func(s *boxScene) { s.borderWidth = 2 },
		"width":        func(s *boxScene) { s.area.Max.X++ },
	} {
		modified := cardScene
		modify(&modified)
		regions := compareImages(t, cardScene.draw(6), modified.draw(20)).Regions
		if len(slices.DeleteFunc(regions, isCornerRegion)) == 0 {
			t.Errorf("a changed %s has no region", name)
		}
	}
}

func TestAChangedGlyphIsNotACorner(t *testing.T) {
	const glyphs = "DOCEFLU0568nhr[("
	for _, scale := range []int{1, 3} {
		var images []canvas
		for _, glyph := range glyphs {
			c := newCanvas(40, 40, scale, 0xFFFFFF)
			c.drawText(14, 24, 0x000000, string(glyph))
			images = append(images, c)
		}
		for i, baseline := range images {
			for j, capture := range images[:i] {
				if regions := compareImages(t, baseline, capture).Regions; slices.ContainsFunc(regions, isCornerRegion) {
					t.Errorf("%c became %c at scale %d: %s", glyphs[i], glyphs[j], scale, formatRegions(regions))
				}
			}
		}
	}
}

func TestCornersDoNotAffectTheRegionBudget(t *testing.T) {
	// The two corners at each end of this box are one group of changed pixels.
	button := cardScene
	button.area.Max.Y = button.area.Min.Y + 24
	for limit, expected := range map[int]Status{1: Changed, 2: Match} {
		c := compareImages(t, button.draw(4), button.draw(12), func(s *Settings) { s.MaxRegions = &limit })
		expectResult(t, c, expected, slices.Repeat([]string{"Corner radius 4 px became 12 px"}, 4)...)
	}
}

func TestCornersAreRecognisedOnlyInAutoMode(t *testing.T) {
	c := compareImages(t, cardScene.draw(6), cardScene.draw(20), func(s *Settings) { s.Mode = ModeExact })
	if len(c.Regions) == 0 || slices.ContainsFunc(c.Regions, isCornerRegion) {
		t.Errorf("got %s, expected regions that are not corners", formatRegions(c.Regions))
	}
}

func TestTheCornerEncodingIsFrozen(t *testing.T) {
	measurement := Measurement{Type: MeasurementCorner, Corner: RadiusChange{6, 20}}
	if actual := encodeMeasurement(KindChanged, measurement); actual != "Radius 6 became 20" {
		t.Errorf("got %q", actual)
	}
}
