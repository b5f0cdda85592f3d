package format

import (
	"cmp"
	"fmt"
	"image"

	"redline/internal/attribution"
)

// The limits of the description of one element.
const (
	maxElementStyles = 8
	// maxStyleValueLength is in characters.
	maxStyleValueLength = 32
)

// ElementTitle returns an element's label and its size in each image, as in "td.total  49 × 17 → 52 × 17".
func ElementTitle(element attribution.Element) string {
	formatSize := func(box image.Rectangle) string {
		if box.Empty() {
			return "absent"
		}
		return fmt.Sprintf("%d × %d", box.Dx(), box.Dy())
	}
	return element.Label + "   " + formatTransition(formatSize(element.Before.Box), formatSize(element.After.Box))
}

// ListElementStyles returns a line for each of an element's styles, as in "border-radius: 6px → 20px (app.css:41)".
func ListElementStyles(element attribution.Element) (lines []string) {
	for _, style := range element.Styles[:min(len(element.Styles), maxElementStyles)] {
		lines = append(lines, appendSource(style.Property+": "+formatTransition(style.Before, style.After), style.Source))
	}
	if omittedCount := len(element.Styles) - len(lines); omittedCount > 0 {
		lines = append(lines, "and "+Number(omittedCount)+" more")
	}
	return lines
}

func formatTransition(before, after string) string {
	shorten := func(value string) string {
		if characters := []rune(value); len(characters) > maxStyleValueLength {
			return string(characters[:maxStyleValueLength]) + "…"
		}
		return cmp.Or(value, "unset")
	}
	if before == after {
		return shorten(after)
	}
	return shorten(before) + " → " + shorten(after)
}
