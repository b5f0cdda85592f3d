package pullrequest

import (
	"fmt"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"redline/compare"
	"redline/internal/git"
	"redline/internal/github"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/testgithub"
)

// commitFiles pushes a child of main with fileCount text files, and after those in git's order an image.
func (f fixture) commitFiles(branch string, fileCount int) {
	var stream strings.Builder
	fmt.Fprintf(&stream, "blob\nmark :1\ndata 0\ncommit refs/heads/%s\ncommitter A <a@example.com> 0 +0000\ndata 0\nfrom refs/heads/main\n", branch)
	for i := range fileCount {
		fmt.Fprintf(&stream, "M 100644 :1 a/%d.txt\n", i)
	}
	image := changedPage.PNG()
	fmt.Fprintf(&stream, "M 100644 inline z/logo.png\ndata %d\n%s\n", len(image), image)
	cmd := exec.Command("git", "-C", f.server.GetGitDirectory(testgithub.RepositoryName), "fast-import", "--quiet")
	cmd.Stdin = strings.NewReader(stream.String())
	f.developer.RequireNoError(cmd.Run())
}

func TestInboxPagesThroughPullRequestsFilesAndArtifacts(t *testing.T) {
	f := newFixture(t, nil)
	awaiting := f.openPullRequest(testgithub.PullRequest{Branch: "awaiting", AwaitsUser: true}, map[string][]byte{"baselines/cart.png": changedPage.PNG()})
	f.developer.RunGit("reset", "--quiet", "--hard", "HEAD^")
	reported := f.openPullRequest(testgithub.PullRequest{Branch: "reported"}, map[string][]byte{"app.css": nil})
	f.server.AddRun(reported, map[string][]byte{"shard-1": nil}).IsExpired = true
	f.server.AddFork("sam/shop")
	f.openPullRequest(testgithub.PullRequest{Branch: "reported", Fork: "sam/shop"}, nil)
	f.commitFiles("large", 250)
	large := f.server.AddPullRequest(testgithub.PullRequest{Branch: "large"})
	f.commitFiles("huge", github.MaxListedFiles+10)
	huge := f.server.AddPullRequest(testgithub.PullRequest{Branch: "huge"})
	f.server.AddPullRequest(testgithub.PullRequest{Branch: "awaiting", IsClosed: true})
	for range 25 {
		pull := f.server.AddPullRequest(testgithub.PullRequest{Branch: "main"})
		f.server.AddRun(pull, map[string][]byte{"a": nil, "b": nil, "c": nil, "d": nil, "shard-logs": nil})
	}

	inbox, err := f.service.LoadInbox(t.Context(), f.server.Repository)
	f.reviewer.RequireNoError(err)
	var actual []string
	for _, entry := range inbox.Entries {
		actual = append(actual, fmt.Sprint(entry.Number, entry.AwaitsUser, entry.ImageCount, entry.Report.IsExpired))
	}
	expected := []string{
		fmt.Sprint(awaiting.Number, true, 1, false), fmt.Sprint(huge.Number, false, 1, false),
		fmt.Sprint(large.Number, false, 1, false), fmt.Sprint(reported.Number, false, 0, true),
	}
	if !slices.Equal(actual, expected) {
		t.Fatalf("the inbox has %q, expected %q", actual, expected)
	}

	// GitHub takes no comment on a file that it does not list.
	run := f.openReview(huge, ContentAutomatic).Run
	f.expectStatuses(run, map[shot.Name]compare.Status{"z/logo": compare.New})
	f.addComment(run, "z/logo", "Too dark")
	posted := f.prepareSubmission(run).RenderReview(github.EventComment)
	if len(posted.Comments) > 0 || !strings.Contains(posted.Body, "Too dark") {
		t.Errorf("the review is %+v, expected the comment in its body", posted)
	}
	f.expectUntouchedClone()
}

func TestOpeningSaysWhatCIHas(t *testing.T) {
	f := newFixture(t, nil)
	pull := f.openPullRequest(testgithub.PullRequest{Branch: "feature"}, nil)
	expectState := func(content Content, reference record.ReferenceKind, expected github.Report) {
		t.Helper()
		opened := f.openReview(pull, content)
		opened.Report.Artifacts = nil
		if opened.Run.Reference() != reference || !reflect.DeepEqual(opened.Report, expected) {
			t.Fatalf("got %s and %+v, expected %s and %+v", opened.Run.Reference(), opened.Report, reference, expected)
		}
	}
	expectState(ContentAutomatic, record.ReferenceMergeBase, github.Report{})

	firstCommit := git.Revision(f.server.ReadHead(pull))
	firstRun := f.server.RunWorkflow(pull, f.developer, map[string]page{"cart": changedPage}, 1)
	f.developer.RunGit("commit", "--quiet", "--amend", "--allow-empty", "--message", "Rewrite")
	f.server.PushBranch(f.developer, testgithub.RepositoryName, "feature")
	f.server.AddRun(pull, map[string][]byte{"shard-1": nil}).IsRunning = true
	expectState(ContentAutomatic, record.ReferenceCommitted, github.Report{Commit: firstCommit, IsRunning: true})

	firstRun.IsExpired = true
	expectState(ContentReport, record.ReferenceMergeBase, github.Report{Commit: firstCommit, IsRunning: true, IsExpired: true})

	f.server.RunWorkflow(pull, f.developer, map[string]page{"cart": {}, "home": {}, "old": {Rows: 2}}, 1)
	expectState(ContentAutomatic, record.ReferenceMergeBase, github.Report{Commit: git.Revision(f.server.ReadHead(pull)), IsRunning: true})

	f.server.AddRun(pull, map[string][]byte{"redline-report": []byte("not a zip file")})
	f.expectErrorContaining(f.openReview(pull, ContentAutomatic).ReportErr, "cannot import CI's report")

	f.server.FailOnce("runs", testgithub.FaultForbidden)
	expectState(ContentAutomatic, record.ReferenceMergeBase, github.Report{})
}
