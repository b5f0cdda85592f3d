package state

import (
	"testing"

	"redline/compare"
	"redline/internal/check"
	"redline/internal/config"
	"redline/internal/review"
	"redline/internal/source"
	"redline/internal/testpage"
)

// openBranch reviews a branch that changes the clock on two pages, and recolours a button on the second.
func openBranch(t *testing.T) driver {
	d := newDriver(t)
	teal := testpage.ColorFromHex(0x28A779)
	d.WriteFile("redline.yaml", []byte("shift: 8\n"))
	d.WriteFile("a.png", page{}.PNG())
	d.WriteFile("b.png", page{}.PNG())
	d.InitRepository()
	d.WriteFile("a.png", page{Clock: "10:26:53"}.PNG())
	d.WriteFile("b.png", page{Clock: "10:26:53", ButtonColor: teal}.PNG())
	service, err := review.Open(d.Dir)
	d.RequireNoError(err)
	branch, err := source.ResolveBranch(t.Context(), service.Project, "HEAD")
	d.RequireNoError(err)
	_, err = service.Runs.CheckSource(t.Context(), branch, review.RunOptions{})
	d.RequireNoError(err)
	d.openProject(2)
	return d
}

func TestAfterASharedChangeTheNextShotOpensAtItsOwn(t *testing.T) {
	d := openBranch(t)
	d.app.ShotCauses.ApproveSelected()
	d.waitUntil("the next shot", func() bool { return d.app.List.Current == "b" && d.app.Comparison.IsLoaded() })
	if region, _ := d.app.Comparison.CurrentRegion(); !region.Rect().Overlaps(page{}.ButtonBox()) {
		t.Errorf("it opened at %v", region)
	}
	if expected := "Approved one change on 2 shots, with more to review on 1."; d.app.Toasts.Current.Text != expected {
		t.Errorf("the toast says %q", d.app.Toasts.Current.Text)
	}
}

func TestSettingsArePreviewedOnABranchAndThenApplied(t *testing.T) {
	d := openBranch(t)
	edit := config.SettingsEdit{Values: config.Values{"fail_pct": "50"}}
	effects, err := d.app.Session.service.Runs.PreviewEdit(t.Context(), d.app.Queue.Items, check.Edit{Settings: edit})
	d.RequireNoError(err)
	if len(effects) != 2 || effects[0].After.Status != compare.Match {
		t.Fatalf("got %+v", effects)
	}
	d.app.Settings.SaveEdit(edit)
	d.waitUntil("the new verdicts", func() bool { return d.app.Queue.RunID == 2 && d.currentStatus() == compare.Match })
}

func TestABranchOpensAgainAtItsShot(t *testing.T) {
	d := openBranch(t)
	d.app.CloseProject()
	d.app.OpenProject(d.Dir, "b")
	d.waitUntil("the run", d.app.Comparison.IsLoaded)
	if d.app.List.Current != "b" {
		t.Fatalf("at %s", d.app.List.Current)
	}
}

func TestAChangeThatWasApprovedOnAnUnfinishedShotIsNotShownAgain(t *testing.T) {
	d := openBranch(t)
	d.app.ShotCauses.ApproveSelected()
	d.app.Checks.ReviewBranch("HEAD", d.RequireNoError)
	d.waitUntil("the second run", func() bool { return d.app.Queue.Outline.Summary.Run.ID == 2 })
	outline := &d.app.Queue.Outline
	if shown, earlier := outline.ListMarkedEntries(MarkAny), outline.ListMarkedEntries(MarkApprovedEarlier); len(shown) != 1 || len(earlier) != 1 {
		t.Fatalf("%d changes are shown and %d were approved earlier, expected one of each", len(shown), len(earlier))
	}
}
