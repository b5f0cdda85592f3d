package ui

import (
	"bytes"
	"fmt"
	"testing"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/testpage"
	"redline/ui/state"
)

func TestADroppedReportFromAnotherBranchAsksOnce(t *testing.T) {
	project, report := testpage.NewProject(t), testpage.NewProject(t)
	before, after := page{}.PNG(), page{Price: "$78.00"}.PNG()
	project.WriteFile("baselines/a.png", before)
	project.WriteFile("baselines/b.png", before)
	project.InitRepository()
	report.WriteFile("images/"+string(record.HashBytes(after))+".png", after)
	report.WriteFile("summary.json", fmt.Appendf(nil, `{"format": 1, "run": {"branch": "sale"}, "results": [
		{"shot": "a", "capture": {"path": "a.png", "sha256": %q}}, {"shot": "b", "capture": {"path": "b.png", "sha256": %[1]q}}]}`, record.HashBytes(after)))
	d := newWindowDriver(project, 1)
	d.waitUntil("the empty project", func() bool { return d.app.Session.Screen == state.ScreenReview && !d.app.Session.Loading })
	fyne.DoAndWait(func() { d.app.OpenPaths([]string{report.Dir}) })
	d.waitForShot("a", compare.Changed)

	d.clickControl("Approve")
	d.clickControl("Cancel")
	d.waitForShot("a", compare.Changed)
	d.waitForUndecidedCount(2)
	if !bytes.Equal(d.ReadFile("baselines/a.png"), before) {
		t.Fatal("cancelling approved it")
	}
	d.clickControl("Approve")
	d.clickControl("Approve anyway")
	d.waitForShot("b", compare.Changed)
	d.clickControl("Approve")
	d.waitUntil("CI's bytes", func() bool {
		return bytes.Equal(d.ReadFile("baselines/a.png"), after) && bytes.Equal(d.ReadFile("baselines/b.png"), after)
	})
}
