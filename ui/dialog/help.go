package dialog

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/assets"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// ShowHelp lists every action of groups with its key.
func ShowHelp(host *Host, groups []widgets.ActionGroup) {
	const width, maxTableHeight, reservedHeight = 1000, 540, 130
	modifier := widgets.CommandModifierLabel() + "+"
	mouseHelp := "Scroll or drag to pan. Hold " + modifier + "scroll to zoom. Click the image to pin its colours. " +
		"Shift-click or " + modifier + "click shots to select several."
	tableHeight := min(maxTableHeight, host.windowHeight()-reservedHeight)
	body := widgets.NewColumn(theme.SpaceSmall,
		widgets.NewText(mouseHelp, widgets.MutedText),
		widgets.WithMinSize(0, tableHeight, container.NewVScroll(newShortcutTable(groups))),
	)
	host.showModal(modalSpec{title: "Keyboard shortcuts in Redline " + assets.Version, width: width, body: body})
}

func newShortcutTable(groups []widgets.ActionGroup) fyne.CanvasObject {
	const columnCount, lineHeight = 4, 21
	var lines []fyne.CanvasObject
	var headingIndexes []int
	for _, group := range groups {
		headingIndexes = append(headingIndexes, len(lines))
		lines = append(lines, widgets.NewText(group.Title, widgets.StrongText))
		for _, action := range group.Actions {
			if action != nil {
				name := widgets.WithFlexGrow(widgets.NewText(action.Name, widgets.CaptionText))
				lines = append(lines, widgets.NewRow(theme.SpaceTiny, name, widgets.NewKeycap(action.KeyLabel())))
			}
		}
	}
	rowCount := (len(lines) + columnCount - 1) / columnCount
	// No heading may be in the last two rows of a column.
	for slices.ContainsFunc(headingIndexes, func(index int) bool { return index%rowCount >= rowCount-2 }) {
		rowCount++
	}
	table := widgets.NewPanes()
	for i := range columnCount {
		column := widgets.NewColumn(1)
		for _, line := range lines[min(i*rowCount, len(lines)):min((i+1)*rowCount, len(lines))] {
			column.Add(widgets.WithMinSize(0, lineHeight, widgets.NewRow(0, widgets.WithFlexGrow(line))))
		}
		table.Add(widgets.WithFlexGrow(widgets.WithPadding(10, 0, column)))
	}
	return table
}
