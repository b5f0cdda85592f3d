package decision

import (
	"fmt"
	"slices"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
)

// revisionLedger writes decisions about two revisions of an image to local pair reviews. It changes
// no baseline or seal, except to restore a rejected file.
type revisionLedger struct {
	snapshot *project.Snapshot
	reverter *reverter
}

func (l revisionLedger) loadTargets(items []queue.Item) ([]target, error) {
	targets := make([]target, len(items))
	for i, item := range items {
		targets[i].Item = item
	}
	return targets, nil
}

func (l revisionLedger) loadObjections(items []queue.Item) ([]record.Objection, error) {
	report, _ := queue.LoadReport(l.snapshot.Store, items[0].RunID()) // a pruned run has no rejected results
	var objections []record.Objection
	for _, item := range report.Results {
		if item.Rejection != nil {
			objections = append(objections, record.NewObjection(item.Result))
		}
	}
	return objections, nil
}

func (l revisionLedger) loadReview(t target) queue.PairReview {
	return queue.LoadPairReview(l.snapshot.Store, t.Result)
}

func (l revisionLedger) loadAcceptedChanges(t target) ([]compare.Signature, error) {
	return l.loadReview(t).AcceptedChanges, nil
}

func (l revisionLedger) planAcceptance(t target, signatures []compare.Signature) (record.Step, error) {
	review := l.loadReview(t)
	review.AcceptedChanges = append(review.AcceptedChanges, signatures...)
	return l.planReview(t, review, nil)
}

func (l revisionLedger) planApproval(t target, options ApprovalOptions) ([]record.Step, error) {
	if !WillApprove(t.Item, options) {
		return nil, RefusalAlreadyApproved
	}
	return l.clearRejection(t, queue.PairReview{Approval: new(l.snapshot.NewAttribution())})
}

func (l revisionLedger) planRejection(t target, options RejectionOptions) ([]record.Step, error) {
	rejection := options.NewRejection(t.Item, l.snapshot.NewAttribution())
	if t.Rejection != nil && options.Note == "" && options.Changes == nil {
		rejection = *t.Rejection
		rejection.Attribution = l.snapshot.NewAttribution()
	}
	review := l.loadReview(t)
	review.Approval = nil
	review.Rejection = &rejection
	var restoring []record.FileChange
	if options.Restore {
		var err error
		if restoring, err = l.reverter.planRevert(t.Item); err != nil {
			return nil, err
		}
		review.Restore = restoring
	}
	step, err := l.planReview(t, review, restoring)
	return []record.Step{step}, err
}

func (l revisionLedger) planWithdrawal(t target) ([]record.Step, error) {
	if err := checkDecidable(t.Item); err != nil {
		return nil, err
	}
	if l.loadReview(t).Rejection == nil {
		return nil, RefusalNotRejected
	}
	return l.clearRejection(t, queue.PairReview{AcceptedChanges: l.loadReview(t).AcceptedChanges})
}

// clearRejection replaces the target's review. If a rejection restored the old image, the branch's
// image comes back; otherwise it would be approved and still be missing.
func (l revisionLedger) clearRejection(t target, review queue.PairReview) ([]record.Step, error) {
	var changes []record.FileChange
	if queue.IsRestored(l.snapshot.Store, t.Item) {
		changes = record.ReverseChanges(l.loadReview(t).Restore)
	}
	for _, change := range changes {
		if !l.snapshot.Store.HasContent(change.Path, change.Before) {
			return nil, fmt.Errorf("%s has changed since it was restored; check the branch again", change.Path)
		}
	}
	step, err := l.planReview(t, review, changes)
	return []record.Step{step}, err
}

// planReview returns the step that stores a review and makes treeChanges to the working tree.
func (l revisionLedger) planReview(t target, review queue.PairReview, treeChanges []record.FileChange) (record.Step, error) {
	reviewChange, err := review.PlanWrite(l.snapshot.Store, t.Result)
	if err != nil {
		return record.Step{}, err
	}
	markerChanges, err := baseline.PlanRestoreMarkers(l.snapshot.Store, treeChanges)
	step := record.Step{Shot: t.Shot, Changes: slices.Concat([]record.FileChange{reviewChange}, treeChanges, markerChanges)}
	return linkToResult(step, t.Item, review.Approval != nil), err
}
