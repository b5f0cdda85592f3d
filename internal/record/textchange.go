package record

import "redline/compare"

const (
	// maxTextChanges limits the text changes that one result lists.
	maxTextChanges = 20
	// excerptContext is the number of equal characters that are kept before the first difference.
	excerptContext = 30
	// maxExcerptLength is in characters.
	maxExcerptLength = 120
)

// TextChange is visible text that differs between the DOM snapshots of a result's images.
type TextChange struct {
	compare.Box
	Selector string `json:"selector,omitempty"`
	Before   string `json:"text_before"`
	After    string `json:"text_after"`
}

// NewRegion returns the region of a change that the pixel comparison did not find. Equal changes share a signature.
func (c TextChange) NewRegion() compare.Region {
	region := NewSnapshotRegion(c.Box, c.Before+"\x00"+c.After)
	region.Measurement.IsText = true
	return region
}

// AddTextChange lists change, with long texts cut down to the part around their first difference.
func (r *Result) AddTextChange(change TextChange) {
	if len(r.TextChanges) == maxTextChanges {
		return
	}
	before, after := []rune(change.Before), []rune(change.After)
	commonLength := 0
	for commonLength < min(len(before), len(after)) && before[commonLength] == after[commonLength] {
		commonLength++
	}
	start := max(commonLength-excerptContext, 0)
	change.Before = formatExcerpt(before, start)
	change.After = formatExcerpt(after, start)
	r.TextChanges = append(r.TextChanges, change)
}

func formatExcerpt(text []rune, start int) string {
	end := min(start+maxExcerptLength, len(text))
	excerpt := string(text[start:end])
	if start > 0 {
		excerpt = "…" + excerpt
	}
	if end < len(text) {
		excerpt += "…"
	}
	return excerpt
}
