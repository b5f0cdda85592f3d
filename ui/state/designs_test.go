package state

import (
	"image"
	"image/png"
	"path/filepath"
	"testing"

	"redline/compare"
	"redline/internal/testpage"
	"redline/ui/scene"
)

// writeDoubleSizeExport writes design at twice its size, outside the project, and returns the file's path.
func writeDoubleSizeExport(t *testing.T, design page) string {
	original := design.Raster()
	downloads := testpage.NewProject(t)
	downloads.WriteFile("Home@2x.png", testpage.EncodePNG(compare.ScaleImage(original, original.Size().Mul(2)), png.BestSpeed))
	return filepath.Join(downloads.Dir, "Home@2x.png")
}

// expectNudgeAndSwap requires a scene whose first image is a design with Rows: 3, at its capture's size.
func (d driver) expectNudgeAndSwap() {
	d.Helper()
	comparison := &d.app.Comparison
	labels := comparison.Scene.Labels
	corner := page{Rows: 3}.ButtonBox().Min.Add(image.Pt(3, 3))
	_, buttonColor, _ := comparison.Scene.Frame(true).PixelAt(scene.Before, corner)
	if sizes := comparison.Scene.Comparison; sizes.Baseline.Size() != sizes.Capture.Size() || len(sizes.Moves) > 0 {
		d.Fatalf("the sizes are %v and %v, with the moves %v", sizes.Baseline.Size(), sizes.Capture.Size(), sizes.Moves)
	}
	d.app.Designs.Adjust(func(adjustment *scene.Adjustment) { adjustment.Nudge = image.Pt(-9, -20) })
	d.app.Designs.Adjust(func(adjustment *scene.Adjustment) { adjustment.Swapped = true })
	d.waitUntil("the swap", func() bool { return comparison.Scene.Labels[scene.After] == labels[scene.Before] })
	if _, actual, _ := comparison.Scene.Frame(true).PixelAt(scene.After, corner.Add(image.Pt(-9, -20))); actual != buttonColor {
		d.Errorf("the nudged design has %v, expected %v", actual, buttonColor)
	}
}

func TestADroppedExportIsScaledAdjustedAndUndone(t *testing.T) {
	d := newDriver(t)
	d.WritePair("cart", page{}, page{Price: "$78.00"})
	d.WritePair("home", page{Rows: 3}, page{Rows: 3})
	d.openProject(2)
	export := writeDoubleSizeExport(t, page{Rows: 3})

	d.app.OpenDroppedPaths([]string{export}, "home")
	d.waitUntil("the export", d.app.Designs.ShowsPair)
	if pair := d.app.Comparison.Pair; d.app.List.Current != "home" || pair[scene.Before].Size != pair[scene.After].Size.Mul(2) {
		t.Fatalf("%s is displayed with %+v", d.app.List.Current, pair)
	}
	d.expectNudgeAndSwap()
	if d.currentStatus() != compare.Identical {
		t.Errorf("the export made the shot %s, although it has a baseline", d.currentStatus())
	}
	d.app.Decisions.UndoDecision()
	d.waitUntil("the baseline", func() bool { return !d.app.Designs.ShowsPair() && !d.app.Comparison.ShowsExport })

	designs := testpage.NewProject(t)
	designs.WriteFile("home@2x.png", page{Rows: 3}.PNG())
	d.app.Designs.SetExportDirectory(designs.Dir)
	d.waitUntil("the directory's export", func() bool { return d.app.Comparison.DesignExport.Width > 0 })
}

func TestTwoDroppedImagesAreScaledAndAdjusted(t *testing.T) {
	d := newDriver(t)
	d.WriteFile("home.png", page{Rows: 3}.PNG())
	d.app.OpenDroppedPaths([]string{writeDoubleSizeExport(t, page{Rows: 3}), filepath.Join(d.Dir, "home.png")}, "")
	d.waitUntil("the pair", d.app.Designs.ShowsPair)
	d.expectNudgeAndSwap()
}
