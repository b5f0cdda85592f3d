package screen

import (
	"fmt"

	"fyne.io/fyne/v2"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// resultSections fills the inspector for a result, or a selection of results.
type resultSections struct {
	app     *state.App
	actions *Actions
	builder *inspectorBuilder
	changes *changesSection
	remarks *remarkList
	advice  adviceSections
	masks   masksSection
	designs designSections
}

func (s resultSections) addSelection(items []queue.Item) {
	const maxListedCount = 20
	b, actions := s.builder, s.actions
	title := widgets.NewText(format.Count(len(items), "shot")+" selected", widgets.StrongText)
	deselectButton := widgets.NewButton(widgets.ButtonProps{Label: "Deselect"}, s.app.List.ClearSelection)
	approveLabel := "Approve " + format.Number(len(items)) + formatVariantSuffix(queue.ListShots(items)...)
	b.setHeader(
		widgets.WithMinSize(0, 22, widgets.NewRow(0, widgets.WithFlexGrow(title), deselectButton)),
		b.newWideButton(actions.Approve, approveLabel, widgets.Primary),
		b.newSecondaryButton(actions.Reject, "Reject…"),
	)
	var rows []fyne.CanvasObject
	for _, item := range items[:min(len(items), maxListedCount)] {
		rows = append(rows, newIndicatorRow(itemIndicator(item), string(item.Shot)))
	}
	if omittedCount := len(items) - maxListedCount; omittedCount > 0 {
		rows = append(rows, widgets.NewText(fmt.Sprintf("and %d more", omittedCount), widgets.MutedText))
	}
	b.addObject(widgets.NewColumn(theme.SpaceTiny, rows...))
	s.addDeletionButton("Delete their baselines")
}

func (s resultSections) addItem(item queue.Item) {
	mainRow, secondaryRow := s.buildDecisionRows(item)
	s.builder.setHeader(s.builder.newStatusRow(itemIndicator(item)), mainRow, secondaryRow)
	s.addNotices(item.WithPixelVerdict())
	s.addChangesAndAdvice(item)
	if location := format.PageLocation(item.Page); location != "" {
		s.builder.addSection("Page", nil, newParagraph(location, widgets.MutedText))
	}
	s.masks.addMasks(item)
	s.designs.addExport()
	if len(item.Assertions) == 0 && s.app.Advisor.CanEditAssertions() && s.app.LLMSettings.IsEnabled() {
		s.advice.addAssertions(item)
	}
	if item.Reference == record.ReferenceBaseline {
		s.addBaselineApproval(item)
		s.addDeletionButton("Delete this baseline")
	}
}

// addDeletionButton puts the one destructive action last, away from the decisions.
func (s resultSections) addDeletionButton(label string) {
	if s.actions.Reset.IsEnabled() {
		button := s.builder.controls.NewActionButton(s.actions.Reset, widgets.ButtonProps{Label: label, Icon: theme.IconTrash})
		s.builder.addObject(widgets.NewRow(0, button))
	}
}

// buildDecisionRows returns the most likely decision, and a row of the alternatives.
func (s resultSections) buildDecisionRows(item queue.Item) (mainRow, secondaryRow fyne.CanvasObject) {
	b, actions := s.builder, s.actions
	suffix := formatVariantSuffix(item.Shot)
	label, emphasis := "Approve"+suffix, widgets.Primary
	left := b.newSecondaryButton(actions.Reject, "Reject…")
	right := b.newSecondaryButton(actions.Comment, "Comment")
	switch {
	case item.Approved:
		label, emphasis = "Approved"+suffix, widgets.Normal
		if s.app.Decisions.CanUndoApproval(item.Shot) {
			left = b.newSecondaryButton(actions.Undo, "Undo")
		}
	case item.Staleness == record.StaleUnmerged:
		return b.newSecondaryButton(actions.KeepOurs, "Keep ours"+suffix), b.newSecondaryButton(actions.KeepTheirs, "Keep theirs"+suffix)
	case item.Status == compare.Stale:
		label = "Accept as it stands" + suffix
		left = b.newSecondaryButton(actions.RestoreSealed, "Restore")
	case item.Rejection != nil:
		label, emphasis = "Approve after all"+suffix, widgets.Normal
		left = b.newSecondaryButton(actions.Withdraw, "Withdraw")
	case item.RenamedFrom != "":
		label = "Approve as a rename" + suffix
		right = b.newSecondaryButton(actions.ApproveAsNew, "As new")
	case item.Status == compare.Removed:
		label = "Remove the baseline" + suffix
	case item.Status == compare.Match && !item.IsUnreviewed() && item.Reference == record.ReferenceBaseline:
		label, emphasis = "Update the baseline"+suffix, widgets.Normal
	case !actions.Approve.IsEnabled():
		label, emphasis = "Nothing to approve", widgets.Normal
	}
	return b.newWideButton(actions.Approve, label, emphasis), newSplitRow(left, right)
}

// addChangesAndAdvice puts the assertions first if they determine the verdict, and otherwise last.
func (s resultSections) addChangesAndAdvice(item queue.Item) {
	s.remarks.updateRemarks()
	s.builder.addObject(s.remarks.root)
	if !item.AssertionsPassed() {
		s.advice.addAssertions(item)
	}
	s.advice.addOpinion(item)
	s.changes.addChanges()
	if item.AssertionsPassed() && len(item.Assertions) > 0 {
		s.advice.addAssertions(item)
	}
}

var statusDescriptions = map[compare.Status]string{
	compare.New:       "This shot has no baseline. Approve it, and later captures are compared with this one.",
	compare.Removed:   "This shot has a baseline, but the last full check found no capture of it.",
	compare.Identical: "The capture has the same pixels as the baseline.",
	compare.Match:     "The capture differs only in ways that do not count.",
	compare.Moved:     "Content only shifted a little. That is a warning, not a failure.",
	compare.Redrawn:   "The same text is drawn differently, as after a browser upgrade. That is a warning, not a failure.",
	compare.Skipped:   "Comparing is switched off for this shot in the settings.",
}

func (s resultSections) addNotices(item queue.Item) {
	b := s.builder
	if runID := s.app.Queue.RunID; runID != 0 {
		b.addNotice(theme.Blue, fmt.Sprintf("This is run %d, with the baseline that it was compared with then.", runID))
	}
	s.addStatusNotice(item)
	if len(item.Flaky) > 0 && s.app.Masks.CanEdit() {
		props := widgets.ButtonProps{Label: "Ignore that area", Icon: theme.IconMask, Emphasis: widgets.Normal}
		ignoreButton := widgets.NewButton(props, func() { s.app.Masks.IgnoreArea(item.Flaky[0]) })
		b.addNotice(theme.Amber, "This shot is flaky: one area changes in a different way in run after run.", ignoreButton)
	}
}

func (s resultSections) addStatusNotice(item queue.Item) {
	b := s.builder
	switch {
	case item.Approved:
		if item.ApprovedBy.By != "" {
			b.addNotice(theme.Green, "Approved by "+formatAttribution(item.ApprovedBy)+".")
		}
	case item.Rejection != nil:
		// The remarks have its notes.
	case item.Staleness == record.StaleUnmerged:
		b.addNotice(theme.Problem, "Two branches changed this baseline. Keep one, with its approval and ignore regions.")
		for _, side := range s.app.Comparison.ConflictSides {
			if side.Side != "" { // the sides are loaded after the shot opens
				s.addConflictSide(side)
			}
		}
	case item.Status == compare.Stale:
		b.addNotice(theme.Problem, widgets.FormatSentence(format.Reason(item.Result))+" Until you decide, its capture is not judged.")
	case item.Verdict == compare.VerdictError:
		b.addNotice(theme.Problem, widgets.FormatSentence(format.Reason(item.Result)))
	case item.RenamedFrom != "":
		const template = "It has the pixels of %s, which is gone. As a rename it keeps that shot's ignore regions and history."
		b.addNotice(theme.Blue, fmt.Sprintf(template, item.RenamedFrom))
	case format.ReasonWithoutNames(item.Result) != "":
		b.addNotice(theme.Amber, widgets.FormatSentence(format.ReasonWithoutNames(item.Result)))
	case item.CaptureOutdated:
		b.addNotice(theme.Amber, "Its baseline changed after this capture was taken, probably by a pull. "+
			"Approving would undo that change, so capture it again first.")
	case item.OtherCheckout:
		b.addNotice(theme.Amber, "It was captured before a pull, a merge or a branch switch, so it may not show the current code. "+
			"Capture it again before you approve it.")
	case item.Reference == record.ReferenceDesignExport:
		b.addNotice(theme.Blue, "It has no baseline yet, so it is compared with "+item.Baseline.Path+".")
	default:
		if description, found := statusDescriptions[item.Status]; found {
			b.addObject(newParagraph(description, widgets.MutedText))
		}
	}
}

// addConflictSide includes the side's masks, which may be the only difference.
func (s resultSections) addConflictSide(side baseline.Candidate) {
	status := "Unreviewed"
	if side.Hash == "" {
		status = "Removed"
	} else if side.Approval != nil {
		status = "Approved by " + formatAttribution(side.Approval.Attribution)
	}
	rows := []fyne.CanvasObject{newParagraph(status, widgets.BodyText)}
	for _, mask := range side.Masks() {
		rows = append(rows, newParagraph("Ignores "+mask.String(), widgets.MutedText))
	}
	s.builder.addSection(side.Label(), nil, rows...)
}

func (s resultSections) addBaselineApproval(item queue.Item) {
	title := "Baseline"
	if item.Approved {
		title = "The baseline before"
	}
	switch {
	case item.Approval != nil:
		s.builder.addSection(title, nil,
			newParagraph("Approved by "+formatAttribution(item.Approval.Attribution), widgets.BodyText),
			newParagraph(widgets.FormatSentence(format.ApprovalNote(item.Approval.Note)), widgets.MutedText),
		)
	case item.Tool != "":
		s.builder.addSection(title, nil, newParagraph(item.Tool+" reads it from "+item.ToolBaselinePath, widgets.MutedText))
	default:
		s.builder.addSection(title, nil, newParagraph("Unreviewed: nobody has approved it yet.", widgets.MutedText))
	}
}
