package record

import "redline/compare"

// QueueEntry is the current state of one shot in a queue. Runs are immutable history.
type QueueEntry struct {
	Result Key `json:"result"`
	// Run is the run that the capture came from, and RunVerdict the shot's verdict in that run.
	// Result differs from that run's if the shot has been evaluated again since.
	Run        RunID           `json:"run"`
	RunVerdict compare.Verdict `json:"run_verdict"`
	// Approval is the decision that approved the result, or 0.
	Approval DecisionID `json:"approved,omitempty"`
	// AcceptedChanges lists the signatures that were approved on their own.
	AcceptedChanges []compare.Signature `json:"accepted,omitempty"`
	// CaptureHash and CaptureModTime identify the last capture file that the shot had.
	CaptureHash    Hash  `json:"seen,omitempty"`
	CaptureModTime int64 `json:"written,omitempty"`
	// ExpectedBaseline is the baseline when the capture was first evaluated, or after the last decision.
	ExpectedBaseline Hash `json:"expected,omitempty"`
	// CaptureOutdated is set once something other than a decision, such as git, has changed that baseline.
	CaptureOutdated bool `json:"leftover,omitempty"`
	// Origin is the state of git when the capture was taken.
	Origin Origin `json:"origin,omitzero"`
	// RecentResultKeys holds the results of the last few different captures, oldest first.
	RecentResultKeys []Key `json:"trail,omitempty"`
}

// Origin is the state of the working tree at the time At, in Unix nanoseconds.
type Origin struct {
	Branch  string `json:"branch,omitempty"`
	Commit  string `json:"commit,omitempty"`
	Merging bool   `json:"merging,omitempty"`
	At      int64  `json:"at"`
}
