package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"redline/ui/theme"
)

// Action is one user command. Its menu item, shortcut, buttons and help entry are all derived from it.
type Action struct {
	Name string
	// Keys has at least one element. The first is the one displayed.
	Keys []Key
	Icon theme.Icon
	// Enabled is nil for an action that is always enabled.
	Enabled func() bool
	// Checked is nil for an action that is not a toggle.
	Checked func() bool
	Run     func()
	// AutoRepeat runs the action repeatedly while its key is held down.
	AutoRepeat bool
}

// IsEnabled reports whether the action can run now.
func (a *Action) IsEnabled() bool { return a.Enabled == nil || a.Enabled() }

// IsChecked reports whether the action is a toggle that is on.
func (a *Action) IsChecked() bool { return a.Checked != nil && a.Checked() }

// RunIfEnabled runs the action unless it is disabled.
func (a *Action) RunIfEnabled() {
	if a.IsEnabled() {
		a.Run()
	}
}

// KeyLabel returns the label of the action's first key.
func (a *Action) KeyLabel() string { return a.Keys[0].String() }

func (a *Action) applyState(props ButtonProps) ButtonProps {
	if props.Label == "" {
		props.Icon = a.Icon
	}
	props.Checked = a.IsChecked()
	props.Disabled = !a.IsEnabled()
	return props
}

// ActionGroup is the content of one menu. A nil element of Actions is a separator.
type ActionGroup struct {
	Title   string
	Actions []*Action
}

// Controls creates the buttons and menus of one window.
type Controls struct {
	Canvas  fyne.Canvas
	Tooltip *Tooltip
	// IsModalOpen suppresses menu items, which receive their shortcuts even under a Modal.
	IsModalOpen func() bool
}

// NewActionButton returns a button that reflects the current state of action.
func (c *Controls) NewActionButton(action *Action, props ButtonProps) *Button {
	button := NewButton(action.applyState(props), action.RunIfEnabled)
	button.Name = action.Name
	c.Tooltip.AttachTo(button, action.Name+"   "+action.KeyLabel())
	return button
}

// NewMenuItem returns a menu item for action.
func (c *Controls) NewMenuItem(action *Action, label string) *fyne.MenuItem {
	item := fyne.NewMenuItem(label, func() {
		if !c.IsModalOpen() {
			action.RunIfEnabled()
		}
	})
	item.Shortcut = action.Keys[0].ToShortcut()
	return item
}

// NewMenuButton returns a button that opens a menu. buildItems is called each time it opens.
func (c *Controls) NewMenuButton(name string, props ButtonProps, buildItems func() []*fyne.MenuItem) *Button {
	props.HasMenu = true
	button := NewButton(props, nil)
	button.Name = name
	button.OnTap = func() {
		position := fyne.NewPos(0, button.Size().Height+theme.SpaceTiny)
		widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", buildItems()...), c.Canvas, position, button)
	}
	return button
}

// Toolbar keeps long-lived buttons synchronized with their actions.
type Toolbar struct {
	controls *Controls
	buttons  map[*Action]*Button
}

// NewToolbar returns an empty Toolbar.
func (c *Controls) NewToolbar() *Toolbar {
	return &Toolbar{controls: c, buttons: map[*Action]*Button{}}
}

// AddButton returns a button for action. It displays the action's icon if label is empty.
func (t *Toolbar) AddButton(action *Action, label string) *Button {
	button := t.controls.NewActionButton(action, ButtonProps{Label: label})
	t.buttons[action] = button
	return button
}

// SyncButtons updates each button from its action.
func (t *Toolbar) SyncButtons() {
	for action, button := range t.buttons {
		button.SetProps(action.applyState(button.Props()))
	}
}
