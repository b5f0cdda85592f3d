package decision

import (
	"cmp"
	"errors"
	"slices"

	"redline/compare"
	"redline/internal/progress"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/store"
)

// ApprovalOptions configure an approval.
type ApprovalOptions struct {
	Note string
	// Bulk is set for items that were not picked one by one. See checkBulkApproval.
	Bulk bool
	// ChangedOnly limits a bulk approval to changed and moved shots and, with Removed, removed ones.
	ChangedOnly bool
	// Removed lets a bulk approval remove baselines.
	Removed bool
	// OtherCheckouts lets a bulk approval use captures from before a pull, a merge or a branch switch.
	OtherCheckouts bool
	// Confirmed approves despite origin mismatches and objections.
	Confirmed bool
	// Rename gives a new shot the masks and history of the removed shot that has its pixels.
	Rename   bool
	Progress progress.Func
}

// includesInBulk reports whether a bulk approval considers an item at all.
func (o ApprovalOptions) includesInBulk(item queue.Item) bool {
	if o.ChangedOnly && !item.IsChangedOrMoved() && (item.Status != compare.Removed || !o.Removed) {
		return false
	}
	return item.EffectiveVerdict().Severity() > compare.VerdictPass.Severity() || item.IsUnreviewed()
}

func (o ApprovalOptions) selectAction(items []queue.Item) record.Action {
	if len(items) != 1 || !items[0].Scope.HasBaselines() {
		return record.ActionApprove
	}
	switch item := items[0]; {
	case !o.Bulk && item.Status == compare.Match && !item.IsUnreviewed():
		return record.ActionUpdate
	case o.Rename && item.RenamedFrom != "":
		return record.ActionRename
	}
	return record.ActionApprove
}

// PlanApproval makes the items' captures the baselines, removes the baselines of removed shots, and
// seals stale and unreviewed baselines as they are. For two revisions it records the approval only.
func (p *Planner) PlanApproval(items []queue.Item, options ApprovalOptions) (*Plan, error) {
	items = withPixelVerdicts(items)
	if options.Bulk {
		items = slices.DeleteFunc(items, func(item queue.Item) bool { return !options.includesInBulk(item) })
	}
	ledger := p.selectLedger(items)
	countDone := options.Progress.NewCounter(len(items))
	return p.planConfirmed(options.selectAction(items), items, confirmer{options: options}, func(t target) ([]record.Step, error) {
		defer countDone()
		if err := CheckApproval(t.Item, options); err != nil {
			return nil, err
		}
		return ledger.planApproval(t, options)
	})
}

// PlanChangeApproval approves some regions or moves of the items. It approves a shot whose last open
// changes they are, and leaves any other in the queue. A rejected shot stays rejected.
func (p *Planner) PlanChangeApproval(items []queue.Item, changes record.ChangeSet, options ApprovalOptions) (*Plan, error) {
	items = slices.DeleteFunc(withPixelVerdicts(items), func(item queue.Item) bool {
		isOpen := item.IsUndecided() || IsRejectedForOtherChanges(item, changes[item.Shot])
		return !isOpen || !slices.ContainsFunc(changes[item.Shot], item.HasOpenChange)
	})
	ledger := p.selectLedger(items)
	options.Bulk = true
	return p.planConfirmed(record.ActionApprove, items, confirmer{options: options, onlyChanges: changes}, func(t target) (steps []record.Step, err error) {
		// Approvals add up, so the changes that count as accepted are the stored ones.
		if t.Entry.AcceptedChanges, err = ledger.loadAcceptedChanges(t); err != nil {
			return nil, err
		}
		// Undo withdraws these, so they omit what an earlier decision accepted.
		signatures := slices.DeleteFunc(slices.Clone(changes[t.Shot]), t.IsChangeAccepted)
		completesShot := !t.WithAccepted(signatures...).HasOpenChanges()
		if err := CheckApproval(t.Item, options); err != nil && (completesShot || !errors.Is(err, RefusalRejected)) {
			return nil, err
		}
		if completesShot {
			return ledger.planApproval(t, options)
		}
		if len(signatures) == 0 {
			return nil, RefusalAlreadyApproved
		}
		step, err := ledger.planAcceptance(t, signatures)
		step.AcceptedChanges = signatures
		return []record.Step{step}, err
	})
}

// IsRejectedForOtherChanges reports whether item has a rejection that objects to none of signatures.
func IsRejectedForOtherChanges(item queue.Item, signatures []compare.Signature) bool {
	return item.Rejection != nil && !slices.ContainsFunc(item.ListRejectedChanges(), func(rejected compare.Signature) bool {
		return slices.Contains(signatures, rejected)
	})
}

// planConfirmed is planShots for an approval. It gives planSteps fresh evidence of where each capture
// came from, and returns an *UnconfirmedError if any step needs confirmation.
func (p *Planner) planConfirmed(action record.Action, items []queue.Item, request confirmer, planSteps stepPlanner) (*Plan, error) {
	runs, err := p.loadRuns(items)
	if err != nil {
		return nil, err
	}
	if request.options.Bulk {
		if err := p.refreshEvidence(items, runs); err != nil {
			return nil, err
		}
	}
	request.snapshot = p.snapshot
	request.pending = &pendingConfirmation{}
	if request.objections, err = p.selectLedger(items).loadObjections(items); err != nil {
		return nil, err
	}
	plan := newPlan(action, request.options.Note)
	err = p.planShots(plan, items, func(t target) ([]record.Step, error) {
		t.run = runs[t.RunID()]
		steps, err := planSteps(t)
		if err != nil || len(steps) == 0 {
			return steps, err
		}
		return steps, request.checkStep(t, steps[0])
	})
	return plan, cmp.Or(err, request.pending.checkEmpty())
}

// loadRuns returns the runs that the items' captures came from; a pruned one is zero. An item whose run
// was pruned after it was read is moved to a later run with the same result, if its queue has one.
func (p *Planner) loadRuns(items []queue.Item) (map[record.RunID]*record.Run, error) {
	runs := map[record.RunID]*record.Run{}
	err := p.snapshot.Store.View(func(tx *store.Tx) {
		loadRun := func(id record.RunID) *record.Run {
			if runs[id] == nil {
				run, _ := tx.GetRun(id)
				runs[id] = &run
			}
			return runs[id]
		}
		for i := range items {
			item := &items[i]
			if loadRun(item.RunID()).ID == item.RunID() {
				continue
			}
			if entry, _ := tx.Queue(item.Scope).GetEntry(item.Shot); entry.Result == item.Key() {
				item.Entry.Run = entry.Run
				item.Entry.RunVerdict = entry.RunVerdict
				loadRun(entry.Run)
			}
		}
	})
	return runs, err
}

// refreshEvidence updates the flags that say whether the items' captures are current, since git or
// another tool may have run after the check.
func (p *Planner) refreshEvidence(items []queue.Item, runs map[record.RunID]*record.Run) error {
	for i := range items {
		item := &items[i]
		if item.ToolFailed && !item.SavedByTool && !runs[item.RunID()].Imported {
			file := p.scanCaptures()[item.Shot]
			item.Unverified = item.Unverified || file == nil || file.Unverified
		}
	}
	return queue.MarkOtherCheckouts(p.snapshot.Store, p.snapshot.HeadHistory, items)
}

// PlanAutoAcceptance saves the captures of new shots as unreviewed baselines, as on_new asks.
func (p *Planner) PlanAutoAcceptance(results []record.Result) (*Plan, error) {
	items := make([]queue.Item, len(results))
	for i, result := range results {
		items[i] = queue.NewItem(record.ScopeCaptures, result, record.QueueEntry{})
	}
	plan := newPlan(record.ActionAccept, "")
	return plan, p.planShots(plan, items, func(t target) ([]record.Step, error) {
		if !t.state.IsAbsent() {
			return nil, RefusalBaselineChanged
		}
		if err := t.Shot.CheckPortable(); err != nil {
			return nil, err
		}
		t.state.Seal.Kind = t.CaptureKind()
		return p.planReplacement(t.state, t.Capture, nil)
	})
}
