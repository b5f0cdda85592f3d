package review

import (
	"os/exec"
	"strings"
	"testing"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/testpage"
	"redline/store"
)

// newConflictFixture returns a project whose baseline is in conflict after gitCommand, which is merge or rebase.
func newConflictFixture(t *testing.T, gitCommand string) fixture {
	f := newFixture(t)
	f.WritePair("home", page{}, page{})
	f.InitRepository()
	f.RunGit("checkout", "-qb", "theirs")
	f.approveAndCommit("home", page{Banner: 40})
	f.RunGit("checkout", "-qb", "ours", "HEAD^")
	f.approveAndCommit("home", page{Rows: 2})
	if output, err := exec.Command("git", "-C", f.Dir, gitCommand, "theirs").CombinedOutput(); err == nil {
		t.Fatalf("git %s had no conflict: %s", gitCommand, output)
	}
	return f
}

func (f fixture) resolveConflict(name shot.Name, side baseline.Side) {
	f.Helper()
	f.requireApplied(f.service.Decisions.ResolveConflict(f.Context(), name, side))
}

func (f fixture) readGitIndex() string { return f.RunGit("ls-files", "--stage") }

func (f fixture) expectGitIndex(expected string) {
	f.Helper()
	if actual := f.readGitIndex(); actual != expected {
		f.Fatalf("the git index is:\n%s\nexpected:\n%s", actual, expected)
	}
}

func TestUndoRestoresConflictUntilMergeEnds(t *testing.T) {
	for name, endArguments := range map[string][]string{
		"committed": {"commit", "-qm", "Merge"},
		"aborted":   {"merge", "--abort"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newConflictFixture(t, "merge")
			conflictIndex := f.readGitIndex()
			f.resolveConflict("home", baseline.Theirs)
			resolvedIndex := f.readGitIndex()
			f.undoDecision()
			f.expectGitIndex(conflictIndex)
			f.redoDecision()
			f.expectGitIndex(resolvedIndex)

			f.undoDecision()
			f.resolveConflict("home", baseline.Ours)
			f.RunGit(endArguments...)
			outcome, err := f.service.Decisions.UndoDecision(t.Context())
			if err != nil || len(outcome.Skipped) != 1 {
				t.Fatalf("got %+v, %v, expected one skipped shot", outcome, err)
			}
			f.expectGitStatus("")
		})
	}
}

func TestApprovalReplacesCommittedConflictMarkers(t *testing.T) {
	f := newConflictFixture(t, "merge")
	f.RunGit("commit", "-qam", "Merge without resolving")
	f.checkAndApprove(approveByName)
	f.expectCheckVerdict(compare.VerdictPass)
}

func TestRebaseConflictNamesBranchesAndBlocksCommit(t *testing.T) {
	f := newConflictFixture(t, "rebase")
	sides, err := f.service.Baselines.LoadConflict(t.Context(), "home")
	f.RequireNoError(err)
	if sides[0].Branch != "theirs" || sides[1].Branch != "ours" {
		t.Fatalf("got %s and %s", sides[0].Label(), sides[1].Label())
	}
	f.resolveConflict("home", baseline.Theirs)
	_, err = f.service.Repository.LoadPendingCommit(t.Context())
	f.expectErrorContaining(err, "ours is being rebased")
	f.RunGit("-c", "core.editor=true", "rebase", "--continue")
	f.expectCheckVerdict(compare.VerdictPass)
}

func TestCommitCompletesMerge(t *testing.T) {
	f := newConflictFixture(t, "merge")
	if f.commitPending(f.loadPendingCommit()) == nil {
		t.Fatal("an unresolved merge was committed")
	}

	f.resolveConflict("home", baseline.Ours)
	f.RequireNoError(f.commitPending(f.loadPendingCommit()))
	if parents := strings.Fields(f.RunGit("log", "-1", "--format=%P")); len(parents) != 2 {
		t.Fatalf("got parents %v, expected two", parents)
	}
	f.expectGitStatus("")
}

// newMergeFixture applies editBase to a sealed baseline, then one edit on each of two branches, and
// merges those. The merge may have a conflict.
func newMergeFixture(t *testing.T, editBase, editOurs, editTheirs func(fixture)) fixture {
	f := newFixture(t)
	f.WritePair("home", page{}, page{})
	f.checkAndApprove(approveByName)
	editBase(f)
	f.InitRepository()
	f.RunGit("checkout", "-qb", "theirs")
	editTheirs(f)
	f.commitAll()
	f.RunGit("checkout", "-q", "main")
	editOurs(f)
	f.commitAll()
	f.RunGit("merge", "--no-edit", "theirs")
	return f
}

func editNothing(fixture)  {}
func maskClock(f fixture)  { f.addMask("home", newOwnMask(testpage.ClockBox)) }
func maskButton(f fixture) { f.addMask("home", newOwnMask(page{}.ButtonBox())) }
func resetHome(f fixture)  { f.resetBaseline("home") }

func approveBanner(f fixture) {
	f.WriteFile("captures/home.png", page{Banner: 80}.PNG())
	f.checkAndApprove(approveByName)
}

func TestResolutionKeepsAllFilesOfOneSide(t *testing.T) {
	for name, edits := range map[string]struct{ ours, theirs func(fixture) }{
		"reset and mask":     {resetHome, maskButton},
		"mask and reset":     {maskButton, resetHome},
		"approval and mask":  {approveBanner, maskButton},
		"mask and approval":  {maskButton, approveBanner},
		"approval and reset": {approveBanner, resetHome},
	} {
		t.Run(name, func(t *testing.T) {
			f := newMergeFixture(t, maskClock, edits.ours, edits.theirs)
			f.removePath(store.LocalDir) // another clone has only the committed files
			conflictIndex := f.readGitIndex()
			for side, branch := range map[baseline.Side]string{baseline.Ours: "main", baseline.Theirs: "theirs"} {
				f.resolveConflict("home", side)
				if diff := f.RunGit("diff", "--cached", "--stat", branch) + f.RunGit("diff", "--stat"); diff != "" {
					t.Fatalf("resolving with %s differs from branch %s:\n%s", side, branch, diff)
				}
				f.undoDecision()
				f.expectGitIndex(conflictIndex)
			}
		})
	}
}

func TestMaskMergedOntoOtherBaselineIsStale(t *testing.T) {
	f := newMergeFixture(t, editNothing, approveBanner, maskButton)
	if item := f.checkCaptures().Results[0]; item.Staleness != record.StaleMasks {
		t.Fatalf("got %+v, expected stale masks", item)
	}
}

func TestEveryConflictOfTwoRenamesIsQueuedAndResolved(t *testing.T) {
	renameHome := func(newName string) func(fixture) {
		return func(f fixture) {
			f.removePath("captures")
			f.WriteFile("captures/"+newName+".png", page{}.PNG())
			f.checkAndApprove(decision.ApprovalOptions{Bulk: true, Rename: true})
		}
	}
	f := newMergeFixture(t, editNothing, renameHome("one"), renameHome("two"))
	f.RequireNoError(f.service.Runs.RefreshQueues(t.Context()))
	for _, name := range []shot.Name{"home", "one", "two"} {
		if item := f.loadItem(name); item.Staleness != record.StaleUnmerged {
			t.Fatalf("got %+v, expected an unmerged baseline", item)
		}
		f.resolveConflict(name, baseline.Ours)
	}
	if unmerged := f.RunGit("ls-files", "--unmerged"); unmerged != "" {
		t.Fatalf("git has unmerged files:\n%s", unmerged)
	}
	f.expectQueuedShots("one")
}
