package decision

import (
	"errors"
	"testing"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
)

func TestCheckApproval(t *testing.T) {
	newItem := func(status compare.Status, verdict compare.Verdict, edits ...func(*queue.Item)) queue.Item {
		item := queue.Item{Scope: record.ScopeCaptures}
		item.Status = status
		item.Verdict = verdict
		for _, edit := range edits {
			edit(&item)
		}
		return item
	}
	newChanged := func(edits ...func(*queue.Item)) queue.Item {
		return newItem(compare.Changed, compare.VerdictFail, edits...)
	}
	newRemoved := func(edits ...func(*queue.Item)) queue.Item {
		return newItem(compare.Removed, compare.VerdictFail, edits...)
	}
	setRejected := func(item *queue.Item) { item.Rejection = &record.Rejection{} }
	setOutdated := func(item *queue.Item) { item.CaptureOutdated = true }
	setOtherCheckout := func(item *queue.Item) { item.OtherCheckout = true }
	setUnverified := func(item *queue.Item) { item.Unverified = true }
	setBranchScope := func(item *queue.Item) { item.Scope = record.ScopeBranch }
	setImportScope := func(item *queue.Item) { item.Scope = record.ScopeImport }
	setModelError := func(item *queue.Item) {
		item.PixelVerdict = &record.PixelVerdict{Verdict: item.Verdict}
		item.Verdict = compare.VerdictError
	}

	// inForcedBulk is the expected result of a bulk approval with every option that overrides a refusal.
	for name, test := range map[string]struct {
		item                         queue.Item
		byName, inBulk, inForcedBulk error
	}{
		"changed":           {item: newChanged()},
		"new":               {item: newItem(compare.New, compare.VerdictFail)},
		"model error":       {item: newChanged(setModelError)},
		"removed on branch": {item: newRemoved(setBranchScope)},

		"removed":           {newRemoved(), nil, RefusalWouldRemove, nil},
		"removed in import": {newRemoved(setImportScope), nil, RefusalWouldRemove, nil},
		"other checkout":    {newChanged(setOtherCheckout), nil, RefusalOtherCheckout, nil},

		"stale":                      {newItem(compare.Stale, compare.VerdictStale), nil, RefusalStale, RefusalStale},
		"rejected":                   {newChanged(setRejected), nil, RefusalRejected, RefusalRejected},
		"rejected removal":           {newRemoved(setRejected), nil, RefusalRejected, RefusalRejected},
		"outdated":                   {newChanged(setOutdated), nil, RefusalCaptureOutdated, RefusalCaptureOutdated},
		"outdated removal":           {newRemoved(setOutdated), nil, RefusalBaselineArrived, RefusalBaselineArrived},
		"unverified":                 {newChanged(setUnverified), nil, RefusalUnverified, RefusalUnverified},
		"unverified, other checkout": {newChanged(setUnverified, setOtherCheckout), nil, RefusalOtherCheckout, RefusalUnverified},

		"error":    {newItem(compare.Errored, compare.VerdictError), RefusalResultError, RefusalResultError, RefusalResultError},
		"unstable": {newItem(compare.Unstable, compare.VerdictError), RefusalResultError, RefusalResultError, RefusalResultError},
		"mode off": {newItem(compare.Skipped, compare.VerdictNone), RefusalModeOff, RefusalModeOff, RefusalModeOff},
	} {
		t.Run(name, func(t *testing.T) {
			expectResult := func(options ApprovalOptions, expected error) {
				t.Helper()
				if err := CheckApproval(test.item, options); !errors.Is(err, expected) {
					t.Errorf("%+v: got %v, expected %v", options, err, expected)
				}
				// Approving a stale shot seals its baseline, and approves no result.
				expectsApproval := expected == nil && test.item.Status != compare.Stale
				if actual := WillApprove(test.item, options); actual != expectsApproval {
					t.Errorf("%+v: WillApprove is %v, expected %v", options, actual, expectsApproval)
				}
			}
			expectResult(ApprovalOptions{}, test.byName)
			expectResult(ApprovalOptions{Bulk: true}, test.inBulk)
			expectResult(ApprovalOptions{Bulk: true, Removed: true, OtherCheckouts: true, Confirmed: true}, test.inForcedBulk)
		})
	}
}
