package notification

import (
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"pgregory.net/rapid"
)

type recordingSender struct{ sent fyne.Notification }

func (s *recordingSender) SendNotification(n *fyne.Notification) { s.sent = *n }

func sendText(goos, text string) fyne.Notification {
	var sender recordingSender
	Send(&sender, goos, text, text)
	return sender.sent
}

// stringSyntax describes a script's string literal, and how Fyne escapes text for it.
type stringSyntax struct {
	escape rune
	// special holds the characters that end the literal or start an expansion.
	special string
}

var scriptSyntaxes = map[string]stringSyntax{
	"windows": {escape: '`', special: `"$“”„`},
	"darwin":  {escape: '\\', special: `"“”`},
}

// isLiteral reports whether text is a constant string after Fyne has escaped it.
func (s stringSyntax) isLiteral(text string) bool {
	escape := string(s.escape)
	source := strings.NewReplacer(escape, escape+escape, `"`, escape+`"`).Replace(text)
	escaped := false
	for _, char := range source {
		if !escaped && strings.ContainsRune(s.special, char) {
			return false
		}
		escaped = !escaped && char == s.escape
	}
	return !escaped
}

func TestScriptSyntaxStaysText(t *testing.T) {
	for _, name := range []string{"$(Get-Date)", "$env:USERNAME", "`$(1+1)", "a”; 1+1; “b", "a„b"} {
		if scriptSyntaxes["windows"].isLiteral(name) {
			t.Errorf("%q is a literal without Send, so it tests nothing", name)
		}
		if sent := sendText("windows", name); !scriptSyntaxes["windows"].isLiteral(sent.Title) {
			t.Errorf("%q was sent as %q, which is not a literal", name, sent.Title)
		}
	}
}

func TestAnyTextStaysText(t *testing.T) {
	fragments := []string{"$", "(", ")", "`", `\`, `"`, "“", "”", "„", "'", "\n", "\x00", "\xe2\x80", "\x9d", "<b>", "&", "a"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(fragments)).Draw(t, "fragments"), "")
		for goos, syntax := range scriptSyntaxes {
			sent := sendText(goos, text)
			if !syntax.isLiteral(sent.Title) || !syntax.isLiteral(sent.Content) {
				t.Fatalf("on %s, %+q is not a literal", goos, sent)
			}
		}
		sent := sendText("linux", text)
		if strings.ContainsAny(sent.Content, "<>&\x00") || !utf8.ValidString(sent.Title) {
			t.Fatalf("on linux, %+q has markup or invalid UTF-8", sent)
		}
	})
}

func TestOrdinaryNamesAreUnchanged(t *testing.T) {
	const name = `Zoë's R&D "shop" (v2): Fail`
	for _, goos := range []string{"windows", "darwin", "linux"} {
		if title := sendText(goos, name).Title; title != name {
			t.Errorf("on %s the title is %q, expected %q", goos, title, name)
		}
	}
}
