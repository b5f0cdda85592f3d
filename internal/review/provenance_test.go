package review

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"redline/internal/decision"
)

// newClonedFixture returns a repository with an approved baseline of home, and a clone of it.
func newClonedFixture(t *testing.T) (upstream, clone fixture) {
	upstream = newFixture(t)
	upstream.WritePair("home", page{}, page{})
	upstream.checkAndApprove(approveByName)
	upstream.InitRepository()
	clone = newFixture(t)
	clone.RunGit("clone", "-q", upstream.Dir, ".")
	return upstream, clone
}

func TestCaptureFromBeforePullStaysOutdatedAfterUndo(t *testing.T) {
	upstream, f := newClonedFixture(t)
	f.WriteFile("captures/home.png", page{}.PNG())
	upstream.WriteFile("captures/home.png", page{Banner: 40}.PNG())
	upstream.WriteFile("captures/added.png", page{Rows: 2}.PNG())
	upstream.checkAndApprove(approveInBulk)
	upstream.commitAll()
	f.RunGit("pull", "-q")
	f.setFileAge("baselines/home.png", -time.Minute)
	f.WriteFile("captures/added.png", page{Rows: 2}.PNG())
	f.checkCaptures()
	f.expectBulkRefusal(decision.RefusalCaptureOutdated)

	f.approveShot("home")
	f.undoDecision()
	f.expectBulkRefusal(decision.RefusalCaptureOutdated)
	f.checkCaptures()
	f.expectBulkRefusal(decision.RefusalCaptureOutdated)

	f.WriteFile("captures/home.png", page{}.PNG())
	f.checkAndApprove(approveInBulk)
}

func TestSealingBaselinesDoesNotOutdateEarlierCaptures(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Banner: 40})
	f.setFileAge("captures/home.png", time.Hour)
	f.initProject()
	f.checkAndApprove(approveInBulk)
}

func TestRefreshAfterBranchSwitchReopensApprovedItem(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Price: "$78.00"})
	f.initProject()
	f.InitRepository()
	f.RunGit("checkout", "-qb", "new-price")
	f.checkAndApprove(approveByName)
	f.RunGit("commit", "-qam", "New price")
	f.RunGit("checkout", "-q", "main")
	f.RequireNoError(f.service.Runs.RefreshQueues(t.Context()))
	if item := f.loadItem("home"); !item.IsUndecided() || !item.CaptureOutdated {
		t.Fatalf("got %+v, expected an undecided, outdated capture", item)
	}
}

// captureChange writes a changed capture of home, and runs changeCheckout before or after it is first checked.
func (f fixture) captureChange(isCheckedFirst bool, changeCheckout func()) {
	f.WriteFile("captures/home.png", page{Banner: 40}.PNG())
	if isCheckedFirst {
		f.checkCaptures()
	}
	f.waitUntilFileClockPasses("captures/home.png")
	changeCheckout()
	if !isCheckedFirst {
		f.checkCaptures()
	}
}

// waitUntilFileClockPasses returns once a new file is newer than the one at path. File times advance in ticks.
func (f fixture) waitUntilFileClockPasses(path string) {
	reference, err := os.Stat(filepath.Join(f.Dir, path))
	f.RequireNoError(err)
	probePath := filepath.Join(f.TempDir(), "probe")
	for {
		f.RequireNoError(os.WriteFile(probePath, []byte{0}, 0o666))
		probe, err := os.Stat(probePath)
		f.RequireNoError(err)
		if probe.ModTime().After(reference.ModTime()) {
			return
		}
	}
}

func runForBothCheckOrders(t *testing.T, test func(t *testing.T, isCheckedFirst bool)) {
	t.Run("checked before git", func(t *testing.T) { test(t, true) })
	t.Run("checked after git", func(t *testing.T) { test(t, false) })
}

func TestCaptureStaysCurrentOnNewBranch(t *testing.T) {
	runForBothCheckOrders(t, func(t *testing.T, isCheckedFirst bool) {
		_, f := newClonedFixture(t)
		f.captureChange(isCheckedFirst, func() { f.RunGit("switch", "-qc", "new") })
		f.approveItems(f.loadItems(), approveInBulk)
		f.expectImage("baselines/home.png", page{Banner: 40})
	})
}

func TestCaptureStaysCurrentAfterOwnCommit(t *testing.T) {
	runForBothCheckOrders(t, func(t *testing.T, isCheckedFirst bool) {
		f, _ := newClonedFixture(t)
		f.WriteFile("home.css", []byte("header { height: 40px }"))
		f.captureChange(isCheckedFirst, f.commitAll)
		f.approveItems(f.loadItems(), approveInBulk)
	})
}

func TestCaptureFromOtherBranchIsRefusedInBulk(t *testing.T) {
	runForBothCheckOrders(t, func(t *testing.T, isCheckedFirst bool) {
		f, _ := newClonedFixture(t)
		f.RunGit("switch", "-qc", "banner")
		f.WriteFile("home.css", []byte("header { height: 40px }"))
		f.commitAll()
		f.captureChange(isCheckedFirst, func() { f.RunGit("switch", "-q", "main") })
		f.expectBulkRefusal(decision.RefusalOtherCheckout)

		f.RunGit("switch", "-q", "banner")
		f.approveItems(f.loadItems(), approveInBulk)
	})
}

func TestCaptureFromBeforePullIsRefusedInBulk(t *testing.T) {
	runForBothCheckOrders(t, func(t *testing.T, isCheckedFirst bool) {
		upstream, f := newClonedFixture(t)
		upstream.WriteFile("home.css", []byte("header { color: red }"))
		upstream.commitAll()
		f.captureChange(isCheckedFirst, func() { f.RunGit("pull", "-q") })
		f.expectBulkRefusal(decision.RefusalOtherCheckout)
		f.checkCaptures()
		f.expectBulkRefusal(decision.RefusalOtherCheckout)

		f.approveItems(f.loadItems(), decision.ApprovalOptions{Bulk: true, OtherCheckouts: true})
		f.undoDecision()
		f.WriteFile("captures/home.png", page{Banner: 40}.PNG())
		f.checkAndApprove(approveInBulk)
	})
}
