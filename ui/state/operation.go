package state

import (
	"cmp"
	"context"

	"redline/internal/git"
	"redline/ui/task"
)

// Operation is the one clone, fetch or comparison of commits that is running. Starting another cancels it.
type Operation struct {
	// Label describes the operation while Session.Progress has no count.
	Label string

	session *Session
	// scope is nil unless an operation is running.
	scope *task.Scope
}

// IsRunning reports whether an operation is in progress.
func (o *Operation) IsRunning() bool { return o.scope != nil }

// Progress returns the operation's count or, while it has none, only its label.
func (o *Operation) Progress() Progress {
	return cmp.Or(o.session.Progress, Progress{Label: o.Label})
}

// CancelOperation stops the running operation, if any, and discards its callbacks.
func (o *Operation) CancelOperation() {
	if o.IsRunning() {
		o.scope.Cancel()
		o.scope = nil
		o.session.Progress = Progress{}
		o.session.emitChange(ChangeStatus)
	}
}

// operationReporter reports the progress of one operation, from any goroutine.
type operationReporter struct {
	session *Session
	scope   *task.Scope
}

// newTransferCallback returns the callback for git's progress.
func (r operationReporter) newTransferCallback() func(git.TransferProgress) {
	reportDownload := r.session.newProgressCallback(r.scope, "Downloading")
	reportOther := r.session.newProgressCallback(r.scope, "Preparing")
	return func(transfer git.TransferProgress) {
		if transfer.IsDownload() {
			reportDownload(transfer.Done, transfer.Total)
		} else {
			reportOther(transfer.Done, transfer.Total)
		}
	}
}

// runOperation runs work in the background as o, and calls onDone unless it is cancelled.
func runOperation[T any](o *Operation, label string, work func(context.Context, operationReporter) (T, error), onDone func(T, error)) {
	o.CancelOperation()
	reporter := operationReporter{session: o.session, scope: o.session.scope.NewChild()}
	o.scope = reporter.scope
	o.Label = label
	o.session.toasts.DismissToast()
	o.session.emitChange(ChangeStatus)
	task.Run(o.scope, func(ctx context.Context) (T, error) { return work(ctx, reporter) }, func(value T, err error) {
		o.CancelOperation() // releases the scope
		onDone(value, err)
	})
}
