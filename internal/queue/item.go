// Package queue keeps what is under review in each scope: the current result of every shot, and what
// has been decided about it.
package queue

import (
	"cmp"
	"slices"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
)

// Item is a result with its review state.
type Item struct {
	record.Result
	record.ReviewState
	Scope record.Scope
	Entry record.QueueEntry
}

// NewItem returns the item of a result and its queue entry.
func NewItem(scope record.Scope, result record.Result, entry record.QueueEntry) Item {
	state := record.ReviewState{Approved: entry.Approval != 0, CaptureOutdated: entry.CaptureOutdated}
	return Item{Result: result, ReviewState: state, Scope: scope, Entry: entry}
}

// NewEmptyItems returns items with no result, for decisions that concern only the shots' baselines.
func NewEmptyItems(names ...shot.Name) []Item {
	items := make([]Item, len(names))
	for i, name := range names {
		items[i].Shot = name
		items[i].Scope = record.ScopeCaptures
	}
	return items
}

// ListShots returns the names of the items' shots.
func ListShots(items []Item) []shot.Name {
	names := make([]shot.Name, len(items))
	for i := range items {
		names[i] = items[i].Shot
	}
	return names
}

// Key is equal for two items with the same result.
func (i Item) Key() record.Key { return i.Entry.Result }

// RunID returns the run that the item's capture came from.
func (i Item) RunID() record.RunID { return i.Entry.Run }

// IsAccepted reports whether a region has been approved, alone or with its shot.
func (i Item) IsAccepted(region compare.Region) bool { return i.IsChangeAccepted(region.Signature) }

// IsChangeAccepted is IsAccepted for the regions or moves with a signature.
func (i Item) IsChangeAccepted(signature compare.Signature) bool {
	return i.Approved || slices.Contains(i.Entry.AcceptedChanges, signature)
}

// WithAccepted returns the item as it is once its changes with some signatures are approved.
func (i Item) WithAccepted(signatures ...compare.Signature) Item {
	i.Entry.AcceptedChanges = slices.Concat(i.Entry.AcceptedChanges, signatures)
	return i
}

// HasOpenChange reports whether a region or move with a signature still needs approval.
func (i Item) HasOpenChange(signature compare.Signature) bool {
	return !i.IsChangeAccepted(signature) && i.HasChange(signature)
}

// HasOpenChanges reports whether any region or move still needs approval.
func (i Item) HasOpenChanges() bool {
	for signature := range i.IterateSignatures() {
		if !i.IsChangeAccepted(signature) {
			return true
		}
	}
	return false
}

// EffectiveVerdict returns the verdict with approval counted. An approval clears no assertion.
func (i Item) EffectiveVerdict() compare.Verdict {
	if i.Approved {
		return i.AssertionVerdict()
	}
	return i.Verdict
}

// WithPixelVerdict returns the item with the verdict that it has without a model, which is the one
// that decisions are about.
func (i Item) WithPixelVerdict() Item {
	i.Verdict = i.VerdictWithoutAdvice()
	return i
}

// IsUndecided reports whether the item still needs a reviewer, as one that only a model passed does.
func (i Item) IsUndecided() bool {
	isFlagged := i.EffectiveVerdict().Severity() > compare.VerdictPass.Severity()
	return i.Rejection == nil && (isFlagged || !i.Approved && i.PassedByModel())
}

// IsChangedOrMoved reports whether the item has a baseline and a capture that differ visibly.
// That includes redrawn text.
func (i Item) IsChangedOrMoved() bool {
	return i.Status == compare.Changed || i.Status == compare.Moved || i.Status == compare.Redrawn
}

// IsUnreviewed reports whether nobody has approved the item's baseline.
func (i Item) IsUnreviewed() bool {
	return !i.Approved && i.Reference == record.ReferenceBaseline && i.Approval == nil && i.Tool == ""
}

// AwaitsFirstReview reports whether the item's tool saved it as the baseline, and nobody has approved that.
func (i Item) AwaitsFirstReview() bool {
	return i.SavedByTool && !i.Approved && i.Status == compare.Identical
}

// WasApprovedEarlier reports whether the item passes because its two revisions were approved in another run.
func (i Item) WasApprovedEarlier() bool {
	return i.Reason.Code == record.ReasonApprovedEarlier && i.Rejection == nil
}

// FindWorstVerdict returns the worst effective verdict of some items.
func FindWorstVerdict(items []Item) compare.Verdict {
	worst := compare.VerdictPass
	for i := range items {
		worst = worst.MaxSeverity(items[i].EffectiveVerdict())
	}
	return worst
}

// Rank orders results in a list.
type Rank struct {
	Verdict compare.Verdict
	Status  compare.Status
}

// Rank returns the item's rank. Approval does not change it, so a list keeps its order during review.
func (i Item) Rank() Rank {
	if i.PassedByModel() {
		return Rank{Verdict: compare.VerdictWarn, Status: i.Status} // its baseline is still out of date
	}
	return Rank{Verdict: i.Verdict, Status: i.Status}
}

// Compare orders ranks, the worst first.
func (r Rank) Compare(other Rank) int {
	return cmp.Or(
		other.Verdict.Severity()-r.Verdict.Severity(),
		slices.Index(compare.Statuses, r.Status)-slices.Index(compare.Statuses, other.Status),
	)
}
