package viewer

import (
	"image"
	"math"

	"fyne.io/fyne/v2"

	"redline/ui/scene"
	"redline/ui/theme"
)

// These are in points.
const (
	minimapWidth    = 16
	swipeHandleSize = 28
	sliderWidth     = 220
	// controlsBottomMargin keeps the swipe handle and the slider above toasts, and off a centered change.
	controlsBottomMargin = 84
)

// singleImageMode is the effective mode of a scene that has one image.
const singleImageMode scene.Mode = ""

// geometry converts between the viewer's coordinate systems: points, which Fyne uses; screen pixels;
// and the view, the plane on which a scene.Frame lays out both images. Unless a comment says
// otherwise, its results are in screen pixels relative to the viewer.
type geometry struct {
	content Content
	camera  scene.Camera
	// size is the viewer's, in points.
	size fyne.Size
	// origin is the offset, in points, that aligns the viewer's pixels with the screen's.
	origin fyne.Position
	// swipePosition, and the capture's opacity in onion skin mode, range from 0 to 1.
	swipePosition, opacity float64
}

func (g *geometry) toPixels(points float32) int {
	return int(math.Round(float64(points) * g.camera.Scale))
}

func (g *geometry) toScreenPixel(position fyne.Position) image.Point {
	return image.Pt(g.toPixels(position.X-g.origin.X), g.toPixels(position.Y-g.origin.Y))
}

func (g *geometry) toPosition(pixel image.Point) fyne.Position {
	scale := float32(g.camera.Scale)
	return fyne.NewPos(float32(pixel.X)/scale, float32(pixel.Y)/scale)
}

func (g *geometry) setBounds(object fyne.CanvasObject, area image.Rectangle) {
	size := g.toPosition(area.Size())
	object.Move(g.toPosition(area.Min))
	object.Resize(fyne.NewSize(size.X, size.Y))
}

// alignOrigin sets origin for a viewer at absolutePosition in its window.
func (g *geometry) alignOrigin(absolutePosition fyne.Position) {
	offsetToPixel := func(points float32) float32 {
		return float32(math.Round(float64(points)*g.camera.Scale)/g.camera.Scale) - points
	}
	g.origin = fyne.NewPos(offsetToPixel(absolutePosition.X), offsetToPixel(absolutePosition.Y))
}

// imageAreaSize is the viewer's size without the minimap.
func (g *geometry) imageAreaSize() image.Point {
	return image.Pt(int(float64(g.size.Width-minimapWidth)*g.camera.Scale), int(float64(g.size.Height)*g.camera.Scale))
}

func (g *geometry) frameOf(source *scene.Scene) *scene.Frame {
	return source.Frame(!g.content.Unaligned)
}

func (g *geometry) currentFrame() *scene.Frame { return g.frameOf(g.content.Scene) }

func (g *geometry) modeOf(source *scene.Scene) scene.Mode {
	if source.Comparison == nil {
		return singleImageMode
	}
	return g.content.Mode
}

func (g *geometry) currentMode() scene.Mode { return g.modeOf(g.content.Scene) }

// cameraFor returns the camera with the view and viewport sizes that source needs.
func (g *geometry) cameraFor(source *scene.Scene) scene.Camera {
	camera := g.camera
	camera.ViewSize = g.frameOf(source).Size
	camera.Viewport = g.imageAreaSize()
	if g.modeOf(source) == scene.SideBySide {
		camera.Viewport.X /= 2
	}
	return camera
}

// layersOf returns the layer of source for each pane, or nil for a hidden pane.
func (g *geometry) layersOf(source *scene.Scene) [2]*scene.Layer {
	frame := g.frameOf(source)
	if g.modeOf(source) == scene.Diff {
		return [2]*scene.Layer{nil, frame.DiffLayer(g.content.ShowNoise)}
	}
	return frame.Layers
}

// changeArea returns source.Changes()[index] in the view, or an empty area if index is out of range.
func (g *geometry) changeArea(source *scene.Scene, index int) image.Rectangle {
	changes := source.Changes()
	if index < 0 || index >= len(changes) {
		return image.Rectangle{}
	}
	return g.frameOf(source).ToView(scene.After, changes[index])
}

// maskArea returns content.Masks[index] in the view, as displayed over side.
func (g *geometry) maskArea(side scene.Side, index int) image.Rectangle {
	return g.content.Scene.MaskToView(g.currentFrame(), side, g.content.Masks[index])
}

// dividerX is where the two panes meet.
func (g *geometry) dividerX() int {
	if g.currentMode() == scene.SideBySide {
		return g.camera.Viewport.X
	}
	return int(g.swipePosition * float64(g.camera.Viewport.X))
}

func (g *geometry) viewportOrigin(side scene.Side) image.Point {
	if side == scene.After && g.currentMode() == scene.SideBySide {
		return image.Pt(g.camera.Viewport.X, 0)
	}
	return image.Point{}
}

// sideAt returns the side that is displayed at point.
func (g *geometry) sideAt(point image.Point) scene.Side {
	switch g.currentMode() {
	case singleImageMode:
		return g.content.Scene.PrimarySide()
	case scene.Swipe, scene.SideBySide:
		if point.X < g.dividerX() {
			return scene.Before
		}
	}
	return scene.After
}

// toViewport returns point relative to the viewport that contains it.
func (g *geometry) toViewport(point image.Point) image.Point {
	return point.Sub(g.viewportOrigin(g.sideAt(point)))
}

// squareAround returns the square that extends radius points from center.
func (g *geometry) squareAround(center image.Point, radius float32) image.Rectangle {
	return g.expandArea(image.Rectangle{Min: center, Max: center}, radius)
}

// expandArea grows area by margin points on every side.
func (g *geometry) expandArea(area image.Rectangle, margin float32) image.Rectangle {
	return area.Inset(-g.toPixels(margin))
}

func (g *geometry) swipeHandleArea() image.Rectangle {
	center := image.Pt(g.dividerX(), g.imageAreaSize().Y-g.toPixels(controlsBottomMargin))
	return g.squareAround(center, swipeHandleSize/2)
}

// sliderArea is the track of the onion skin's opacity slider.
func (g *geometry) sliderArea() image.Rectangle {
	size := g.imageAreaSize()
	halfWidth := g.toPixels(sliderWidth / 2)
	bottom := size.Y - g.toPixels(controlsBottomMargin)
	return image.Rect(size.X/2-halfWidth, bottom-g.toPixels(3), size.X/2+halfWidth, bottom)
}

// frameCurrentChange points the camera at the selected change, and moves the swipe line to it.
func (g *geometry) frameCurrentChange() {
	area := g.changeArea(g.content.Scene, g.content.ChangeIndex)
	g.camera = g.camera.FrameChange(area)
	g.swipePosition = 0.5
	if area.Empty() {
		return
	}
	screenArea := g.camera.ToScreen(area).Intersect(image.Rectangle{Max: g.camera.Viewport})
	lineX := centerOf(screenArea).X
	// A line through a narrow change would display half of one digit and half of another.
	if screenArea.Dx() < g.toPixels(2*theme.ControlHeight) {
		lineX = max(screenArea.Min.X-g.toPixels(theme.SpaceMedium), -g.camera.Offset.X)
	}
	g.swipePosition = min(max(float64(lineX)/float64(g.camera.Viewport.X), 0.03), 0.97)
}

func centerOf(area image.Rectangle) image.Point { return area.Min.Add(area.Max).Div(2) }

func clampToUnit(value float64) float64 { return min(max(value, 0), 1) }
