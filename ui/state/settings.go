package state

import (
	"context"
	"slices"

	"redline/internal/check"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/review"
	"redline/ui/task"
)

// Settings reads and edits the project's redline.yaml.
type Settings struct {
	session   *Session
	queue     *Queue
	decisions *Decisions
}

// LoadConfig passes the current settings to onLoaded, or shows the error.
func (s *Settings) LoadConfig(onLoaded func(config.Config)) {
	runTask(s.session, task.WithoutContext(s.session.service.Project.LoadConfig), onLoaded)
}

// SaveEdit writes edit. The watcher then updates the queue, and a run of two revisions is compared again.
func (s *Settings) SaveEdit(edit config.SettingsEdit) {
	s.decisions.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.SaveSettings(ctx, edit)
	})
}

// PreviewEdit computes the results that edit would change, and writes nothing.
func (s *Settings) PreviewEdit(edit config.SettingsEdit, onDone PreviewCallback) context.CancelFunc {
	service := s.session.service
	items := s.queue.Items
	return startPreview(s.session, func(ctx context.Context) ([]check.Effect, error) {
		return service.Runs.PreviewEdit(ctx, items, check.Edit{Settings: edit})
	}, onDone)
}

// PreviewCallback receives the results that an edit would change. It is not called after cancellation.
type PreviewCallback func([]check.Effect, error)

func startPreview(session *Session, work task.Work[[]check.Effect], onDone PreviewCallback) context.CancelFunc {
	scope := session.scope.NewChild()
	task.Run(scope, work, func(effects []check.Effect, err error) {
		onDone(slices.DeleteFunc(effects, func(effect check.Effect) bool { return !effect.ChangesOutcome() }), err)
	})
	return scope.Cancel
}
