package screen

import (
	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/internal/overview"
	"redline/internal/record"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// finishPanel has the ways to hand a review over.
type finishPanel struct {
	sidePanel
	app *state.App

	verdict                    *widgets.Text
	commit, markdown, savePage wideButton
	post, resume               wideButton
	undecidedText, explanation *fyne.Container
}

func newFinishPanel(options Options) *finishPanel {
	actions, controls := options.Actions, options.Controls
	p := &finishPanel{
		app: options.App, verdict: widgets.NewText("", widgets.StrongText),
		post:   newWideButton(controls, actions.PostReview),
		commit: newWideButton(controls, actions.Commit), markdown: newWideButton(controls, actions.CopyMarkdown),
		savePage: newWideButton(controls, actions.SaveReview), resume: newWideButton(controls, actions.NextUndecided),
		undecidedText: widgets.NewColumn(0), explanation: widgets.NewColumn(0),
	}
	header := widgets.NewColumn(10, widgets.WithMinSize(0, 22, widgets.NewRow(0, p.verdict)), p.post.root, p.commit.root, p.markdown.root, p.savePage.root)
	p.sidePanel = newSidePanel(header, widgets.NewColumn(theme.SpaceMedium, p.undecidedText, p.resume.root, p.explanation))
	return p
}

func (p *finishPanel) updateFromSummary(summary overview.Summary) {
	role := theme.Green
	if len(summary.Objections) > 0 {
		role = theme.Rejected.Role
	} else if len(summary.UndecidedShots) > 0 {
		role = theme.Foreground
	}
	p.verdict.SetStyledText(format.ReviewVerdict(summary), widgets.StrongText.WithRole(role))

	repository := &p.app.Repository
	hasBaselines := summary.Run.Scope().HasBaselines()
	commitEmphasis, markdownEmphasis := widgets.Normal, widgets.Primary
	if repository.HasUncommittedChanges || repository.IsMissing && hasBaselines {
		commitEmphasis, markdownEmphasis = widgets.Primary, widgets.Normal
	}
	isPullRequest := p.app.PullRequests.IsDisplayed()
	if isPullRequest {
		markdownEmphasis = widgets.Normal
	}
	widgets.SetVisible(p.post.root, isPullRequest)
	widgets.SetVisible(p.commit.root, !isPullRequest)
	p.post.updateButton("Post on GitHub…", widgets.Primary)
	p.commit.updateButton("Commit…", commitEmphasis)
	p.markdown.updateButton("Copy as Markdown", markdownEmphasis)
	p.savePage.updateButton("Save as HTML…", widgets.Normal)

	undecidedCount := len(summary.UndecidedShots)
	p.resume.updateButton("Continue reviewing", widgets.Normal)
	widgets.SetVisible(p.resume.root, p.app.Queue.Outline.CountUndecidedEntries() > 0)
	widgets.SetVisible(p.undecidedText, undecidedCount > 0)
	p.undecidedText.Objects = []fyne.CanvasObject{newNotice(theme.Amber, format.Count(undecidedCount, "shot")+" still to decide.")}
	p.explanation.Objects = []fyne.CanvasObject{newParagraph(explainHandover(summary.Run, isPullRequest), widgets.CaptionText)}
	p.relayout()
}

// explainHandover says where the decisions on run go.
func explainHandover(run record.Run, isPullRequest bool) string {
	switch {
	case isPullRequest && run.Reference() == record.ReferenceCommitted:
		return "Posting commits the approved screenshots to " + run.Branch + ", and adds your review to the pull request. You see both first."
	case isPullRequest:
		return "Posting adds your review to the pull request, with each comment on its image. You see it first."
	case run.Scope().HasBaselines():
		return "A commit shares the approved baselines and the rejections. Comments travel in the Markdown and in the HTML file, which also has the pictures."
	}
	return "These decisions and comments stay on this computer. Send the Markdown, or the HTML file, which also has the pictures."
}
