// Package stylesheet finds the declarations of a CSS rule as its author wrote them, with their files and lines.
package stylesheet

import (
	"bytes"
	"path"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// Declaration is one property of a rule. Value has no query strings, and only the last segment of each URL.
type Declaration struct {
	Property    string `json:"property"`
	Value       string `json:"value"`
	IsImportant bool   `json:"important,omitempty"`
	// Source is "file:line", only the file if the line is unknown, or empty.
	Source string `json:"source,omitempty"`
}

// position is zero-based. Its column counts UTF-16 code units, as source maps do.
type position struct{ line, column int }

func (p *position) advance(text []byte) {
	for _, character := range string(text) {
		if character == '\n' {
			*p = position{line: p.line + 1}
		} else {
			p.column += utf16.RuneLen(character)
		}
	}
}

type parsedDeclaration struct {
	Declaration
	position
}

type parsedRule struct{ declarations []parsedDeclaration }

// parser groups a lexer's tokens into statements. The library's own parser reports no positions.
type parser struct {
	// rules lists the style rules in source order, by normalizeSelector.
	rules        map[string][]*parsedRule
	sourceMapURL string

	// blocks is the stack of open blocks. That of an at-rule is nil.
	blocks    []*parsedRule
	statement []byte
	start     position
}

func parseText(text string) *parser {
	p := &parser{rules: map[string][]*parsedRule{}}
	lexer := css.NewLexer(parse.NewInputString(strings.TrimPrefix(text, "\uFEFF")))
	var current position
	for {
		tokenType, token := lexer.Next()
		if tokenType == css.ErrorToken {
			p.endDeclaration()
			return p
		}
		if len(p.statement) == 0 {
			p.start = current
		}
		p.addToken(tokenType, token)
		current.advance(token)
	}
}

func (p *parser) addToken(tokenType css.TokenType, token []byte) {
	switch tokenType {
	case css.LeftBraceToken:
		p.openBlock()
	case css.SemicolonToken:
		p.endDeclaration()
	case css.RightBraceToken:
		p.endDeclaration()
		p.blocks = p.blocks[:max(len(p.blocks)-1, 0)]
	case css.CommentToken:
		if address, found := bytes.CutPrefix(token, []byte("/*# sourceMappingURL=")); found {
			p.sourceMapURL = strings.TrimSpace(strings.TrimSuffix(string(address), "*/"))
		}
	case css.WhitespaceToken:
		if len(p.statement) > 0 && p.statement[len(p.statement)-1] != ' ' {
			p.statement = append(p.statement, ' ')
		}
	case css.URLToken, css.BadURLToken:
		p.statement = append(p.statement, shortenURL(string(token))...)
	case css.StringToken:
		p.statement = append(p.statement, removeQuery(string(token))...)
	default:
		p.statement = append(p.statement, token...)
	}
}

func (p *parser) openBlock() {
	var rule *parsedRule
	if !bytes.HasPrefix(p.statement, []byte("@")) {
		rule = &parsedRule{}
		key := normalizeSelector(string(p.statement))
		p.rules[key] = append(p.rules[key], rule)
	}
	p.blocks = append(p.blocks, rule)
	p.statement = p.statement[:0]
}

func (p *parser) endDeclaration() {
	property, value, found := strings.Cut(string(p.statement), ":")
	p.statement = p.statement[:0]
	if !found || len(p.blocks) == 0 || p.blocks[len(p.blocks)-1] == nil {
		return
	}
	declaration := Declaration{Property: strings.TrimSpace(property), Value: strings.TrimSpace(value)}
	if !IsCustomProperty(declaration.Property) {
		declaration.Property = strings.ToLower(declaration.Property)
	}
	if index := strings.LastIndex(value, "!"); index >= 0 && strings.EqualFold(strings.TrimSpace(value[index+1:]), "important") {
		declaration.Value = strings.TrimSpace(value[:index])
		declaration.IsImportant = true
	}
	rule := p.blocks[len(p.blocks)-1]
	rule.declarations = append(rule.declarations, parsedDeclaration{declaration, p.start})
}

// shortenURL keeps the last segment of a url() token. The rest may hold a credential, or differ between deployments.
func shortenURL(token string) string {
	_, address, _ := strings.Cut(token, "(")
	address = strings.Trim(address, " \t\r\n\"')")
	if strings.HasPrefix(address, "data:") {
		return "url(data:)"
	}
	address, _, _ = strings.Cut(address, "?")
	return "url(" + path.Base(address) + ")"
}

// removeQuery cuts a string token at its "?", since image-set() takes URLs as strings.
func removeQuery(token string) string {
	if before, _, found := strings.Cut(token, "?"); found {
		return before + token[:1]
	}
	return token
}

// normalizeSelector gives one text for a selector as it was written and as a browser serialises it.
func normalizeSelector(selector string) string {
	selector = strings.ToLower(selector)
	for _, spelling := range [][2]string{{"::", ":"}, {"(even)", "(2n)"}, {"(odd)", "(2n+1)"}} {
		selector = strings.ReplaceAll(selector, spelling[0], spelling[1])
	}
	var normalized []byte
	hasPendingSpace := false
	for _, character := range []byte(selector) {
		switch character {
		case '"', '\'', '*', '&':
		case ' ':
			hasPendingSpace = len(normalized) > 0 && !strings.ContainsRune(",>+~([=", rune(normalized[len(normalized)-1]))
		default:
			if hasPendingSpace && !strings.ContainsRune(",>+~)]=", rune(character)) {
				normalized = append(normalized, ' ')
			}
			hasPendingSpace = false
			normalized = append(normalized, character)
		}
	}
	return string(normalized)
}

// ParseDeclarations parses the content of a block or of a style attribute.
func ParseDeclarations(text string) (declarations []Declaration) {
	for _, parsed := range parseText("a{" + text).rules["a"][0].declarations {
		declarations = append(declarations, parsed.Declaration)
	}
	return declarations
}

// IsCustomProperty reports whether property is a variable.
func IsCustomProperty(property string) bool { return strings.HasPrefix(property, "--") }

// ListVariables returns the custom properties that the declaration's value reads.
func (d Declaration) ListVariables() (names []string) {
	for _, reference := range strings.Split(d.Value, "var(")[1:] {
		if end := strings.IndexAny(reference, ",)"); end >= 0 {
			names = append(names, strings.TrimSpace(reference[:end]))
		}
	}
	return names
}
