package state

import (
	"image"

	"redline/internal/attribution"
	"redline/internal/baseline"
	"redline/ui/scene"
)

// FindElement returns the innermost element at a pixel of one of the displayed images, if they have DOM snapshots.
func (c *Comparison) FindElement(side scene.Side, point image.Point) (_ attribution.Element, found bool) {
	switch {
	case c.Elements == nil:
		return attribution.Element{}, false
	case side == scene.Before:
		return c.Elements.FindInBaseline(point)
	default:
		return c.Elements.FindInCapture(point)
	}
}

// IgnoreElement adds a mask that follows element, and selects it.
func (m *Masks) IgnoreElement(element attribution.Element) {
	mask, err := baseline.NewElementMask(element.Before, false)
	if err != nil {
		m.session.toasts.ShowError(err)
		return
	}
	m.ApplyEdit(baseline.MaskEdit{Shot: m.list.Current, Add: &mask})
}

// CanIgnoreOnlyText reports whether the selected mask follows an element that has text.
func (m *Masks) CanIgnoreOnlyText() bool {
	element, found := m.findSelectedElement()
	return found && m.CanEdit() && !element.Before.TextBox.Empty()
}

// IgnoresOnlyText reports whether the selected mask covers only its element's text.
func (m *Masks) IgnoresOnlyText() bool {
	return m.comparison.MaskIndex != NoIndex && m.comparison.Masks[m.comparison.MaskIndex].Element.IsTextOnly
}

// ToggleOnlyText switches the selected mask between its whole element and only the text. It requires CanIgnoreOnlyText.
func (m *Masks) ToggleOnlyText() {
	original := m.comparison.Masks[m.comparison.MaskIndex]
	element, _ := m.findSelectedElement()
	mask, _ := baseline.NewElementMask(element.Before, !original.Element.IsTextOnly) // the element has a selector and text
	mask.Name = original.Name
	m.ApplyEdit(baseline.MaskEdit{Shot: m.list.Current, Remove: &original, Add: &mask})
}

func (m *Masks) findSelectedElement() (_ attribution.Element, found bool) {
	if m.comparison.MaskIndex == NoIndex || m.comparison.Elements == nil {
		return attribution.Element{}, false
	}
	return m.comparison.Elements.FindBySelector(m.comparison.Masks[m.comparison.MaskIndex].Element.Selector)
}
