package ui

import (
	"slices"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"redline/ui/dialog"
	"redline/ui/widgets"
)

// keyDispatcher routes every key that no text field consumes to the open dialog or to an action.
type keyDispatcher struct {
	canvas  fyne.Canvas
	dialogs *dialog.Host
	actions []*widgets.Action
	// captureRune reports whether it has taken a typed character, which then triggers no action.
	captureRune func(rune) bool
	// isNewPress distinguishes a key press from its auto-repeats, which Fyne reports identically.
	isNewPress bool
}

func installKeyDispatcher(canvas fyne.Canvas, dialogs *dialog.Host, actions []*widgets.Action, captureRune func(rune) bool) {
	d := &keyDispatcher{canvas: canvas, dialogs: dialogs, actions: actions, captureRune: captureRune}
	if desktopCanvas, isDesktop := canvas.(desktop.Canvas); isDesktop {
		desktopCanvas.SetOnKeyDown(func(*fyne.KeyEvent) { d.isNewPress = true })
	}
	canvas.SetOnTypedRune(d.handleTypedRune)
	canvas.SetOnTypedKey(d.handleTypedKey)
	// Fyne converts these keys to its own shortcuts, which a focused text field receives first.
	d.addShortcut(&fyne.ShortcutUndo{}, commandKey(fyne.KeyZ)[0])
	d.addShortcut(&fyne.ShortcutRedo{}, commandKey(fyne.KeyY)[0])
	d.addShortcut(&fyne.ShortcutCopy{}, commandKey(fyne.KeyC)[0])
	for _, action := range actions {
		for _, key := range action.Keys {
			if key.HasCommandModifier() {
				d.addShortcut(key.ToShortcut(), key)
			}
		}
	}
}

func (d *keyDispatcher) addShortcut(shortcut fyne.Shortcut, key widgets.Key) {
	d.canvas.AddShortcut(shortcut, func(fyne.Shortcut) { d.dispatchKey(key) })
}

func (d *keyDispatcher) handleTypedRune(char rune) {
	if d.canvas.Overlays().Top() == nil && d.captureRune(char) {
		return
	}
	// With Caps Lock on, A must still approve one shot, not all that changed.
	if !widgets.IsShiftDown() {
		char = unicode.ToLower(char)
	}
	d.dispatchKey(widgets.Key{Char: char})
}

func (d *keyDispatcher) handleTypedKey(event *fyne.KeyEvent) {
	key := widgets.Key{Name: event.Name}
	if key.Name == fyne.KeyEnter {
		key.Name = fyne.KeyReturn
	}
	if widgets.IsShiftDown() {
		key.Modifiers = fyne.KeyModifierShift
	}
	d.dispatchKey(key)
}

func (d *keyDispatcher) dispatchKey(key widgets.Key) {
	if d.dialogs.HandleKey(key.Name) {
		return
	}
	if d.canvas.Focused() != nil && (key.Name == fyne.KeyEscape || key.Name == fyne.KeyReturn) {
		d.canvas.Unfocus()
		return
	}
	// Several actions may share a key if they are never enabled together.
	index := slices.IndexFunc(d.actions, func(action *widgets.Action) bool {
		return slices.Contains(action.Keys, key) && action.IsEnabled()
	})
	if index >= 0 && (d.isNewPress || d.actions[index].AutoRepeat) {
		d.isNewPress = false
		d.actions[index].Run()
	}
}

// charKeys returns one key for each character of chars.
func charKeys(chars string) (keys []widgets.Key) {
	for _, char := range chars {
		keys = append(keys, widgets.Key{Char: char})
	}
	return keys
}

func namedKeys(names ...fyne.KeyName) (keys []widgets.Key) {
	for _, name := range names {
		keys = append(keys, widgets.Key{Name: name})
	}
	return keys
}

func shiftKey(name fyne.KeyName) []widgets.Key {
	return []widgets.Key{{Name: name, Modifiers: fyne.KeyModifierShift}}
}

// commandKey returns name with Ctrl, or with Cmd on macOS.
func commandKey(name fyne.KeyName) []widgets.Key {
	return []widgets.Key{{Name: name, Modifiers: fyne.KeyModifierShortcutDefault}}
}

func commandShiftKey(name fyne.KeyName) []widgets.Key {
	return []widgets.Key{{Name: name, Modifiers: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift}}
}
