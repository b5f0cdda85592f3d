package dialog

import (
	"strings"

	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// ShowClone asks for a repository to download. Closing the dialog cancels the download.
func ShowClone(host *Host, app *state.App) {
	const width = 480
	const description = "Redline downloads a copy of the repository, and lists the branches that change images."
	addressField := widgets.NewTextField("https://example.com/team/app.git", "")
	directoryField := widgets.NewTextField("", state.SuggestCloneDirectory())
	browseButton := widgets.NewButton(widgets.ButtonProps{Label: "Choose…", Emphasis: widgets.Normal}, func() {
		host.ChooseDirectory(directoryField.SetText)
	})
	statusSlot := widgets.NewColumn(6)
	confirm := newPrimaryButton("Clone", func() {
		endProgress := host.showProgress(statusSlot, width, app.Operation.Progress)
		endSubmit := host.beginSubmit(statusSlot, width)
		app.CloneRepository(strings.TrimSpace(addressField.Text), strings.TrimSpace(directoryField.Text), func(err error) {
			endProgress()
			endSubmit(err)
		})
	})
	body := widgets.NewColumn(theme.SpaceMedium,
		newDescription(description, width),
		widgets.WithLabel("The repository's address", addressField),
		widgets.WithLabel("Keep it in", widgets.NewRow(theme.SpaceSmall, widgets.WithFlexGrow(directoryField), browseButton)),
		statusSlot,
	)
	host.showModal(modalSpec{
		title: "Clone a repository", width: width, body: body, confirm: confirm, focus: addressField, onClosed: app.Operation.CancelOperation,
	})
}
