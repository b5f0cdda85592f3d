package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"redline/internal/baseline"
	"redline/internal/git"
	"redline/internal/github"
	"redline/internal/overview"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/report"
	"redline/internal/shot"
)

// ErrBranchMoved is returned if a pull request's head is no longer the commit that was reviewed.
var ErrBranchMoved = errors.New("the branch has changed since the commit that you reviewed, so nothing was sent; " +
	"open the pull request again, and your decisions on unchanged images will be kept")

// Submission is a finished review, ready to be previewed. Nothing of it has left this machine.
type Submission struct {
	PullRequest github.PullRequest
	// Pending is the commit that will be pushed. It is empty if there is none.
	Pending baseline.PendingCommit
	// PushErr is why the approved captures will not be committed, or nil.
	PushErr error

	summary        overview.Summary
	reviewedCommit git.Revision
	commit         git.DetachedCommit
	projectPrefix  string
	// baselinePaths has the files of the approved captures, which a new shot's result does not name.
	baselinePaths map[shot.Name]string
	// diffPaths is the files that can have a comment at the pull request's head, and pushedDiffPaths at commit.
	diffPaths, pushedDiffPaths map[string]bool
}

// PrepareSubmission makes the commit of the approved captures among items, which are those of summary's run.
func (s *Service) PrepareSubmission(ctx context.Context, summary overview.Summary, items []queue.Item) (Submission, error) {
	address, found := FindAddress(summary.Run)
	if !found {
		return Submission{}, fmt.Errorf("run %d is not of a pull request", summary.Run.ID)
	}
	submission := Submission{summary: summary, reviewedCommit: git.Revision(summary.Run.Commit), projectPrefix: s.openGit(ctx).ReadPrefix()}
	pull, err := s.getUnmovedPullRequest(ctx, address, submission.reviewedCommit)
	if err == nil {
		err = s.fetchCommits(ctx, pull, submission.reviewedCommit, nil)
	}
	if err == nil {
		submission.diffPaths, err = s.listCommentablePaths(ctx, pull.BaseCommit, pull.HeadCommit)
	}
	submission.PullRequest = pull
	approved := slices.DeleteFunc(slices.Clone(items), func(item queue.Item) bool { return !isApproved(item) })
	switch {
	case err != nil || len(approved) == 0 || summary.Run.Reference() != record.ReferenceCommitted:
		return submission, err
	case !pull.CanPush:
		return submission.WithoutCommit(newNoPushRightError(pull)), nil
	}
	return s.addCommit(ctx, submission, approved)
}

func isApproved(item queue.Item) bool {
	return item.Approved || item.WasApprovedEarlier() && item.Rejection == nil
}

func newNoPushRightError(pull github.PullRequest) error {
	switch {
	case pull.HeadRepository == github.Repository{}:
		return errors.New("the fork that had this branch has been deleted")
	case pull.IsFromFork():
		return fmt.Errorf("you have no right to push to the fork %s; its owner can allow edits by maintainers", pull.HeadRepository.FullName())
	}
	return fmt.Errorf("you have no right to push to %s", pull.Repository.FullName())
}

// getUnmovedPullRequest returns the pull request if its head is reviewedCommit, or a commit that Submit added to that.
func (s *Service) getUnmovedPullRequest(ctx context.Context, address github.Address, reviewedCommit git.Revision) (github.PullRequest, error) {
	pull, err := s.client.GetPullRequest(ctx, address)
	switch {
	case err != nil:
		return pull, err
	case !pull.IsOpen:
		return pull, fmt.Errorf("pull request #%d has been closed or merged, so nothing was sent", pull.Number)
	case pull.HeadCommit != reviewedCommit && !s.openGit(ctx).IsInRange(pull.HeadCommit, reviewedCommit, getPushedRefName(address, reviewedCommit)):
		return pull, ErrBranchMoved
	}
	return pull, nil
}

// getPushedRefName returns the ref of the last commit that Submit tried to push after reviewedCommit.
func getPushedRefName(address github.Address, reviewedCommit git.Revision) string {
	return getRefName(address, "after-"+string(reviewedCommit))
}

func (s *Service) listCommentablePaths(ctx context.Context, base, head git.Revision) (map[string]bool, error) {
	changes, err := s.openGit(ctx).ListBranchChanges(base, head)
	paths := map[string]bool{}
	for _, change := range changes[:min(len(changes), github.MaxListedFiles)] {
		paths[change.Path] = true
	}
	return paths, err
}

// addCommit leaves submission without a commit if the branch has those baselines already.
func (s *Service) addCommit(ctx context.Context, submission Submission, approved []queue.Item) (Submission, error) {
	pull := submission.PullRequest
	paths, err := s.downloadReviewedReport(ctx, pull, submission.reviewedCommit)
	if errors.Is(err, errReportGone) {
		return submission.WithoutCommit(err), nil
	} else if err != nil {
		return submission, err
	}
	copied, err := s.copyProject(ctx, pull.HeadCommit)
	if err != nil {
		return submission, err
	}
	defer copied.Remove()
	if submission.Pending, err = copied.approveCaptures(ctx, paths, approved, pull.HeadBranch); err != nil {
		return submission, err
	}
	if submission.baselinePaths, err = copied.findBaselinePaths(ctx, queue.ListShots(approved)); err != nil || submission.Pending.IsEmpty() {
		return submission, err
	}
	var changes []git.Change
	for _, file := range submission.Pending.Changes {
		changes = append(changes, file.Change)
	}
	if submission.commit, err = copied.CommitChanges(submission.Pending.Message, changes); err != nil {
		return submission, err
	}
	submission.pushedDiffPaths, err = s.listCommentablePaths(ctx, pull.BaseCommit, submission.commit.ID)
	return submission, err
}

var errReportGone = errors.New("CI's report has expired or been deleted; run the workflow again")

// downloadReviewedReport returns the files of the report on reviewedCommit, even if Submit has pushed since.
func (s *Service) downloadReviewedReport(ctx context.Context, pull github.PullRequest, reviewedCommit git.Revision) ([]string, error) {
	pull.HeadCommit = reviewedCommit
	found, err := s.client.FindReport(ctx, pull)
	if err != nil {
		return nil, err
	}
	if !found.IsAvailable() || found.Commit != reviewedCommit {
		return nil, errReportGone
	}
	return s.downloadReport(ctx, pull.Address, found, nil)
}

// WithoutCommit returns the submission of the review alone. cause becomes its PushErr.
func (b Submission) WithoutCommit(cause error) Submission {
	b.Pending = baseline.PendingCommit{}
	b.commit = git.DetachedCommit{}
	b.PushErr = cause
	return b
}

// ListEvents returns the verdicts that GitHub allows the user, and the index of the one that fits their decisions.
func (b Submission) ListEvents() (events []github.Event, suggestedIndex int) {
	if b.PullRequest.IsOwn {
		return []github.Event{github.EventComment}, 0
	}
	events = []github.Event{github.EventApprove, github.EventComment, github.EventRequestChanges}
	suggested := github.EventComment
	if len(b.summary.Objections) > 0 {
		suggested = github.EventRequestChanges
	} else if len(b.summary.UndecidedShots) == 0 && len(b.summary.Approvals) > 0 {
		suggested = github.EventApprove
	}
	return events, slices.Index(events, suggested)
}

// RenderReview returns exactly what Submit posts for event.
func (b Submission) RenderReview(event github.Event) github.Review {
	return report.RenderPullRequestReview(b.summary, event, b.findFile)
}

// findFile returns the image of remark in the pull request's diff, or "" if that has none.
func (b Submission) findFile(remark overview.Remark) string {
	diffPaths := b.diffPaths
	if b.commit.ID != "" {
		diffPaths = b.pushedDiffPaths
	}
	candidates := []string{remark.Capture.Path, remark.Baseline.Path}
	if b.summary.Run.Reference() == record.ReferenceCommitted {
		candidates = []string{b.baselinePaths[remark.Example.Shot], remark.Baseline.Path}
	}
	for _, path := range candidates {
		if path != "" && diffPaths[b.projectPrefix+path] {
			return b.projectPrefix + path
		}
	}
	return ""
}
