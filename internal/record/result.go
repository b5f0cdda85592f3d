package record

import (
	"redline/compare"
	"redline/internal/shot"
)

// Result is the outcome for one shot. It is immutable once stored.
type Result struct {
	Shot shot.Name `json:"shot"`
	compare.Result
	// Reason does not cover Rejection and Advice, which also change the verdict.
	Reason    Reason        `json:"reason_code,omitzero"`
	Staleness Staleness     `json:"stale,omitempty"`
	Capture   Image         `json:"capture,omitzero"`
	Baseline  Image         `json:"baseline,omitzero"`
	Reference ReferenceKind `json:"reference,omitempty"`
	// Approval is the baseline's. A baseline with none is unreviewed.
	Approval  *Approval  `json:"baseline_approval,omitempty"`
	Rejection *Rejection `json:"rejection,omitempty"`
	// RenamedFrom is a removed shot that has this new shot's pixels.
	RenamedFrom shot.Name `json:"renamed_from,omitempty"`
	// Tool is set for a shot of another tool, and ToolFailed if that tool's own test failed on the capture.
	Tool       string `json:"tool,omitempty"`
	ToolFailed bool   `json:"tool_failed,omitempty"`
	// SavedByTool is set if that tool saved the capture as the baseline, and nobody has approved it.
	SavedByTool bool `json:"unseen,omitempty"`
	// Unverified is set if that tool may have left the capture behind in an earlier run.
	Unverified bool `json:"unverified,omitempty"`
	// ToolBaselinePath is where that tool reads the baseline.
	ToolBaselinePath string `json:"target,omitempty"`
	// SecretsAbsent names the secrets that the browser searched the page for, and did not find.
	SecretsAbsent []string `json:"secrets_absent,omitempty"`
	Page          Page     `json:"page,omitzero"`
	// TextChanges and Explanation are set only if both images have a DOM snapshot.
	TextChanges []TextChange `json:"text_changes,omitempty"`
	Explanation Explanation  `json:"explanation,omitzero"`
	// Settings is nil for the default settings.
	Settings *compare.Settings `json:"settings,omitempty"`
	Advice
}

// EffectiveSettings returns the settings that the images were compared with.
func (r Result) EffectiveSettings() compare.Settings {
	if r.Settings == nil {
		return compare.DefaultSettings()
	}
	return *r.Settings
}

// BaselineHash returns the hash of the shot's own baseline at the time, or "" if it had none.
func (r Result) BaselineHash() Hash {
	if r.Reference == ReferenceDesignExport {
		return ""
	}
	return r.Baseline.Hash
}

// NeedsReview reports whether the verdict is one that a reviewer can settle: a warning or a failure.
func (r Result) NeedsReview() bool {
	return r.Verdict == compare.VerdictWarn || r.Verdict == compare.VerdictFail
}

// ApplyRejection fails the result.
func (r *Result) ApplyRejection(rejection *Rejection) {
	r.Verdict = compare.VerdictFail
	r.Rejection = rejection
}
