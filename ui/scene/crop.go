package scene

import "image"

const (
	// cropMargin is the context, in image pixels, that DrawCrop keeps around a box.
	cropMargin = 6
	// A strip that is wider than both of these, such as a rule across the page, would shrink to nothing.
	maxStripWidth       = 320
	maxStripAspectRatio = 8
)

// DrawCrop draws all of box, or the start of a long strip, as large as size screen pixels and maxZoom allow.
// Where the layer does not fill size, the result is transparent.
func (l *Layer) DrawCrop(box image.Rectangle, size image.Point, maxZoom float64, backdrop Backdrop) *image.RGBA {
	area := box.Inset(-cropMargin)
	area.Max.X = min(area.Max.X, area.Min.X+max(maxStripWidth, maxStripAspectRatio*area.Dy()))
	zoom := min(float64(size.X)/float64(area.Dx()), float64(size.Y)/float64(area.Dy()), maxZoom)
	centered := image.Pt(ScaleLength(area.Min.X+area.Max.X, zoom), ScaleLength(area.Min.Y+area.Max.Y, zoom)).Sub(size).Div(2)
	// A camera without a scale has no margin, so it keeps the crop within the layer.
	camera := Camera{ViewSize: l.Size, Viewport: size, Zoom: zoom}.PanBy(centered)
	return l.DrawArea(camera.VisibleArea(), zoom, backdrop)
}
