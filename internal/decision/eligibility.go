package decision

import (
	"redline/compare"
	"redline/internal/filestat"
	"redline/internal/queue"
	"redline/internal/record"
)

// CheckApproval returns the Refusal that keeps an item from being approved, or nil. It judges by the
// item alone. Planning repeats it on fresh evidence, and then calls checkFiles.
func CheckApproval(item queue.Item, options ApprovalOptions) error {
	item = item.WithPixelVerdict()
	if options.Bulk {
		if err := checkBulkApproval(item, options); err != nil {
			return err
		}
	}
	return checkDecidable(item)
}

// checkBulkApproval refuses what needs individual review, and captures that are not known to be current.
func checkBulkApproval(item queue.Item, options ApprovalOptions) error {
	// The approvals of a pull request's captures become baselines when its review is posted.
	writesBaseline := item.Scope.HasBaselines() || item.Reference == record.ReferenceCommitted
	isRemoval := item.Status == compare.Removed && writesBaseline
	switch {
	case item.Status == compare.Stale:
		return RefusalStale
	case item.Rejection != nil:
		return RefusalRejected
	case item.CaptureOutdated && isRemoval:
		return RefusalBaselineArrived
	case item.CaptureOutdated:
		return RefusalCaptureOutdated
	case item.OtherCheckout && !options.OtherCheckouts:
		return RefusalOtherCheckout
	case item.Unverified:
		return RefusalUnverified
	case writesBaseline && item.HasUnapprovedProblems():
		return RefusalPageProblems
	case isRemoval && !options.Removed:
		return RefusalWouldRemove
	}
	return nil
}

// checkDecidable refuses a result that has no comparison to approve or reject.
func checkDecidable(item queue.Item) error {
	switch {
	case item.Verdict == compare.VerdictError:
		return RefusalResultError
	case item.Status == compare.Skipped:
		return RefusalModeOff
	}
	return nil
}

// WillApprove reports whether approving an item marks it approved, unless its files change meanwhile.
func WillApprove(item queue.Item, options ApprovalOptions) bool {
	item = item.WithPixelVerdict()
	if item.Approved || item.Status == compare.Stale || CheckApproval(item, options) != nil {
		return false
	}
	if !item.Scope.HasBaselines() {
		return item.NeedsReview()
	}
	updatesBaseline := !options.Bulk && (item.Status == compare.Match || item.Reference == record.ReferenceDesignExport)
	return item.Verdict != compare.VerdictPass || item.IsUnreviewed() || updatesBaseline
}

// checkFiles is the part of CheckApproval that reads the project: it refuses a result that no longer
// describes the baseline or the capture on disk.
func (l sealLedger) checkFiles(t target) error {
	switch {
	case t.state.Err != nil:
		return t.state.Err
	case t.RunID() != t.run.ID:
		return RefusalRunPruned // the capture's branch and platform are then unknown
	case t.state.Staleness == record.StaleUnmerged:
		return t.state.CheckMerged()
	case t.sealsCurrentBaseline():
		return nil
	}
	isRemoval := t.Status == compare.Removed
	switch {
	case t.isCaptureBaseline() && t.state.Seal.Approval != nil && t.Rejection == nil, t.Approved && isRemoval:
		return l.explainNoChange(t)
	case !t.isCaptureBaseline() && (t.state.Staleness != "" || !l.snapshot.Images.HaveSamePixels(t.state.Hash, t.BaselineHash())):
		return RefusalBaselineChanged
	case isRemoval && !t.run.Imported && l.scanCaptures()[t.Shot] != nil:
		return RefusalCaptureArrived
	case !t.state.Exists() && !isRemoval:
		return t.Shot.CheckPortable()
	}
	return nil
}

// explainNoChange returns the refusal for an approval that would change no file.
func (l sealLedger) explainNoChange(t target) Refusal {
	file, err := filestat.ReadStamp(l.snapshot.Store.Abs(t.Capture.Path))
	isOnDisk := err == nil && t.Capture.Path != "" && !t.run.Imported && t.Entry.CaptureModTime != 0
	switch {
	case isOnDisk && file.ModifyTime != t.Entry.CaptureModTime:
		return RefusalCaptureUnchecked
	case !t.AssertionsPassed():
		return RefusalAssertionFailed
	}
	return RefusalAlreadyApproved
}

// sealsCurrentBaseline reports whether approving the target accepts its baseline file, and no capture.
func (t target) sealsCurrentBaseline() bool { return t.Status == "" || t.Status == compare.Stale }

// isCaptureBaseline reports whether the capture has become the baseline already, by approval or by on_new.
func (t target) isCaptureBaseline() bool {
	return t.Capture.Hash != "" && t.state.Hash == t.Capture.Hash && t.state.Staleness == ""
}
