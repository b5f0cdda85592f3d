package ui

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/testpage"
	"redline/ui/state"
	"redline/ui/widgets"
)

func TestABranchIsReviewedInARepositoryThatIsNotSetUp(t *testing.T) {
	project := testpage.NewProject(t)
	before, after := page{}.PNG(), page{Price: "$78.00"}.PNG()
	project.WriteFile("shots/home.png", before)
	project.InitRepository()
	project.RunGit("switch", "--quiet", "--create", "feature")
	d := newWindowDriver(project, 1)
	waitForDialog := func() {
		t.Helper()
		d.waitUntil("the dialog", func() bool { return d.dialogs.IsModalOpen() })
	}

	d.waitUntil("the setup screen", func() bool { return d.app.Session.Screen == state.ScreenSetup })
	d.pressKeys("ctrl+b")
	waitForDialog()
	d.pressKeys("x", "Return")
	d.waitUntil("the dialog to stay for another try", func() bool { return d.dialogs.IsModalOpen() && d.app.Session.Screen == state.ScreenSetup })
	d.pressKeys("BackSpace", "m", "a", "i", "n", "Return")
	d.waitUntil("an empty run", func() bool {
		_, found := d.app.Queue.DisplayedRun()
		return found && len(d.app.Queue.Items) == 0
	})

	d.WriteFile("shots/home.png", after)
	d.WriteFile("shots/new.png", page{Rows: 3}.PNG())
	d.pressKeys("ctrl+b")
	waitForDialog()
	d.pressKeys("Return")
	d.waitForShot("shots/home", compare.Changed)

	// The watcher's run does not replace the branch's.
	d.WriteFile("captures/other.png", before)
	d.waitUntil("the watcher's run", func() bool { return len(d.app.Queue.StoredRuns) == 3 })
	d.waitForUndecidedCount(2)

	d.pressKeys("r")
	d.clickControl("Restore the old image")
	d.clickControl("Reject")
	d.waitUntil("the old bytes", func() bool {
		return bytes.Equal(d.ReadFile("shots/home.png"), before) && d.app.Queue.ItemByName("shots/home").Restored
	})
	d.waitForShot("shots/new", compare.New)
	d.pressKeys("a")
	d.waitForUndecidedCount(0)
	if status := d.RunGit("status", "--porcelain"); status != "?? shots/new.png\n" {
		t.Fatalf("git status is %q, expected only the added image", status)
	}
	d.pressKeys("ctrl+z")
	d.waitForUndecidedCount(1)
	d.pressKeys("ctrl+z")
	d.waitUntil("the branch's bytes", func() bool { return bytes.Equal(d.ReadFile("shots/home.png"), after) })
	d.waitForUndecidedCount(2)
}

func TestARepositoryIsClonedAndItsBranchReviewedWithoutACheckout(t *testing.T) {
	const baselinePath = "tests/shop.spec.ts-snapshots/home-linux.png"
	upstream := testpage.NewProject(t)
	upstream.WriteFile(baselinePath, page{}.PNG())
	upstream.InitRepository()
	upstream.RunGit("switch", "--quiet", "--create", "price")
	upstream.WriteFile(baselinePath, page{Price: "$78.00"}.PNG())
	upstream.RunGit("commit", "--quiet", "--all", "--message", "Raise the <b>price</b>")
	upstream.RunGit("switch", "--quiet", "main")
	t.Setenv("HOME", t.TempDir())
	d := newWindowDriver(testpage.NewProject(t), 1)
	d.clickControl("Cancel")
	d.clickControl("Clone a repository…")
	d.waitUntil("the dialog", d.dialogs.IsModalOpen)
	fyne.DoAndWait(func() { d.fyneWindow.Canvas().Focused().(*widgets.TextField).SetText(upstream.Dir) })
	d.clickControl("Clone")

	d.locateControl("1 baseline")
	d.clickControl("Review origin/price")
	d.waitForShot(strings.TrimSuffix(baselinePath, ".png"), compare.Changed)
	d.pressKeys("a")
	d.waitForUndecidedCount(0)
	d.clickControl("Branches")
	d.locateControl("Review origin/price")
	if texts := d.collectTexts(); !slices.Contains(texts, "Raise the <b>price</b>") || !slices.Contains(texts, "Reviewed") {
		t.Errorf("the list displays %q", texts)
	}
	clone := testpage.Project{TB: t, Dir: filepath.Join(state.SuggestCloneDirectory(), filepath.Base(upstream.Dir))}
	if status := clone.RunGit("status", "--porcelain", "--branch"); status != "## main...origin/main\n" {
		t.Errorf("git status is %q, expected an unchanged checkout of main", status)
	}
}
