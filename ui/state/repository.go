package state

import (
	"context"
	"errors"

	"redline/internal/baseline"
	"redline/internal/format"
	"redline/internal/git"
	"redline/internal/review"
	"redline/ui/task"
)

// Repository is the project's git status, and commits its baselines.
type Repository struct {
	HasUncommittedChanges bool
	// IsMissing is true for a project that is not in a git repository.
	IsMissing bool

	session *Session
	status  review.CommitStatus
	reloads task.Coalescer
}

func (r *Repository) reloadStatus() {
	service, previous := r.session.service, r.status
	work := func(ctx context.Context) (review.CommitStatus, error) {
		return service.Repository.LoadCommitStatus(ctx, previous)
	}
	task.RunCoalesced(r.session.scope, &r.reloads, work, func(status review.CommitStatus, err error) {
		// Any other error is reported when the user commits.
		r.status = status
		r.HasUncommittedChanges = status.HasChanges
		r.IsMissing = errors.Is(err, git.ErrNoRepository)
		r.session.emitChange(ChangeStatus)
	}, r.reloadStatus)
}

// LoadPending passes the uncommitted changes to onLoaded, after every earlier decision is written.
func (r *Repository) LoadPending(onLoaded func(baseline.PendingCommit, error)) {
	task.RunSerial(r.session.scope, r.session.service.Repository.LoadPendingCommit, onLoaded)
}

// CommitPending commits pending, and calls onDone.
func (r *Repository) CommitPending(pending baseline.PendingCommit, onDone func(error)) {
	service := r.session.service
	task.RunSerialCommand(r.session.scope, func(ctx context.Context) error {
		return service.Repository.CommitPending(context.WithoutCancel(ctx), pending)
	}, func(err error) {
		onDone(err)
		if err == nil {
			r.session.toasts.ShowMessage("Committed to " + format.CommitTarget(pending) + ".")
		}
		r.reloadStatus()
	})
}

// InitRepository creates a git repository at the project's root, and calls onDone.
func (r *Repository) InitRepository(onDone func(error)) {
	task.RunCommand(r.session.scope, r.session.service.Repository.InitRepository, onDone)
}
