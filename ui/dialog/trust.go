package dialog

import (
	"fyne.io/fyne/v2/container"

	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// ShowTrust asks whether to grant the requests of the project projectName.
func ShowTrust(host *Host, trust *state.Trust, projectName string) {
	const width, maxListHeight = 520, 260
	const description = "Any messages hold shot names, notes, the branch and the commit, and no images. " +
		"You can review without trusting it, and trust it later in Settings."
	requests := trust.Ungranted
	list := widgets.NewColumn(theme.SpaceMedium)
	for _, request := range requests {
		list.Add(widgets.NewColumn(2,
			widgets.NewParagraph(request.Action, widgets.MutedText, width-theme.SpaceLarge),
			widgets.NewParagraph(request.Target, widgets.StrongText, width-theme.SpaceLarge),
		))
	}
	body := widgets.NewColumn(theme.SpaceMedium,
		widgets.NewParagraph("This project asks Redline to:", widgets.BodyText, width),
		widgets.WithMinSize(0, min(list.MinSize().Height, maxListHeight), container.NewVScroll(list)),
		newDescription(description, width),
	)
	confirm := host.newConfirmButton("Trust", func() { trust.GrantRequests(requests) })
	modal := host.showModal(modalSpec{title: "Trust " + projectName + "?", width: width, body: body, confirm: confirm})
	// The dialog opens unprompted, so an Enter intended for something else must not confirm it.
	modal.Confirm = nil
}
