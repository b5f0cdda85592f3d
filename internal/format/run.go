package format

import (
	"cmp"
	"fmt"
	"strings"

	"redline/compare"
	"redline/internal/record"
)

// RunCounts formats a run's status counts and its shard: "2 changed, 9 identical in shard 1/4".
func RunCounts(run record.Run) string {
	counts := StatusCounts(run.Counts)
	switch {
	case run.Shard.IsWhole() && counts == "":
		return "No shots"
	case run.Shard.IsWhole():
		return counts
	case counts == "":
		return "Shard " + run.Shard.String() + " has no shots"
	}
	return counts + " in shard " + run.Shard.String()
}

// UncheckedVariants lists the variants for which a run had no captures.
func UncheckedVariants(variants []string) string {
	return "Not checked: there are no captures of " + strings.Join(variants, ", ") + "."
}

// StatusCounts formats counts as "2 changed, 1 new, 9 identical".
func StatusCounts(counts map[compare.Status]int) string {
	var parts []string
	for _, status := range compare.Statuses {
		if status == compare.Errored && counts[status] > 0 {
			parts = append(parts, Count(counts[status], "error"))
		} else if counts[status] > 0 {
			parts = append(parts, Number(counts[status])+" "+string(status))
		}
	}
	return strings.Join(parts, ", ")
}

// RunVerdict returns a run's verdict, or "accepted" once all its failures are approved.
func RunVerdict(run record.Run) string {
	if run.EffectiveVerdict() == compare.VerdictPass && run.Verdict != compare.VerdictPass {
		return "accepted"
	}
	return string(run.EffectiveVerdict())
}

// RunSubject describes what a run compared, or returns "" for captures and their baselines.
func RunSubject(run record.Run) string {
	switch run.Reference() {
	case record.ReferenceMergeBase:
		return "since " + formatMergeBase(run)
	case record.ReferenceCommitted:
		return fmt.Sprintf("against the baselines of %.7s", run.Commit)
	case record.ReferenceStable:
		return "from " + run.Versus.Stable + " to " + run.Versus.New
	case record.ReferenceFirstCapture:
		return "in two captures of " + run.Versus.New
	}
	return ""
}

func formatMergeBase(run record.Run) string {
	subject := "this branch"
	if run.Against.Head != "" {
		subject = HeadName(run)
	}
	return fmt.Sprintf("%s left %s (%.7s)", subject, run.Against.Ref, run.Against.Base)
}

// HeadName returns the branch or else the commit that a run reviews.
func HeadName(run record.Run) string { return cmp.Or(run.Branch, fmt.Sprintf("%.7s", run.Commit)) }

// EmptyRun describes a run between two revisions that has no results.
func EmptyRun(run record.Run) string { return "No image has changed " + RunSubject(run) + "." }
