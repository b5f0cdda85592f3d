package site

import (
	"fmt"
	"image"
	"strings"

	"redline/capture/dom"
	"redline/compare"
)

// maxLabelLength is in characters.
const maxLabelLength = 60

// Content is a page's text and elements at the time of capture, with secrets masked.
type Content struct {
	// Text is the visible text of the captured area.
	Text string `json:"text"`
	// LineBoxes has the bounds of each line of Text in the capture's pixels, or is nil if they are unknown.
	LineBoxes []compare.Box `json:"line_boxes,omitempty"`
	// ShowsSecret is set if a secret's value is visible in the screenshot.
	ShowsSecret bool `json:"shows_secret,omitempty"`
	// Elements are the visible ones, in document order.
	Elements []Element `json:"elements"`
}

// Element is a visible DOM element.
type Element struct {
	// Selector matches only this element, and is valid as a mask selector.
	Selector string `json:"selector"`
	// Label is the start of its own text, or "".
	Label string `json:"label,omitempty"`
	// Box is in the capture's pixels.
	Box compare.Box `json:"box"`
}

// FindElement returns the smallest element that contains most of area.
func (c Content) FindElement(area compare.Box) (best Element, found bool) {
	computeArea := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	for _, element := range c.Elements {
		box := element.Box.Rect()
		// Glyphs and shadows reach a little outside their element.
		containsMost := computeArea(box.Intersect(area.Rect()))*4 >= computeArea(area.Rect())*3
		if containsMost && (!found || computeArea(box) <= computeArea(best.Box.Rect())) {
			best = element
			found = true
		}
	}
	return best, found
}

// NewContent returns the text and the labelled elements of a DOM snapshot.
func NewContent(snapshot dom.Snapshot) Content {
	content := Content{ShowsSecret: snapshot.ShowsSecret}
	var lines []string
	for _, runs := range snapshot.SplitLines() {
		line := dom.JoinRuns(runs)
		lines = append(lines, line.Text)
		content.LineBoxes = append(content.LineBoxes, line.Box)
	}
	content.Text = strings.Join(lines, "\n")
	runsByElement := map[int][]dom.TextRun{}
	for _, run := range snapshot.Texts {
		runsByElement[run.Element] = append(runsByElement[run.Element], run)
	}
	for i, element := range snapshot.Elements {
		label := ""
		if runs := runsByElement[i]; runs != nil {
			label = fmt.Sprintf("%.*s", maxLabelLength, strings.ReplaceAll(dom.JoinRuns(runs).Text, "\n", " "))
		}
		if element.Selector != "" {
			content.Elements = append(content.Elements, Element{Selector: element.Selector, Label: label, Box: element.Box})
		}
	}
	return content
}
