package decision

// Refusal is a code for why a decision skips a shot. Package format turns it into a sentence.
type Refusal string

// Refusals of any decision about a result.
const (
	RefusalNotChecked  Refusal = "not_checked"
	RefusalResultError Refusal = "result_error"
	RefusalModeOff     Refusal = "mode_off"
	// RefusalBaselineChanged means that the result no longer describes the files.
	RefusalBaselineChanged Refusal = "baseline_changed"
	RefusalNewerResult     Refusal = "newer_result"
	RefusalRunPruned       Refusal = "run_pruned"
)

// Refusals of a bulk approval, which an approval by name overrides.
const (
	RefusalStale           Refusal = "stale"
	RefusalRejected        Refusal = "rejected"
	RefusalCaptureOutdated Refusal = "capture_outdated"
	RefusalBaselineArrived Refusal = "baseline_arrived"
	RefusalOtherCheckout   Refusal = "other_checkout"
	RefusalUnverified      Refusal = "unverified"
	RefusalPageProblems    Refusal = "page_problems"
	RefusalWouldRemove     Refusal = "would_remove"
)

// Refusals of any approval.
const (
	RefusalAlreadyApproved Refusal = "already_approved"
	// RefusalAssertionFailed is an approved result that an assertion still fails.
	RefusalAssertionFailed Refusal = "assertion_failed"
	// RefusalCaptureUnchecked is a capture file that was written after the last check.
	RefusalCaptureUnchecked Refusal = "capture_unchecked"
	// RefusalCaptureArrived is a removed shot that has a capture again.
	RefusalCaptureArrived Refusal = "capture_arrived"
)

// Refusals of a rejection and of its withdrawal.
const (
	RefusalApproved    Refusal = "approved"
	RefusalNotRejected Refusal = "not_rejected"
)

func (r Refusal) Error() string { return "refused: " + string(r) }
