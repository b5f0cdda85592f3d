package report

import (
	"fmt"
	"strings"

	"redline/internal/format"
	"redline/internal/overview"
)

// RenderReviewMarkdown returns a finished review as text for a pull request. Everything that a user wrote
// is in a code span or a code block, where it can mention nobody and link nowhere.
func RenderReviewMarkdown(summary overview.Summary) string {
	var out strings.Builder
	fmt.Fprintf(&out, "### Visual review: %s\n\n", strings.ToLower(format.ReviewVerdict(summary)))
	subject := append([]string{format.ReviewTitle(summary.Subject)}, format.ListReviewDetails(summary.Subject)...)
	fmt.Fprintf(&out, "%s: %s.\n", formatCodeSpan(strings.Join(subject, ", ")), format.ReviewCounts(summary))
	writeRemarks(&out, "Objections", summary.Objections)
	writeRemarks(&out, "Comments", summary.Comments)
	if len(summary.Approvals) > 0 {
		out.WriteString("\n#### Approved\n\n")
	}
	for _, approval := range summary.Approvals {
		fmt.Fprintf(&out, "- %s on %s\n", formatCodeSpan(format.DescribeEntry(approval.Entry)), format.ShotList(approval.Shots, formatCodeSpan))
	}
	if len(summary.UndecidedShots) > 0 {
		fmt.Fprintf(&out, "\n#### Undecided\n\n%s\n", format.ShotList(summary.UndecidedShots, formatCodeSpan))
	}
	return out.String()
}

func writeRemarks(out *strings.Builder, heading string, remarks []overview.Remark) {
	if len(remarks) > 0 {
		fmt.Fprintf(out, "\n#### %s\n", heading)
	}
	for index, remark := range remarks {
		fmt.Fprintf(out, "\n**%d.** %s on %s", index+1, formatCodeSpan(format.DescribeRemark(remark)), format.ShotList(remark.Shots, formatCodeSpan))
		if box := remark.Example.Box; remark.Entry != nil && len(remark.Shots) == 1 && box.Width > 0 {
			fmt.Fprintf(out, " at %d, %d", box.X, box.Y)
		}
		if remark.By != "" {
			fmt.Fprintf(out, ", by %s", formatCodeSpan(remark.By))
		}
		if remark.Outdated {
			out.WriteString(" (on an earlier capture)")
		}
		out.WriteString("\n")
		if remark.Text != "" {
			fmt.Fprintf(out, "\n%s\n", formatCodeBlock(remark.Text))
		}
	}
}

// formatCodeBlock fences text with more backticks than it has in a row.
func formatCodeBlock(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "text\n" + text + "\n" + fence
}
