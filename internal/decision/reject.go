package decision

import (
	"cmp"
	"errors"
	"slices"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
)

// RejectionOptions configure a rejection.
type RejectionOptions struct {
	Note string
	// Pin is the region that the note is about, or nil.
	Pin *compare.Box
	// Changes, if set, limits the rejection to the items with one of them, and pins it to their first such region.
	Changes record.ChangeSet
	// Bulk limits the rejection to undecided items and, with Restore, rejected ones.
	Bulk bool
	// Restore also puts a branch's files back as its merge base has them.
	Restore bool

	// remainder, if set, is what a partial withdrawal leaves of a rejection.
	remainder *record.Rejection
}

// PlanRejection fails the items' captures. A rejection in a seal applies to everyone, and that of a
// revision stays on this machine.
func (p *Planner) PlanRejection(items []queue.Item, options RejectionOptions) (*Plan, error) {
	if options.Bulk {
		items = slices.DeleteFunc(slices.Clone(items), func(item queue.Item) bool {
			return !item.IsUndecided() && (!options.Restore || item.Rejection == nil)
		})
	}
	if options.Changes != nil {
		items = slices.DeleteFunc(slices.Clone(items), func(item queue.Item) bool {
			return !slices.ContainsFunc(options.Changes[item.Shot], item.HasChange)
		})
	}
	plan := newPlan(record.ActionReject, options.Note)
	if options.Restore {
		if len(items) > 0 && items[0].Scope != record.ScopeBranch {
			return nil, errors.New("only a branch's images in the working tree can be restored; run `redline check --against REF` first, without --head")
		}
		plan.Action = record.ActionRevert
	}
	ledger := p.selectLedger(items)
	return plan, p.planShots(plan, withPixelVerdicts(items), func(t target) ([]record.Step, error) {
		if err := checkRejection(t.Item); err != nil {
			return nil, err
		}
		return ledger.planRejection(t, options)
	})
}

// NewRejection returns the rejection of item. One with Changes or a Pin adds to the item's
// earlier rejection, so that each cause keeps its note.
func (o RejectionOptions) NewRejection(item queue.Item, attribution record.Attribution) record.Rejection {
	if o.remainder != nil {
		return *o.remainder
	}
	rejection := record.Rejection{Attribution: attribution, Note: o.Note, Region: o.Pin}
	if o.Changes == nil && o.Pin == nil {
		return rejection
	}
	rejection.Region = cmp.Or(item.FindChangeBox(o.Changes[item.Shot]), o.Pin)
	return rejection.WithEarlierNotes(item.Rejection)
}

func checkRejection(item queue.Item) error {
	switch {
	case item.Status == "":
		return RefusalNotChecked
	case item.Status == compare.Stale:
		return RefusalResultError
	case item.Approved:
		return RefusalApproved
	}
	return checkDecidable(item)
}

// PlanWithdrawal withdraws the rejection of the items' captures. For an item that is not rejected, it
// withdraws every rejection of its shot.
func (p *Planner) PlanWithdrawal(items []queue.Item) (*Plan, error) {
	plan := newPlan(record.ActionWithdraw, "")
	return plan, p.planShots(plan, items, p.selectLedger(items).planWithdrawal)
}

// PlanChangeWithdrawal withdraws the notes that object to some changes. A shot with other notes stays rejected.
func (p *Planner) PlanChangeWithdrawal(items []queue.Item, changes record.ChangeSet) (*Plan, error) {
	plan := newPlan(record.ActionWithdraw, "")
	ledger := p.selectLedger(items)
	return plan, p.planShots(plan, items, func(t target) ([]record.Step, error) {
		if t.Rejection == nil {
			return nil, RefusalNotRejected
		}
		notes := slices.DeleteFunc(t.Rejection.ListNotes(), func(note record.PinnedNote) bool {
			return slices.ContainsFunc(t.ListChanges(note.Region), func(signature compare.Signature) bool { return changes.Contains(t.Shot, signature) })
		})
		if len(notes) == 0 {
			return ledger.planWithdrawal(t)
		}
		return ledger.planRejection(t, RejectionOptions{Changes: changes, remainder: new(t.Rejection.WithNotes(notes))})
	})
}
