package state

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"redline/internal/github"
	"redline/internal/progress"
	"redline/internal/pullrequest"
	"redline/internal/record"
	"redline/internal/review"
	"redline/ui/task"
)

// PullRequests opens a pull request, and posts its review.
type PullRequests struct {
	session   *Session
	queue     *Queue
	operation *Operation
	checks    *Checks
	github    *GitHub
}

// OpenPullRequestURL opens the pull request at url in the current project or else in one of recentRoots,
// whichever is the first with a remote for it.
func (a *App) OpenPullRequestURL(url string, recentRoots []string) {
	address, err := github.ParseAddress(url)
	if err != nil {
		a.Toasts.ShowError(err)
		return
	}
	if a.Session.HasProject() {
		recentRoots = slices.Concat([]string{a.Session.ProjectRoot()}, recentRoots)
	}
	runTask(&a.Session, func(ctx context.Context) (*review.Service, error) {
		return pullrequest.FindProject(ctx, recentRoots, address.Repository)
	}, func(service *review.Service) {
		if !a.Session.IsProjectScreen() || a.Session.ProjectRoot() != service.Project.Root {
			a.startReview(service, "")
		}
		a.PullRequests.OpenPullRequest(address, pullrequest.ContentAutomatic)
	})
}

// OpenPullRequest downloads and displays content of the pull request at address, as a cancellable operation.
func (p *PullRequests) OpenPullRequest(address github.Address, content pullrequest.Content) {
	connector := p.github.connector
	runOperation(p.operation, fmt.Sprintf("Opening #%d", address.Number), func(ctx context.Context, reporter operationReporter) (pullrequest.Opened, error) {
		service, err := connector.OpenService(ctx, address.Repository.Host)
		if err != nil {
			return pullrequest.Opened{}, err
		}
		newProgress := func(phase string) progress.Func { return p.session.newProgressCallback(reporter.scope, phase) }
		return service.Open(ctx, address, pullrequest.OpenOptions{Content: content, NewProgress: newProgress})
	}, func(opened pullrequest.Opened, err error) {
		if err != nil {
			p.github.reportError(address.Repository.Host, err, func() { p.OpenPullRequest(address, content) })
			return
		}
		p.checks.showRequestedRun(opened.Run)
		if notice := describeReportState(opened); notice != "" {
			p.session.toasts.ShowError(errors.New(notice))
		}
	})
}

// describeReportState says why the review lacks the screenshots of the latest commit, or returns "".
func describeReportState(opened pullrequest.Opened) string {
	var sentences []string
	report := opened.Report
	switch isOutdated := report.Commit != "" && report.Commit != opened.HeadCommit; {
	case opened.ReportErr != nil:
		sentences = append(sentences, "These are only the committed images: "+opened.ReportErr.Error()+".")
	case report.IsExpired:
		sentences = append(sentences, "CI’s report has expired, so these are only the committed images. Run the workflow again for a new one.")
	case isOutdated && opened.Run.Reference() == record.ReferenceCommitted:
		sentences = append(sentences, fmt.Sprintf("These screenshots are of an older commit, %.7s.", report.Commit))
	case isOutdated:
		sentences = append(sentences, "These are the committed images. CI’s report is of an older commit.")
	}
	if report.IsRunning {
		sentences = append(sentences, "CI is still running on the latest commit.")
	}
	return strings.Join(sentences, " ")
}

// IsDisplayed reports whether the review screen has a pull request's run.
func (p *PullRequests) IsDisplayed() bool {
	_, found := pullrequest.FindAddress(p.queue.Outline.Summary.Run)
	return found && p.session.IsReviewScreen()
}

// PrepareSubmission passes the displayed review to onPrepared, and sends none of it. It requires IsDisplayed.
func (p *PullRequests) PrepareSubmission(onPrepared func(pullrequest.Submission)) {
	connector, summary, items := p.github.connector, p.queue.Outline.Summary, slices.Clone(p.queue.Items)
	address, _ := pullrequest.FindAddress(summary.Run)
	runOperation(p.operation, "Preparing the review", func(ctx context.Context, _ operationReporter) (pullrequest.Submission, error) {
		service, err := connector.OpenService(ctx, address.Repository.Host)
		if err != nil {
			return pullrequest.Submission{}, err
		}
		return service.PrepareSubmission(ctx, summary, items)
	}, func(submission pullrequest.Submission, err error) {
		if err != nil {
			p.github.reportError(address.Repository.Host, err, func() { p.PrepareSubmission(onPrepared) })
			return
		}
		onPrepared(submission)
	})
}

// Submit pushes and posts submission, and calls onDone.
func (p *PullRequests) Submit(submission pullrequest.Submission, event github.Event, onDone func(error)) {
	connector, pull := p.github.connector, submission.PullRequest
	task.RunCommand(p.session.scope, func(ctx context.Context) error {
		service, err := connector.OpenService(ctx, pull.Repository.Host)
		if err != nil {
			return err
		}
		return service.Submit(ctx, submission, event)
	}, func(err error) {
		onDone(err)
		switch {
		case err != nil:
		case submission.Pending.IsEmpty():
			p.session.toasts.ShowMessage(fmt.Sprintf("Posted your review on #%d.", pull.Number))
		default:
			p.session.toasts.ShowMessage(fmt.Sprintf("Posted your review on #%d, and committed the baselines to %s.", pull.Number, pull.HeadBranch))
		}
	})
}
