package compare

import "slices"

// Status is the outcome for a shot's pixels.
type Status string

// The statuses. Comparing two images gives one of the first six.
const (
	Identical Status = "identical"
	Match     Status = "match"
	Redrawn   Status = "redrawn"
	Moved     Status = "moved"
	Changed   Status = "changed"
	Skipped   Status = "skipped"
	New       Status = "new"
	Removed   Status = "removed"
	Stale     Status = "stale"
	Unstable  Status = "unstable"
	Errored   Status = "error"
)

// Statuses lists every status, worst first.
var Statuses = []Status{Errored, Unstable, Stale, Changed, New, Removed, Moved, Redrawn, Match, Identical, Skipped}

// Verdict is whether a shot, a directory or a run is acceptable.
type Verdict string

// The verdicts.
const (
	VerdictNone  Verdict = "none"
	VerdictPass  Verdict = "pass"
	VerdictWarn  Verdict = "warn"
	VerdictFail  Verdict = "fail"
	VerdictStale Verdict = "stale"
	VerdictError Verdict = "error"
)

var severities = []Verdict{VerdictNone, VerdictPass, VerdictWarn, VerdictFail, VerdictStale, VerdictError}

// Severity orders verdicts, the worst highest.
func (v Verdict) Severity() int { return slices.Index(severities, v) }

// MaxSeverity returns the verdict with the higher Severity.
func (v Verdict) MaxSeverity(other Verdict) Verdict {
	if other.Severity() > v.Severity() {
		return other
	}
	return v
}

// applyBudgets sets the status and verdict of a pair whose pixels differ.
func (r *Result) applyBudgets(settings Settings, regionCount int) {
	exceedsBudget := func(budget *float64) bool { return budget != nil && r.ChangedPct > *budget }
	isFailure := len(r.Regions) > 0
	if settings.FailPct != nil || settings.WarnPct != nil || settings.MaxRegions != nil {
		isFailure = exceedsBudget(settings.FailPct) || settings.MaxRegions != nil && regionCount > *settings.MaxRegions
	}
	switch {
	case isFailure:
		r.Status, r.Verdict = Changed, VerdictFail
	case exceedsBudget(settings.WarnPct):
		r.Status, r.Verdict = Changed, VerdictWarn
	case len(r.RedrawnGlyphs) > 0:
		r.Status, r.Verdict = Redrawn, VerdictWarn
	case len(r.Moves) > 0:
		r.Status, r.Verdict = Moved, VerdictWarn
	default:
		r.Status, r.Verdict = Match, VerdictPass
	}
}
