package dialog

import (
	"errors"
	"strings"

	"redline/internal/github"
	"redline/internal/pullrequest"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// ShowConnect asks before the project first contacts a host, and for a token if this computer has none that works.
func ShowConnect(host *Host, model *state.GitHub, prompt *state.ConnectPrompt) {
	const width = 460
	hostName := prompt.Host.Name()
	tokenField := widgets.NewTextField("", "")
	tokenField.Password = true
	tokenSection := widgets.NewColumn(theme.SpaceSmall,
		widgets.WithLabel("Access token", tokenField),
		newDescription("Create one at "+hostName+"/settings/tokens, with the “repo” scope. It is kept in your keychain, and sent only to "+hostName+".", width),
	)
	errorSlot := widgets.NewColumn(0)
	confirm := newPrimaryButton("Connect", func() {
		modal := host.modal
		endSubmit := host.beginSubmit(errorSlot, width)
		model.Connect(prompt, strings.TrimSpace(tokenField.Text), func(err error) {
			if pullrequest.NeedsToken(err) && host.modal == modal {
				tokenSection.Show()
				host.window.Canvas().Focus(tokenField)
			}
			if errors.Is(err, github.ErrNoToken) {
				err = errors.New("this computer is not signed in to " + hostName + "; paste a token")
			}
			endSubmit(err)
		})
	})
	description := "Redline will list this project’s pull requests and download their screenshots, with the sign-in that git or gh already has. " +
		"It posts nothing until you confirm a review."
	spec := modalSpec{title: "Connect to " + hostName, width: width, confirm: confirm}
	widgets.SetVisible(tokenSection, pullrequest.NeedsToken(prompt.Cause))
	if tokenSection.Visible() {
		description = widgets.FormatSentence(prompt.Cause.Error())
		spec.focus = tokenField
	}
	spec.body = widgets.NewColumn(theme.SpaceMedium, widgets.NewParagraph(description, widgets.BodyText, width), tokenSection, errorSlot)
	host.showModal(spec)
}
