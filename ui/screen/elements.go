package screen

import (
	"image"

	"redline/internal/format"
	"redline/ui/scene"
	"redline/ui/viewer"
)

// findViewerElement returns the element at a pixel of one image, as the viewer displays it.
func (p *viewerPane) findViewerElement(side scene.Side, pixel image.Point) viewer.Element {
	element, found := p.app.Comparison.FindElement(side, pixel)
	if !found {
		return viewer.Element{}
	}
	return viewer.Element{
		Boxes: [2]image.Rectangle{scene.Before: element.Before.Box, scene.After: element.After.Box},
		Title: format.ElementTitle(element),
		Lines: format.ListElementStyles(element),
	}
}

// OnElementClicked implements viewer.Listener.
func (p *viewerPane) OnElementClicked(side scene.Side, pixel image.Point) {
	if element, found := p.app.Comparison.FindElement(side, pixel); found {
		p.app.Masks.IgnoreElement(element)
	}
}
