package dialog

import (
	"redline/internal/format"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// ShowConfirmation asks before approving captures from another branch or platform, or a change that
// was rejected on another shot.
func ShowConfirmation(host *Host, confirmation *state.Confirmation) {
	const width, maxReasonCount = 440, 4
	body := widgets.NewColumn(theme.SpaceMedium)
	reasons := format.ConfirmationReasons(confirmation.UnconfirmedError)
	for _, reason := range reasons[:min(maxReasonCount, len(reasons))] {
		body.Add(widgets.NewParagraph(widgets.FormatSentence(reason), widgets.BodyText, width))
	}
	titleSuffix := " from elsewhere?"
	if len(confirmation.Objections) > 0 {
		titleSuffix = " with a rejected change?"
	}
	body.Add(newDescription("If you approve, Redline will not ask this again about the run's other shots.", width))
	host.showModal(modalSpec{
		title:   "Approve " + format.Count(len(confirmation.Shots), "shot") + titleSuffix,
		width:   width,
		body:    body,
		confirm: host.newConfirmButton("Approve anyway", confirmation.Confirm),
	})
}
