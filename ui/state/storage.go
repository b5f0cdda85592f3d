package state

import (
	"context"

	"redline/internal/format"
	"redline/store"
	"redline/ui/task"
)

// Storage measures and prunes the project's local files.
type Storage struct {
	session *Session
	runs    *Runs
}

// PlanPrune passes the disk usage, and what PruneRuns would free with retention, to onDone.
func (s *Storage) PlanPrune(retention store.Retention, onDone func(store.PruneResult, error)) {
	service := s.session.service
	task.Run(s.session.scope, func(context.Context) (store.PruneResult, error) { return service.Storage.PlanPrune(retention) }, onDone)
}

// PruneRuns deletes the runs outside retention. It may wait for another process, so it does not block decisions.
func (s *Storage) PruneRuns(retention store.Retention) {
	service, scope, toasts := s.session.service, s.session.scope, s.session.toasts
	onBlocked := func() {
		scope.Post(func() { toasts.ShowMessage("Pruning waits for a check, import or capture to finish.") })
	}
	toasts.ShowMessage("Pruning…")
	runTask(s.session, func(ctx context.Context) (store.PruneResult, error) {
		return service.Storage.PruneRuns(ctx, retention, onBlocked)
	}, func(result store.PruneResult) {
		toasts.ShowMessage(format.PruneResult(result, false))
		s.runs.reloadQueue()
	})
}
