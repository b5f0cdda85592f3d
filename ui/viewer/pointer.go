package viewer

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

const (
	// maxScrollDelta limits a fast wheel, which Fyne multiplies by 125 outside macOS.
	maxScrollDelta = 120
	// scrollPerZoomDoubling is the scroll delta that doubles the zoom.
	scrollPerZoomDoubling = 100
	// pointsPerScroll is the distance that a scroll delta of 1 pans.
	pointsPerScroll = 2
)

// MouseDown implements desktop.Mouseable.
func (v *Viewer) MouseDown(event *desktop.MouseEvent) {
	if !v.hasScene() {
		return
	}
	v.gesture = beginGesture(&v.geometry, v.geometry.toScreenPixel(event.Position))
	if event.Button == desktop.MouseButtonTertiary {
		v.gesture.target = dragImage
	}
	switch v.gesture.target {
	case dragMinimap, dragSlider:
		v.dragTo(v.gesture.start)
	case dragMask, dragNewMask:
		v.listener.OnMaskSelected(v.gesture.maskIndex)
	}
}

// MouseUp implements desktop.Mouseable.
func (v *Viewer) MouseUp(*desktop.MouseEvent) {}

// Dragged implements fyne.Draggable.
func (v *Viewer) Dragged(event *fyne.DragEvent) {
	if v.hasScene() {
		position := event.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(v))
		v.dragTo(v.geometry.toScreenPixel(position))
	}
}

func (v *Viewer) dragTo(point image.Point) {
	g, drag := &v.geometry, &v.gesture
	viewportOrigin := g.viewportOrigin(drag.side)
	// The camera may have scrolled since the press.
	from := g.camera.ToEdge(drag.start.Sub(viewportOrigin).Add(drag.startOffset).Sub(g.camera.Offset))
	to := g.camera.ToEdge(point.Sub(viewportOrigin))
	toFraction := func(offset, length int) float64 { return clampToUnit(float64(offset) / float64(length)) }
	switch drag.target {
	case dragImage:
		g.camera.Offset = drag.startOffset.Add(drag.start).Sub(point)
	case dragSwipe:
		g.swipePosition = toFraction(point.X, g.camera.Viewport.X)
	case dragSlider:
		track := g.sliderArea()
		g.opacity = toFraction(point.X-track.Min.X, track.Dx())
	case dragMinimap:
		height := g.imageAreaSize().Y
		g.camera.Offset.Y = int(toFraction(point.Y, height)*float64(g.camera.ViewSize.Y)*g.camera.Zoom) - height/2
	case dragRuler:
		v.ruler = ruler{visible: true, from: from, to: to}
	case dragPin:
		drag.draftPin = image.Rectangle{Min: from, Max: to}.Canon()
	case dragNewMask:
		drag.draftMask = image.Rectangle{Min: from, Max: to}.Canon()
	case dragMask:
		if drag.maskIndex < len(g.content.Masks) {
			drag.draftMask = moveEdges(g.maskArea(drag.side, drag.maskIndex), drag.edges, to.Sub(from), g.camera.ViewSize)
		}
	}
	v.drawFrame()
}

// DragEnd implements fyne.Draggable.
func (v *Viewer) DragEnd() {
	g, drag := &v.geometry, &v.gesture
	if drag.target == dragPin && v.hasScene() {
		v.commitPin()
	}
	if drag.draftMask.Empty() || !v.hasScene() {
		return
	}
	box := g.content.Scene.MaskFromView(g.currentFrame(), drag.side, drag.draftMask)
	drag.draftMask = image.Rectangle{}
	v.listener.OnMaskDrawn(drag.maskIndex, box)
}

// Tapped implements fyne.Tappable. A click selects a mask or a region, and elsewhere pins or unpins the readout.
func (v *Viewer) Tapped(event *fyne.PointEvent) {
	if v.hasScene() && v.gesture.target == dragPin {
		v.commitPin()
	}
	if v.hasScene() && v.gesture.target == dragNewMask {
		v.clickElement()
	}
	if !v.hasScene() || v.gesture.target != dragImage {
		return
	}
	g := &v.geometry
	if v.gesture.maskIndex >= 0 || g.content.MaskIndex >= 0 {
		v.listener.OnMaskSelected(v.gesture.maskIndex)
		return
	}
	point := g.toScreenPixel(event.Position)
	viewportPoint := point.Sub(g.viewportOrigin(v.gesture.side))
	for i := range g.content.Scene.Regions() {
		outline := g.expandArea(g.camera.ToScreen(g.changeArea(g.content.Scene, i)), outlineMargin)
		if viewportPoint.In(outline) && i != g.content.ChangeIndex {
			v.listener.OnChangeSelected(i)
			return
		}
	}
	if v.readout.Pinned {
		v.readout.Pinned = false
	} else {
		v.readout = readPixel(g, point)
		v.readout.Pinned = true
	}
	v.drawFrame()
	v.listener.OnViewChanged()
}

// Scrolled implements fyne.Scrollable. It pans or, while Ctrl or Cmd is down, zooms about the pointer.
func (v *Viewer) Scrolled(event *fyne.ScrollEvent) {
	if !v.hasScene() {
		return
	}
	g := &v.geometry
	var modifiers fyne.KeyModifier
	if driver, isDesktop := fyne.CurrentApp().Driver().(desktop.Driver); isDesktop {
		modifiers = driver.CurrentKeyModifiers()
	}
	dx := min(max(event.Scrolled.DX, -maxScrollDelta), maxScrollDelta)
	dy := min(max(event.Scrolled.DY, -maxScrollDelta), maxScrollDelta)
	point := g.toScreenPixel(event.Position)
	if modifiers&(fyne.KeyModifierControl|fyne.KeyModifierSuper) != 0 {
		v.zoomAbout(g.camera.Zoom*math.Exp2(float64(dy)/scrollPerZoomDoubling), g.toViewport(point))
		return
	}
	if modifiers&fyne.KeyModifierShift != 0 && dx == 0 {
		dx, dy = dy, 0
	}
	g.camera.Offset = g.camera.Offset.Sub(image.Pt(g.toPixels(pointsPerScroll*dx), g.toPixels(pointsPerScroll*dy)))
	v.drawFrame()
	v.setPointer(point)
}

// MouseIn implements desktop.Hoverable.
func (v *Viewer) MouseIn(event *desktop.MouseEvent) { v.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (v *Viewer) MouseMoved(event *desktop.MouseEvent) {
	if v.hasScene() {
		v.setPointer(v.geometry.toScreenPixel(event.Position))
	}
}

// MouseOut implements desktop.Hoverable.
func (v *Viewer) MouseOut() {
	v.pointer = nil
	v.redrawHoveredElement()
	if !v.readout.Pinned {
		v.readout = Readout{}
		v.listener.OnViewChanged()
	}
}

func (v *Viewer) setPointer(point image.Point) {
	v.pointer = &point
	v.redrawHoveredElement()
	if v.readout.Pinned {
		return
	}
	if readout := readPixel(&v.geometry, point); readout != v.readout {
		v.readout = readout
		v.listener.OnViewChanged()
	}
}

// Cursor implements desktop.Cursorable.
func (v *Viewer) Cursor() desktop.Cursor {
	if v.pointer == nil || !v.hasScene() {
		return desktop.DefaultCursor
	}
	return beginGesture(&v.geometry, *v.pointer).cursor()
}
