package dialog

import (
	"strings"

	"fyne.io/fyne/v2"

	"redline/internal/shot"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// ShowPromote asks for the variant to copy the current shot's variant to.
func ShowPromote(host *Host, list *state.ShotList, decisions *state.Decisions) {
	const width = 400
	source := list.Current.Variant()
	field := widgets.NewTextField("Such as iphone-16+ios-18", "")
	confirm := host.newConfirmButton("Promote", func() {
		decisions.PromoteVariant(source, shot.ParseVariant(strings.TrimSpace(field.Text)))
	})
	confirm.SetEnabled(false)
	field.OnChanged = func(text string) { confirm.SetEnabled(strings.TrimSpace(text) != "") }
	var suggestions []fyne.CanvasObject
	for _, variant := range list.Variants() {
		if variant != source && variant.OSVersion() == source.OSVersion() {
			props := widgets.ButtonProps{Label: variant.Label(), Emphasis: widgets.Normal}
			suggestions = append(suggestions, widgets.NewButton(props, func() { field.SetText(variant.Label()) }))
		}
	}
	body := widgets.NewColumn(theme.SpaceMedium,
		newDescription("Every baseline of this variant is copied to another that has the same size and OS version. You can undo it.", width),
		widgets.WithLabel("To the variant", field),
		widgets.NewFlow(width, theme.SpaceTiny, suggestions...),
	)
	host.showModal(modalSpec{title: "Promote " + source.Label(), width: width, body: body, confirm: confirm, focus: field})
}
