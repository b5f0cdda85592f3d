package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
)

// finishRun prints a run, and sets the exit code from its verdict.
func finishRun(cli *invocation, report queue.Report) {
	cli.exit.setFromVerdict(report.Verdict)
	cli.printer.printRun(report)
}

func (p printer) printRun(report queue.Report) {
	if p.json {
		printJSON(format.NewRunDocument(report))
		return
	}
	printTable(func(out *table) { addRunRows(out, report) })
}

func addRunRows(out *table, report queue.Report) {
	addCauseRows(out, format.NewCauseList(report.Results))
	unreviewedCount, carriedOverCount := 0, 0
	for _, item := range report.Results {
		if report.Run.Review.Key != "" && item.WasApprovedEarlier() {
			carriedOverCount++
			continue
		}
		// On a branch, even an image that passes is a file that changed.
		isUneventful := item.Status == compare.Identical && item.Verdict == compare.VerdictPass && len(item.Page.Problems) == 0
		if !isUneventful || item.Reference == record.ReferenceMergeBase {
			addItemRow(out, item)
		}
		if item.IsUnreviewed() {
			unreviewedCount++
		}
	}
	if carriedOverCount > 0 {
		out.addRow("Approved earlier, and unchanged since: " + format.Count(carriedOverCount, "image") + ".")
	}
	if unreviewedCount > 0 {
		out.addRow("Unreviewed: " + format.Count(unreviewedCount, "baseline") + " that nobody has approved.")
	}
	if len(report.Run.UncheckedVariants) > 0 {
		out.addRow(format.UncheckedVariants(report.Run.UncheckedVariants))
	}
	if len(report.ProposedMasks)+len(report.ProposedHide) > 0 {
		out.addRow("If those parts are meant to vary, add this to " + config.FileName + ", under site or under one page:")
		addSelectorRows(out, "mask", report.ProposedMasks)
		addSelectorRows(out, "hide", report.ProposedHide)
	}
	addSummaryRows(out, report)
}

func addCauseRows(out *table, list format.CauseList) {
	for _, change := range list.Causes {
		out.addRow("cause", string(change.ID), string(change.Aspect), format.DescribeCause(change), format.CauseExtent(change))
	}
	if list.OmittedCount > 0 {
		out.addRow(list.FormatOmitted() + "; --json lists them")
	}
	if len(list.Causes) > 0 {
		out.addRow("")
	}
}

func addItemRow(out *table, item queue.Item) {
	verdict := string(item.Verdict)
	if item.Approved && item.AssertionsPassed() {
		verdict = "approved"
	}
	out.addRow(verdict, string(item.Status), string(item.Shot), format.ResultSummary(item.Result))
}

// addSelectorRows writes selectors as a YAML sequence under key.
func addSelectorRows(out *table, key string, selectors []string) {
	if len(selectors) > 0 {
		out.addRow("  " + key + ":")
	}
	for _, selector := range selectors {
		out.addRow("    - " + strconv.Quote(selector))
	}
}

func addSummaryRows(out *table, report queue.Report) {
	summary := strings.TrimSpace(format.RunCounts(report.Run)+" "+format.RunSubject(report.Run)) + "."
	switch {
	case len(report.Results) > 0 && report.Note != "":
		out.addRow(report.Note)
	case len(report.Results) == 0 && report.Run.Reference() == record.ReferenceMergeBase:
		summary = format.EmptyRun(report.Run)
	default:
		summary = cmp.Or(report.Note, summary)
	}
	out.addRow(fmt.Sprintf("Run %d: %s. %s", report.Run.ID, report.Verdict, summary))
	if usage := format.RunUsage(report.Run); usage != "" {
		out.addRow(usage)
	}
}
