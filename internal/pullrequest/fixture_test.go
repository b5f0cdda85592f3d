package pullrequest

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"redline/compare"
	"redline/internal/decision"
	"redline/internal/github"
	"redline/internal/overview"
	"redline/internal/progress"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/internal/testgithub"
	"redline/internal/testpage"
)

type page = testpage.Page

var changedPage = page{Price: "$78.00"}

// fixture is a server, the checkout of a developer who pushes to it, and the service in a reviewer's clone of main.
type fixture struct {
	*testing.T
	server              *testgithub.Server
	developer, reviewer testpage.Project
	reviews             *review.Service
	service             *Service
}

// newFixture has sealed baselines of cart, home and old on main. prepare, unless nil, runs before they are committed.
func newFixture(t *testing.T, prepare func(developer testpage.Project)) fixture {
	f := fixture{T: t, server: testgithub.NewServer(t), developer: testpage.NewProject(t)}
	f.developer.WriteFile("redline.yaml", nil)
	f.developer.InitRepository()
	if prepare != nil {
		prepare(f.developer)
	}
	reviews, run := testgithub.CheckCaptures(f.developer, map[string]page{"cart": {}, "home": {}, "old": {Rows: 2}}, record.Shard{})
	_, err := reviews.Decisions.ApproveItems(t.Context(), run.Results, decision.ApprovalOptions{})
	f.developer.RequireNoError(errors.Join(err, os.RemoveAll(filepath.Join(f.developer.Dir, "captures"))))
	f.server.PushBranch(f.developer, testgithub.RepositoryName, "main")

	f.reviewer = f.server.NewClone("main")
	f.reviews, err = review.Open(f.reviewer.Dir)
	f.reviewer.RequireNoError(err)
	client, err := github.NewClient(t.Context(), f.server.Repository.Host, testgithub.Token)
	f.reviewer.RequireNoError(err)
	f.service = NewService(f.reviews, client)
	return f
}

// openPullRequest pushes the developer's checkout, with files added, and opens pull.
func (f fixture) openPullRequest(pull testgithub.PullRequest, files map[string][]byte) *testgithub.PullRequest {
	for path, data := range files {
		f.developer.WriteFile(path, data)
	}
	f.server.PushBranch(f.developer, cmp.Or(pull.Fork, testgithub.RepositoryName), pull.Branch)
	return f.server.AddPullRequest(pull)
}

func (f fixture) openReview(pull *testgithub.PullRequest, content Content) Opened {
	f.Helper()
	options := OpenOptions{Content: content, NewProgress: func(string) progress.Func { return func(int, int) {} }}
	opened, err := f.service.Open(f.Context(), pull.Address, options)
	f.reviewer.RequireNoError(err)
	return opened
}

func (f fixture) loadItems(run record.Run, names ...shot.Name) []queue.Item {
	f.Helper()
	report, err := f.reviews.Queue.LoadReport(run.ID)
	f.reviewer.RequireNoError(err)
	return slices.DeleteFunc(report.Results, func(item queue.Item) bool { return names != nil && !slices.Contains(names, item.Shot) })
}

func (f fixture) expectStatuses(run record.Run, expected map[shot.Name]compare.Status) {
	f.Helper()
	actual := map[shot.Name]compare.Status{}
	for _, item := range f.loadItems(run) {
		actual[item.Shot] = item.Status
	}
	if !maps.Equal(actual, expected) {
		f.Fatalf("the run has %v, expected %v", actual, expected)
	}
}

func (f fixture) approveShots(run record.Run, names ...shot.Name) {
	f.Helper()
	outcome, err := f.reviews.Decisions.ApproveItems(f.Context(), f.loadItems(run, names...), decision.ApprovalOptions{Confirmed: true})
	if err != nil || len(outcome.Skipped) > 0 {
		f.Fatalf("got %v, and skipped %+v", err, outcome.Skipped)
	}
}

func (f fixture) addComment(run record.Run, name shot.Name, text string) {
	f.Helper()
	anchor := record.NewAnchor(record.AnchorShot, f.loadItems(run, name)[0].Result, compare.Box{})
	_, err := f.reviews.Decisions.SaveComment(f.Context(), record.Comment{ID: record.NewCommentID(), Text: text, Anchor: anchor, Branch: run.Branch})
	f.reviewer.RequireNoError(err)
}

func (f fixture) tryPrepare(run record.Run) (Submission, error) {
	items := f.loadItems(run)
	comments, err := f.reviews.Comments.ListComments()
	f.reviewer.RequireNoError(err)
	findItem := func(name shot.Name) *queue.Item {
		if index := slices.Index(queue.ListShots(items), name); index >= 0 {
			return &items[index]
		}
		return nil
	}
	finished := overview.Review{Subject: overview.Subject{Run: run}, Items: items, FindItem: findItem, Catalog: overview.NewCatalog(items), Comments: comments}
	return f.service.PrepareSubmission(f.Context(), finished.Summarize(), items)
}

func (f fixture) prepareSubmission(run record.Run) Submission {
	f.Helper()
	submission, err := f.tryPrepare(run)
	f.reviewer.RequireNoError(err)
	return submission
}

// expectPostedReview fails the test unless expected is the pull request's only review, on its head.
func (f fixture) expectPostedReview(pull *testgithub.PullRequest, expected github.Review) {
	f.Helper()
	if len(pull.Reviews) != 1 {
		f.Fatalf("there are %d reviews, expected 1", len(pull.Reviews))
	}
	if actual := pull.Reviews[0]; !reflect.DeepEqual(actual.Review, expected) || actual.Commit != f.server.ReadHead(pull) {
		f.Fatalf("the review is %+v, expected %+v", *actual, expected)
	}
}

// expectUntouchedClone fails the test if the reviewer's checkout has changed, or if a file of theirs has the token.
func (f fixture) expectUntouchedClone() {
	f.Helper()
	if status := f.reviewer.RunGit("status", "--short", "--branch"); status != "## main...origin/main\n" {
		f.Errorf("git status is %q", status)
	}
	for _, root := range []string{f.reviewer.Dir, os.Getenv("HOME")} {
		f.reviewer.RequireNoError(filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), testgithub.Token) {
				f.Errorf("%s has the token", path)
			}
			return err
		}))
	}
}

func (f fixture) expectErrorContaining(err error, expected string) {
	f.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		f.Fatalf("got error %v, expected one that contains %q", err, expected)
	}
}
