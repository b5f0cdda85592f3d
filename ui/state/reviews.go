package state

import (
	"context"
	"slices"

	"redline/internal/llm"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/source"
)

// Reviews opens the reviews whose images are not in the working tree. Each has its own queue.
type Reviews struct {
	session   *Session
	queue     *Queue
	operation *Operation
	checks    *Checks
}

// sourceResolver returns, in the background, what a review compares. It may download it first.
type sourceResolver func(context.Context, operationReporter) (source.Source, error)

// openReview compares the source of resolve as a cancellable operation, and displays the run. It then
// calls onDone, which reports any error.
func (r *Reviews) openReview(label string, resolve sourceResolver, onDone func(queue.Report, error)) {
	service := r.session.service
	runOperation(r.operation, label, func(ctx context.Context, reporter operationReporter) (queue.Report, error) {
		origin, err := resolve(ctx, reporter)
		if err != nil {
			return queue.Report{}, err
		}
		options := review.RunOptions{Progress: r.session.newProgressCallback(reporter.scope, "Comparing"), LoadModel: llm.Load}
		return service.Runs.CheckSource(ctx, origin, options)
	}, func(report queue.Report, err error) {
		if err == nil {
			r.checks.showRequestedRun(report.Run)
		}
		onDone(report, err)
	})
}

// ListOpenReviews returns the newest run of each recent review, newest first.
func (r *Reviews) ListOpenReviews() []record.Run {
	return queue.SelectOpenReviews(slices.Values(r.queue.StoredRuns))
}
