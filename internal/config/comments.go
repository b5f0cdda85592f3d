package config

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Selectors and colours contain #, where YAML starts a comment. The checks in this file reject such
// accidental comments. An intended comment has a space after its #.

// maxScannedLineBytes avoids quadratic time when a whole file is on one line.
const maxScannedLineBytes = 2000

var (
	accidentalCommentRegexp = compileLazily(`^\s+#[^\s#]`)
	commentedKeyRegexp      = compileLazily(`^\s*#[^\s#]\S*:\s`)
)

var errAccidentalComment = errors.New(
	`YAML reads # as the start of a comment; put the string in "quotes", or a space after # if it is a comment`)

// splitLines decodes source and splits it at the line breaks that the YAML library counts.
func splitLines(source []byte) []string {
	// The decoder replaces invalid bytes, and returns no error.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), source)
	lineBreaks := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	return strings.Split(lineBreaks.Replace(string(text)), "\n")
}

// hasAccidentalComment detects an unquoted sentence such as "The button is #28A745", from the node's comment.
func hasAccidentalComment(node *yaml.Node) bool {
	comment := strings.TrimLeft(node.LineComment, "#")
	return isPlain(node) && comment != "" && comment[0] != ' '
}

// checkTruncatedValue rejects a plain scalar that is followed by text such as #id. It reads the
// source line, because the library does not attach the comment to an omitted value.
func (d *decoder) checkTruncatedValue(value *yaml.Node) error {
	lines := d.sourceLines()
	if value.Kind != yaml.ScalarNode || !isPlain(value) || value.Line < 1 || value.Line > len(lines) {
		return nil
	}
	line := lines[value.Line-1]
	if len(line) > maxScannedLineBytes || !strings.Contains(line, "#") {
		return nil
	}
	runes := []rune(line)
	start := min(max(value.Column-1, 0), len(runes))
	remainder := strings.TrimPrefix(string(runes[start:]), value.Value)
	if accidentalCommentRegexp().MatchString(remainder) {
		return wrapAt(value, errAccidentalComment)
	}
	return nil
}

// checkCommentedKeys rejects a line such as "#email: a" in the block under key.
func (d *decoder) checkCommentedKeys(key *yaml.Node) error {
	lines := d.sourceLines()
	// Scanned lines count as entries, which bounds the time that aliases can cost.
	for index := key.Line; index < len(lines) && d.countEntry(key) == nil; index++ {
		line := lines[index]
		content := strings.TrimLeft(line, " ")
		indentation := len(line) - len(content)
		if content != "" && indentation < key.Column {
			break
		}
		if commentedKeyRegexp().MatchString(line) {
			return wrapAtLine(index+1, errAccidentalComment)
		}
	}
	return nil
}
