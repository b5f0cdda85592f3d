package review

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"redline/internal/baseline"
	"redline/internal/progress"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/store"
)

// QueueService reads the queues and the stored runs.
type QueueService struct {
	project *project.Project
	queues  *queue.Reader
	runs    RunService
}

// LoadItems returns the items of the baseline scope that a run updated last, worst first.
func (s QueueService) LoadItems(ctx context.Context) ([]queue.Item, error) {
	return s.queues.LoadActiveItems(ctx)
}

// LoadReport returns a stored run, or the newest for id 0.
func (s QueueService) LoadReport(id record.RunID) (queue.Report, error) {
	return queue.LoadReport(s.project.Store, id)
}

// ListRuns returns up to limit runs, newest first; all if limit is 0.
func (s QueueService) ListRuns(limit int) (runs []record.Run, err error) {
	err = s.project.Store.View(func(tx *store.Tx) { runs = tx.ListRuns(limit) })
	return runs, err
}

// Query says which shots a command is about.
type Query struct {
	// Patterns are names, directories and globs. With none, every item is selected.
	Patterns []string
	// Run, if set, selects from that stored run instead of a queue.
	Run record.RunID
	// Progress reports the check that is made if nothing has been checked yet.
	Progress progress.Func
}

// SelectItems returns the items that a decision is about: from query.Run, or else from the queue of the
// scope that was reviewed last. If nothing has been checked yet, it checks the captures first.
func (s QueueService) SelectItems(ctx context.Context, query Query) (queue.Selection, error) {
	var isEmpty bool
	err := s.project.Store.View(func(tx *store.Tx) {
		query.Run = cmp.Or(query.Run, queue.FindActiveRevisionRun(tx))
		isEmpty = len(tx.Queue(queue.FindActiveScope(tx)).ListShots(1)) == 0
	})
	if err == nil && query.Run == 0 && isEmpty {
		_, err = s.runs.CheckSource(ctx, source.Directories{}, RunOptions{Progress: query.Progress})
	}
	switch {
	case err != nil && !errors.Is(err, source.ErrNoCaptures):
		return queue.Selection{}, err
	case query.Run != 0:
		return s.queues.SelectFromRun(ctx, query.Run, query.Patterns)
	case len(query.Patterns) == 0:
		return s.queues.SelectActiveItems(ctx)
	}
	return s.SelectShots(ctx, query.Patterns)
}

// SelectShots finds shots among the queued ones and the baselines. It checks nothing.
func (s QueueService) SelectShots(ctx context.Context, patterns []string) (queue.Selection, error) {
	return s.queues.SelectFromQueue(ctx, patterns)
}

// ListDecidableShots returns, in order, the shots that SelectItems can find for a run, or for 0. It
// compares nothing, and waits for no decision.
func (s QueueService) ListDecidableShots(ctx context.Context, id record.RunID) ([]shot.Name, error) {
	if err := s.project.Store.View(func(tx *store.Tx) { id = cmp.Or(id, queue.FindActiveRevisionRun(tx)) }); err != nil {
		return nil, err
	}
	if id == 0 {
		return s.ListShots(ctx)
	}
	report, err := s.LoadReport(id)
	return slices.Sorted(slices.Values(queue.ListShots(report.Results))), err
}

// ListShots returns, in order, every shot that has a baseline, a capture or a queue entry. It compares
// nothing, and waits for no decision.
func (s QueueService) ListShots(ctx context.Context) ([]shot.Name, error) {
	baselines, err := baseline.OpenSet(ctx, s.project, nil)
	if err != nil {
		return nil, err
	}
	names, listErr := baselines.ListShots()
	names = slices.AppendSeq(names, maps.Keys(source.IndexCaptures(s.project, baselines.Snapshot.Config)))
	err = s.project.Store.View(func(tx *store.Tx) { names = append(names, queue.ListQueuedShots(tx)...) })
	slices.Sort(names)
	return slices.Compact(names), errors.Join(listErr, err)
}
