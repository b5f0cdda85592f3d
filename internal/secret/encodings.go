package secret

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxPatternValueLength bounds a pattern's size. It is far above a token's length. A longer value is matched only verbatim.
const maxPatternValueLength = 16 << 10

// encodingMatcher matches each character in any of its encodings, because encoders escape different characters.
type encodingMatcher struct {
	// literal is a substring of every encoding. A text without it skips the pattern.
	literal string
	pattern *regexp.Regexp
}

func isNeverEscaped(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

func newEncodingMatcher(value string) encodingMatcher {
	if len(value) > maxPatternValueLength {
		return encodingMatcher{literal: value}
	}
	var s encodingMatcher
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return !isNeverEscaped(r) }) {
		if len(word) > len(s.literal) {
			s.literal = word
		}
	}
	var pattern strings.Builder
	for rest, started := value, false; rest != ""; started = true {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case isNeverEscaped(r):
			pattern.WriteRune(r)
		case unicode.IsSpace(r):
			// A page collapses runs of whitespace, and trims it at the ends.
			size = len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
			quantifier := "+"
			if !started || size == len(rest) {
				quantifier = "*"
			}
			pattern.WriteString("(?:" + buildWhitespacePattern(rest[:size]) + ")" + quantifier)
		default:
			pattern.WriteString("(?:" + buildEscapePattern(r, rest[:size]) + ")")
		}
		rest = rest[size:]
	}
	s.pattern = regexp.MustCompile(pattern.String())
	s.pattern.Longest()
	return s
}

func buildWhitespacePattern(spaces string) string {
	alternatives := `\s|\+|%(?:25)*(?:2[Bb]|0[Dd])|\\+r|&nbsp;|\x{A0}`
	for _, space := range spaces {
		if alternative := buildEscapePattern(space, string(space)); !strings.Contains(alternatives, alternative) {
			alternatives += "|" + alternative
		}
	}
	return alternatives
}

// buildEscapePattern matches one character under URL, string or HTML escaping, applied once or repeatedly.
func buildEscapePattern(r rune, bytes string) string {
	var percent, units strings.Builder
	for _, b := range []byte(bytes) {
		fmt.Fprintf(&percent, `%%(?:25)*%02x`, b)
	}
	for _, unit := range utf16.Encode([]rune{r}) {
		fmt.Fprintf(&units, `\\+u%04x`, unit)
	}
	alternatives := fmt.Sprintf(`\\*\x{%x}|(?i:%s|%s|&#0*%d;|&#x0*%x;)`, r, &percent, &units, r, r)
	if name, named := map[rune]string{'&': "amp", '<': "lt", '>': "gt", '"': "quot", '\'': "apos"}[r]; named {
		alternatives += "|&" + name + ";"
	}
	if quoted := strconv.Quote(bytes); quoted[1] == '\\' {
		alternatives += `|\\*` + regexp.QuoteMeta(quoted[1:len(quoted)-1])
	}
	return alternatives
}

func (s encodingMatcher) findAll(text string) [][]int {
	if s.pattern == nil {
		return findSubstrings(text, s.literal)
	}
	if !strings.Contains(text, s.literal) {
		return nil
	}
	return s.pattern.FindAllStringIndex(text, -1)
}

func findSubstrings(text, substring string) (spans [][]int) {
	for end := 0; ; {
		i := strings.Index(text[end:], substring)
		if i < 0 {
			return spans
		}
		spans = append(spans, []int{end + i, end + i + len(substring)})
		end = end + i + len(substring)
	}
}
