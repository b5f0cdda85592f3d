package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
)

// These keep the summary inside the 65,536 characters of a GitHub comment.
const (
	maxListedShots   = 50
	maxCodeSpanRunes = 200
)

// renderMarkdown returns the summary for a pull request.
func renderMarkdown(report queue.Report) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "### Redline: %s\n\n%s.\n\n", format.RunVerdict(report.Run), format.RunCounts(report.Run))
	writeCauses(&out, format.NewCauseList(report.Results))
	pendingItems := slices.DeleteFunc(slices.Clone(report.Results), func(item queue.Item) bool { return !needsAttention(item) })
	for _, item := range pendingItems[:min(len(pendingItems), maxListedShots)] {
		fmt.Fprintf(&out, "- **%s** (%s) %s", formatLabel(item), item.EffectiveVerdict(), formatCodeSpan(string(item.Shot)))
		if summary := format.ResultSummary(item.Result); summary != "" {
			fmt.Fprintf(&out, ": %s", formatCodeSpan(summary))
		}
		out.WriteString("\n")
	}
	if len(pendingItems) > maxListedShots {
		fmt.Fprintf(&out, "- and %s more, in %s\n", format.Number(len(pendingItems)-maxListedShots), PageFile)
	}
	if len(pendingItems) > 0 {
		fmt.Fprintf(&out, "\nTo review these, %s.\n\n", formatReviewHint(report.Run))
	}
	for _, caveat := range listCaveats(report) {
		fmt.Fprintf(&out, "%s\n\n", formatCodeSpan(caveat))
	}
	fmt.Fprintf(&out, "Run %d: %s\n", report.Run.ID, formatCodeSpan(strings.Join(listMetadata(report.Run), ", ")))
	return out.Bytes()
}

func writeCauses(out *bytes.Buffer, list format.CauseList) {
	if len(list.Causes) == 0 {
		return
	}
	out.WriteString("#### Causes\n\n")
	for _, change := range list.Causes {
		summary, extent := formatCodeSpan(format.DescribeCause(change)), formatCodeSpan(format.CauseExtent(change))
		fmt.Fprintf(out, "- **%s** %s on %s (`%s`)\n", change.Aspect, summary, extent, change.ID)
	}
	if list.OmittedCount > 0 {
		fmt.Fprintf(out, "- %s, in %s\n", list.FormatOmitted(), PageFile)
	}
	out.WriteString("\n#### Shots\n\n")
}

// formatCodeSpan puts text in a code span. Backslash escapes are not enough: GitHub and GitLab find @mentions,
// #references and URLs after they have processed the escapes.
func formatCodeSpan(text string) string {
	if runes := []rune(text); len(runes) > maxCodeSpanRunes {
		text = string(runes[:maxCodeSpanRunes-1]) + "…"
	}
	text = replaceLineBreaks(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// formatReviewHint offers an import only for a report that can be imported.
func formatReviewHint(run record.Run) string {
	switch run.Reference() {
	case record.ReferenceBaseline:
		return "download the report and drop it on Redline"
	case record.ReferenceMergeBase:
		return "open " + PageFile + ", or choose the branch under Branches in Redline"
	}
	return "open " + PageFile
}

// needsAttention reports whether an item warns or worse, or passes only by a model's verdict.
func needsAttention(item queue.Item) bool {
	return item.EffectiveVerdict().Severity() > compare.VerdictPass.Severity() || item.IsUndecided()
}

// replaceLineBreaks replaces control characters and line separators with spaces.
func replaceLineBreaks(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}
