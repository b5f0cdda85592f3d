package state

import (
	"context"
	"slices"
	"time"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/ui/task"
)

// Decisions writes decisions in the order in which the user makes them. Approvals builds on it.
type Decisions struct {
	session    *Session
	queue      *Queue
	list       *ShotList
	comparison *Comparison
	runs       *Runs
	// onReversed is called with each undo and redo.
	onReversed func(record.Decision)
	// onRecorded is called with each decision that changed something.
	onRecorded func(record.Decision)
}

// decisionWriter runs in the background.
type decisionWriter func(context.Context, review.DecisionService) (decision.Outcome, error)

type decisionRequest struct {
	write decisionWriter
	// onRecorded, if set, is called after a decision that changed something.
	onRecorded func(decision.Outcome)
	// onError, if set, replaces the error toast.
	onError func(error)
}

func (d *Decisions) submitDecision(write decisionWriter) {
	d.submitRequest(decisionRequest{write: write})
}

// submitRequest writes a decision after all earlier ones, shows its outcome, and reloads the queue.
func (d *Decisions) submitRequest(request decisionRequest) {
	service := d.session.service
	d.queue.submittedCount++
	task.RunSerial(d.session.scope, func(ctx context.Context) (decision.Outcome, error) {
		// Closing the project or the window must not drop a decision.
		return request.write(context.WithoutCancel(ctx), service.Decisions)
	}, func(outcome decision.Outcome, err error) {
		d.queue.completedCount++
		d.comparison.invalidated = true
		switch {
		case err != nil && request.onError != nil:
			request.onError(err)
		case err != nil:
			d.session.toasts.ShowError(err)
		default:
			d.session.toasts.showOutcome(outcome)
			if outcome.Decision.ID != 0 {
				d.onRecorded(outcome.Decision)
			}
			if request.onRecorded != nil && outcome.Decision.ID != 0 {
				request.onRecorded(outcome)
			}
		}
		d.runs.reloadQueue()
	})
}

// currentItemSatisfies is false while shots are selected, because a decision then applies to those.
func (l *ShotList) currentItemSatisfies(predicate func(queue.Item) bool) bool {
	item, found := l.CurrentItem()
	return found && !l.HasSelection() && predicate(item)
}

// Rejection holds the user's input for rejecting some shots.
type Rejection struct {
	Items []queue.Item
	Note  string
	// Region, if set, is the area that Note refers to.
	Region *compare.Box
	// RestoreFiles also reverts a branch's images to the merge base.
	RestoreFiles bool
	// Changes, if set, are the occurrences of a cause that Note refers to.
	Changes record.ChangeSet
}

// CanReject reports whether the selection, or else the current shot, can be rejected.
func (d *Decisions) CanReject() bool {
	return d.list.HasSelection() || d.list.currentItemSatisfies(isRejectable)
}

func isRejectable(item queue.Item) bool {
	wasCompared := item.Status != compare.Skipped && item.WithPixelVerdict().Verdict.Severity() <= compare.VerdictFail.Severity()
	return wasCompared && !item.Approved
}

// submitRejection submits rejection with the callbacks of request, and marks its items as rejected at once.
func (d *Decisions) submitRejection(rejection Rejection, request decisionRequest) {
	options := decision.RejectionOptions{
		Note: rejection.Note, Pin: rejection.Region, Restore: rejection.RestoreFiles, Changes: rejection.Changes,
	}
	request.write = d.newItemWriter(rejection.Items, func(ctx context.Context, service review.DecisionService, items []queue.Item) (decision.Outcome, error) {
		return service.RejectItems(ctx, items, options)
	})
	d.submitRequest(request)
	d.queue.editOptimistically(rejection.Items, func(item *queue.Item) {
		if isRejectable(*item) {
			item.ApplyRejection(new(options.NewRejection(*item, record.Attribution{At: time.Now()})))
		}
	})
}

// itemWriter runs in the background.
type itemWriter func(context.Context, review.DecisionService, []queue.Item) (decision.Outcome, error)

// newItemWriter returns a writer that calls write with items, as the earlier decisions have left them.
func (d *Decisions) newItemWriter(items []queue.Item, write itemWriter) decisionWriter {
	loadItems := d.queue.newItemLoader(items)
	return func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		loaded, err := loadItems(ctx)
		if err != nil {
			return decision.Outcome{}, err
		}
		return write(ctx, service, loaded)
	}
}

// CanWithdraw reports whether the current shot is rejected.
func (d *Decisions) CanWithdraw() bool {
	return d.list.currentItemSatisfies(func(item queue.Item) bool { return item.Rejection != nil && !item.Approved })
}

// WithdrawRejection removes the current shot's rejection.
func (d *Decisions) WithdrawRejection() {
	d.submitDecision(d.newItemWriter(d.list.TargetItems(), withdrawRejections))
}

func withdrawRejections(ctx context.Context, service review.DecisionService, items []queue.Item) (decision.Outcome, error) {
	return service.WithdrawRejections(ctx, items)
}

// CanReset reports whether there are selected shots, or the current shot has a baseline.
func (d *Decisions) CanReset() bool {
	if d.queue.HasRevisionItems() || !d.session.ShowsShotList() {
		return false
	}
	item, _ := d.list.CurrentItem()
	return d.list.HasSelection() || d.HasCurrentBaseline() || item.BaselineHash() != "" || item.Approved
}

// HasCurrentBaseline reports whether the baselines screen has a current shot.
func (d *Decisions) HasCurrentBaseline() bool {
	return d.session.IsBaselinesScreen() && d.list.Current != ""
}

// ResetBaselines removes the baselines of the selected shots, or else of the current one.
func (d *Decisions) ResetBaselines() {
	names := []shot.Name{d.list.Current}
	if d.list.HasSelection() {
		names = queue.ListShots(d.list.TargetItems())
	}
	d.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.ResetBaselines(ctx, names)
	})
	d.list.ClearSelection()
}

// CanRestoreSealed reports whether the current shot's baseline is stale and has a sealed state.
func (d *Decisions) CanRestoreSealed() bool {
	return d.list.currentItemSatisfies(func(item queue.Item) bool {
		return d.comparison.SealedVersion.Number > 0 || item.Staleness == record.StaleMasks || item.Staleness == record.StaleSeal
	})
}

// RestoreSealed reverts whatever made the current shot's baseline stale.
func (d *Decisions) RestoreSealed() {
	name := d.list.Current
	d.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.RestoreSealed(ctx, name)
	})
}

// CanResolveConflict reports whether the current shot's baseline is unmerged.
func (d *Decisions) CanResolveConflict() bool {
	return d.list.currentItemSatisfies(func(item queue.Item) bool { return item.Staleness == record.StaleUnmerged })
}

// ResolveConflict keeps side of the current shot's merge conflict.
func (d *Decisions) ResolveConflict(side baseline.Side) {
	name := d.list.Current
	d.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.ResolveConflict(ctx, name, side)
	})
}

// ClearCurrentVariant resets every baseline of the current shot's variant.
func (d *Decisions) ClearCurrentVariant() {
	variant := d.list.Current.Variant()
	d.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.ResetVariant(ctx, variant)
	})
}

// PromoteVariant copies the baselines of source to destination.
func (d *Decisions) PromoteVariant(source, destination shot.Variant) {
	d.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.PromoteVariant(ctx, source, destination)
	})
}

// CanUndo reports whether a decision is written or about to be.
func (d *Decisions) CanUndo() bool {
	isWriting := d.queue.submittedCount > d.queue.completedCount
	return d.runs.undoTarget.ID != 0 || isWriting || d.session.toasts.Current.Undoable
}

// CanUndoApproval reports whether an undo would reverse an approval of the shot name.
func (d *Decisions) CanUndoApproval(name shot.Name) bool {
	last := d.runs.undoTarget
	isIdle := d.queue.submittedCount == d.queue.completedCount
	return isIdle && last.OriginalAction() == record.ActionApprove && slices.Contains(last.Shots, name)
}

// CanRedo reports whether a decision has been undone.
func (d *Decisions) CanRedo() bool { return d.runs.redoTarget.ID != 0 }

// UndoDecision reverts the last decision, and opens its shot.
func (d *Decisions) UndoDecision() {
	undo := func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.UndoDecision(ctx)
	}
	d.submitRequest(decisionRequest{write: undo, onRecorded: d.openAffectedShot})
}

// RedoDecision reverts the last undo, and opens its shot.
func (d *Decisions) RedoDecision() {
	redo := func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.RedoDecision(ctx)
	}
	d.submitRequest(decisionRequest{write: redo, onRecorded: d.openAffectedShot})
}

func (d *Decisions) openAffectedShot(outcome decision.Outcome) {
	d.list.openFirstOf(outcome.Decision.Shots)
	d.onReversed(outcome.Decision)
}
