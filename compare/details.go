package compare

import (
	"image"

	"redline/compare/detect"
)

const (
	// A changed area in this range is searched for details, in pixels. A smaller one is seen at a glance.
	minRearrangedArea, maxRearrangedArea = 256 * 256, 2048 * 2048
	// inkTolerance separates the edge of a glyph from that of a card or a shadow, in levels.
	inkTolerance = 39
	// Edges cover at most 1/maxEdgeShare of a page, and more of a photograph.
	maxEdgeShare = 6
	// letterGap separates the glyphs of a word from the next word, in pixels.
	letterGap = 3
	// maxElementHeight separates a word or an icon from a container, in pixels.
	maxElementHeight = 64
	// maxDetailCount separates a few things that differ from an area that was replaced.
	maxDetailCount = 24
)

// findDetails returns the words and icons in a large changed area that the baseline has nowhere near it. When
// a layout changes, an edit would otherwise be lost among everything that only moved.
func (c *Comparison) findDetails(area image.Rectangle) []image.Rectangle {
	if pixelCount := area.Dx() * area.Dy(); pixelCount < minRearrangedArea || pixelCount > maxRearrangedArea {
		return nil
	}
	afterEdges := detect.MarkEdges(c.Capture, area, inkTolerance)
	if afterEdges.Count()*maxEdgeShare > area.Dx()*area.Dy() {
		return nil
	}
	beforeEdges := detect.MarkEdges(c.warped, area, inkTolerance)
	isKnown := map[uint64]bool{}
	for _, element := range findElements(beforeEdges, area) {
		isKnown[beforeEdges.HashArea(element)] = true
	}
	unmatched := detect.NewMarks(c.Capture.Size())
	movedCount := 0
	for _, element := range findElements(afterEdges, area) {
		switch {
		case c.changed.CountIn(element) == 0:
		case isKnown[afterEdges.HashArea(element)]:
			movedCount++
		default:
			unmatched.MarkArea(element)
		}
	}
	details := clusterMarks(unmatched)
	if movedCount == 0 || len(details) > maxDetailCount {
		return nil
	}
	return details
}

// findElements returns the box of each word or icon among the edges in area.
func findElements(edges *detect.Marks, area image.Rectangle) []image.Rectangle {
	words := detect.NewMarks(area.Max)
	for _, component := range edges.FindComponents(area) {
		if component.Dy() <= maxElementHeight && component.Dx() <= 4*maxElementHeight {
			component.Max.X += letterGap
			words.MarkArea(component)
		}
	}
	return words.FindComponents(area)
}
