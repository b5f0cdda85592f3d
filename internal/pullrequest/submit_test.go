package pullrequest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"redline/capture/dom"
	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/git"
	"redline/internal/github"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/internal/testgithub"
	"redline/internal/testpage"
)

// expectPassingClone fails the test unless a new clone of branch passes on captures, with every baseline approved.
func (f fixture) expectPassingClone(clone testpage.Project, captures map[string]page) {
	f.Helper()
	_, run := testgithub.CheckCaptures(clone, captures, record.Shard{})
	for _, item := range run.Results {
		if item.Verdict != compare.VerdictPass || item.Approval == nil {
			f.Errorf("%s is %s in a new clone, with the approval %v", item.Shot, item.Status, item.Approval)
		}
	}
}

func TestApprovedCapturesArePushedAndReviewedOnceDespiteFailures(t *testing.T) {
	f := newFixture(t, func(developer testpage.Project) { developer.WriteFile("redline.yaml", []byte("pin: head\n")) })
	markerPath := filepath.Join(t.TempDir(), "hook-ran")
	for _, name := range []string{"pre-push", "post-checkout", "post-index-change", "reference-transaction", "pre-commit"} {
		hookPath := filepath.Join(f.reviewer.Dir, ".git", "hooks", name)
		f.reviewer.RequireNoError(os.WriteFile(hookPath, []byte("#!/bin/sh\ntouch '"+markerPath+"'\n"), 0o777))
	}
	// The branch rewrites one baseline without its seal, and its sources make the others stale.
	pull := f.openPullRequest(testgithub.PullRequest{Branch: "feature", Title: "Ask @sam about <b>`#1`"}, map[string][]byte{
		"baselines/home.png": page{Rows: 5}.PNG(), "app.css": nil,
	})
	captures := map[string]page{"cart": changedPage, "home": {Rows: 5}, "shop/new": {Rows: 3}}
	f.server.RunWorkflow(pull, f.developer, captures, 3)
	reviewedCommit := f.server.ReadHead(pull)

	run := f.openReview(pull, ContentAutomatic).Run
	f.expectStatuses(run, map[shot.Name]compare.Status{"cart": compare.Changed, "home": compare.New, "shop/new": compare.New, "old": compare.Removed})
	outcome, err := f.reviews.Decisions.ApproveItems(t.Context(), f.loadItems(run, "old"), decision.ApprovalOptions{Bulk: true})
	if err != nil || len(outcome.Skipped) != 1 || !errors.Is(outcome.Skipped[0].Err, decision.RefusalWouldRemove) {
		t.Fatalf("got %+v and %v, expected a bulk approval to remove no baseline", outcome, err)
	}
	f.addComment(run, "shop/new", "```\n@sam is this <i>final</i>?")
	f.approveShots(run)
	expected := f.prepareSubmission(run).RenderReview(github.EventApprove)
	if len(expected.Comments) != 1 || expected.Comments[0].Path != "baselines/shop/new.png" ||
		!strings.Contains(expected.Comments[0].Body, "````text\n```\n@sam is this <i>final</i>?\n````") ||
		!strings.Contains(expected.Body, "`` #1 Ask @sam about <b>`#1`, feature") {
		t.Fatalf("the review is %+v", expected)
	}

	// The first attempts reuse a submission, as a dialog does, and the later ones start again.
	submission := f.prepareSubmission(run)
	for i, operation := range []string{"git-receive-pack", "StartReview", "AddThread", "SubmitReview"} {
		if i > 1 {
			submission = f.prepareSubmission(run)
		}
		f.server.FailOnce(operation, testgithub.FaultLostReply)
		if err := f.service.Submit(t.Context(), submission, github.EventApprove); err == nil {
			t.Fatalf("the failure of %s was not reported", operation)
		}
	}
	f.reviewer.RequireNoError(f.service.Submit(t.Context(), submission, github.EventApprove))
	f.expectPostedReview(pull, expected)

	clone := f.server.NewClone("feature")
	if parent := strings.TrimSpace(clone.RunGit("rev-parse", "HEAD^")); parent != reviewedCommit {
		t.Errorf("the head's parent is %s, expected %s", parent, reviewedCommit)
	}
	f.expectPassingClone(clone, captures)
	if _, err := os.Stat(markerPath); err == nil {
		t.Error("a hook ran")
	}
	f.expectUntouchedClone()
}

func TestBaselinesInLFSArePushedWithTheirDOMSnapshots(t *testing.T) {
	if _, err := exec.LookPath("git-lfs"); err != nil {
		t.Skip("git-lfs is not installed")
	}
	f := newFixture(t, nil)
	f.developer.RunGit("lfs", "install", "--local")
	f.developer.RunGit("lfs", "track", "*.png")
	f.developer.RunGit("add", "--renormalize", ".")
	pull := f.openPullRequest(testgithub.PullRequest{Branch: "feature"}, nil)
	authorization := "http.extraHeader=Authorization: Bearer " + testgithub.Token
	f.developer.RunGit("-c", authorization, "lfs", "push", "--all", f.server.Repository.CloneURL(), "HEAD")
	captures := map[string]page{"cart": changedPage, "home": {}, "old": {Rows: 2}}
	reviews, checked := testgithub.CheckCaptures(f.developer, captures, record.Shard{})
	snapshot, err := reviews.Project.LoadSnapshot(t.Context(), nil)
	f.developer.RequireNoError(err)
	f.developer.RequireNoError(snapshot.Images.StoreDOMSnapshot(checked.Results[0].Capture, dom.Snapshot{}))
	f.server.RunWorkflow(pull, f.developer, captures, 1)

	run := f.openReview(pull, ContentAutomatic).Run
	f.expectStatuses(run, map[shot.Name]compare.Status{"cart": compare.Changed})
	f.approveShots(run)
	f.reviewer.RequireNoError(f.service.Submit(t.Context(), f.prepareSubmission(run), github.EventApprove))

	clone := f.server.NewClone("feature")
	if !strings.HasPrefix(string(clone.ReadFile("baselines/cart.png")), "version https://git-lfs") || clone.ReadFile(baseline.DOMSnapshotPath("cart")) == nil {
		t.Fatalf("expected an LFS pointer and a DOM snapshot in:\n%s", clone.RunGit("show", "--stat"))
	}
	clone.RunGit("lfs", "install", "--local")
	clone.RunGit("-c", authorization, "lfs", "pull")
	f.expectPassingClone(clone, captures)
}

func TestNothingIsSentToABranchThatHasMoved(t *testing.T) {
	f := newFixture(t, nil)
	pull := f.openPullRequest(testgithub.PullRequest{Branch: "feature"}, nil)
	captures := map[string]page{"cart": changedPage, "home": {}, "old": {Rows: 2}}
	f.server.RunWorkflow(pull, f.developer, captures, 1)
	run := f.openReview(pull, ContentAutomatic).Run
	f.approveShots(run)
	submission := f.prepareSubmission(run)

	f.developer.RunGit("reset", "--quiet", "--hard", "HEAD^")
	f.developer.WriteFile("app.css", nil)
	f.server.PushBranch(f.developer, testgithub.RepositoryName, "feature")
	head := f.server.ReadHead(pull)
	_, prepareErr := f.tryPrepare(run)
	// The last of these is a push that overtakes the API's answer.
	for _, err := range []error{prepareErr, f.service.Submit(t.Context(), submission, github.EventApprove), f.service.pushCommit(t.Context(), submission.PullRequest, submission)} {
		if !errors.Is(err, ErrBranchMoved) || f.server.ReadHead(pull) != head || len(pull.Reviews) > 0 {
			t.Fatalf("got %v and %d reviews, expected ErrBranchMoved and no change", err, len(pull.Reviews))
		}
	}

	f.server.RunWorkflow(pull, f.developer, captures, 1)
	submission = f.prepareSubmission(f.openReview(pull, ContentAutomatic).Run)
	if submission.Pending.Message != "Update the baseline of cart" {
		t.Fatalf("the approval was not kept: the commit is %+v", submission.Pending)
	}
	f.server.FailOnce("git-receive-pack", testgithub.FaultForbidden)
	if err := f.service.Submit(t.Context(), submission, github.EventApprove); !errors.Is(err, git.ErrPushDenied) {
		t.Fatalf("got %v, expected ErrPushDenied", err)
	}
	f.server.Disconnect()
	if err := f.service.Submit(t.Context(), submission, github.EventApprove); !errors.Is(err, github.ErrUnreachable) {
		t.Fatalf("got %v while offline", err)
	}
}

func TestAForkGetsACommitOnlyIfItAllowsEdits(t *testing.T) {
	f := newFixture(t, nil)
	f.server.AddFork("sam/shop")
	pull := f.openPullRequest(testgithub.PullRequest{Branch: "feature", Fork: "sam/shop"}, nil)
	f.server.RunWorkflow(pull, f.developer, map[string]page{"cart": changedPage, "home": {Rows: 4}, "old": {Rows: 2}}, 1)
	run := f.openReview(pull, ContentAutomatic).Run
	f.approveShots(run, "cart")
	_, err := f.reviews.Decisions.RejectItems(t.Context(), f.loadItems(run, "home"), decision.RejectionOptions{Note: "Too long"})
	f.reviewer.RequireNoError(err)

	submission := f.prepareSubmission(run)
	f.expectErrorContaining(submission.PushErr, "no right to push to the fork sam/shop")
	events, index := submission.ListEvents()
	pull.Reviews = []*testgithub.Review{{ID: "draft", State: "PENDING"}}
	if err := f.service.Submit(t.Context(), submission, events[index]); !errors.Is(err, github.ErrOwnDraft) || len(pull.Reviews) != 1 {
		t.Fatalf("got %v, expected the user's own draft to stay", err)
	}
	pull.Reviews = nil
	f.reviewer.RequireNoError(f.service.Submit(t.Context(), submission, events[index]))
	f.expectPostedReview(pull, submission.RenderReview(github.EventRequestChanges))
	if body := pull.Reviews[0].Body; !strings.Contains(body, "Too long") || f.server.ReadHead(pull) != run.Commit {
		t.Fatalf("the branch has moved, or the body lacks the note on a file outside the diff: %s", body)
	}

	pull.AllowsEdits = true
	f.reviewer.RequireNoError(f.service.Submit(t.Context(), f.prepareSubmission(run), events[index]))
	changed := f.reviewer.RunGit("diff", "--name-only", run.Commit, f.server.ReadHead(pull))
	if changed != ".redline/seals/cart.json\nbaselines/cart.png\n" {
		t.Fatalf("the fork's new commit changes %q", changed)
	}
}

func TestPlaywrightBaselinesOfAProjectInASubdirectoryAreReviewed(t *testing.T) {
	const baselinePath = "web/tests/shop.spec.ts-snapshots/cart-linux.png"
	f := newFixture(t, func(developer testpage.Project) {
		developer.WriteFile(baselinePath, page{}.PNG())
		developer.WriteFile("web/redline.yaml", nil)
		developer.WriteFile("web/.gitignore", []byte("test-results/\n"))
	})
	var err error
	f.reviews, err = review.Open(filepath.Join(f.reviewer.Dir, "web"))
	f.reviewer.RequireNoError(err)
	f.service = NewService(f.reviews, f.service.client)
	runner := testpage.Project{TB: t, Dir: filepath.Join(f.developer.Dir, "web")}
	pull := f.openPullRequest(testgithub.PullRequest{Branch: "feature"}, map[string][]byte{"logo.png": page{}.PNG()})
	runner.WriteFile("test-results/shop-cart/cart-expected.png", page{}.PNG())
	runner.WriteFile("test-results/shop-cart/cart-actual.png", changedPage.PNG())
	f.server.RunWorkflow(pull, runner, nil, 1)

	run := f.openReview(pull, ContentAutomatic).Run
	f.addComment(run, f.loadItems(run)[0].Shot, "Agreed")
	f.approveShots(run)
	f.reviewer.RequireNoError(f.service.Submit(t.Context(), f.prepareSubmission(run), github.EventApprove))
	changed := f.reviewer.RunGit("diff", "--name-only", run.Commit, f.server.ReadHead(pull))
	if comments := pull.Reviews[0].Comments; changed != baselinePath+"\n" || len(comments) != 1 || comments[0].Path != baselinePath {
		t.Fatalf("the commit changes %q, and the comments are %+v", changed, comments)
	}

	// The tests now pass, and leave a report without captures.
	f.developer.RequireNoError(os.RemoveAll(filepath.Join(runner.Dir, "test-results")))
	runner.WriteFile("test-results/.last-run.json", []byte(`{"status": "passed", "failedTests": []}`))
	f.server.RunWorkflow(pull, runner, nil, 1)
	opened := f.openReview(pull, ContentAutomatic)
	f.reviewer.RequireNoError(opened.ReportErr)
	f.expectStatuses(opened.Run, map[shot.Name]compare.Status{"tests/shop.spec.ts-snapshots/cart-linux": compare.Changed})
}
