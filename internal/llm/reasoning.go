package llm

import (
	"regexp"
	"strings"
	"sync"
)

// reasoningTagPattern matches the tags that models put around their reasoning. The first alternative
// consumes a tag in quotes, which is text that the model cites.
var reasoningTagPattern = sync.OnceValue(func() *regexp.Regexp {
	const tag = `(?:<%s(?:think|thinking|thought|reasoning)>|\[%sthink\]|◁%sthink▷)`
	opening, closing := strings.ReplaceAll(tag, "%s", ""), strings.ReplaceAll(tag, "%s", "/")
	const quote = "[\"'`]"
	return regexp.MustCompile("(?i)" + quote + "(?:" + opening + "|" + closing + ")" + quote + "|(" + opening + ")|(" + closing + ")")
})

// stripReasoning returns the answer in a reply: the last text that is in no reasoning block. A block may be
// unclosed, and may lack its opening tag, which some chat templates put in the prompt.
func stripReasoning(reply string) string {
	answer := ""
	segmentStart := 0
	inBlock := false
	keepSegment := func(end int) {
		if segment := reply[segmentStart:end]; !inBlock && strings.TrimSpace(segment) != "" {
			answer = segment
		}
	}
	for _, match := range reasoningTagPattern().FindAllStringSubmatchIndex(reply, -1) {
		isOpening, isClosing := match[2] >= 0, match[4] >= 0
		switch {
		case isOpening:
			keepSegment(match[0])
		case !isClosing:
			continue
		case !inBlock:
			answer = "" // everything before an unmatched closing tag was reasoning
		}
		inBlock = isOpening
		segmentStart = match[1]
	}
	keepSegment(len(reply))
	return answer
}
