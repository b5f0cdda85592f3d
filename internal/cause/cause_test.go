package cause

import (
	"fmt"
	"image"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"redline/compare"
	"redline/compare/textstyle"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// newItems returns a failing item for each list of regions.
func newItems(regionLists ...[]compare.Region) []queue.Item {
	items := make([]queue.Item, len(regionLists))
	for i, regions := range regionLists {
		items[i].Shot = shot.Name(fmt.Sprintf("shot-%d", i))
		items[i].Result.Result = compare.NewResult(compare.Changed, compare.VerdictFail, image.Pt(800, 600))
		items[i].Regions = regions
	}
	return items
}

// newRegion returns a region of 100×20 pixels whose signature depends on its measurement, as a style's does.
func newRegion(x, y int, kind compare.Kind, measurement compare.Measurement) compare.Region {
	box := compare.Box{X: x, Y: y, Width: 100, Height: 20}
	return compare.Region{Box: box, Kind: kind, Measurement: measurement, Signature: compare.Signature(fmt.Sprint(measurement))}
}

func newRecolor(before, after uint8) compare.Region {
	change := compare.ColorChange{Before: compare.Color{R: before, A: 255}, After: compare.Color{B: after, A: 255}}
	return newRegion(0, 0, compare.KindRecolored, compare.Measurement{Type: compare.MeasurementSubstitution, Substitution: change})
}

func newCorner(before, after int) compare.Region {
	radii := compare.RadiusChange{Before: before, After: after}
	return newRegion(0, 0, compare.KindChanged, compare.Measurement{Type: compare.MeasurementCorner, Corner: radii})
}

func newText(property, alternative textstyle.Property, widthPercent int) compare.Region {
	text := compare.TextChange{Property: property, Alternative: alternative, WidthPercent: widthPercent, WeightPercent: 100}
	return newRegion(0, 0, compare.KindChanged, compare.Measurement{Type: compare.MeasurementText, Text: text})
}

func newDisplacement(x, y, dx, dy int) compare.Region {
	return newRegion(x, y, compare.KindDisplaced, compare.Measurement{Type: compare.MeasurementOffset, Offset: compare.Offset{DX: dx, DY: dy}})
}

func newEdit(signature compare.Signature) compare.Region {
	region := newRegion(0, 300, compare.KindChanged, compare.Measurement{Type: compare.MeasurementSize, Size: compare.Size{Width: 100, Height: 20}})
	region.Signature = signature
	return region
}

func moveRight(region compare.Region, distance int) compare.Region {
	region.X += distance
	return region
}

// summarizeCauses returns each cause's aspect and number of regions.
func summarizeCauses(causes []record.Cause) []string {
	var summaries []string
	for _, cause := range causes {
		summaries = append(summaries, fmt.Sprint(cause.Aspect, " ", cause.RegionCount))
	}
	return summaries
}

func TestRegionsAreGroupedByWhatTheirAuthorChanged(t *testing.T) {
	type regions = []compare.Region
	size, font := textstyle.PropertySize, textstyle.PropertyFont
	threeColors := regions{newRecolor(10, 50), newRecolor(40, 100), newRecolor(70, 150)}
	fourColors := append(slices.Clone(threeColors), newRecolor(100, 200))
	for name, test := range map[string]struct {
		shots    [][]compare.Region
		expected []string
	}{
		"near radii":                  {[]regions{{newCorner(5, 20), newCorner(6, 19)}, {newCorner(6, 20), newCorner(6, 8)}}, []string{"corner 1", "corner 3"}},
		"equal edits only":            {[]regions{{newEdit("a")}, {newEdit("a")}, {newEdit("b")}}, []string{"content 1", "content 2"}},
		"fragments of one edit":       {[]regions{{newEdit("a"), moveRight(newEdit("b"), 120), moveRight(newEdit("c"), 500)}}, []string{"content 2", "content 1"}},
		"an edit beside a shared one": {[]regions{{newEdit("a"), moveRight(newEdit("b"), 120)}, {newEdit("a")}}, []string{"content 1", "content 2"}},
		"two themes of one colour":    {[]regions{{newRecolor(10, 99)}, {newRecolor(10, 99)}, {newRecolor(200, 99)}, {newRecolor(200, 98)}, {newRecolor(200, 98)}}, []string{"color 1", "color 4"}},
		"three colours":               {[]regions{threeColors, threeColors}, []string{"color 2", "color 2", "color 2"}},
		"a palette and a mistake":     {[]regions{fourColors, fourColors, {newRecolor(200, 250)}}, []string{"color 1", "color 8"}},
		"two sizes":                   {[]regions{{newText(size, "", 114), newText(size, "", 116)}, {newText(size, "", 150)}}, []string{"size 1", "size 2"}},
		"a wider typeface":            {[]regions{{newText(font, "", 110), newText(font, "", 111), newText(font, "", 112)}, {newText(size, font, 110)}}, []string{"font 4"}},
		"a lone typeface":             {[]regions{{newText(font, "", 103)}, {newText(font, "", 104)}}, []string{"content 1", "content 1"}},
		"pushed content":              {[]regions{{newText(size, "", 120), newDisplacement(110, 0, 9, 0), newDisplacement(0, 40, 0, 3)}}, []string{"size 3"}},
		"a nudge in another row":      {[]regions{{newText(size, "", 120), newDisplacement(110, 200, 3, 0)}, {newText(size, "", 120)}}, []string{"position 1", "size 2"}},
		"a recolour moves nothing":    {[]regions{{newRecolor(10, 99), newDisplacement(110, 0, 3, 0)}, {newRecolor(10, 99)}}, []string{"position 1", "color 2"}},
	} {
		if actual := summarizeCauses(GroupCauses(newItems(test.shots...))); !slices.Equal(actual, test.expected) {
			t.Errorf("%s: got %q, expected %q", name, actual, test.expected)
		}
	}
}

func TestEachShotsLargestEditComesBeforeAnySecondOne(t *testing.T) {
	small := moveRight(newEdit("small"), 600)
	small.Width = 10
	var actual []compare.Signature
	for _, cause := range GroupCauses(newItems([]compare.Region{small, newEdit("large")}, []compare.Region{newEdit("other")})) {
		actual = append(actual, cause.Example.Signature)
	}
	if expected := []compare.Signature{"large", "other", "small"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestRedrawnTextIsTheLastCauseWithItsWorstGlyphFirst(t *testing.T) {
	items := newItems(nil, nil, []compare.Region{newCorner(6, 20), newCorner(6, 20)})
	for i, score := range []int{40, 90} {
		items[i].Status, items[i].Verdict = compare.Redrawn, compare.VerdictWarn
		items[i].RedrawnGlyphs = []compare.RedrawnGlyph{{Box: compare.Box{X: score, Width: 8, Height: 8}, Score: score}}
	}
	causes := GroupCauses(items)
	if !slices.Equal(summarizeCauses(causes), []string{"corner 2", "redrawn 0"}) || len(causes[1].Shots) != 2 || causes[1].Occurrences[0].Box.X != 90 {
		t.Fatalf("got %+v", causes)
	}
}

func TestCausesDependOnNeitherTheOrderOfShotsNorOtherDecisions(t *testing.T) {
	listMembership := func(items []queue.Item) map[record.CauseID]int {
		counts := map[record.CauseID]int{}
		for _, cause := range GroupCauses(items) {
			counts[cause.ID] = cause.RegionCount
		}
		return counts
	}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		regionLists := make([][]compare.Region, 2+random.IntN(10))
		for i := range regionLists {
			regionLists[i] = []compare.Region{
				newRecolor(uint8(random.IntN(12)), uint8(random.IntN(30))),
				newCorner(random.IntN(4), 16+random.IntN(8)),
				newText(textstyle.PropertySize, "", 110+random.IntN(30)),
			}
		}
		items := newItems(regionLists...)
		expected := listMembership(items)
		random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
		if actual := listMembership(items); !reflect.DeepEqual(actual, expected) {
			t.Fatalf("seed %d: after shuffling, got %v, expected %v", seed, actual, expected)
		}
		approved := GroupCauses(items)[0]
		changes := record.NewChangeSet(approved.Occurrences)
		for i, item := range items {
			items[i] = item.WithAccepted(changes[item.Shot]...)
		}
		delete(expected, approved.ID)
		if actual := listMembership(items); !reflect.DeepEqual(actual, expected) {
			t.Fatalf("seed %d: after approving %s, got %v, expected %v", seed, approved.ID, actual, expected)
		}
	}
}
