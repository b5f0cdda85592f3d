package attribution

import (
	"cmp"
	"image"
	"slices"

	"redline/internal/record"
)

// summaryProperties are shown for an element whose styles did not change.
var summaryProperties = []string{"color", "background-color", "font-size", "font-weight", "padding"}

// Element is one element in both snapshots. A side that does not show it is zero.
type Element struct {
	Label         string
	Before, After ElementSide
	// Styles has the computed values that changed or, if none did, the main ones. Source is that of their edit.
	Styles []record.StyleChange
}

// ElementSide is an element in one snapshot.
type ElementSide struct {
	// Selector matches only this element. It may be empty.
	Selector string
	// TextBox is the bounds of all the text in the element.
	Box, TextBox image.Rectangle
}

// FindInBaseline returns the innermost element at a pixel of the baseline.
func (d *Diff) FindInBaseline(point image.Point) (_ Element, found bool) {
	current := findInnermost(d.before, point)
	if current == nil {
		return Element{}, false
	}
	return d.inspectElement(current, current.partner), true
}

// FindInCapture returns the innermost element at a pixel of the capture.
func (d *Diff) FindInCapture(point image.Point) (_ Element, found bool) {
	current := findInnermost(d.after, point)
	if current == nil {
		return Element{}, false
	}
	return d.inspectElement(current.partner, current), true
}

// FindBySelector returns the element that has selector in the baseline.
func (d *Diff) FindBySelector(selector string) (_ Element, found bool) {
	current := d.findBaselineNode(selector)
	if current == nil {
		return Element{}, false
	}
	return d.inspectElement(current, current.partner), true
}

// findBaselineNode also returns nil if the snapshots could not be matched, which says nothing about the element.
func (d *Diff) findBaselineNode(selector string) *node {
	index := slices.IndexFunc(d.before, func(current *node) bool { return current.Selector == selector })
	if index < 0 || selector == "" || len(d.matched) == 0 {
		return nil
	}
	return d.before[index]
}

// IsRestyled reports whether a computed style that paints within rect of the baseline changed in the element that
// has selector there.
func (d *Diff) IsRestyled(selector string, rect image.Rectangle) bool {
	root := d.findBaselineNode(selector)
	return root != nil && slices.ContainsFunc(d.effects, func(current effect) bool {
		index := current.target.partner.index
		return current.isComputed && index >= root.index && index < root.endIndex && current.footprint.before.Overlaps(rect)
	})
}

// findInnermost returns the smallest node that contains point, or nil.
func findInnermost(nodes []*node, point image.Point) *node {
	var best *node
	for _, current := range nodes {
		if box := current.Box.Rect(); point.In(box) && (best == nil || countPixels(box) <= countPixels(best.Box.Rect())) {
			best = current
		}
	}
	return best
}

// inspectElement takes the element's node in each snapshot. One of them may be nil.
func (d *Diff) inspectElement(before, after *node) Element {
	current := cmp.Or(after, before)
	element := Element{Label: current.formatLabel(), Before: newElementSide(before), After: newElementSide(after)}
	for _, found := range d.effects {
		if found.target != after {
			continue
		}
		style := found.edit.StyleChange
		if found.isComputed {
			style.Property = found.property
			style.Before = before.getStyle(found.property)
			style.After = after.getStyle(found.property)
		}
		element.Styles = append(element.Styles, style)
	}
	if element.Styles == nil {
		for _, property := range summaryProperties {
			value := current.getStyle(property)
			element.Styles = append(element.Styles, record.StyleChange{Property: property, Before: value, After: value})
		}
	}
	return element
}

func newElementSide(current *node) ElementSide {
	if current == nil || !current.IsVisible() {
		return ElementSide{}
	}
	return ElementSide{Selector: current.Selector, Box: current.Box.Rect(), TextBox: measureAllText(current)}
}

func measureAllText(current *node) image.Rectangle {
	bounds := current.getTextBounds()
	for _, child := range current.children {
		bounds = bounds.Union(measureAllText(child))
	}
	return bounds
}
