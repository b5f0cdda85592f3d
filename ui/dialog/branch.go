package dialog

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// ShowBranch asks for the ref to compare this branch with.
func ShowBranch(host *Host, checks *state.Checks) {
	const width = 440
	const description = "See every image that was changed, added, deleted or renamed since this branch left another, committed or not."
	checks.SuggestBaseRef(func(suggestedRef string) {
		refField := widgets.NewTextField("main", suggestedRef)
		statusSlot := widgets.NewColumn(6)
		confirm := newPrimaryButton("Compare", func() {
			endProgress := host.showProgress(statusSlot, width, checks.Progress)
			endSubmit := host.beginSubmit(statusSlot, width)
			checks.ReviewBranch(strings.TrimSpace(refField.Text), func(err error) {
				endProgress()
				endSubmit(err)
			})
		})
		body := widgets.NewColumn(theme.SpaceMedium,
			newDescription(description, width),
			widgets.WithLabel("The branch, tag or commit to compare with", refField),
			statusSlot,
		)
		host.showModal(modalSpec{title: "Review my own changes", width: width, body: body, confirm: confirm, focus: refField})
		refField.TypedShortcut(&fyne.ShortcutSelectAll{})
	})
}

// showProgress displays getProgress in slot of the open dialog, until the returned function is called.
func (h *Host) showProgress(slot *fyne.Container, width float32, getProgress func() state.Progress) (end func()) {
	modal := h.modal
	h.onStateChanged = func() {
		progress := getProgress()
		text := progress.Label + "…"
		if progress.Total > 0 {
			text = fmt.Sprintf("%s %s of %s…", progress.Label, format.Number(progress.Done), format.Number(progress.Total))
		}
		widgets.SetChildren(slot, widgets.NewText(text, widgets.MutedText), widgets.NewProgressBar(width, progress.Done, progress.Total))
		modal.Relayout()
	}
	h.onStateChanged()
	return func() {
		if h.modal == modal {
			h.onStateChanged = nil
		}
	}
}
