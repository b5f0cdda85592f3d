// Package notification sends desktop notifications whose title and body are never interpreted as
// code or markup.
package notification

import (
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
)

// Sender is the part of fyne.App that delivers a notification.
type Sender interface {
	SendNotification(*fyne.Notification)
}

// On Windows, Fyne puts both strings between double quotes in a PowerShell script, and escapes only
// the backtick and the ASCII quote. PowerShell also expands $(...) there, and ends a string at a
// typographic quote. Fyne would double a backtick added here, so these are substituted, not escaped.
var powerShellReplacer = strings.NewReplacer("$", "＄", "“", `"`, "”", `"`, "„", `"`)

// On macOS, Fyne can fall back to an AppleScript string, and escapes only the backslash and the ASCII quote.
var appleScriptReplacer = strings.NewReplacer("“", `"`, "”", `"`)

// A freedesktop.org server may parse the body, but not the title, as markup. One that does not
// would display entities literally, so these are substituted too.
var markupReplacer = strings.NewReplacer("<", "＜", ">", "＞", "&", "＆")

// Send delivers title and body as plain text on the operating system goos, a value of runtime.GOOS.
func Send(sender Sender, goos, title, body string) {
	title = replaceControlCharacters(title)
	body = replaceControlCharacters(body)
	switch goos {
	case "windows":
		title = powerShellReplacer.Replace(title)
		body = powerShellReplacer.Replace(body)
	case "darwin":
		title = appleScriptReplacer.Replace(title)
		body = appleScriptReplacer.Replace(body)
	default:
		body = markupReplacer.Replace(body)
	}
	sender.SendNotification(fyne.NewNotification(title, body))
}

// replaceControlCharacters also replaces invalid UTF-8, which D-Bus rejects, with U+FFFD.
func replaceControlCharacters(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return ' '
		}
		return char
	}, text)
}
