package decision

import (
	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
)

// ledger is where the decisions of a scope are written: in baselines and seals, or in local reviews
// of two revisions. Its plan methods may be called from any goroutine.
type ledger interface {
	loadTargets(items []queue.Item) ([]target, error)
	// loadObjections returns the rejections, not withdrawn, that an approval of items must show.
	loadObjections(items []queue.Item) ([]record.Objection, error)
	loadAcceptedChanges(t target) ([]compare.Signature, error)

	planApproval(t target, options ApprovalOptions) ([]record.Step, error)
	// planAcceptance approves some changes of a target that has others.
	planAcceptance(t target, signatures []compare.Signature) (record.Step, error)
	planRejection(t target, options RejectionOptions) ([]record.Step, error)
	planWithdrawal(t target) ([]record.Step, error)
}

// selectLedger returns the ledger for some items, which all come from one queue or run.
func (p *Planner) selectLedger(items []queue.Item) ledger {
	if len(items) > 0 && !items[0].Scope.HasBaselines() {
		return revisionLedger{snapshot: p.snapshot, reverter: newReverter(p.snapshot, items)}
	}
	return sealLedger{p}
}
