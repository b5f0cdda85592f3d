package config

import (
	"bytes"
	"fmt"
	"strings"
)

var (
	quotedOrCommentRegexp     = compileLazily(`"(?:[^"\\]|\\.)*"|'[^']*'|(?:^|\s)#\s.*`)
	hashInBracketsRegexp      = compileLazily(`[\[{](?:[^\]}]*[\s,])?#\S`)
	unquotedSelectorRegexp    = compileLazily(`[:-]\s+\[[^\]]*\]\s*[^\s#]|[:-]\s+\[.*\w\[`)
	unquotedPlaceholderRegexp = compileLazily(
		`[:-]\s+\{\{.*(?:\[|\}\}\s*[^\s#])` + // at the start of a longer value
			`|[:-]\s+(?:\[|\{[^{]).*[^\s\[,]\{\{` + // in a flow collection, directly after other text
			`|[:-]\s+(?:\[|\{[^{]).*(?:\w \{\{|\}\}[^\s,\]}])`) // in a flow collection, after a word or before other text
)

// findSyntaxHint returns the probable cause of the syntax error that the YAML library reported as message, or "".
func findSyntaxHint(source []byte, message string) string {
	switch {
	case bytes.Contains(source, []byte("\n\t")):
		return "indent with spaces, not tabs"
	case bytes.Contains(source, []byte("\u00A0")):
		return "the file contains a no-break space, as text pasted from a web page does; replace it with a space"
	case bytes.Contains(source, []byte("```")):
		return "remove the ``` lines"
	case bytes.Contains(source, []byte("<<<<<<<")):
		return "the file has an unresolved merge conflict"
	case strings.Contains(message, "anchor"),
		strings.Contains(message, "alphabetic or numeric"),
		strings.Contains(message, "cannot start any token"):
		return `a pattern that starts with * or @ needs "quotes"`
	case strings.Contains(message, "UTF-8"):
		return "save the file as UTF-8"
	}
	return findQuotingHint(source)
}

// findQuotingHint locates an unquoted selector or placeholder, which the library often reports on another line.
func findQuotingHint(source []byte) string {
	for index, line := range splitLines(source) {
		line = quotedOrCommentRegexp().ReplaceAllString(line, `""`)
		switch {
		case hashInBracketsRegexp().MatchString(line):
			return fmt.Sprintf(`on line %d, # starts a comment; a string with # needs "quotes"`, index+1)
		case unquotedPlaceholderRegexp().MatchString(line):
			return fmt.Sprintf(`on line %d, a string with {{ needs "quotes"`, index+1)
		case unquotedSelectorRegexp().MatchString(line):
			return fmt.Sprintf(`on line %d, a selector with [ needs "quotes"`, index+1)
		}
	}
	return ""
}
