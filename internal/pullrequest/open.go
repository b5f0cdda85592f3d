package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"redline/internal/git"
	"redline/internal/github"
	"redline/internal/overview"
	"redline/internal/progress"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/source"
)

// Content is what to review of a pull request.
type Content int

// The contents.
const (
	// ContentAutomatic is CI's captures if any needs a decision or has had one, and otherwise the committed images.
	ContentAutomatic Content = iota
	ContentCommits
	ContentReport
)

// reportKeySuffix follows the pull request's URL in the key of a review of CI's captures.
const reportKeySuffix = "/checks"

// FindAddress returns the pull request that run reviews.
func FindAddress(run record.Run) (_ github.Address, found bool) {
	address, err := github.ParseAddress(run.Review.Key)
	return address, err == nil
}

// OpenOptions configure Open.
type OpenOptions struct {
	Content Content
	// NewProgress returns the callback of each phase, such as "Fetching".
	NewProgress func(phase string) progress.Func
}

// Opened is a pull request and its new run.
type Opened struct {
	github.PullRequest
	Run record.Run
	// Report is CI's state, whether or not Run is of its captures.
	Report github.Report
	// ReportErr is why the report could not be used, if Run is of the committed images instead.
	ReportErr error
}

// Open makes a run of the pull request at address. If the report that options ask for is not available, the run
// is of the committed images.
func (s *Service) Open(ctx context.Context, address github.Address, options OpenOptions) (Opened, error) {
	pull, err := s.client.GetPullRequest(ctx, address)
	if err != nil {
		return Opened{}, err
	}
	report, err := s.client.FindReport(ctx, pull)
	if err != nil && (options.Content == ContentReport || !isActionsUnavailable(err)) {
		return Opened{}, err
	}
	usesReport, err := s.selectsReport(ctx, pull, report, options.Content)
	if err != nil {
		return Opened{}, err
	}
	opened := Opened{PullRequest: pull, Report: report}
	if usesReport {
		checked, err := s.checkReport(ctx, pull, report, options)
		switch {
		case errors.Is(err, source.ErrNoCaptures): // a test tool that passes leaves none
		case err != nil && options.Content == ContentAutomatic:
			opened.ReportErr = err
		case options.Content == ContentReport || hasFlaggedItem(checked.Results):
			opened.Run = checked.Run
			return opened, err
		}
	}
	checked, err := s.checkCommits(ctx, pull, options)
	opened.Run = checked.Run
	return opened, err
}

// selectsReport prefers an outdated report to the committed images only on request, or if there are none.
func (s *Service) selectsReport(ctx context.Context, pull github.PullRequest, report github.Report, content Content) (bool, error) {
	if !report.IsAvailable() || content == ContentCommits {
		return false, nil
	}
	if content == ContentReport || report.Commit == pull.HeadCommit {
		return true, nil
	}
	images, err := s.listChangedImages(ctx, pull, s.openGit(ctx).ReadPrefix())
	return len(images) == 0, err
}

func hasFlaggedItem(items []queue.Item) bool {
	return slices.ContainsFunc(items, func(item queue.Item) bool { return overview.WasFlagged(&item) })
}

func newReview(pull github.PullRequest, keySuffix string) record.Review {
	return record.Review{Key: pull.URL() + keySuffix, Title: fmt.Sprintf("#%d %s", pull.Number, strings.Join(strings.Fields(pull.Title), " "))}
}

func (o OpenOptions) newFetchProgress() func(git.TransferProgress) {
	onProgress := o.NewProgress("Fetching")
	return func(transfer git.TransferProgress) { onProgress(transfer.Done, transfer.Total) }
}

func (s *Service) checkCommits(ctx context.Context, pull github.PullRequest, options OpenOptions) (queue.Report, error) {
	if err := s.fetchCommits(ctx, pull, pull.HeadCommit, options.newFetchProgress()); err != nil {
		return queue.Report{}, err
	}
	commits, err := source.ResolveCommits(ctx, s.reviews.Project, string(pull.BaseCommit), string(pull.HeadCommit))
	if err != nil {
		return queue.Report{}, err
	}
	commits.Review = newReview(pull, "")
	commits.Branch = pull.HeadBranch
	commits.Against.Ref = pull.BaseBranch
	commits.GitSettings = s.client.ListGitSettings()
	return s.reviews.Runs.CheckSource(ctx, commits, review.RunOptions{Progress: options.NewProgress("Comparing")})
}

// checkReport asks no model, because the pull request's own settings would supply the questions.
func (s *Service) checkReport(ctx context.Context, pull github.PullRequest, report github.Report, options OpenOptions) (queue.Report, error) {
	if err := s.fetchCommits(ctx, pull, report.Commit, options.newFetchProgress()); err != nil {
		return queue.Report{}, err
	}
	paths, err := s.downloadReport(ctx, pull.Address, report, options.NewProgress("Downloading"))
	if err != nil {
		return queue.Report{}, err
	}
	copied, err := s.copyProject(ctx, report.Commit)
	if err != nil {
		return queue.Report{}, err
	}
	defer copied.Remove()
	captures := source.CommitImport{
		Import: source.Import{Paths: paths}, Copy: copied.reviews.Project,
		Review: newReview(pull, reportKeySuffix), Branch: pull.HeadBranch, Commit: string(report.Commit),
	}
	checked, err := s.reviews.Runs.CheckSource(ctx, captures, review.RunOptions{Progress: options.NewProgress("Comparing")})
	if err != nil {
		return queue.Report{}, fmt.Errorf("cannot import CI's report: %w", err)
	}
	return checked, nil
}
