package viewer

import (
	"image"

	"redline/ui/scene"
)

// pinRadius is in points.
const pinRadius = 10

// Pin marks what a comment is about.
type Pin struct {
	// Box is in the capture. It is one pixel for a point.
	Box   image.Rectangle
	Label string
}

// drawPins draws the content's pins, and the outline of draftPin, which is in the view.
func (p *pane) drawPins(draftPin image.Rectangle) {
	g, out := p.geometry, p.annotationLayer
	drawOutline := func(screenArea image.Rectangle) {
		out.drawRect(g.expandArea(screenArea, 1), rectStyle{stroke: white, width: 3, radius: 4})
		out.drawRect(screenArea, rectStyle{stroke: labelBackground, width: 1.5, radius: 3})
	}
	if !draftPin.Empty() {
		drawOutline(g.camera.ToScreen(draftPin))
	}
	if g.content.HideOutlines && g.content.Tool != scene.Pin {
		return
	}
	// Pins on one box are lined up.
	countByBox := map[image.Rectangle]int{}
	for _, pin := range g.content.Pins {
		screenArea := g.camera.ToScreen(g.currentFrame().ToView(scene.After, pin.Box))
		tip := centerOf(screenArea)
		if pin.Box.Size() != image.Pt(1, 1) {
			screenArea = g.expandArea(screenArea, 2*outlineMargin)
			tip = image.Pt(screenArea.Max.X, screenArea.Min.Y)
			drawOutline(screenArea)
		}
		radius := g.toPixels(pinRadius)
		tip.X += 2 * radius * countByBox[pin.Box]
		countByBox[pin.Box]++
		// The badge lies above and right of its tip, which it must not cover.
		badge := g.squareAround(tip.Add(image.Pt(radius, -radius)), pinRadius)
		out.drawRect(g.squareAround(tip, 3), rectStyle{fill: labelBackground, stroke: white, width: 1, radius: 3})
		out.drawRect(badge, rectStyle{fill: withAlpha(labelBackground, 255), stroke: white, width: 1.5, radius: pinRadius})
		out.drawText(pin.Label, badge)
	}
}

// commitPin passes the dragged area, or else the pressed pixel, to the listener, unless the capture has no content there.
func (v *Viewer) commitPin() {
	g, drag := &v.geometry, &v.gesture
	area := drag.draftPin
	if area.Empty() {
		area = image.Rect(0, 0, 1, 1).Add(g.camera.ToView(drag.start.Sub(g.viewportOrigin(drag.side))))
	}
	drag.draftPin = image.Rectangle{}
	if box := g.currentFrame().ToSource(scene.After, area); !box.Empty() {
		v.listener.OnPinPlaced(box)
	}
	v.drawFrame()
}
