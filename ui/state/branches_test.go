package state

import (
	"slices"
	"testing"

	"redline/compare"
	"redline/internal/testpage"
)

func commitPages(p testpage.Project, title string, pagesByPath map[string]page) {
	for path, content := range pagesByPath {
		p.WriteFile(path, content.PNG())
	}
	p.RunGit("add", "--all")
	p.RunGit("commit", "--quiet", "--message", title)
}

// openRow opens the listed branch or commit with title, and waits for its one shot.
func (d driver) openRow(title string) {
	d.Helper()
	d.app.ShowBranches()
	d.waitUntil("the list", func() bool { return d.app.Branches.IsLoaded })
	d.app.Branches.OpenCandidate(d.findRow(title).Candidate)
	d.waitUntil(title, func() bool {
		return d.app.Queue.Outline.Summary.CommitTitle == title && len(d.app.Queue.Items) == 1
	})
}

func (d driver) findRow(title string) BranchRow {
	d.Helper()
	rows := d.app.Branches.ListRows()
	index := slices.IndexFunc(rows, func(row BranchRow) bool { return row.Title == title })
	if index < 0 {
		d.Fatalf("no row has the title %q: %+v", title, rows)
	}
	return rows[index]
}

func TestBranchesAreReviewedSideBySideAndFollowedAsTheyMove(t *testing.T) {
	upstream := testpage.NewProject(t)
	upstream.WriteFile("shots/home.png", page{}.PNG())
	upstream.WriteFile("shots/cart.png", page{Rows: 3}.PNG())
	upstream.InitRepository()
	upstream.RunGit("switch", "--quiet", "--create", "clock")
	commitPages(upstream, "Show the time", map[string]page{"shots/home.png": {Clock: "10:26:53"}})
	upstream.RunGit("switch", "--quiet", "--create", "price", "main")
	commitPages(upstream, "Raise the price", map[string]page{"shots/home.png": {Price: "$78.00"}})
	upstream.RunGit("switch", "--quiet", "main")

	d := newDriver(t)
	app := d.app
	app.CloneRepository(upstream.Dir, d.Dir, d.RequireNoError)
	d.waitUntil("the branches", func() bool { return app.Session.IsOnPage(PageBranches) })
	d.openRow("Raise the price")
	app.Approvals.ApproveBulk(BulkAll)
	if entries := app.Queue.Outline.ListMarkedEntries(MarkAny); len(entries) != 1 {
		t.Fatalf("the overview has %+v, expected the change that was just approved", entries)
	}
	d.openRow("Show the time")
	if status := d.findRow("Raise the price").Status; status != ReviewPassed || d.undecidedCount() != 1 {
		t.Fatalf("the first review has the status %d, and the second %d undecided shots", status, d.undecidedCount())
	}

	d.showViewer()
	d.waitUntil("the shot", app.Comparison.IsLoaded)
	app.Masks.IgnoreCurrentRegion()
	d.waitUntil("the ignore region", func() bool { return d.currentStatus() == compare.Match })

	d.openRow("Raise the price")
	upstream.RunGit("switch", "--quiet", "price")
	commitPages(upstream, "Add a banner", map[string]page{"shots/cart.png": {Rows: 3, Banner: 40}})
	app.Branches.FetchBranches()
	d.waitUntil("the moved branch", func() bool { return len(app.Queue.Items) == 2 })
	if entries := app.Queue.Outline.ListMarkedEntries(MarkAny); len(entries) != 1 || entries[0].Shots[0] != "shots/cart" {
		t.Fatalf("the overview has %+v, expected only the new change", entries)
	}
	if openCount := len(app.Reviews.ListOpenReviews()); openCount != 2 {
		t.Fatalf("%d reviews are open, expected 2", openCount)
	}

	// The ignore region is undone first, and then the approval from before the branch moved.
	for range 2 {
		app.Decisions.UndoDecision()
		d.waitUntil("the undo", app.Decisions.CanRedo)
	}
	d.waitUntil("the reopened shot", func() bool { return d.undecidedCount() == 2 })

	app.ShowBranches()
	app.Branches.OpenCandidate(d.findRow("Show the time").Candidate)
	app.Operation.CancelOperation()
	d.waitUntil("the list to stay", func() bool { return app.Session.IsOnPage(PageBranches) && !app.Operation.IsRunning() })
}

func TestARepositoryOpensAtItsBaselinesUntilACaptureArrives(t *testing.T) {
	d := newDriver(t)
	d.WriteFile("baselines/home.png", page{}.PNG())
	d.InitRepository()
	commitPages(d.Project, "Raise the price", map[string]page{"baselines/home.png": {Price: "$78.00"}})
	d.app.OpenProject(d.Dir, "")
	d.waitUntil("the baselines", func() bool { return d.app.Session.IsOnPage(PageBranches) && len(d.app.Baselines.Items) == 1 })
	d.WriteFile("captures/home.png", page{}.PNG())
	d.waitUntil("the overview", func() bool { return d.app.Session.IsOnPage(PageOverview) })
	d.openRow("Raise the price")
}
