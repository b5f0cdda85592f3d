package state

import (
	"bytes"
	"image"
	"slices"
	"strings"
	"testing"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/ui/scene"
)

func TestRowsAreGroupedByDirectoryWorstFirst(t *testing.T) {
	d := newDriver(t)
	d.WritePair("a/same", page{}, page{})
	d.WritePair("a/moved", page{}, page{Padding: 4})
	d.WritePair("b/price@phone", page{}, page{Price: "$78.00"})
	d.WritePair("top", page{}, page{Price: "$78.00"})
	d.openProject(4)
	if expected := "Flagged, b, b/price@phone, top, a, a/moved, Passed, a, a/same"; d.formatRows() != expected {
		t.Fatalf("got %s", d.formatRows())
	}
	for expected, filter := range map[string]Filter{
		"Flagged, b, b/price@phone": {Variant: new(shot.Variant("phone"))},
		"Flagged, a, a/moved":       {Status: compare.Moved},
		"Passed, a, a/same":         {Search: "SAME a/"},
	} {
		d.app.List.UpdateFilter(func(f *Filter) { *f = filter })
		if d.formatRows() != expected || !strings.HasSuffix(expected, string(d.app.List.Current)) {
			t.Errorf("got %s, at %s", d.formatRows(), d.app.List.Current)
		}
	}
}

func TestApprovingAdvancesImmediatelyButRequiresALoadedShot(t *testing.T) {
	d := newDriver(t)
	for i, name := range []string{"a", "b", "c", "d"} {
		d.WritePair(name, page{}, page{Banner: 30 + i})
	}
	d.openProject(4)
	d.app.Approvals.ApproveTargets()
	if d.app.List.Current != "b" || !d.app.Queue.ItemByName("a").Approved {
		t.Fatalf("at %s", d.app.List.Current)
	}
	d.app.List.OpenShot("d") // which was not prefetched
	d.app.Approvals.ApproveTargets()
	d.waitUntil("the decision", d.app.Comparison.IsLoaded)
	if remaining, total := d.app.Queue.CountUndecided(); remaining != 3 || total != 4 || !bytes.Equal(d.ReadFile("baselines/a.png"), d.ReadFile("captures/a.png")) {
		t.Fatalf("%d of %d are left", remaining, total)
	}
}

func TestABulkDecisionIsOneStepThatSurvivesARestart(t *testing.T) {
	d := newDriver(t)
	for i, name := range []string{"a", "b", "c"} {
		d.WritePair(name, page{}, page{Banner: 30 + i})
	}
	d.openProject(3)
	d.app.List.SelectRange("b")
	d.app.Approvals.ApproveTargets()
	d.waitUntil("the approval", func() bool { return d.app.Runs.undoTarget.ID != 0 })
	d.app.CloseProject()
	d.openProject(3)
	if d.app.List.Current != "c" || len(d.app.Queue.StoredRuns) != 1 {
		t.Fatalf("at %s, with %d runs", d.app.List.Current, len(d.app.Queue.StoredRuns))
	}
	d.app.Decisions.UndoDecision()
	d.waitUntil("the undo", func() bool { return d.undecidedCount() == 3 })
}

func TestAMaskedShotPassesAndKeepsItsListPosition(t *testing.T) {
	d := newDriver(t)
	d.WritePair("a", page{}, page{Clock: "10:26:53"})
	d.WritePair("b", page{}, page{Banner: 40})
	d.openProject(2)
	d.app.Masks.IgnoreCurrentRegion()
	d.waitUntil("the verdict", func() bool { return d.currentStatus() == compare.Match })
	if d.formatRows() != "Flagged, a, b" || d.app.Comparison.MaskIndex != 0 {
		t.Fatalf("got %s, with mask %d selected", d.formatRows(), d.app.Comparison.MaskIndex)
	}
	d.app.Masks.SetMaskBox(0, image.Rect(0, 0, 9, 9))
	d.waitUntil("the moved mask", func() bool { return d.currentStatus() == compare.Changed && len(d.app.Comparison.Masks) == 1 })
}

func TestAStaleBaselineShowsWhatChangedSinceItsSeal(t *testing.T) {
	d := newDriver(t)
	d.WritePair("home", page{}, page{})
	service, _ := review.Open(d.Dir)
	_, err := service.Decisions.InitProject(t.Context(), decision.InitOptions{})
	d.RequireNoError(err)
	d.openProject(1)
	d.WriteFile("baselines/home.png", page{Banner: 40}.PNG())
	d.waitUntil("stale", func() bool { return d.currentStatus() == compare.Stale && d.app.Comparison.IsLoaded() })
	if regions := d.app.Comparison.Scene.Regions(); len(regions) != 1 || regions[0].Describe() != "40 px inserted" {
		t.Fatalf("got %+v", regions)
	}
	d.InitRepository()
	d.WriteFile("baselines/home.png", page{Banner: 50}.PNG())
	if pending, err := service.Repository.LoadPendingCommit(t.Context()); err != nil || !pending.IsEmpty() || len(pending.Withheld) != 1 {
		t.Fatalf("a stale baseline would be committed: %+v, %v", pending, err)
	}
	d.app.Decisions.RestoreSealed()
	d.waitUntil("the restore", func() bool { return d.currentStatus() == compare.Identical })
}

func TestAConflictShowsOursAndTheirs(t *testing.T) {
	d := newDriver(t)
	d.WritePair("home", page{}, page{Banner: 40})
	d.InitRepository()
	d.RunGit("checkout", "-qb", "theirs")
	d.WriteFile("baselines/home.png", page{Banner: 40}.PNG())
	d.RunGit("commit", "-qam", "Theirs")
	d.RunGit("checkout", "-q", "main")
	d.WriteFile("baselines/home.png", page{Price: "$78.00"}.PNG())
	d.RunGit("commit", "-qam", "Ours")
	d.RunGit("merge", "theirs")
	d.openProject(1)
	if d.app.Queue.ItemByName("home").Staleness != record.StaleUnmerged || d.app.Comparison.Scene.Labels != [2]string{"Ours (main)", "Theirs (theirs)"} || len(d.app.Comparison.Scene.Regions()) != 2 {
		t.Fatalf("got %+v", d.app.Queue.ItemByName("home"))
	}
	d.app.Decisions.ResolveConflict(baseline.Theirs)
	d.waitUntil("the resolution", func() bool {
		return d.currentStatus() == compare.Identical && d.app.Queue.ItemByName("home").Approval != nil
	})
	d.app.Repository.LoadPending(func(pending baseline.PendingCommit, _ error) {
		d.app.Repository.CommitPending(pending, d.RequireNoError)
	})
	d.waitUntil("the merge", func() bool { return strings.Count(d.RunGit("log", "-1", "--format=%p"), " ") == 1 })

	d.app.ShowScreen(ScreenBaselines)
	d.waitUntil("the history", func() bool { return len(d.app.History.Versions) == 3 && d.app.Comparison.IsLoaded() })
	d.app.History.CompareVersion(scene.Before, 2)
	d.app.History.RestoreVersion()
	d.waitUntil("the restore", func() bool { return bytes.Equal(d.ReadFile("baselines/home.png"), page{}.PNG()) })
}

func TestADesignExportCanReplaceTheBaseline(t *testing.T) {
	d := newDriver(t)
	d.WritePair("home", page{}, page{})
	d.WriteFile("design/home.png", page{Banner: 40}.PNG())
	d.WriteFile("redline.yaml", []byte("references: design\n"))
	d.openProject(1)
	d.app.Comparison.ToggleExport()
	d.waitUntil("the export", func() bool { return d.app.Comparison.IsLoaded() && len(d.app.Comparison.Scene.Regions()) == 1 })
}

func TestAConfigErrorIsShownUntilItIsFixed(t *testing.T) {
	d := newDriver(t)
	d.WritePair("home", page{}, page{Padding: 4})
	d.WriteFile("redline.yaml", []byte("shfit: 0\n"))
	d.app.OpenProject(d.Dir, "")
	d.waitUntil("the config error", func() bool {
		return d.app.Session.Err != nil && strings.Contains(d.app.Session.Err.Error(), `did you mean "shift"`)
	})
	d.WriteFile("redline.yaml", []byte("shift: 0\n"))
	d.waitUntil("the run", func() bool { return d.currentStatus() == compare.Changed && d.app.Session.Err == nil })
}

func TestAnUnknownDirectoryIsSetUp(t *testing.T) {
	d := newDriver(t)
	d.WriteFile("test/out/home.png", page{Banner: 40}.PNG())
	d.WriteFile("test/golden/home.png", page{}.PNG())
	d.app.OpenPaths([]string{d.Dir})
	d.waitUntil("the set-up", func() bool { return d.app.Session.Screen == ScreenSetup })
	if !slices.Contains(d.app.Setup.Candidates, project.ImageDirectory{Path: "test/golden", ImageCount: 1}) {
		t.Fatalf("offered %v", d.app.Setup.Candidates)
	}
	d.app.Setup.InitProject(decision.Directories{Captures: "test/out", Baselines: "test/golden"})
	d.waitUntil("the run", func() bool { return d.currentStatus() == compare.Changed })
	d.app.OpenPaths([]string{d.Dir + "/test/golden/home.png", d.Dir + "/test/out/home.png"})
	d.waitUntil("the pair", func() bool { return d.app.Session.Screen == ScreenPair && len(d.app.Comparison.Scene.Regions()) == 1 })
}
