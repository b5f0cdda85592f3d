package state

import (
	"context"
	"errors"
	"slices"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
)

// Approvals submits approvals, and displays them before they are written. Whether a capture may
// become a baseline is decided by decision.CheckApproval.
type Approvals struct {
	session    *Session
	queue      *Queue
	list       *ShotList
	comparison *Comparison
	decisions  *Decisions

	pendingConfirmation *Confirmation
	// confirmed holds what the user has confirmed, which is not asked again while the project is open.
	confirmed []*decision.UnconfirmedError
}

var bulkOptions = decision.ApprovalOptions{Bulk: true}

// CanApprove reports whether ApproveTargets would have an effect.
func (a *Approvals) CanApprove() bool {
	return a.list.HasSelection() || a.list.currentItemSatisfies(func(item queue.Item) bool {
		// Approving a stale baseline seals it. That approves no capture, so WillApprove is false for it.
		sealsBaseline := item.Status == compare.Stale && item.Staleness != record.StaleUnmerged
		return decision.WillApprove(item, decision.ApprovalOptions{}) || sealsBaseline
	})
}

// ApproveTargets approves the selected shots, or else the current one once its images are displayed.
func (a *Approvals) ApproveTargets() {
	items := a.list.TargetItems()
	if a.list.HasSelection() {
		a.approveItems(items, decision.ApprovalOptions{Bulk: true, Removed: true})
	} else if len(items) > 0 && a.requireDisplayedShot() {
		a.approveItems(items, decision.ApprovalOptions{Rename: true})
	}
}

// requireDisplayedShot reports whether the viewer has the current shot's images, and tells the user if not.
func (a *Approvals) requireDisplayedShot() bool {
	item, _ := a.list.CurrentItem()
	// A scene that is only being reloaded, as after a mask edit, still shows the same images.
	isDisplayed := a.comparison.IsLoaded() || a.comparison.HasScene() && a.comparison.SubjectKey == getSubjectKey(item)
	if !isDisplayed {
		a.session.toasts.ShowError(errors.New("nothing was approved, because the shot was not on screen yet"))
	}
	return isDisplayed
}

// CanApproveAsNew reports whether the current shot is offered as a rename.
func (a *Approvals) CanApproveAsNew() bool {
	return a.list.currentItemSatisfies(func(item queue.Item) bool {
		return item.RenamedFrom != "" && !item.Approved && !item.Reference.IsRevision()
	})
}

// ApproveAsNew approves the current shot without treating it as a rename.
func (a *Approvals) ApproveAsNew() { a.approveItems(a.list.TargetItems(), decision.ApprovalOptions{}) }

// BulkScope selects the visible shots for a bulk approval.
type BulkScope int

// The scopes.
const (
	BulkAll BulkScope = iota
	// BulkChanged is the shots that changed or moved.
	BulkChanged
	// BulkDirectory is the shots in the current shot's directory.
	BulkDirectory
)

// BulkCandidates returns the items that ApproveBulk would approve.
func (a *Approvals) BulkCandidates(scope BulkScope) []queue.Item {
	var items []queue.Item
	for i := range a.queue.Items {
		if item := &a.queue.Items[i]; a.isBulkCandidate(item, scope) {
			items = append(items, *item)
		}
	}
	return items
}

// CanApproveBulk reports whether the review screen has any BulkCandidates.
func (a *Approvals) CanApproveBulk(scope BulkScope) bool {
	if !a.session.IsReviewScreen() || scope == BulkDirectory && !a.session.IsOnPage(PageShot) {
		return false
	}
	for i := range a.queue.Items {
		if a.isBulkCandidate(&a.queue.Items[i], scope) {
			return true
		}
	}
	return false
}

func (a *Approvals) isBulkCandidate(item *queue.Item, scope BulkScope) bool {
	if scope == BulkChanged && !item.IsChangedOrMoved() || scope == BulkDirectory && !item.Shot.IsInDirectory(a.list.Current.Directory()) {
		return false
	}
	return decision.WillApprove(*item, bulkOptions) && a.list.matchesItem(item)
}

// ApproveBulk approves the BulkCandidates as one decision.
func (a *Approvals) ApproveBulk(scope BulkScope) {
	a.approveItems(a.BulkCandidates(scope), bulkOptions)
}

func (a *Approvals) approveItems(items []queue.Item, options decision.ApprovalOptions) {
	a.submitShotApproval(items, options, approvalCallbacks{onUnconfirmed: a.list.openFirstOf, onConfirmed: a.leaveApprovedShot})
}

// submitShotApproval submits the approval of items, and marks them as approved at once.
func (a *Approvals) submitShotApproval(items []queue.Item, options decision.ApprovalOptions, callbacks approvalCallbacks) {
	options.Progress = a.session.newProgressCallback(a.session.scope, "Approving")
	a.submitApproval(a.queue.newItemLoader(items), func(ctx context.Context, service review.DecisionService, loaded []queue.Item, confirmed bool) (decision.Outcome, error) {
		options := options // the UI goroutine reads the original
		options.Confirmed = confirmed
		return service.ApproveItems(ctx, loaded, options)
	}, callbacks)
	var approved []queue.Item
	for _, item := range items {
		if !decision.WillApprove(item, options) {
			continue
		}
		approved = append(approved, item)
		if options.Rename && a.queue.containsShot(item.RenamedFrom) {
			approved = append(approved, a.queue.ItemByName(item.RenamedFrom))
		}
	}
	a.applyOptimistically(approved, func(item *queue.Item) { item.Approved = true })
}

// submitChangeApproval is submitShotApproval for some changes of items.
func (a *Approvals) submitChangeApproval(items []queue.Item, changes record.ChangeSet, callbacks approvalCallbacks) {
	a.submitApproval(a.queue.newItemLoader(items), func(ctx context.Context, service review.DecisionService, loaded []queue.Item, confirmed bool) (decision.Outcome, error) {
		return service.ApproveChanges(ctx, loaded, changes, decision.ApprovalOptions{Confirmed: confirmed})
	}, callbacks)
	a.applyOptimistically(items, func(item *queue.Item) {
		willApprove := decision.WillApprove(*item, bulkOptions)
		if willApprove || decision.IsRejectedForOtherChanges(*item, changes[item.Shot]) {
			*item = item.WithAccepted(changes[item.Shot]...)
			item.Approved = willApprove && !item.HasOpenChanges()
		}
	})
}

// applyOptimistically displays the effect of an approval on items, and opens the next undecided shot if that
// approves the current one.
func (a *Approvals) applyOptimistically(items []queue.Item, apply func(*queue.Item)) {
	a.queue.editOptimistically(items, apply)
	clear(a.list.Selected)
	if slices.Contains(queue.ListShots(items), a.list.Current) && a.queue.ItemByName(a.list.Current).Approved {
		a.list.Current = a.list.nextUndecided()
	}
	a.list.rebuildRows()
}

// CanSealBaseline reports whether the current baseline is unreviewed or stale.
func (a *Approvals) CanSealBaseline() bool {
	current, _ := a.list.CurrentBaseline()
	return current.Status == baseline.StatusUnreviewed || current.Status == baseline.StatusStale
}

// SealBaseline approves the current baseline as it is.
func (a *Approvals) SealBaseline() {
	items := queue.NewEmptyItems(a.list.Current)
	a.decisions.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.ApproveItems(ctx, items, decision.ApprovalOptions{})
	})
}

// Confirmation is an approval that the user must confirm.
type Confirmation struct {
	*decision.UnconfirmedError
	// Confirm submits the approval. Not calling it cancels the approval.
	Confirm func()
}

// TakeConfirmation returns the pending Confirmation once, and otherwise nil.
func (a *Approvals) TakeConfirmation() *Confirmation {
	confirmation := a.pendingConfirmation
	a.pendingConfirmation = nil
	return confirmation
}

// approvalWriter runs in the background.
type approvalWriter func(ctx context.Context, service review.DecisionService, items []queue.Item, confirmed bool) (decision.Outcome, error)

// approvalCallbacks follow one approval. Only onRecorded may be nil.
type approvalCallbacks struct {
	onRecorded func(decision.Outcome)
	// onUnconfirmed shows the shots that a Confirmation is about.
	onUnconfirmed func([]shot.Name)
	// onConfirmed replaces onRecorded for an approval that was submitted again after its Confirmation.
	onConfirmed func(decision.Outcome)
}

// submitApproval submits a decision that may result in a Confirmation instead.
func (a *Approvals) submitApproval(loadItems itemLoader, write approvalWriter, callbacks approvalCallbacks) {
	confirmed := slices.Clone(a.confirmed)
	a.decisions.submitRequest(decisionRequest{
		write: func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
			items, err := loadItems(ctx)
			if err != nil {
				return decision.Outcome{}, err
			}
			outcome, err := write(ctx, service, items, false)
			unconfirmed, needsConfirmation := errors.AsType[*decision.UnconfirmedError](err)
			if needsConfirmation && unconfirmed.IsCoveredBy(confirmed) {
				return write(ctx, service, items, true)
			}
			return outcome, err
		},
		onRecorded: callbacks.onRecorded,
		onError: func(err error) {
			unconfirmed, needsConfirmation := errors.AsType[*decision.UnconfirmedError](err)
			if !needsConfirmation {
				a.session.toasts.ShowError(err)
				return
			}
			callbacks.onUnconfirmed(unconfirmed.Shots)
			callbacks.onRecorded = callbacks.onConfirmed
			a.requestConfirmation(unconfirmed, func() { a.submitApproval(loadItems, write, callbacks) })
		},
	})
}

func (a *Approvals) requestConfirmation(unconfirmed *decision.UnconfirmedError, resubmit func()) {
	a.pendingConfirmation = &Confirmation{UnconfirmedError: unconfirmed, Confirm: func() {
		a.confirmed = append(a.confirmed, unconfirmed)
		resubmit()
	}}
	a.session.emitChange(ChangeStatus)
}

func (a *Approvals) leaveApprovedShot(outcome decision.Outcome) {
	if slices.Contains(outcome.Decision.Shots, a.list.Current) {
		a.list.OpenNextUndecided()
	}
}
