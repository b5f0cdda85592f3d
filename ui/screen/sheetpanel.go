package screen

import (
	"fmt"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/overview"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// sheetPanel has the decisions on a contact sheet, and its comments.
type sheetPanel struct {
	sidePanel
	app *state.App

	status                             *widgets.Text
	tickButton                         *widgets.Button
	approve, reject, withdraw, comment wideButton
	composer                           *composer
	remarks                            *remarkList
	details                            *fyne.Container
	// describedEntry is what details was built from.
	describedEntry *overview.Entry
}

func newSheetPanel(options Options) *sheetPanel {
	actions, controls := options.Actions, options.Controls
	p := &sheetPanel{
		app: options.App, status: widgets.NewText("", widgets.MutedText), details: widgets.NewColumn(theme.SpaceSmall),
		approve: newWideButton(controls, actions.ApproveTicked), reject: newWideButton(controls, actions.Reject),
		withdraw: newWideButton(controls, actions.WithdrawCause), comment: newWideButton(controls, actions.Comment),
		composer: newComposer(options, state.PageCause), remarks: newRemarkList(options),
	}
	p.tickButton = widgets.NewButton(widgets.ButtonProps{}, nil)
	p.tickButton.Name = "Tick or untick all"
	header := widgets.NewColumn(10,
		widgets.WithMinSize(0, 22, widgets.NewRow(0, widgets.WithFlexGrow(p.status), p.tickButton)),
		p.approve.root,
		widgets.NewRow(theme.SpaceSmall, widgets.WithFlexGrow(p.reject.root, p.withdraw.root), widgets.WithFlexGrow(p.comment.root)),
	)
	p.sidePanel = newSidePanel(header, widgets.NewColumn(theme.SpaceLarge, p.remarks.root, p.details), p.composer.root)
	return p
}

func (p *sheetPanel) applyChange(change state.Change) {
	if !change.HasAny(state.ChangeRows | state.ChangeSheet | state.ChangeDraft) {
		return
	}
	entry := p.app.Pages.CurrentEntry()
	p.updateButtons(entry)
	p.remarks.updateRemarks()
	if entry != p.describedEntry {
		p.describedEntry = entry
		p.details.Objects = p.buildDetails(entry)
	}
	p.composer.updateFromDraft()
	p.relayout()
}

func (p *sheetPanel) updateButtons(entry *overview.Entry) {
	sheet := &p.app.Sheet
	tally, tickedCount := p.app.Queue.Outline.Tallies[entry.ID], len(sheet.ListTicked(entry))
	undecidedCount := tally[overview.Undecided]
	ticksAll := tickedCount < undecidedCount
	tickLabel := "Untick all"
	if ticksAll {
		tickLabel = "Tick all"
	}
	p.tickButton.SetProps(widgets.ButtonProps{Label: tickLabel})
	p.tickButton.OnTap = func() { sheet.SetAllTicked(ticksAll) }
	widgets.SetVisible(p.tickButton, undecidedCount > 1 || ticksAll)

	label, emphasis := formatApprovalLabel(entry, tickedCount), widgets.Primary
	if undecidedCount == 0 {
		indicator := newTallyIndicator(tally)
		p.status.SetStyledText(indicator.Label, widgets.StrongText.WithRole(indicator.Role))
		label, emphasis = "Nothing left to approve", widgets.Normal
	} else {
		p.status.SetStyledText(fmt.Sprintf("%s of %s ticked", format.Number(tickedCount), format.Number(undecidedCount)), widgets.MutedText)
	}
	if p.app.Comments.Draft != nil {
		emphasis = widgets.Normal // the composer has the primary button
	}
	p.approve.updateButton(label, emphasis)
	p.reject.updateButton("Reject…", widgets.Normal)
	p.withdraw.updateButton("Withdraw", widgets.Normal)
	p.comment.updateButton("Comment", widgets.Normal)
	offersWithdrawal := tickedCount == 0 && sheet.CanWithdraw()
	widgets.SetVisible(p.reject.root, !offersWithdrawal)
	widgets.SetVisible(p.withdraw.root, offersWithdrawal)
}

func formatApprovalLabel(entry *overview.Entry, tickedCount int) string {
	switch {
	case entry.Status == compare.Removed:
		return "Approve " + format.Count(tickedCount, "removal")
	case !entry.IsCause():
		return "Approve " + format.Count(tickedCount, "shot")
	case len(entry.Occurrences) == 1:
		return "Approve"
	case tickedCount == len(entry.Occurrences):
		return "Approve all " + format.Number(tickedCount)
	}
	return "Approve the " + format.Number(tickedCount) + " ticked"
}

func (p *sheetPanel) buildDetails(entry *overview.Entry) []fyne.CanvasObject {
	const maxColorCount = 12
	rows := []fyne.CanvasObject{widgets.NewText("What changed", widgets.HeadingText), newParagraph(format.DescribeEntry(entry), widgets.BodyText)}
	for _, change := range entry.Colors[:min(len(entry.Colors), maxColorCount)] {
		values := widgets.NewText(change.Before.FormatCSS()+" → "+change.After.FormatCSS(), widgets.CaptionText)
		rows = append(rows, widgets.NewRow(theme.SpaceSmall, newSwatchPair(change), widgets.WithFlexGrow(values)))
	}
	return append(rows, newParagraph(p.chooseHint(entry), widgets.CaptionText))
}

func (p *sheetPanel) chooseHint(entry *overview.Entry) string {
	switch {
	case !p.app.Queue.IsCurrent():
		return "This is an earlier run. Go to Latest to decide its changes."
	case entry.Status == compare.Stale || entry.Status == compare.Errored || entry.Status == compare.Unstable:
		return "These cannot be decided together. Click one to see what is wrong."
	case entry.Status == compare.Removed && !p.app.Queue.HasRevisionItems():
		return "Approving a removal deletes the shot's baseline. You can undo that."
	case len(entry.Occurrences) > 1:
		return "Untick any that look wrong, and decide the rest. Click one to see it in its shot."
	}
	return "Click it to see the whole shot."
}
