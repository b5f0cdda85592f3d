package screen

import (
	"redline/internal/format"
	"redline/internal/queue"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// addRevisionItem is addItem for an image of a branch or a release, which has no baseline.
func (s resultSections) addRevisionItem(item queue.Item) {
	b, actions := s.builder, s.actions
	label, emphasis := "Approve", widgets.Primary
	switch {
	case item.Approved || item.WasApprovedEarlier():
		label, emphasis = "Approved", widgets.Normal
	case item.Rejection != nil:
		label, emphasis = "Approve after all", widgets.Normal
	case !actions.Approve.IsEnabled():
		label, emphasis = "Nothing to approve", widgets.Normal
	}
	left := b.newSecondaryButton(actions.Reject, "Reject…")
	if actions.Withdraw.IsEnabled() {
		left = b.newSecondaryButton(actions.Withdraw, "Withdraw")
	}
	b.setHeader(
		b.newStatusRow(itemIndicator(item)),
		b.newWideButton(actions.Approve, label, emphasis),
		newSplitRow(left, b.newSecondaryButton(actions.Comment, "Comment")),
	)
	s.addRevisionNotice(item)
	if fileChange := format.FileChange(item.Result); fileChange != "" {
		b.addObject(newParagraph(fileChange+".", widgets.BodyText))
	}
	s.addChangesAndAdvice(item)
	s.masks.addMasks(item)
	s.designs.addExport()
	run, comparesRevisions := s.app.Queue.DisplayedRun()
	if run.Versus.SelfCheck {
		const description = "The site was captured twice. Whatever differs would fail a later check, " +
			"so fix it, or list its selector under mask in redline.yaml."
		b.addSection("Self-check", nil, newParagraph(description, widgets.MutedText))
	} else if comparesRevisions {
		description := "What changed " + format.RunSubject(run) + ". Approving marks the image as looked at, and writes no baseline."
		b.addSection("This run", nil, newParagraph(description, widgets.MutedText))
	}
}

func (s resultSections) addRevisionNotice(item queue.Item) {
	b := s.builder
	switch {
	case item.Approved:
		if item.ApprovedBy.By != "" {
			b.addNotice(theme.Green, "Looked at by "+formatAttribution(item.ApprovedBy)+".")
		}
	case item.WasApprovedEarlier():
		b.addNotice(theme.Green, widgets.FormatSentence(format.Reason(item.Result)))
	case item.Restored:
		b.addObject(newParagraph("The old image is restored. Approving or withdrawing brings the branch’s image back.", widgets.MutedText))
	case item.Rejection != nil:
		// The remarks have its notes.
	case format.ReasonWithoutAdvice(item.Result) != "":
		b.addNotice(theme.Amber, widgets.FormatSentence(format.ReasonWithoutAdvice(item.Result)))
	}
}
