package raster

// ShareEqualSpans replaces each span that equals the one at its position in other, so that the
// garbage collector can free the duplicates. A span that repeated the one above still does. No pixel
// changes, but the rows do: m must not be in use yet, and may share only whole leading rows with other.
func (m *Image) ShareEqualSpans(other *Image) {
	stripCount := min(m.StripCount(), other.StripCount())
	// originals and replacements hold the row above, before and after.
	originals, replacements := make([]*Span, stripCount), make([]*Span, stripCount)
	for y, row := range m.rows {
		if m.IsRepeatedRow(y) {
			continue
		}
		otherRow := other.rows[min(y, other.Height-1)]
		for strip, span := range row[:stripCount] {
			if span != originals[strip] {
				originals[strip] = span
				replacements[strip] = span
				if span.Equal(otherRow[strip]) {
					replacements[strip] = otherRow[strip]
				}
			}
		}
		copy(row, replacements)
	}
}
