package viewer

import (
	"image"

	"fyne.io/fyne/v2"

	"redline/ui/scene"
)

// zoomAbout sets the zoom, keeping the content at anchor, in viewport pixels, stationary.
func (v *Viewer) zoomAbout(zoom float64, anchor image.Point) {
	v.geometry.camera = v.geometry.camera.ZoomAbout(zoom, anchor)
	v.drawFrame()
	v.listener.OnViewChanged()
}

// ZoomTo zooms about the pointer if it is over the viewer, and otherwise about the selected change or the center.
func (v *Viewer) ZoomTo(zoom float64) {
	if !v.hasScene() {
		return
	}
	g := &v.geometry
	anchor := g.camera.Viewport.Div(2)
	changeCenter := centerOf(g.camera.ToScreen(g.changeArea(g.content.Scene, g.content.ChangeIndex)))
	if v.pointer != nil {
		anchor = g.toViewport(*v.pointer)
	} else if g.content.ChangeIndex >= 0 && changeCenter.In(image.Rectangle{Max: g.camera.Viewport}) {
		anchor = changeCenter
	}
	v.zoomAbout(zoom, anchor)
}

// StepZoom zooms in for direction 1, or out for -1.
func (v *Viewer) StepZoom(direction int) { v.ZoomTo(v.geometry.camera.NextZoom(direction)) }

// ZoomToFit displays the whole image.
func (v *Viewer) ZoomToFit() { v.ZoomTo(v.geometry.camera.FitZoom()) }

// ZoomToFitWidth displays the image's whole width.
func (v *Viewer) ZoomToFitWidth() { v.ZoomTo(v.geometry.camera.FitWidthZoom()) }

// PanByViewport pans by dx viewport widths and dy viewport heights.
func (v *Viewer) PanByViewport(dx, dy float64) {
	camera := &v.geometry.camera
	camera.Offset = camera.Offset.Add(image.Pt(int(dx*float64(camera.Viewport.X)), int(dy*float64(camera.Viewport.Y))))
	v.drawFrame()
}

// AdjustBlend adds delta to the onion skin's opacity in that mode, and otherwise to the swipe position.
func (v *Viewer) AdjustBlend(delta float64) {
	g := &v.geometry
	if g.content.Mode == scene.Onion {
		g.opacity = clampToUnit(g.opacity + delta)
	} else {
		g.swipePosition = clampToUnit(g.swipePosition + delta)
	}
	v.drawFrame()
}

// FrameCurrentChange returns the camera to the selected change.
func (v *Viewer) FrameCurrentChange() {
	v.framed = false
	v.drawFrame()
}

// PositionOf returns the position, in the viewer, of the top left corner of viewPixel on side.
func (v *Viewer) PositionOf(side scene.Side, viewPixel image.Point) fyne.Position {
	g := &v.geometry
	pixel := g.camera.ToScreen(image.Rectangle{Min: viewPixel, Max: viewPixel}).Min.Add(g.viewportOrigin(side))
	return g.toPosition(pixel).Add(g.origin)
}
