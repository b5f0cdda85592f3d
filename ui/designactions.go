package ui

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"

	"redline/internal/shot"
	"redline/ui/dialog"
	"redline/ui/scene"
	"redline/ui/theme"
)

func (t *actionTable) declareDesignActions() []*action {
	named, designs := &t.named, &t.app.Designs
	newNudgeAction := func(direction, keys string, icon theme.Icon, offset image.Point) *action {
		return &action{
			Name: "Nudge " + direction, Keys: charKeys(keys), Icon: icon, Enabled: designs.CanAdjust,
			Run: func() {
				designs.Adjust(func(adjustment *scene.Adjustment) { adjustment.Nudge = adjustment.Nudge.Add(offset) })
			},
		}
	}
	named.Nudges = []*action{
		newNudgeAction("left", "H", theme.IconLeft, image.Pt(-1, 0)),
		newNudgeAction("up", "K", theme.IconUp, image.Pt(0, -1)),
		newNudgeAction("down", "J", theme.IconDown, image.Pt(0, 1)),
		newNudgeAction("right", "L", theme.IconRight, image.Pt(1, 0)),
	}
	return slices.Concat([]*action{
		bindAction(&named.ChooseExport, &action{
			Name: "Choose an export…", Keys: commandKey(fyne.KeyG), Icon: theme.IconPlus,
			Enabled: designs.CanSetExport, Run: t.chooseExport,
		}),
		bindAction(&named.ChooseExportDirectory, &action{
			Name: "Choose the exports folder…", Keys: commandShiftKey(fyne.KeyG), Icon: theme.IconFolder,
			Enabled: t.app.Session.IsProjectScreen, Run: t.chooseExportDirectory,
		}),
		separator,
		bindAction(&named.Swap, &action{
			Name: "Swap the two images", Keys: charKeys("W"), Icon: theme.IconSwap, Enabled: designs.CanAdjust,
			Run: func() {
				designs.Adjust(func(adjustment *scene.Adjustment) { adjustment.Swapped = !adjustment.Swapped })
			},
		}),
	}, named.Nudges)
}

func (t *actionTable) chooseExport() {
	name := t.app.List.Current
	request := dialog.PickerRequest{Title: "Choose a design export", Extensions: shot.ListImageExtensions()}
	t.dialogs.ChoosePath(request, func(path string) { t.app.Designs.SetExport(name, path) })
}

func (t *actionTable) chooseExportDirectory() {
	request := dialog.PickerRequest{Kind: dialog.PickDirectory, Title: "Choose the folder of design exports"}
	t.dialogs.ChoosePath(request, t.app.Designs.SetExportDirectory)
}
