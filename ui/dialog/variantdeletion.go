package dialog

import (
	"fmt"

	"redline/internal/format"
	"redline/ui/state"
	"redline/ui/widgets"
)

// ShowVariantDeletion asks before deleting every baseline of the current shot's variant, including any that a filter hides.
func ShowVariantDeletion(host *Host, app *state.App) {
	const width = 420
	variant := app.List.Current.Variant()
	baselines := format.Count(app.Baselines.CountInVariant(variant), "baseline")
	description := fmt.Sprintf("This deletes the approved image and the ignore regions of every shot in the variant “%s”. "+
		"Their next captures count as new. You can undo it.", variant.Label())
	modal := host.showModal(modalSpec{
		title:   "Delete " + baselines + "?",
		width:   width,
		body:    widgets.NewParagraph(description, widgets.BodyText, width),
		confirm: host.newConfirmButton("Delete "+baselines, app.Decisions.ClearCurrentVariant),
	})
	modal.Confirm = nil // Enter cancels
}
