package review

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/git"
	"redline/internal/queue"
	"redline/internal/shot"
	"redline/internal/testpage"
)

func (f fixture) loadPendingCommit() baseline.PendingCommit {
	f.Helper()
	pending, err := f.service.Repository.LoadPendingCommit(f.Context())
	f.RequireNoError(err)
	return pending
}

func (f fixture) commitPending(pending baseline.PendingCommit) error {
	return f.service.Repository.CommitPending(f.Context(), pending)
}

func (f fixture) approveAndCommit(name string, capture page) {
	f.Helper()
	f.WriteFile("captures/"+name+".png", capture.PNG())
	f.checkAndApprove(approveInBulk)
	f.RequireNoError(f.commitPending(f.loadPendingCommit()))
}

// expectOnlyWithheld fails the test unless there is nothing to commit, and the shot name is withheld.
func (f fixture) expectOnlyWithheld(name shot.Name) baseline.PendingCommit {
	f.Helper()
	pending := f.loadPendingCommit()
	if !pending.IsEmpty() || !slices.Equal(pending.Withheld, []shot.Name{name}) {
		f.Fatalf("got %+v, expected only %s to be withheld", pending, name)
	}
	return pending
}

func TestCommitIncludesOnlyRedlineFiles(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Banner: 40})
	f.InitRepository()
	f.WriteFile("captures/[new] shot.png", page{Rows: 2}.PNG())
	f.WriteFile("staged.txt", []byte("work in progress"))
	f.RunGit("add", "staged.txt")
	f.checkAndApprove(approveInBulk)
	pending := f.loadPendingCommit()
	if pending.Message != "Update 2 baselines\n\n- Update home\n- Add [new] shot" || len(pending.Changes) != 4 {
		t.Fatalf("got %+v", pending)
	}

	statusBefore := f.RunGit("status", "--short")
	hookPath := filepath.Join(f.Dir, ".git", "hooks", "pre-commit")
	f.RequireNoError(os.WriteFile(hookPath, []byte("#!/bin/sh\necho 'lint failed'; exit 1\n"), 0o777))
	f.expectErrorContaining(f.commitPending(pending), "lint failed")
	f.expectGitStatus(statusBefore)

	f.RequireNoError(os.Remove(hookPath))
	f.RequireNoError(f.commitPending(pending))
	f.expectGitStatus("A  staged.txt\n")
}

func TestCommitWithholdsStaleBaseline(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{})
	f.InitRepository()
	f.approveAndCommit("home", page{Banner: 40})
	f.WriteFile("baselines/home.png", page{Rows: 2}.PNG())
	f.expectOnlyWithheld("home")
}

func TestCommitIncludesRestoredImages(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"edited", "edited-again", "kept"} {
		f.WriteFile("shots/"+name+".png", page{}.PNG())
	}
	f.InitRepository()
	f.RunGit("switch", "--quiet", "--create", "feature")
	for _, name := range []string{"added", "edited", "edited-again", "kept"} {
		f.WriteFile("shots/"+name+".png", page{Banner: 40}.PNG())
	}
	f.commitAll()
	items := slices.DeleteFunc(f.checkBranch("main").Results, func(item queue.Item) bool { return item.Shot == "shots/kept" })
	f.rejectItems(items, decision.RejectionOptions{Restore: true})
	f.WriteFile("shots/edited-again.png", page{Rows: 2}.PNG())
	f.WriteFile("shots/kept.png", page{}.PNG())

	pending := f.loadPendingCommit()
	if pending.Message != "Update 2 baselines\n\n- Remove shots/added\n- Update shots/edited" {
		t.Fatalf("got %+v", pending)
	}
	f.RequireNoError(f.commitPending(pending))
	f.expectGitStatus(" M shots/edited-again.png\n M shots/kept.png\n")
}

func TestCommitWithholdsManuallyEditedSharedMasks(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{})
	f.initProject()
	f.InitRepository()
	f.WriteFile("redline.yaml", append(f.ReadFile("redline.yaml"), "ignore: [[0, 0, 9, 9]]\n"...))
	f.expectOnlyWithheld("home")
}

func TestCommitWithholdsBaselineAndSealTogether(t *testing.T) {
	ignorePattern := func(pattern string) func(fixture) {
		return func(f fixture) {
			f.WriteFile(".git/info/exclude", []byte(pattern))
			f.RunGit("rm", "-qr", "--cached", "--ignore-unmatch", pattern)
			f.RunGit("commit", "-qm", "Untrack", "--allow-empty")
		}
	}
	for name, test := range map[string]struct {
		setUp    func(fixture)
		expected git.Exclusion
	}{
		"ignored image": {ignorePattern("*.png"), git.Exclusion{Path: "baselines/home.png", Reason: git.ExcludedByIgnoreRule}},
		"ignored seal":  {ignorePattern("*.json"), git.Exclusion{Path: ".redline/seals/home.json", Reason: git.ExcludedByIgnoreRule}},
		"assume-unchanged": {
			func(f fixture) { f.RunGit("update-index", "--assume-unchanged", "baselines/home.png") },
			git.Exclusion{Path: "baselines/home.png", Reason: git.ExcludedByIndexFlag},
		},
		"submodule": {
			fixture.moveBaselinesToSubmodule,
			git.Exclusion{Path: "baselines/home.png", Reason: git.ExcludedBySubmodule, Submodule: "baselines"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.WritePair("home", page{}, page{Banner: 40})
			f.InitRepository()
			test.setUp(f)
			f.checkAndApprove(approveInBulk)
			pending := f.expectOnlyWithheld("home")
			if !slices.Equal(pending.Excluded, []baseline.ExcludedShot{{Shot: "home", Cause: test.expected}}) {
				t.Fatalf("got %+v, expected %+v", pending.Excluded, test.expected)
			}
			f.expectErrorContaining(f.commitPending(pending), test.expected.Path)
		})
	}
}

func (f fixture) moveBaselinesToSubmodule() {
	f.RunGit("rm", "-qr", "--cached", "baselines")
	testpage.Project{TB: f.TB, Dir: filepath.Join(f.Dir, "baselines")}.InitRepository()
	f.RunGit("submodule", "add", "./baselines", "baselines")
	f.RunGit("commit", "-qm", "Move the baselines")
}

func TestCommitIncludesSealOnceSubmoduleHasImage(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Banner: 40})
	f.InitRepository()
	f.moveBaselinesToSubmodule()
	f.checkAndApprove(approveInBulk)
	expectChangeCount := func(expected int) baseline.PendingCommit {
		t.Helper()
		pending := f.loadPendingCommit()
		if len(pending.Changes) != expected {
			t.Fatalf("got %+v, expected %d changes", pending, expected)
		}
		return pending
	}
	f.RunGit("-C", "baselines", "commit", "-qam", "Add a banner")
	expectChangeCount(0)
	f.RunGit("commit", "-qm", "Move the submodule", "baselines")
	f.RequireNoError(f.commitPending(expectChangeCount(1)))

	// The same holds for a deletion.
	f.removePath("baselines/home.png")
	f.removePath(baseline.SealPath("home"))
	expectChangeCount(0)
}

func TestCommitRefusesSealWithoutItsImage(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Banner: 40})
	f.InitRepository()
	f.checkAndApprove(approveInBulk)
	pending := f.loadPendingCommit()
	pending.Changes = slices.DeleteFunc(pending.Changes, func(change baseline.PendingFile) bool {
		return change.File == baseline.FileBaseline
	})
	if err := f.commitPending(pending); err == nil {
		t.Fatal("the seal was committed without its image")
	}
}

func TestCommitIncludesBaselinesWhoseDirectoryHasAnotherCase(t *testing.T) {
	f := newFixture(t)
	f.WriteFile("Baselines/cart.png", page{}.PNG())
	f.InitRepository()
	// On a case-sensitive file system, a link makes both spellings open one directory.
	if f.ReadFile("baselines/cart.png") == nil {
		f.RequireNoError(os.Symlink("Baselines", filepath.Join(f.Dir, "baselines")))
		f.WriteFile(".git/info/exclude", []byte("/baselines\n"))
	}
	f.approveAndCommit("cart", page{Banner: 40})
	f.expectImage("Baselines/cart.png", page{Banner: 40})
	f.expectGitStatus("")
}

func TestADecisionDoesNotWaitForGitToListTheChanges(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the filter is a shell command")
	}
	f := newFixture(t)
	f.WritePair("home", page{}, page{Banner: 40})
	f.InitRepository()
	f.checkCaptures()
	// A stale index makes git run this filter, which waits until the file "release" exists.
	signals := testpage.NewProject(t)
	filter := fmt.Sprintf("cd '%s'; touch started; until [ -e release ]; do sleep 0.05; done; cat", signals.Dir)
	f.RunGit("config", "--file", filepath.Join(signals.Dir, "config"), "filter.blocking.clean", filter)
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(signals.Dir, "config"))
	f.WriteFile(".git/info/attributes", []byte("*.png filter=blocking\n"))
	f.setFileAge("baselines/home.png", time.Hour)
	listed := make(chan error, 1)
	go func() {
		_, err := f.service.Repository.LoadPendingCommit(t.Context())
		listed <- err
	}()
	for signals.ReadFile("started") == nil && len(listed) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	_, err := f.service.Decisions.RejectItems(t.Context(), f.loadItems(), decision.RejectionOptions{})
	wasBlocked := len(listed) == 0
	signals.WriteFile("release", nil)
	f.RequireNoError(errors.Join(err, <-listed))
	if !wasBlocked {
		t.Fatal("git did not run the filter")
	}
}
