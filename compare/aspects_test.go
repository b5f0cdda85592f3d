package compare

import (
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
)

// planScene is a card with a heading, a price and a row of two buttons that fit their labels.
type planScene struct {
	scale                int
	heading, label       typography
	title, price, action string
	padding, borderWidth int
	shadowBlur           int
	buttonColor          uint32
}

func newRandomPlanScene(random *rand.Rand) planScene {
	titles := []string{"Monthly revenue", "Team members", "Recent orders", "Export settings"}
	return planScene{
		scale:       1 + random.IntN(2),
		heading:     typography{file: goregular.TTF, size: float64(17 + random.IntN(6))},
		label:       typography{file: goregular.TTF, size: float64(14 + random.IntN(3))},
		title:       titles[random.IntN(len(titles))],
		price:       "$149.00 a month",
		action:      "Upgrade",
		padding:     10 + random.IntN(4),
		borderWidth: 1,
		buttonColor: 0x2563EB,
	}
}

func (s planScene) draw() canvas {
	const sampleCount = 4
	c := newCanvas(420, 220, s.scale, 0xF3F4F6)
	card := image.Rect(30, 30, 390, 190)
	if s.shadowBlur > 0 {
		c.drawShadow(card, s.shadowBlur, 0.25)
	}
	c.fillRect(card, 0x9CA3AF)
	c.fillRect(card.Inset(s.borderWidth), 0xFFFFFF)
	c.drawStyledText(50, 70, 0x111827, s.title, s.heading)
	c.drawText(50, 105, 0x374151, s.price)
	left := 50
	for i, label := range []string{s.action, "Cancel"} {
		width := newCanvas(1, 1, s.scale, 0).drawStyledText(0, 0, 0, label, s.label) + 2*s.padding
		c.fillRoundedRect(image.Rect(left, 135, left+width, 171), 6, sampleCount, []uint32{s.buttonColor, 0x4B5563}[i])
		c.drawStyledText(left+s.padding, 158, 0xFFFFFF, label, s.label)
		left += width + 8
	}
	return c
}

// restyling is one edit to the style sheet of a planScene.
type restyling struct {
	aspect      Aspect
	description string
	apply       func(*planScene)
}

var restylings = map[string]restyling{
	"shadow":         {AspectShadow, "A shadow appeared", func(s *planScene) { s.shadowBlur = 14 }},
	"border":         {AspectBorder, "Border ", func(s *planScene) { s.borderWidth = 3 }},
	"padding":        {AspectSpacing, "Horizontal spacing grew by ", func(s *planScene) { s.padding += 6 }},
	"fill":           {AspectColor, "#2563EB became #7A2FB8", func(s *planScene) { s.buttonColor = 0x7A2FB8 }},
	"heading weight": {AspectWeight, "Text became bolder", func(s *planScene) { s.heading.file = gobold.TTF }},
	"heading size":   {AspectSize, "Text or icon grew ", func(s *planScene) { s.heading.size *= 1.2 }},
	"tracking":       {AspectSpacing, "Letter spacing became wider", func(s *planScene) { s.heading.tracking = 1 }},
	"label weight":   {AspectWeight, "Text became bolder", func(s *planScene) { s.label.file = gobold.TTF }},
	"label size":     {AspectSize, "Text or icon grew ", func(s *planScene) { s.label.size *= 1.2 }},
}

func describeRegions(c *Comparison) []string {
	var descriptions []string
	for _, region := range c.Regions {
		descriptions = append(descriptions, region.Describe()+" at "+region.String())
	}
	return descriptions
}

// forEachRestyling calls test with a few random scenes, before and after each restyling.
func forEachRestyling(t *testing.T, test func(t *testing.T, before, after planScene, change restyling)) {
	for name, change := range restylings {
		t.Run(name, func(t *testing.T) {
			for seed := range uint64(4) {
				before := newRandomPlanScene(rand.New(rand.NewPCG(seed, 2)))
				after := before
				change.apply(&after)
				test(t, before, after, change)
			}
		})
	}
}

func TestARestylingIsNamedByItsAspect(t *testing.T) {
	forEachRestyling(t, func(t *testing.T, before, after planScene, change restyling) {
		c := compareImages(t, before.draw(), after.draw())
		isNamed := func(region Region) bool {
			return region.Aspect() == change.aspect && strings.HasPrefix(region.Describe(), change.description)
		}
		isOther := func(region Region) bool { return !isNamed(region) && region.Aspect() != AspectPosition }
		if c.Status != Changed || !slices.ContainsFunc(c.Regions, isNamed) || slices.ContainsFunc(c.Regions, isOther) {
			t.Errorf("got %s with %q, expected only %q and what it moved", c.Status, describeRegions(c), change.description)
		}
		expectRestoredEqualsFresh(t, c.Baseline, c.Capture, DefaultSettings())
	})
}

func TestAnEditKeepsItsOwnRegionUnderAnyRestyling(t *testing.T) {
	edits := map[string]struct {
		row   int
		apply func(*planScene)
	}{
		"price":   {100, func(s *planScene) { s.price = "$749.00 a month" }},
		"heading": {65, func(s *planScene) { s.title = strings.Replace(s.title, "r", "k", 1) }},
		"label":   {153, func(s *planScene) { s.action = "Upgxade" }},
	}
	forEachRestyling(t, func(t *testing.T, before, after planScene, _ restyling) {
		for name, edit := range edits {
			edited := after
			edit.apply(&edited)
			c := compareImages(t, before.draw(), edited.draw())
			isEdit := func(region Region) bool {
				row := edit.row * before.scale
				return region.Aspect() == AspectContent && region.Y <= row && row < region.Y+region.Height && region.Height <= 40*before.scale
			}
			if !slices.ContainsFunc(c.Regions, isEdit) {
				t.Errorf("the edited %s has no content region among %q", name, describeRegions(c))
			}
		}
	})
}

func TestAWiderButtonIsOneChangeAndAMove(t *testing.T) {
	before := newRandomPlanScene(rand.New(rand.NewPCG(1, 2)))
	after := before
	after.action = "Upgrade now"
	c := compareImages(t, before.draw(), after.draw())
	var aspects []Aspect
	for _, region := range c.Regions {
		aspects = append(aspects, region.Aspect())
	}
	slices.Sort(aspects)
	if !slices.Equal(aspects, []Aspect{AspectContent, AspectPosition}) {
		t.Fatalf("got %q, expected the label and the move", describeRegions(c))
	}
}

func TestTheLabelOfASquareButtonIsComparedApartFromItsFrame(t *testing.T) {
	drawButton := func(size float64) canvas {
		c, label := newCanvas(200, 80, 1, 0xFFFFFF), typography{file: goregular.TTF, size: size}
		width := newCanvas(1, 1, 1, 0).drawStyledText(0, 0, 0, "Go", label) + 12
		c.fillRoundedRect(image.Rect(20, 20, 20+width, 54), 6, 4, 0x2563EB)
		c.drawStyledText(26, 43, 0xFFFFFF, "Go", label)
		return c
	}
	c := compareImages(t, drawButton(15), drawButton(18))
	if len(c.Regions) == 0 || slices.ContainsFunc(c.Regions, func(region Region) bool { return region.Aspect() == AspectContent }) {
		t.Fatalf("got %q, expected larger text and no content", describeRegions(c))
	}
}

func TestAProgressBarIsDescribedByItsLength(t *testing.T) {
	drawBar := func(length int) canvas {
		c := newCanvas(300, 60, 1, 0xFFFFFF)
		c.fillRect(image.Rect(20, 20, 280, 40), 0x9CA3AF)
		c.fillRect(image.Rect(21, 21, 279, 39), 0xE5E7EB)
		c.fillRect(image.Rect(21, 21, 21+length, 39), 0x2563EB)
		return c
	}
	expectResult(t, compareImages(t, drawBar(100), drawBar(160)), Changed, "Horizontal spacing grew by 60 px")
}

func TestAnIconThatMovesFarIsDisplaced(t *testing.T) {
	drawIcon := func(x int) canvas {
		c := newCanvas(400, 120, 1, 0xFFFFFF)
		c.drawText(x, 20+x/5, 0x111827, "@")
		return c
	}
	c := compareImages(t, drawIcon(20), drawIcon(320))
	expectResult(t, c, Changed, "Displaced 60 px down and 300 px right", "Displaced 60 px down and 300 px right")
}

func TestARecolourInventsNoInsertion(t *testing.T) {
	drawEmptyState := func(ink, fill uint32) canvas {
		c := newCanvas(420, 232, 1, 0x212529)
		c.drawStyledText(157, 96, ink, "No files yet", typography{file: gobold.TTF, size: 20})
		c.fillRoundedRect(image.Rect(170, 108, 250, 146), 6, 4, fill)
		c.drawText(186, 132, 0xFFFFFF, "Upload")
		return c
	}
	c := compareImages(t, drawEmptyState(0xDEE2E6, 0x0D6EFD), drawEmptyState(0xB4530A, 0x7A2FB8))
	recolors := slices.DeleteFunc(slices.Clone(c.Regions), func(region Region) bool { return region.Aspect() != AspectColor })
	if len(c.Edits) > 0 || len(c.Moves) > 0 || len(recolors) != 2 {
		t.Fatalf("got %q with the moves %v, expected two recolours", describeRegions(c), c.Moves)
	}
}

func TestAnEditInARearrangedAreaHasADetailRegion(t *testing.T) {
	drawPage := func(sidebarWidth int, total string) canvas {
		c := newCanvas(640, 480, 1, 0xFFFFFF)
		c.fillRect(image.Rect(0, 0, sidebarWidth, 480), 0x1E3A8A)
		for row := range 20 {
			c.fillRect(image.Rect(sidebarWidth+row, 22*row, 640-sidebarWidth/2, 22*row+1), 0xD1D5DB)
			c.drawText(sidebarWidth+20+7*row, 22*row+16, 0x111827, "Order shipped today")
		}
		c.drawText(sidebarWidth+20, 460, 0x111827, total)
		return c
	}
	c := compareImages(t, drawPage(200, "Total $49"), drawPage(80, "Total $4,900"))
	details := slices.DeleteFunc(slices.Clone(c.Regions), func(region Region) bool { return region.Measurement.Type != MeasurementDetail })
	if len(details) != 1 || !details[0].Rect().In(image.Rect(100, 440, 220, 470)) || details[0].Signature != c.FindMainRegion().Signature {
		t.Fatalf("got %q, expected one detail on the total", describeRegions(c))
	}
}

func TestSketchesAreNearOnlyForTheSameEdit(t *testing.T) {
	computeSketch := func(background uint32, text string) Sketch {
		before, after := newCanvas(120, 40, 1, background), newCanvas(120, 40, 1, background)
		before.drawText(10, 25, 0xFFFFFF, "Total 1,386")
		after.drawText(10, 25, 0xFFFFFF, text)
		return copyThroughJSON(t, compareImages(t, before, after).Regions[0].Measurement.Sketch)
	}
	reference := computeSketch(0x3B5BDB, "Total 2,750")
	if other := computeSketch(0x3958D6, "Total 2,750"); !reference.IsNear(other) {
		t.Errorf("%v is not near %v, the same edit on a darker shade", reference, other)
	}
	for _, text := range []string{"Total 2,758", "Total 2,760", "Total 2.750"} {
		if reference.IsNear(computeSketch(0x3B5BDB, text)) {
			t.Errorf("the edit to %q is near another edit", text)
		}
	}
}

func TestAMaskedLabelInARestyledRowHasNoRegion(t *testing.T) {
	before := newRandomPlanScene(rand.New(rand.NewPCG(1, 2)))
	before.scale = 1
	after := before
	after.borderWidth = 3
	after.price = "$751.00 a month"
	c := compareImages(t, before.draw(), after.draw(), func(settings *Settings) {
		settings.Ignore = []Mask{MaskFromRect(image.Rect(45, 88, 200, 112))}
	})
	if c.Status != Changed || slices.ContainsFunc(c.Regions, func(region Region) bool { return region.Aspect() == AspectContent }) {
		t.Fatalf("got %s with %q, expected no content", c.Status, describeRegions(c))
	}
}

func TestAPageInAMediumWeightFails(t *testing.T) {
	drawPage := func(file []byte) canvas {
		c := newCanvas(480, 260, 1, 0xFFFFFF)
		for row := range 10 {
			c.drawStyledText(16, 28+24*row, 0x111827, "Export the monthly report for your team", typography{file: file, size: 16})
		}
		return c
	}
	expectResult(t, compareImages(t, drawPage(goregular.TTF), drawPage(gomedium.TTF)), Changed)
}
