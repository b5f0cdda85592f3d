package ui

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"redline/ui/widgets"
)

func TestNativeMenuShortcutsWorkWhileSearchHasFocus(t *testing.T) {
	d := newDemoDriver(t)
	named := &d.actions.named
	fyne.DoAndWait(func() {
		d.menuBar = newMenuBar(d.controls, d.actions.groups, nativeMenus)
		d.fyneWindow.SetMainMenu(d.menuBar.mainMenu)
		d.menuBar.syncItems()
		items := d.menuBar.items
		if label := items[named.Settings].Label; label != "Settings…" {
			t.Errorf("got the label %q, which Fyne does not move to the app menu", label)
		}
		if !items[named.CancelCapture].Disabled || items[named.Commit].Disabled || !items[named.ShowOverview].Checked {
			t.Error("the items do not reflect the state of their actions")
		}
		// Cocoa would take these keys from a focused text field.
		for _, action := range []*action{named.Approve, named.ApproveChanged, named.EditMask, named.Undo, named.Redo, named.CopyReadout} {
			if item := items[action]; item.Shortcut != nil || item.Label == action.Name {
				t.Errorf("got %q with the shortcut %v, expected the key in the label only", item.Label, item.Shortcut)
			}
		}
	})
	d.pressKeys("slash")
	d.waitUntil("the focus in Search", func() bool { return d.fyneWindow.Canvas().Focused() == d.screen.SearchField })
	d.pressKeys("ctrl+comma")
	d.waitUntil("the Settings dialog", d.dialogs.IsModalOpen)
}

// A menu runs the first item that has a shortcut, even if it is disabled.
func TestCommandKeysAreUnique(t *testing.T) {
	skipWithoutDisplay(t)
	var w *window
	fyne.DoAndWait(func() { w = newWindow(fyne.CurrentApp(), fyneScheduler{}) })
	var commandKeys []widgets.Key
	for _, action := range w.actions.allActions() {
		for _, key := range action.Keys {
			if key.HasCommandModifier() && slices.Contains(commandKeys, key) {
				t.Errorf("%q shares %v with another action", action.Name, key)
			}
			commandKeys = append(commandKeys, key)
		}
	}
}
