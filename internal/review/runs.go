package review

import (
	"cmp"
	"context"

	"redline/internal/advisor"
	"redline/internal/check"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/llm"
	"redline/internal/progress"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/source"
	"redline/store"
)

// RunOptions configure a run. The zero value evaluates every capture, as a complete run.
type RunOptions struct {
	source.Filter
	// FailFast stops at the first shot, in name order, that does not pass.
	FailFast bool
	// Overrides take precedence over redline.yaml.
	Overrides     config.Values
	Progress      progress.Func
	Notifications check.NotificationOptions
	// LoadModel supplies second opinions and checks assertions. With nil there is no model.
	LoadModel llm.Loader
}

// RunService makes runs.
type RunService struct {
	project   *project.Project
	queues    *queue.Reader
	decisions DecisionService
}

// CheckSource evaluates the batch of a source, stores the run, and updates the queue of its scope.
func (s RunService) CheckSource(ctx context.Context, origin source.Source, options RunOptions) (report queue.Report, err error) {
	// The run stores images before any record refers to them.
	releasePruneLock, err := s.project.Store.AcquirePruneLock()
	if err != nil {
		return queue.Report{}, err
	}
	defer releasePruneLock()
	session, err := advisor.NewSession(ctx, s.project.Store, options.LoadModel)
	if err != nil {
		return queue.Report{}, err
	}
	batch, err := origin.LoadBatch(ctx, s.newRequest(options, session))
	if err != nil {
		return queue.Report{}, err
	}

	announcer := check.NewAnnouncer(options.Notifications, s.queues, batch)
	defer func() { announcer.EndRun(report, err) }()
	evaluator := check.NewBatchEvaluator(batch, session)
	loopOptions := check.LoopOptions{FailFast: options.FailFast, Progress: options.Progress, OnResult: announcer.AddResult}
	update, err := evaluator.EvaluateBatch(ctx, batch, loopOptions)
	if err != nil {
		return queue.Report{}, err
	}
	batch.Pairs = nil // storing the run needs as much memory again
	if err := s.acceptNewShots(ctx, evaluator, update); err != nil {
		return queue.Report{}, err
	}

	update.Run.Usage = update.Run.Usage.Add(session.Usage())
	report, err = queue.StoreRun(ctx, batch.Snapshot, update)
	report.Note = cmp.Or(batch.Note, report.Note)
	return report, err
}

func (s RunService) newRequest(options RunOptions, session *advisor.Session) source.Request {
	return source.Request{
		Filter:    options.Filter,
		Project:   s.project,
		Queues:    s.queues,
		Overrides: options.Overrides,
		FailFast:  options.FailFast,
		Progress:  options.Progress,
		NewEvaluator: func(snapshot *project.Snapshot) source.Evaluator {
			return check.NewEvaluator(snapshot, advisor.Options{Scope: record.ScopeCaptures, Session: session})
		},
	}
}

// acceptNewShots saves first captures as unreviewed baselines where on_new says so, and updates their results.
func (s RunService) acceptNewShots(ctx context.Context, evaluator *check.Evaluator, update queue.Update) error {
	var candidates []record.Result
	for _, result := range update.Results {
		if update.Run.UpdatesQueue() && evaluator.IsAutoAccepted(result) {
			candidates = append(candidates, result)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	outcome, err := s.decisions.applyDecision(ctx, func(planner *decision.Planner) (*decision.Plan, error) {
		return planner.PlanAutoAcceptance(candidates)
	})
	check.MarkAutoAccepted(update.Results, outcome.Decision.Shots)
	return err
}

// CheckSiteStability captures a site twice, and proposes selectors for what differs.
func (s RunService) CheckSiteStability(ctx context.Context, site source.SelfCheck, options RunOptions) (queue.Report, error) {
	report, err := s.CheckSource(ctx, site, options)
	report.ProposedMasks, report.ProposedHide = source.ProposeSelectors(s.project.Store, report.Results)
	return report, err
}

// PreviewEdit evaluates the items that are not approved as if edit had been saved.
func (s RunService) PreviewEdit(ctx context.Context, items []queue.Item, edit check.Edit) ([]check.Effect, error) {
	return check.PreviewEdit(ctx, s.project, items, edit)
}

// RefreshQueues evaluates the queued captures again where baselines, seals or settings have changed, as after a pull.
func (s RunService) RefreshQueues(ctx context.Context) error {
	return withRefresher(ctx, s.project, s.queues, func(refresher check.Refresher) error { return refresher.RefreshAll(ctx) })
}

// withRefresher runs work under the project's write lock.
func withRefresher(ctx context.Context, p *project.Project, queues *queue.Reader, work func(check.Refresher) error) error {
	return p.Store.WithWriteLock(func(store.Locked) error { return work(check.NewRefresher(ctx, p, queues)) })
}
