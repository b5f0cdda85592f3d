package site

import (
	"regexp"
	"strings"
	"sync"

	"redline/internal/secret"
)

// The sources that are not calls.
const (
	FromSecrets = "secrets"
	FromToken   = "token"
)

// Token is one token of a template: literal text, or a reference such as {{order.items[0].id}}.
type Token struct {
	// Text is the literal, or the reference's source text.
	Text string
	// Source is FromSecrets, FromToken or a call's name, and "" for a literal.
	Source string
	Fields []string
}

// SecretName returns the environment variable that the piece stands for, if it is a valid {{secrets.NAME}}.
func (p Token) SecretName() (name string, isSecret bool) {
	if p.Source != FromSecrets || len(secret.FindNames(p.Text)) == 0 {
		return "", false
	}
	return p.Fields[0], true
}

var referencePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\\{\{|\{\{\s*([\pL\pN_-]+(?:\.[\pL\pN_$@-]+|\[\d+\])*)\s*\}\}`)
})

// SplitTemplate tokenises text into literals and references. \{{ is an escaped {{.
func SplitTemplate(text string) []Token {
	var pieces []Token
	addLiteral := func(text string) {
		if text != "" {
			pieces = append(pieces, Token{Text: text})
		}
	}
	offset := 0
	for _, match := range referencePattern().FindAllStringSubmatchIndex(text, -1) {
		addLiteral(text[offset:match[0]])
		offset = match[1]
		if match[2] < 0 {
			addLiteral("{{")
			continue
		}
		names := SplitFieldPath(text[match[2]:match[3]])
		pieces = append(pieces, Token{Text: text[match[0]:offset], Source: names[0], Fields: names[1:]})
	}
	addLiteral(text[offset:])
	return pieces
}

// SplitFieldPath splits the path of a nested value: items[0].id, or items.0.id.
func SplitFieldPath(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}
