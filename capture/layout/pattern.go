package layout

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Pattern is a slash-separated path with placeholders. {name} matches part of one path segment.
// {name...} matches one or more segments, or zero or more if a slash follows it.
type Pattern string

// placeholderValues maps each placeholder's name to the text that it matched.
type placeholderValues map[string]string

// token is literal text and the placeholder after it. The last token has no name.
type token struct {
	literal, name string
	// isRecursive is set for {name...}, and hasTrailingSlash for {name...}/.
	isRecursive, hasTrailingSlash bool
}

type matcher struct {
	tokens []token
	regexp *regexp.Regexp
}

func (p Pattern) compile() (matcher, error) {
	var m matcher
	expression := "(?s)^"
	remainder := string(p)
	for hasPlaceholder := true; hasPlaceholder; {
		var next token
		next.literal, remainder, hasPlaceholder = strings.Cut(remainder, "{")
		expression += regexp.QuoteMeta(next.literal)
		if hasPlaceholder {
			var isClosed bool
			next.name, remainder, isClosed = strings.Cut(remainder, "}")
			next.name, next.isRecursive = strings.CutSuffix(next.name, "...")
			isLowerCase := strings.Trim(next.name, "abcdefghijklmnopqrstuvwxyz") == ""
			if !isClosed || next.name == "" || !isLowerCase || m.hasPlaceholder(next.name) {
				return m, fmt.Errorf("%q has a bad placeholder; write each once, in lower case, like {name} or {directories...}", p)
			}
			if next.isRecursive {
				remainder, next.hasTrailingSlash = strings.CutPrefix(remainder, "/")
			}
			expression += next.getExpression()
		}
		m.tokens = append(m.tokens, next)
	}
	var err error
	m.regexp, err = regexp.Compile(expression + "$")
	return m, err
}

func (t token) getExpression() string {
	switch {
	case t.hasTrailingSlash:
		return "(?:(.+)/)?"
	case t.isRecursive:
		return "(.+)"
	}
	return "([^/]+)"
}

func (m matcher) hasPlaceholder(name string) bool {
	return slices.ContainsFunc(m.tokens, func(t token) bool { return t.name == name })
}

// matchPath returns nil if path does not match.
func (m matcher) matchPath(path string) placeholderValues {
	// A substring test rejects most images much faster than the regular expression.
	for _, t := range m.tokens {
		if !strings.Contains(path, t.literal) {
			return nil
		}
	}
	groups := m.regexp.FindStringSubmatch(path)
	if groups == nil {
		return nil
	}
	values := placeholderValues{}
	for i, text := range groups[1:] {
		values[m.tokens[i].name] = text
	}
	return values
}

// expandPath substitutes values. If a placeholder has no value, it returns the prefix before that placeholder.
func (m matcher) expandPath(values placeholderValues) (path string, isComplete bool) {
	for _, t := range m.tokens {
		path += t.literal
		text, found := values[t.name]
		if t.name != "" && !found {
			return path, false
		}
		path += text
		if t.hasTrailingSlash && text != "" {
			path += "/"
		}
	}
	return path, true
}

// isConsistentWith reports whether every placeholder in both v and other has the same value.
func (v placeholderValues) isConsistentWith(other placeholderValues) bool {
	for name, text := range v {
		if otherText, found := other[name]; found && otherText != text {
			return false
		}
	}
	return true
}
