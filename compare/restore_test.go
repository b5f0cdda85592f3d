package compare

import (
	"encoding/json"
	"errors"
	"image"
	"image/draw"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"redline/compare/align"
	"redline/compare/raster"
)

// failer is the part of testing.T that rapid.T has too.
type failer interface {
	Helper()
	Fatalf(format string, arguments ...any)
}

func copyThroughJSON[T any](t failer, value T) (decoded T) {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(encoded, &decoded)
	}
	if err != nil {
		t.Fatalf("copying %+v through JSON: %v", value, err)
	}
	return decoded
}

func expectRestoredEqualsFresh(t failer, baseline, capture *raster.Image, settings Settings) {
	t.Helper()
	fresh, err := DiffImages(baseline, capture, settings)
	if err != nil {
		t.Fatalf("comparing: %v", err)
	}
	restored, err := RestoreComparison(baseline, capture, settings, copyThroughJSON(t, fresh.Result))
	if err != nil {
		t.Fatalf("restoring: %v", err)
	}
	isMissing := func(edit align.Edit) bool { return !slices.Contains(restored.Edits, edit) }
	switch {
	case !reflect.DeepEqual(restored.Result, fresh.Result):
		t.Fatalf("the result is %+v, expected %+v", restored.Result, fresh.Result)
	case !restored.Layout.Equal(fresh.Layout) || !slices.Equal(restored.Masked, fresh.Masked):
		t.Fatalf("the layout is %+v with masks %v, expected %+v with %v", restored.Layout, restored.Masked, fresh.Layout, fresh.Masked)
	case len(restored.Edits) != len(fresh.Edits) || slices.ContainsFunc(fresh.Edits, isMissing):
		t.Fatalf("the edits are %+v, expected %+v", restored.Edits, fresh.Edits)
	case !restored.Baseline.Equal(fresh.Baseline) || !restored.Capture.Equal(fresh.Capture):
		t.Fatalf("the images to display differ")
	}
	for _, showNoise := range []bool{false, true} {
		if !restored.RenderDiff(showNoise).Equal(fresh.RenderDiff(showNoise)) {
			t.Fatalf("DiffImage(%t) differs for %+v", showNoise, fresh.Result)
		}
	}
}

func TestRestoredComparisonDrawsTheSameDiff(t *testing.T) {
	addFixedButton := func(content, label page) image.Image {
		img := content.Draw()
		draw.Draw(img, image.Rect(430, 528, 570, 564), label.Draw(), label.ButtonBox().Min, draw.Src)
		return img
	}
	pairs := map[string][2]image.Image{
		"identical":             {page{}.Draw(), page{}.Draw()},
		"moved":                 {page{}.Draw(), page{Padding: 4}.Draw()},
		"inserted and removed":  {page{ExtraRow: 8}.Draw(), page{Banner: 84, Price: "$78.00"}.Draw()},
		"changed fixed element": {addFixedButton(page{}, page{}), addFixedButton(page{Padding: 4}, page{Bold: true})},
	}
	for name, addNoise := range noiseSources {
		pairs[name] = [2]image.Image{page{}.Draw(), addNoise(page{Price: "$78.00", Banner: 60})}
	}
	for name, pinned := range listPinnedChanges() {
		pairs[name] = [2]image.Image{pinned.baseline, pinned.capture}
	}
	for name, pair := range pairs {
		t.Run(name, func(t *testing.T) {
			expectRestoredEqualsFresh(t, raster.FromImage(pair[0]), raster.FromImage(pair[1]), DefaultSettings())
		})
	}
	t.Run("wide gamut", func(t *testing.T) {
		expectRestoredEqualsFresh(t, drawDisplayP3(0xFF0000), drawDisplayP3(0xF50000), DefaultSettings())
	})
}

func TestRestoredComparisonEqualsFreshForRandomPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		baseline, capture := drawRandomPair(t)
		settings := drawRandomSettings(t)
		settings.Size = rapid.SampledFrom([]SizeRule{SizeAlign, SizeAlign, SizeAlign, SizeScale}).Draw(t, "size")
		if rapid.Bool().Draw(t, "isMasked") {
			settings.Ignore = []Mask{MaskFromRect(drawRandomBox(t, baseline.Rect))}
		}
		expectRestoredEqualsFresh(t, raster.FromImage(baseline), raster.FromImage(capture), settings)
	})
}

func TestRestoreComparisonMarksOnlyStoredRegions(t *testing.T) {
	first, second := image.Rect(10, 10, 20, 20), image.Rect(60, 60, 90, 70)
	fresh := compareImages(t, drawGraySquare(0), drawGraySquare(0, first, second))
	stored := fresh.Result
	stored.Regions = stored.Regions[:1]
	restored, err := RestoreComparison(fresh.Baseline, fresh.Capture, DefaultSettings(), stored)
	if err != nil {
		t.Fatal(err)
	}
	if restored.changed.CountIn(first) != 100 || restored.changed.Count() != 100 {
		t.Fatalf("%d pixels are marked, expected the 100 in %v", restored.changed.Count(), first)
	}
}

func TestRestoreComparisonRejectsUnusableResults(t *testing.T) {
	fresh := compareImages(t, page{}.Draw(), page{Banner: 84}.Draw())
	for name, corrupt := range map[string]func(*Result){
		"another size":              func(r *Result) { r.Height++ },
		"column outside capture":    func(r *Result) { r.Columns[0].Right = 5000 },
		"run outside baseline":      func(r *Result) { r.Columns[0].Runs[0].DY = 5000 },
		"block without measurement": func(r *Result) { r.Regions[0].Measurement = Measurement{} },
	} {
		stored := copyThroughJSON(t, fresh.Result)
		corrupt(&stored)
		if _, err := RestoreComparison(fresh.Baseline, fresh.Capture, DefaultSettings(), stored); !errors.Is(err, ErrNotRestorable) {
			t.Errorf("%s: got the error %v, expected ErrNotRestorable", name, err)
		}
	}
}
