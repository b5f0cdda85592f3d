package typeset

import (
	"slices"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/text/unicode/bidi"
)

// startsRightToLeft reports the paragraph direction of text, which is that of its first strong character.
func startsRightToLeft(text string) bool {
	for _, r := range text {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return false
		case bidi.R, bidi.AL:
			return true
		}
	}
	return false
}

// reorderRuns converts runs from logical to visual order, with two embedding levels.
func reorderRuns(runs []shaping.Output, isRightToLeft bool) {
	start := 0
	for index, run := range runs {
		hasParagraphDirection := (run.Direction == di.DirectionRTL) == isRightToLeft
		if hasParagraphDirection {
			slices.Reverse(runs[start:index])
			start = index + 1
		}
	}
	slices.Reverse(runs[start:])
	if isRightToLeft {
		slices.Reverse(runs)
	}
}
