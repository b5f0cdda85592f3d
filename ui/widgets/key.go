package widgets

import (
	"cmp"
	"runtime"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Key is either a typed character, independent of the keyboard layout, or a named key with modifiers.
type Key struct {
	Char      rune
	Name      fyne.KeyName
	Modifiers fyne.KeyModifier
}

// HasCommandModifier reports whether the key includes Ctrl, or Cmd on macOS.
func (k Key) HasCommandModifier() bool { return k.Modifiers&fyne.KeyModifierShortcutDefault != 0 }

// ToShortcut converts the key to the form that Fyne's menus display.
func (k Key) ToShortcut() *desktop.CustomShortcut {
	if k.Char == 0 {
		return &desktop.CustomShortcut{KeyName: k.Name, Modifier: k.Modifiers}
	}
	shortcut := &desktop.CustomShortcut{KeyName: fyne.KeyName(unicode.ToUpper(k.Char))}
	if unicode.IsUpper(k.Char) {
		shortcut.Modifier = fyne.KeyModifierShift
	}
	return shortcut
}

var keyLabels = map[fyne.KeyName]string{
	fyne.KeyUp: "↑", fyne.KeyDown: "↓", fyne.KeyLeft: "←", fyne.KeyRight: "→", fyne.KeyReturn: "Enter",
	fyne.KeyEscape: "Esc", fyne.KeyPageUp: "PgUp", fyne.KeyPageDown: "PgDn", fyne.KeyDelete: "Del",
}

// String returns a label such as "Ctrl+Shift+A".
func (k Key) String() string {
	shortcut := k.ToShortcut()
	var parts []string
	if k.HasCommandModifier() {
		parts = append(parts, CommandModifierLabel())
	}
	if shortcut.Modifier&fyne.KeyModifierShift != 0 {
		parts = append(parts, "Shift")
	}
	parts = append(parts, cmp.Or(keyLabels[shortcut.KeyName], string(shortcut.KeyName)))
	return strings.Join(parts, "+")
}

// CommandModifierLabel returns "Cmd" on macOS, and otherwise "Ctrl".
func CommandModifierLabel() string {
	if runtime.GOOS == "darwin" {
		return "Cmd"
	}
	return "Ctrl"
}

// IsShiftDown reports whether a Shift key is held.
func IsShiftDown() bool {
	driver, isDesktop := fyne.CurrentApp().Driver().(desktop.Driver)
	return isDesktop && driver.CurrentKeyModifiers()&fyne.KeyModifierShift != 0
}
