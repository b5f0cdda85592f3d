package viewer

import (
	"image"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"

	"redline/ui/scene"
	"redline/ui/theme"
)

var elementColor = color.NRGBA{R: 0x8B, G: 0x5C, B: 0xF6, A: 255}

// Element is a page's element as the viewer displays it under the pointer. It is zero for none.
type Element struct {
	// Boxes is indexed by scene.Side, and is empty for an image that does not show the element.
	Boxes [2]image.Rectangle
	Title string
	// Lines describe its styles.
	Lines []string
}

// findImagePixel returns the image under point, and the pixel of it there.
func findImagePixel(g *geometry, point image.Point) (side scene.Side, pixel image.Point, found bool) {
	side = g.sideAt(point)
	pixel, _, found = g.currentFrame().PixelAt(side, g.camera.ToView(g.toViewport(point)))
	return side, pixel, found && point.X < g.imageAreaSize().X
}

// findHoveredElement returns the element under the pointer, unless a tool or a drag has another use for that.
func (v *Viewer) findHoveredElement() Element {
	g := &v.geometry
	isEnabled := g.content.Tool == scene.Mask || g.content.Tool == scene.Pan && !g.content.HideOutlines
	if v.pointer == nil || !v.hasScene() || g.content.FindElement == nil || !isEnabled || !v.gesture.draftMask.Empty() {
		return Element{}
	}
	side, pixel, found := findImagePixel(g, *v.pointer)
	if !found {
		return Element{}
	}
	return g.content.FindElement(side, pixel)
}

// redrawHoveredElement draws a frame if the pointer has reached another element.
func (v *Viewer) redrawHoveredElement() {
	if v.findHoveredElement().Boxes != v.hovered.Boxes {
		v.drawFrame()
	}
}

func (v *Viewer) clickElement() {
	if side, pixel, found := findImagePixel(&v.geometry, v.gesture.start); found {
		v.listener.OnElementClicked(side, pixel)
	}
}

func (p *pane) drawElementOutline(element Element) {
	g := p.geometry
	if box := element.Boxes[p.side]; !box.Empty() {
		screenArea := g.camera.ToScreen(g.currentFrame().ToView(p.side, box))
		p.annotationLayer.drawRect(g.expandArea(screenArea, 2), rectStyle{stroke: elementColor, width: 2, radius: 2})
	}
}

// drawElementCard lists an element's styles in the bottom left corner or, if the pointer is there, in the top one.
func drawElementCard(out *shapeLayer, element Element, pointer image.Point) {
	const lineHeight = 18
	g := out.geometry
	lines := append([]string{element.Title}, element.Lines...)
	widths := make([]int, len(lines))
	for i, line := range lines {
		widths[i] = g.toPixels(fyne.MeasureText(line, theme.FontSizeSmall, labelTextStyle).Width)
	}
	card := g.expandArea(image.Rect(0, 0, slices.Max(widths), len(lines)*g.toPixels(lineHeight)), theme.SpaceSmall)
	bounds := g.expandArea(image.Rectangle{Max: g.imageAreaSize()}, -theme.SpaceMedium)
	origin := image.Pt(bounds.Min.X-card.Min.X, bounds.Max.Y-card.Max.Y)
	if pointer.In(g.expandArea(card.Add(origin), theme.SpaceLarge)) {
		origin.Y = bounds.Min.Y - card.Min.Y + g.toPixels(theme.ControlHeight)
	}
	out.drawRect(card.Add(origin), rectStyle{fill: withAlpha(labelBackground, 0xF0), stroke: elementColor, width: 1, radius: 6})
	for i, line := range lines {
		out.drawText(line, image.Rect(0, 0, widths[i], g.toPixels(lineHeight)).Add(origin).Add(image.Pt(0, i*g.toPixels(lineHeight))))
	}
}
