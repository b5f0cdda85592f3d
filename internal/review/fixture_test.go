package review

import (
	"bytes"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/internal/testpage"
)

type page = testpage.Page

var (
	approveByName = decision.ApprovalOptions{}
	approveInBulk = decision.ApprovalOptions{Bulk: true}
)

// fixture is a temporary project with its service. Its methods fail the test on an unexpected error.
type fixture struct {
	testpage.Project
	service *Service
}

func newFixture(t *testing.T) fixture {
	return fixture{Project: testpage.NewProject(t)}.reopen()
}

// reopen returns the project with a separate service, as another process would have.
func (f fixture) reopen() fixture {
	service, err := Open(f.Dir)
	f.RequireNoError(err)
	return fixture{Project: f.Project, service: service}
}

func (f fixture) checkSource(origin source.Source) queue.Report {
	f.Helper()
	report, err := f.service.Runs.CheckSource(f.Context(), origin, RunOptions{})
	f.RequireNoError(err)
	return report
}

func (f fixture) checkCaptures() queue.Report {
	f.Helper()
	return f.checkSource(source.Directories{})
}

func (f fixture) importPaths(paths ...string) queue.Report {
	f.Helper()
	return f.checkSource(source.Import{Paths: paths})
}

func (f fixture) resolveBranch(ref string) source.Branch {
	f.Helper()
	branch, err := source.ResolveBranch(f.Context(), f.service.Project, ref)
	f.RequireNoError(err)
	return branch
}

func (f fixture) checkBranch(ref string) queue.Report {
	f.Helper()
	return f.checkSource(f.resolveBranch(ref))
}

// expectCheckVerdict checks the captures, and fails the test unless the run has the expected verdict.
func (f fixture) expectCheckVerdict(expected compare.Verdict) {
	f.Helper()
	if report := f.checkCaptures(); report.Verdict != expected {
		f.Fatalf("got verdict %s, expected %s: %+v", report.Verdict, expected, report.Results)
	}
}

func (f fixture) loadReport(id record.RunID) queue.Report {
	f.Helper()
	report, err := f.service.Queue.LoadReport(id)
	f.RequireNoError(err)
	return report
}

func (f fixture) listRuns() []record.Run {
	f.Helper()
	runs, err := f.service.Queue.ListRuns(0)
	f.RequireNoError(err)
	return runs
}

func (f fixture) loadItems() []queue.Item {
	f.Helper()
	items, err := f.service.Queue.LoadItems(f.Context())
	f.RequireNoError(err)
	return items
}

func (f fixture) loadItem(name shot.Name) queue.Item {
	f.Helper()
	items := f.loadItems()
	index := slices.Index(queue.ListShots(items), name)
	if index < 0 {
		f.Fatalf("the queue has %v, expected %s", queue.ListShots(items), name)
	}
	return items[index]
}

// expectQueuedShots fails the test unless the active queue has exactly the expected shots, in order.
func (f fixture) expectQueuedShots(expected ...shot.Name) {
	f.Helper()
	if actual := queue.ListShots(f.loadItems()); !slices.Equal(actual, expected) {
		f.Fatalf("the queue has %v, expected %v", actual, expected)
	}
}

// requireApplied fails the test unless a decision was recorded and skipped no shot.
func (f fixture) requireApplied(outcome decision.Outcome, err error) decision.Outcome {
	f.Helper()
	f.RequireNoError(err)
	if outcome.Decision.ID == 0 || len(outcome.Skipped) > 0 {
		f.Fatalf("got %+v, expected a decision with no skipped shots", outcome)
	}
	return outcome
}

func (f fixture) approveItems(items []queue.Item, options decision.ApprovalOptions) decision.Outcome {
	f.Helper()
	return f.requireApplied(f.service.Decisions.ApproveItems(f.Context(), items, options))
}

func (f fixture) approveShot(name shot.Name) {
	f.Helper()
	f.approveItems([]queue.Item{f.loadItem(name)}, approveByName)
}

func (f fixture) checkAndApprove(options decision.ApprovalOptions) decision.Outcome {
	f.Helper()
	return f.approveItems(f.checkCaptures().Results, options)
}

func (f fixture) approveChange(items []queue.Item, region compare.Region) {
	f.Helper()
	f.requireApplied(f.service.Decisions.ApproveChanges(f.Context(), items, selectChange(items, region), decision.ApprovalOptions{}))
}

// selectChange selects the signature of region on every item.
func selectChange(items []queue.Item, region compare.Region) record.ChangeSet {
	changes := record.ChangeSet{}
	for _, item := range items {
		changes[item.Shot] = []compare.Signature{region.Signature}
	}
	return changes
}

// expectBulkRefusal fails the test unless a bulk approval of the queue changes nothing, and skips one shot with expected.
func (f fixture) expectBulkRefusal(expected decision.Refusal) {
	f.Helper()
	options := decision.ApprovalOptions{Bulk: true, Removed: true}
	outcome, err := f.service.Decisions.ApproveItems(f.Context(), f.loadItems(), options)
	f.RequireNoError(err)
	if len(outcome.Decision.Shots) > 0 || len(outcome.Skipped) != 1 || !errors.Is(outcome.Skipped[0].Err, expected) {
		f.Fatalf("approved %v and skipped %+v, expected one skip with %v", outcome.Decision.Shots, outcome.Skipped, expected)
	}
}

func (f fixture) rejectItems(items []queue.Item, options decision.RejectionOptions) {
	f.Helper()
	f.requireApplied(f.service.Decisions.RejectItems(f.Context(), items, options))
}

func (f fixture) resetBaseline(name shot.Name) {
	f.Helper()
	f.requireApplied(f.service.Decisions.ResetBaselines(f.Context(), []shot.Name{name}))
}

func (f fixture) undoDecision() {
	f.Helper()
	f.requireApplied(f.service.Decisions.UndoDecision(f.Context()))
}

func (f fixture) redoDecision() {
	f.Helper()
	f.requireApplied(f.service.Decisions.RedoDecision(f.Context()))
}

func (f fixture) initProject() {
	f.Helper()
	f.requireApplied(f.service.Decisions.InitProject(f.Context(), decision.InitOptions{}))
}

func (f fixture) addMask(name shot.Name, mask *baseline.Mask) {
	f.Helper()
	f.requireApplied(f.service.Decisions.EditMask(f.Context(), baseline.MaskEdit{Shot: name, Add: mask}))
}

func newOwnMask(box image.Rectangle) *baseline.Mask {
	return new(baseline.NewOwnMask(compare.MaskFromRect(box)))
}

func newSharedMask(box image.Rectangle) *baseline.Mask {
	return &baseline.Mask{SharedMask: config.SharedMask{Box: compare.MaskFromRect(box)}, Shared: true}
}

// expectImage fails the test unless the file at path is the expected page.
func (f fixture) expectImage(path string, expected page) {
	f.Helper()
	if !bytes.Equal(f.ReadFile(path), expected.PNG()) {
		f.Fatalf("%s is not the page %+v", path, expected)
	}
}

// setFileAge sets a file's modification time to age before now.
func (f fixture) setFileAge(path string, age time.Duration) {
	f.Helper()
	f.RequireNoError(os.Chtimes(filepath.Join(f.Dir, path), time.Time{}, time.Now().Add(-age)))
}

func (f fixture) removePath(path string) {
	f.Helper()
	f.RequireNoError(os.RemoveAll(filepath.Join(f.Dir, path)))
}

func (f fixture) commitAll() {
	f.Helper()
	f.RunGit("add", "--all")
	f.RunGit("commit", "-qm", "Update the project")
}

// expectGitStatus fails the test unless `git status --short` prints expected.
func (f fixture) expectGitStatus(expected string) {
	f.Helper()
	if actual := f.RunGit("status", "--short"); actual != expected {
		f.Fatalf("git status is:\n%s\nexpected:\n%s", actual, expected)
	}
}

func (f fixture) expectErrorContaining(err error, expected string) {
	f.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		f.Errorf("got error %v, expected one that contains %q", err, expected)
	}
}
