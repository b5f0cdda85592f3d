package report

import (
	"fmt"
	"slices"
	"strings"

	"redline/internal/format"
	"redline/internal/git"
	"redline/internal/github"
	"redline/internal/overview"
	"redline/internal/queue"
)

// maxPostedRunes leaves room for a marker within the 65,536 characters of a GitHub comment.
const maxPostedRunes = 65_000

// truncatePost omits the last lines of a text that GitHub would refuse.
func truncatePost(text string) string {
	runes := []rune(text)
	if len(runes) <= maxPostedRunes {
		return text
	}
	// Half a code span would let its text mention people.
	kept := string(runes[:maxPostedRunes])
	return kept[:strings.LastIndexByte(kept, '\n')+1] + "\n…\n"
}

// RenderPullRequestComment returns a run's summary, followed by the baselines that its branch has changed.
// A check passes on those, so nothing else draws attention to them.
func RenderPullRequestComment(report queue.Report, baselines []git.Change) string {
	var out strings.Builder
	out.Write(renderMarkdown(report))
	if len(baselines) > 0 {
		fmt.Fprintf(&out, "\n#### Baselines that this branch changes\n\nTo review %s, open this pull request in Redline.\n\n", format.Count(len(baselines), "file"))
	}
	for _, change := range baselines[:min(len(baselines), maxListedShots)] {
		fmt.Fprintf(&out, "- **%s** %s\n", change.Kind, formatCodeSpan(change.Path))
	}
	if len(baselines) > maxListedShots {
		fmt.Fprintf(&out, "- and %s more\n", format.Number(len(baselines)-maxListedShots))
	}
	return truncatePost(out.String())
}

// RenderPullRequestReview returns a review whose body lists the causes. The text of a remark is a comment on
// the file that findFile returns for it, and stays in the body if that is "".
func RenderPullRequestReview(summary overview.Summary, event github.Event, findFile func(overview.Remark) string) github.Review {
	var comments []github.FileComment
	moveTexts := func(kind string, remarks []overview.Remark) []overview.Remark {
		remarks = slices.Clone(remarks)
		for i, remark := range remarks {
			if path := findFile(remark); path != "" && remark.Text != "" {
				comments = append(comments, github.FileComment{Path: path, Body: renderFileComment(kind, i+1, remark)})
				remarks[i].Text = ""
			}
		}
		return remarks
	}
	summary.Objections = moveTexts("Objection", summary.Objections)
	summary.Comments = moveTexts("Comment", summary.Comments)
	return github.NewReview(event, truncatePost(RenderReviewMarkdown(summary)), comments)
}

func renderFileComment(kind string, number int, remark overview.Remark) string {
	heading := fmt.Sprintf("**%s %d.** %s", kind, number, formatCodeSpan(format.DescribeRemark(remark)))
	if box := remark.Example.Box; remark.Entry != nil && box.Width > 0 {
		heading += fmt.Sprintf(" at %d, %d", box.X, box.Y)
	}
	return truncatePost(heading + "\n\n" + formatCodeBlock(remark.Text))
}
