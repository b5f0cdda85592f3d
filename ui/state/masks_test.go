package state

import (
	"testing"

	"redline/compare"
	"redline/internal/baseline"
)

func TestMasksAreEditedAndUndoneInABranchReview(t *testing.T) {
	d := newDriver(t)
	d.WriteFile("shots/home.png", page{}.PNG())
	d.WriteFile("redline.yaml", []byte("shift: 8"))
	d.InitRepository()
	d.RunGit("switch", "--quiet", "--create", "feature")
	d.WriteFile("shots/home.png", page{Clock: "10:26:53"}.PNG())
	d.app.OpenProject(d.Dir, "")
	d.waitUntil("the project", d.app.Session.IsReviewScreen)
	d.app.Checks.ReviewBranch("main", d.RequireNoError)
	masks, comparison := &d.app.Masks, &d.app.Comparison
	waitForState := func(status compare.Status, maskCount int) {
		t.Helper()
		d.waitUntil(string(status), func() bool {
			return d.currentStatus() == status && comparison.IsLoaded() && len(comparison.Masks) == maskCount && masks.CanEdit()
		})
	}
	waitForState(compare.Changed, 0)

	masks.IgnoreCurrentRegion()
	waitForState(compare.Match, 1)
	renamed := comparison.Masks[0]
	renamed.Name = "Clock"
	masks.ApplyEdit(baseline.MaskEdit{Shot: d.app.List.Current, Remove: new(comparison.Masks[0]), Add: &renamed})
	d.waitUntil("the name", func() bool { return len(comparison.Masks) == 1 && comparison.Masks[0].Name == "Clock" })
	d.app.Decisions.UndoDecision()
	d.app.Decisions.UndoDecision()
	waitForState(compare.Changed, 0)

	masks.IgnoreExactly()
	waitForState(compare.Match, 1)
	d.WriteFile("shots/home.png", page{Clock: "10:26:58"}.PNG())
	d.app.Checks.ReviewBranch("main", d.RequireNoError)
	waitForState(compare.Changed, 1)
}
