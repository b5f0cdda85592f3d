package dialog

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"redline/capture/site"
	"redline/internal/config"
	"redline/internal/format"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// ShowCapture asks for the site to capture.
func ShowCapture(host *Host, settings *state.Settings, capture *state.Capture) {
	settings.LoadConfig(func(loaded config.Config) {
		request := state.CaptureRequest{Address: cmp.Or(loaded.Site.URL, loaded.Site.Directory)}
		showCaptureForm(host, capture, loaded.Site, request, nil)
	})
}

// showCaptureForm lists everything that the capture will access and send, so that confirming is consent to it.
func showCaptureForm(host *Host, capture *state.Capture, profile site.Profile, request state.CaptureRequest, previousErr error) {
	const width = 480
	addressField := widgets.NewTextField("localhost:3000", request.Address)
	body := widgets.NewColumn(theme.SpaceMedium,
		newDescription(format.SiteProfile(profile), width),
		widgets.WithLabel("The site's address, or the folder of a static site or Storybook", addressField),
		newToggle("Compare with the baselines", "Check that it repeats", request.SelfCheck, func(selfCheck bool) { request.SelfCheck = selfCheck }),
	)
	for _, warning := range format.SiteSideEffects(profile) {
		body.Add(widgets.NewNotice(theme.Amber, warning, width))
	}
	if previousErr != nil {
		body.Add(newErrorNotice(previousErr, width))
	}
	confirm := host.newConfirmButton("Capture", func() {
		request.Address = cmp.Or(strings.TrimSpace(addressField.Text), addressField.PlaceHolder)
		capture.StartCapture(request, func(err error) {
			if host.IsModalOpen() {
				host.toasts.ShowError(err)
			} else {
				showCaptureForm(host, capture, profile, request, err)
			}
		})
	})
	host.showModal(modalSpec{title: "Capture a site", width: width, body: body, confirm: confirm, focus: addressField})
	addressField.TypedShortcut(&fyne.ShortcutSelectAll{})
}
