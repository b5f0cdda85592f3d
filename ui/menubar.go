package ui

import (
	"runtime"
	"slices"

	"fyne.io/fyne/v2"
	fynetheme "fyne.io/fyne/v2/theme"

	"redline/ui/widgets"
)

// menuStyle says whether Fyne draws the menu bar, or macOS does.
type menuStyle bool

const (
	nativeMenus     menuStyle = true
	systemMenuStyle menuStyle = runtime.GOOS == "darwin"
)

// textEditingKeys belong to a text field while it has focus.
var textEditingKeys = slices.Concat(commandKey(fyne.KeyZ), commandShiftKey(fyne.KeyZ), commandKey(fyne.KeyY), commandKey(fyne.KeyC))

// blankIcon indents a label like one that has a check mark.
var blankIcon = fyne.NewStaticResource("blank.svg", []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"/>`))

// menuBar has one menu for each group of actions.
type menuBar struct {
	style    menuStyle
	mainMenu *fyne.MainMenu
	items    map[*widgets.Action]*fyne.MenuItem
}

func newMenuBar(controls *widgets.Controls, groups []widgets.ActionGroup, style menuStyle) *menuBar {
	bar := &menuBar{style: style, mainMenu: fyne.NewMainMenu(), items: map[*widgets.Action]*fyne.MenuItem{}}
	for _, group := range groups {
		menu := fyne.NewMenu(group.Title)
		hasToggle := slices.ContainsFunc(group.Actions, func(action *widgets.Action) bool { return action != nil && action.Checked != nil })
		for _, action := range group.Actions {
			item := fyne.NewMenuItemSeparator()
			if action != nil {
				item = controls.NewMenuItem(action, action.Name)
				if style == nativeMenus {
					adaptNativeShortcut(item, action.Keys[0])
				} else if hasToggle {
					item.Icon = blankIcon
				}
				bar.items[action] = item
			}
			menu.Items = append(menu.Items, item)
		}
		bar.mainMenu.Items = append(bar.mainMenu.Items, menu)
	}
	return bar
}

// adaptNativeShortcut moves key to the label of item if a text field needs it, because a native menu
// receives its shortcuts first. Other labels stay exact: Fyne moves "Settings…" to the app menu by its label.
func adaptNativeShortcut(item *fyne.MenuItem, key widgets.Key) {
	if !key.HasCommandModifier() || slices.Contains(textEditingKeys, key) {
		item.Shortcut = nil
		item.Label += "  (" + key.String() + ")"
	}
}

// syncItems updates each item from its action. A menu reads the state of its items when it opens.
func (b *menuBar) syncItems() {
	for action, item := range b.items {
		item.Disabled = !action.IsEnabled()
		switch {
		case action.Checked == nil:
		case b.style == nativeMenus:
			item.Checked = action.IsChecked()
		// Fyne draws its own check mark over the label, unless the menu had one when it was created.
		case action.IsChecked():
			item.Icon = fynetheme.ConfirmIcon()
		default:
			item.Icon = blankIcon
		}
	}
}
