package widgets

import (
	"strings"
	"unicode/utf8"
)

// FormatSentence ends text with a period, and capitalizes it unless it starts with a file name.
func FormatSentence(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	firstWord, _, _ := strings.Cut(text, " ")
	if text[0] < utf8.RuneSelf && !strings.ContainsAny(firstWord, "/.:_") {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if !strings.ContainsAny(text[len(text)-1:], ".?!") {
		text += "."
	}
	return text
}
