package review

import (
	"image"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/cause"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/internal/testpage"
	"redline/store"
)

var (
	recoloredPage         = page{ButtonColor: testpage.ColorFromHex(0x28A779)}
	recoloredRepricedPage = page{ButtonColor: recoloredPage.ButtonColor, Price: "$78.00"}
)

func listSharedCauses(items []queue.Item) []record.Cause {
	return slices.DeleteFunc(cause.GroupCauses(items), func(found record.Cause) bool { return len(found.Shots) < 2 })
}

func TestChangeApprovalsAccumulate(t *testing.T) {
	f := newFixture(t)
	f.WritePair("plain", page{}, recoloredPage)
	f.WritePair("priced", page{}, recoloredRepricedPage)
	groups := listSharedCauses(f.checkCaptures().Results)
	if len(groups) != 1 || len(groups[0].Shots) != 2 {
		t.Fatalf("got %+v, expected one group of two shots", groups)
	}
	f.approveChange(f.loadItems(), groups[0].Region)
	if !f.loadItem("plain").Approved || !f.loadItem("priced").IsUndecided() {
		t.Fatal("expected only the shot with no other change to be approved")
	}
	f.expectImage("baselines/priced.png", page{})

	f.undoDecision()
	if len(listSharedCauses(f.loadItems())) != 1 {
		t.Fatal("undo did not restore the group")
	}
	f.redoDecision()
	f.checkCaptures() // accepted changes persist across a check of the same capture
	f.approveChange(f.loadItems(), f.loadItem("priced").Regions[0])
	f.expectImage("baselines/priced.png", recoloredRepricedPage)
}

func TestChangeApprovalsAccumulateOnBranch(t *testing.T) {
	f := newFixture(t)
	f.WriteFile("plain.png", page{}.PNG())
	f.WriteFile("priced.png", page{}.PNG())
	f.InitRepository()
	f.WriteFile("plain.png", recoloredPage.PNG())
	f.WriteFile("priced.png", recoloredRepricedPage.PNG())

	items := f.checkBranch("HEAD").Results
	sharedRegion := listSharedCauses(items)[0].Region
	f.approveChange(items, sharedRegion)
	items = f.loadReport(0).Results
	if !items[0].Approved || !items[1].IsUndecided() || !items[1].IsAccepted(sharedRegion) {
		t.Fatalf("got %+v, expected only the shot with no other change to be approved", items)
	}

	f.undoDecision()
	if len(listSharedCauses(f.loadReport(0).Results)) != 1 {
		t.Fatal("undo did not restore the group")
	}
	f.redoDecision()
	items = f.checkBranch("HEAD").Results
	f.approveChange(items, items[0].Regions[0])
	if verdict := queue.FindWorstVerdict(f.checkBranch("HEAD").Results); verdict != compare.VerdictPass {
		t.Fatalf("got verdict %s after approving the last change, expected pass", verdict)
	}
}

func TestApprovalReplacesBaselineWithOtherExtension(t *testing.T) {
	f := newFixture(t)
	f.WriteFile("baselines/home.jpg", page{}.PNG())
	f.WriteFile("captures/home.png", page{Banner: 40}.PNG())
	f.checkAndApprove(approveByName)
	if f.ReadFile("baselines/home.jpg") != nil {
		t.Fatal("the approval did not remove home.jpg")
	}
	f.expectCheckVerdict(compare.VerdictPass)

	f.undoDecision()
	f.expectImage("baselines/home.jpg", page{})
	if f.ReadFile("baselines/home.png") != nil {
		t.Fatal("undo did not remove home.png")
	}
}

func TestApprovalListsShotsWhereSharedMaskMoved(t *testing.T) {
	f := newFixture(t)
	f.WritePair("moved", page{}, page{Banner: 80})
	f.WritePair("unmoved", page{}, page{Price: "$78.00"})
	f.addMask("", newSharedMask(page{}.ButtonBox()))
	outcome := f.checkAndApprove(approveInBulk)
	if !slices.Equal(outcome.SharedMasksMoved, []shot.Name{"moved"}) {
		t.Fatalf("got %v, expected [moved]", outcome.SharedMasksMoved)
	}
	for name, expected := range map[shot.Name]page{"moved": {Banner: 80}, "unmoved": {}} {
		masks, err := f.service.Baselines.ListMasks(name)
		f.RequireNoError(err)
		if len(masks) != 1 || masks[0].Box != compare.MaskFromRect(expected.ButtonBox()) {
			t.Errorf("%s has the masks %v, expected %v", name, masks, expected.ButtonBox())
		}
	}
}

func TestUndoOfRemovalRequeuesShotAfterLaterRun(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{})
	f.WriteFile("baselines/removed.png", page{Rows: 2}.PNG())
	f.checkCaptures()
	f.approveShot("removed")
	f.checkCaptures()
	f.undoDecision()
	if item := f.loadItem("removed"); item.Status != compare.Removed || !item.IsUndecided() {
		t.Fatalf("got %+v, expected an undecided removal", item)
	}
	f.approveShot("removed")
}

func TestConcurrentDecisionsAreAllApplied(t *testing.T) {
	const workerCount = 8
	f := newFixture(t)
	f.WritePair("home", page{}, page{})
	var workers sync.WaitGroup
	for i := range workerCount {
		service := f.reopen().service
		workers.Go(func() {
			edit := baseline.MaskEdit{Shot: "home", Add: newOwnMask(image.Rect(10*i, 0, 10*i+5, 5))}
			if _, err := service.Decisions.EditMask(t.Context(), edit); err != nil {
				t.Error(err)
			}
			report, err := service.Runs.CheckSource(t.Context(), source.Directories{}, RunOptions{})
			if err != nil || report.Verdict != compare.VerdictPass {
				t.Errorf("got %s, %v, expected pass", report.Verdict, err)
			}
		})
	}
	workers.Wait()
	if masks, err := f.service.Baselines.ListMasks("home"); err != nil || len(masks) != workerCount {
		t.Fatalf("got %d masks, %v, expected %d", len(masks), err, workerCount)
	}
}

// readTrackedFiles returns, by path, the contents of the files that git would track.
func (f fixture) readTrackedFiles() map[string]string {
	files := map[string]string{}
	f.RequireNoError(fs.WalkDir(os.DirFS(f.Dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == store.LocalDir || path == "captures":
			return fs.SkipDir
		case !entry.IsDir():
			files[path] = string(f.ReadFile(path))
		}
		return nil
	}))
	return files
}

func (f fixture) applyRandomDecision(random *rapid.T) (decision.Outcome, error) {
	ctx := f.Context()
	item := rapid.SampledFrom(f.loadItems()).Draw(random, "item")
	switch rapid.SampledFrom([]string{"approve", "approve all", "reject", "reset", "mask"}).Draw(random, "action") {
	case "approve":
		return f.service.Decisions.ApproveItems(ctx, []queue.Item{item}, approveByName)
	case "approve all":
		return f.service.Decisions.ApproveItems(ctx, f.loadItems(), approveInBulk)
	case "reject":
		return f.service.Decisions.RejectItems(ctx, []queue.Item{item}, decision.RejectionOptions{Note: "no"})
	case "reset":
		return f.service.Decisions.ResetBaselines(ctx, []shot.Name{item.Shot})
	}
	mask := newSharedMask(testpage.ClockBox)
	mask.Shared = rapid.Bool().Draw(random, "shared")
	return f.service.Decisions.EditMask(ctx, baseline.MaskEdit{Shot: item.Shot, Add: mask})
}

func TestUndoingEveryDecisionRestoresEveryFile(t *testing.T) {
	rapid.Check(t, func(random *rapid.T) {
		f := newFixture(t)
		f.WritePair("a", page{Rows: 1}, page{Rows: 1, Banner: 30})
		f.WritePair("b@phone", page{Rows: 1}, page{Rows: 1, Clock: "1"})
		f.WriteFile("captures/c.png", page{Rows: 1}.PNG())
		initialFiles := f.readTrackedFiles()
		f.checkCaptures()
		appliedCount := 0
		for range rapid.IntRange(1, 4).Draw(random, "decisionCount") {
			outcome, err := f.applyRandomDecision(random)
			f.RequireNoError(err)
			if outcome.Decision.ID != 0 {
				appliedCount++
			}
			if slices.ContainsFunc(f.loadItems(), func(item queue.Item) bool { return item.Status == compare.Stale }) {
				random.Fatal("a decision left a baseline stale")
			}
		}
		for range appliedCount {
			f.undoDecision()
		}
		if !maps.Equal(f.readTrackedFiles(), initialFiles) {
			random.Fatal("the tracked files differ from the initial ones")
		}
		if slices.ContainsFunc(f.loadItems(), func(item queue.Item) bool { return !item.IsUndecided() }) {
			random.Fatal("an item is still decided")
		}
	})
}
