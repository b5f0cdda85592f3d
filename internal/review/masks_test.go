package review

import (
	"image"
	"path/filepath"
	"testing"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/testpage"
)

func (f fixture) expectMaskUnused(name shot.Name, mask *baseline.Mask, expected bool) {
	f.Helper()
	history, err := f.service.Baselines.LoadMaskHistory()
	f.RequireNoError(err)
	if actual := history.IsUnused(name, *mask); actual != expected {
		f.Fatalf("after %d runs, %v is unused: %t, expected %t", len(f.listRuns()), mask, actual, expected)
	}
}

func TestAMaskIsUnusedAfterTwentyRunsWithoutAChange(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Banner: 40})
	f.WritePair("cart", page{Rows: 2}, page{Rows: 2, Clock: "10:26:53"})
	price := newOwnMask(page{}.PriceBox())
	clock := newSharedMask(testpage.ClockBox)
	logo := newSharedMask(image.Rect(0, 0, 100, 40))
	f.checkCaptures()
	for _, mask := range []*baseline.Mask{price, clock, logo} {
		f.addMask("home", mask)
	}
	for range baseline.UnusedRunCount - 1 {
		f.checkCaptures()
	}
	f.expectMaskUnused("home", price, false)

	f.checkCaptures()
	f.expectMaskUnused("home", price, true)
	f.expectMaskUnused("cart", logo, true)
	f.expectMaskUnused("home", clock, false) // it covers a change on cart

	f.WriteFile("captures/home.png", page{Banner: 40, Price: "$78.00"}.PNG())
	f.checkCaptures()
	f.expectMaskUnused("home", price, false)
}

func TestADesignExportIsSetReplacedAndUndone(t *testing.T) {
	f := newFixture(t)
	f.WriteFile("captures/shop/home.png", page{}.PNG())
	f.checkCaptures()
	downloads := testpage.NewProject(t)
	setExport := func(data []byte) error {
		downloads.WriteFile("Home@2x.PNG", data)
		_, err := f.service.Decisions.SetDesignExport(f.Context(), "shop/home", filepath.Join(downloads.Dir, "Home@2x.PNG"))
		return err
	}
	expectResult := func(reference record.ReferenceKind, status compare.Status) {
		t.Helper()
		if item := f.loadItem("shop/home"); item.Reference != reference || item.Status != status {
			t.Fatalf("the shot is %s against %q, expected %s against %q", item.Status, item.Reference, status, reference)
		}
	}

	f.expectErrorContaining(setExport([]byte("not an image")), "Home@2x.PNG: ")
	f.RequireNoError(setExport(page{Price: "$78.00"}.PNG()))
	expectResult(record.ReferenceDesignExport, compare.Changed)
	f.RequireNoError(setExport(page{}.PNG()))
	expectResult(record.ReferenceDesignExport, compare.Identical)
	f.undoDecision()
	f.expectImage("design-exports/shop/home.png", page{Price: "$78.00"})
	f.undoDecision()
	expectResult("", compare.New)
	if f.ReadFile("redline.yaml") != nil {
		t.Error("undo left the references setting")
	}

	f.WriteFile("redline.yaml", []byte("references: ../designs"))
	f.expectErrorContaining(setExport(page{}.PNG()), "outside the project")
}
