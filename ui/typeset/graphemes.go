package typeset

import "github.com/go-text/typesetting/segmenter"

// SplitGraphemes returns the user-perceived characters of text. Cutting between two never separates a
// joined emoji, or a letter from its accent.
func SplitGraphemes(text string) []string {
	var splitter segmenter.Segmenter
	splitter.Init([]rune(text))
	var graphemes []string
	for iterator := splitter.GraphemeIterator(); iterator.Next(); {
		graphemes = append(graphemes, string(iterator.Grapheme().Text))
	}
	return graphemes
}
