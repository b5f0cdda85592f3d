package record

import (
	"slices"
	"time"

	"redline/compare"
	"redline/internal/shot"
)

// RunID numbers a project's runs from 1.
type RunID uint64

// RunSource is the operation that started a run.
type RunSource string

// The sources of runs.
const (
	SourceCheck     RunSource = "check"
	SourceWatch     RunSource = "watch"
	SourceRecheck   RunSource = "recheck"
	SourceImport    RunSource = "import"
	SourceAgainst   RunSource = "against"
	SourceCapture   RunSource = "capture"
	SourceSelfCheck RunSource = "self-check"
	SourceVersus    RunSource = "versus"
)

// Run is one batch of captures.
type Run struct {
	ID     RunID     `json:"id"`
	At     time.Time `json:"at"`
	Source RunSource `json:"source"`
	// Partial runs do not report removed shots.
	Partial  bool   `json:"partial"`
	Branch   string `json:"branch,omitempty"`
	Commit   string `json:"commit,omitempty"`
	Platform string `json:"platform"`
	// Imported runs, and rechecks of them, hold another machine's captures.
	Imported bool `json:"imported,omitempty"`
	// Review is set for a run whose subject is not in the working tree.
	Review Review `json:"review,omitzero"`
	// Against is set for the review of a branch.
	Against Against `json:"against,omitzero"`
	// Versus is set for two releases, and for a self-check.
	Versus Versus `json:"versus,omitzero"`
	Shard  Shard  `json:"shard,omitzero"`
	// Variants, if set, are the only variants that the run evaluated.
	Variants []shot.Variant `json:"variants,omitempty"`
	// UncheckedVariants have baselines and no captures. Each counts as a warning.
	UncheckedVariants []string `json:"unchecked_variants,omitempty"`
	// Note describes what the run could not cover.
	Note  string     `json:"note,omitempty"`
	Usage ModelUsage `json:"usage,omitzero"`
	// Verdict is the verdict when the run was evaluated. Later approvals do not change it.
	Verdict compare.Verdict        `json:"verdict"`
	Counts  map[compare.Status]int `json:"counts"`
	// OpenCounts counts, by verdict, the results that have not been approved.
	OpenCounts map[compare.Verdict]int `json:"open"`
}

// Review joins the runs of one subject, such as a branch as it moves. The newest of them is its queue.
type Review struct {
	Key string `json:"key"`
	// Title, if set, is displayed instead of the commit's subject line.
	Title string `json:"title,omitempty"`
}

// Against identifies the revision that a branch was compared with.
type Against struct {
	// Ref is the text that the user typed, and Base the commit of its merge base with the branch.
	Ref  string `json:"ref"`
	Base string `json:"merge_base"`
	// Head is the full ref or the commit that was reviewed, or "" for the working tree.
	Head string `json:"head,omitempty"`
}

// Versus identifies two sites that were compared with each other.
type Versus struct {
	Stable string `json:"stable"`
	New    string `json:"new"`
	// SelfCheck is set if they are one site, captured twice.
	SelfCheck bool `json:"self_check,omitempty"`
}

// EffectiveVerdict returns the run's verdict with approvals counted.
func (r Run) EffectiveVerdict() compare.Verdict {
	worst := compare.VerdictPass
	for verdict, count := range r.OpenCounts {
		if count > 0 {
			worst = worst.MaxSeverity(verdict)
		}
	}
	return worst
}

// IncludesVariant reports whether the run evaluates the shots of a variant.
func (r Run) IncludesVariant(variant shot.Variant) bool {
	return len(r.Variants) == 0 || slices.Contains(r.Variants, variant)
}

// Summarize sets the run's verdict and counts from its results.
func (r *Run) Summarize(results []Result) {
	r.Counts = map[compare.Status]int{}
	r.OpenCounts = map[compare.Verdict]int{}
	for i := range results {
		r.Counts[results[i].Status]++
		r.OpenCounts[results[i].Verdict]++
	}
	for range r.UncheckedVariants {
		r.OpenCounts[compare.VerdictWarn]++
	}
	r.Verdict = r.EffectiveVerdict()
}
