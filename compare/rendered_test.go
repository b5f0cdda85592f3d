package compare

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// compareRenderedPair compares two screenshots that package corpus took, for what depends on Chromium's own rasteriser.
func compareRenderedPair(t *testing.T, name string) Result {
	t.Helper()
	readSide := func(side string) File {
		data, err := os.ReadFile(filepath.Join("testdata", "rendered", name+"-"+side+".png"))
		if err != nil {
			t.Fatal(err)
		}
		return File{Data: data}
	}
	result, err := DiffFiles(readSide("before"), readSide("after"), DefaultSettings())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAnEditIsFoundAmongTextThatItMovedByAFraction(t *testing.T) {
	editedGlyph := image.Rect(99, 26, 104, 42)
	if regions := compareRenderedPair(t, "wider-glyph").Regions; len(regions) != 1 || !regions[0].Rect().Overlaps(editedGlyph) {
		t.Fatalf("got %v, expected one region at %v", regions, editedGlyph)
	}
}

func TestANewColorOfLCDTextIsARecolor(t *testing.T) {
	regions := compareRenderedPair(t, "text-color").Regions
	if len(regions) == 0 || slices.ContainsFunc(regions, func(region Region) bool { return region.Aspect() != AspectColor }) {
		t.Fatalf("got %+v, expected only recolours", regions)
	}
}
