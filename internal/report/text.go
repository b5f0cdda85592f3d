package report

import (
	"fmt"
	"slices"

	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
)

// formatLabel returns an item's review state, or its status if it has none.
func formatLabel(item queue.Item) string {
	switch {
	case item.Rejection != nil && !item.Approved:
		return "rejected"
	case len(item.FailedAssertions()) > 0:
		return "assertion failed"
	case !item.AssertionsPassed():
		return "assertions not checked"
	case item.Approved:
		return "approved"
	case item.PassedByModel():
		return "passed by model"
	}
	return string(item.Status)
}

// listMetadata returns a run's subject, branch, commit, platform and time, omitting empty values.
func listMetadata(run record.Run) []string {
	values := []string{
		format.RunSubject(run),
		run.Branch,
		fmt.Sprintf("%.10s", run.Commit),
		run.Platform,
		run.At.UTC().Format("2006-01-02 15:04 UTC"),
	}
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// listCaveats returns notes on what a run did not check, and on its model usage.
func listCaveats(report queue.Report) []string {
	caveats := []string{}
	if report.Note != "" {
		caveats = append(caveats, report.Note)
	}
	if report.Run.Partial {
		caveats = append(caveats, "This run is partial, so it does not report removed shots.")
	}
	if len(report.Run.UncheckedVariants) > 0 {
		caveats = append(caveats, format.UncheckedVariants(report.Run.UncheckedVariants))
	}
	if usage := format.RunUsage(report.Run); usage != "" {
		caveats = append(caveats, usage)
	}
	return caveats
}
