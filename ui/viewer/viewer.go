// Package viewer is the widget that displays a scene, with zoom, pan, swipe, and mask editing.
package viewer

import (
	"image"
	"slices"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"redline/compare"
	"redline/ui/scene"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// BlinkInterval is how long a blink displays each side.
const BlinkInterval = 450 * time.Millisecond

// Content is everything that a Viewer displays.
type Content struct {
	Scene *scene.Scene
	// SubjectKey identifies the scene's images. The camera keeps its position until it changes.
	SubjectKey string
	scene.Options
	// ChangeIndex selects one of Scene.Changes, or none for -1.
	ChangeIndex int
	// ApprovedChanges is indexed like Scene.Regions.
	ApprovedChanges []bool
	Masks           []compare.Mask
	// MaskIndex selects one of Masks, or none for -1.
	MaskIndex     int
	MasksEditable bool
	Pins          []Pin
	// FindElement, if set, returns the element at a pixel of one image.
	FindElement func(scene.Side, image.Point) Element
}

// Listener receives the user's input to a Viewer.
type Listener interface {
	OnChangeSelected(index int)
	OnMaskSelected(index int)
	// OnMaskDrawn receives the new box of the mask at index, or of a new mask for index -1. box is in
	// baseline pixels, and is empty if it was drawn where the baseline has no content.
	OnMaskDrawn(index int, box image.Rectangle)
	// OnPinPlaced receives the point or the area, in capture pixels, that the user chose with scene.Pin.
	OnPinPlaced(box image.Rectangle)
	// OnElementClicked receives the pixel of one image that the user clicked with scene.Mask.
	OnElementClicked(side scene.Side, pixel image.Point)
	// OnViewChanged is called when the zoom or the readout changes.
	OnViewChanged()
}

// Viewer displays the visible tiles of a scene, which are rendered in the background.
type Viewer struct {
	widget.BaseWidget
	listener         Listener
	geometry         geometry
	prefetchedScenes []*scene.Scene
	// framed is false until the camera has been positioned for the content, which requires a size.
	framed bool
	// framedCamera is the camera until the user zooms or pans.
	framedCamera     scene.Camera
	blinkShowsBefore bool
	blinkTimer       *time.Timer
	gesture          gesture
	ruler            ruler
	readout          Readout
	// pointer is in screen pixels, and nil unless the mouse is over the viewer.
	pointer *image.Point
	// hovered is the element that the last frame drew.
	hovered Element

	tiles        *scene.TileCache
	redrawQueued atomic.Bool
	hasAllTiles  bool
	root         *fyne.Container
	panes        [2]*pane
	overlay      *shapeLayer
}

// New returns an empty Viewer.
func New(listener Listener) *Viewer {
	v := &Viewer{listener: listener, geometry: geometry{swipePosition: 0.5, opacity: 0.5}}
	v.panes = [2]*pane{newPane(&v.geometry, scene.Before), newPane(&v.geometry, scene.After)}
	v.overlay = newShapeLayer(&v.geometry)
	v.root = container.NewWithoutLayout(v.panes[scene.Before].clip, v.panes[scene.After].clip, v.overlay.root)
	v.ExtendBaseWidget(v)
	return v
}

// CreateRenderer implements fyne.Widget.
func (v *Viewer) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(v.root) }

// MinSize implements fyne.CanvasObject.
func (v *Viewer) MinSize() fyne.Size { return fyne.Size{} }

// Refresh implements fyne.CanvasObject. The default implementation would upload every tile again.
func (v *Viewer) Refresh() { v.drawFrame() }

// Resize implements fyne.CanvasObject.
func (v *Viewer) Resize(size fyne.Size) {
	if size != v.Size() {
		g := &v.geometry
		g.size = size
		if g.camera == v.framedCamera {
			v.framed = false
		} else if v.framed && v.hasScene() {
			g.camera = g.camera.Refit(g.cameraFor(g.content.Scene).Viewport)
			defer v.listener.OnViewChanged()
		}
		v.BaseWidget.Resize(size)
		v.drawFrame()
	}
}

// SetContent displays content, and renders the first tiles of prefetchedScenes in advance.
func (v *Viewer) SetContent(content Content, prefetchedScenes []*scene.Scene) {
	previous := v.geometry.content
	v.geometry.content = content
	v.prefetchedScenes = prefetchedScenes
	isNewSubject := content.SubjectKey != previous.SubjectKey || content.Scene == nil
	isNewChange := content.ChangeIndex != previous.ChangeIndex && content.Scene == previous.Scene
	isNewViewport := (content.Mode == scene.SideBySide) != (previous.Mode == scene.SideBySide)
	if isNewSubject {
		v.gesture = gesture{}
		v.readout = Readout{}
		for _, pane := range v.panes {
			pane.fallbackTiles = nil
		}
	}
	if isNewSubject || content.Tool != scene.Ruler {
		v.ruler = ruler{}
	}
	if isNewSubject || isNewChange || isNewViewport {
		v.framed = false
	}
	v.drawFrame()
	v.listener.OnViewChanged()
}

// IsDrawn reports whether every visible tile is displayed.
func (v *Viewer) IsDrawn() bool { return v.hasScene() && v.hasAllTiles }

// Zoom returns screen pixels per image pixel.
func (v *Viewer) Zoom() float64 { return v.geometry.camera.Zoom }

// Scale returns screen pixels per point.
func (v *Viewer) Scale() float64 {
	parentCanvas := fyne.CurrentApp().Driver().CanvasForObject(v)
	if parentCanvas == nil {
		return max(v.geometry.camera.Scale, 1)
	}
	return widgets.ComputePixelScale(parentCanvas)
}

func (v *Viewer) hasScene() bool { return v.geometry.content.Scene != nil }

// scheduleRedraw merges the arrival of any number of tiles into one redraw. Any goroutine may call it.
func (v *Viewer) scheduleRedraw() {
	if v.redrawQueued.CompareAndSwap(false, true) {
		fyne.Do(func() {
			v.redrawQueued.Store(false)
			if !v.hasAllTiles {
				v.drawFrame()
			}
		})
	}
}

func (v *Viewer) drawFrame() {
	g := &v.geometry
	if scale := v.Scale(); scale != g.camera.Scale {
		g.camera.Scale = scale
		v.framed = false
		v.tiles = scene.NewTileCache(theme.Backdrop(scale), v.scheduleRedraw)
	}
	v.overlay.beginFrame()
	defer func() {
		v.overlay.endFrame()
		canvas.Refresh(v.overlay.root)
	}()
	if size := g.imageAreaSize(); !v.hasScene() || size.X < 2 || size.Y < 1 {
		for _, pane := range v.panes {
			pane.clip.Hide()
		}
		return
	}
	g.alignOrigin(fyne.CurrentApp().Driver().AbsolutePositionForObject(v))
	g.camera = g.cameraFor(g.content.Scene)
	if !v.framed {
		g.frameCurrentChange()
		v.framed = true
		v.framedCamera = g.camera
		defer v.listener.OnViewChanged()
	}
	g.camera = g.camera.PanBy(image.Point{})
	v.hovered = v.findHoveredElement()
	v.drawPanes()
	drawOverlay(v.overlay, v.blinkShowsBefore)
	if v.hovered.Title != "" {
		drawElementCard(v.overlay, v.hovered, *v.pointer)
	}
}

func (v *Viewer) drawPanes() {
	g := &v.geometry
	imageArea := image.Rectangle{Max: g.imageAreaSize()}
	clipAreas := [2]image.Rectangle{imageArea, imageArea}
	opacities := [2]float64{1, 1}
	switch g.currentMode() {
	case scene.Swipe, scene.SideBySide:
		clipAreas[scene.Before].Max.X = g.dividerX()
		clipAreas[scene.After].Min.X = g.dividerX()
	case scene.Onion:
		opacities[scene.After] = g.opacity
	case scene.Blink:
		// The hidden pane is clipped to nothing but keeps its textures, so that a blink uploads none.
		hiddenSide := scene.Before
		if v.blinkShowsBefore {
			hiddenSide = scene.After
		}
		clipAreas[hiddenSide].Max.X = 0
		v.scheduleBlink()
	}
	annotations := annotations{draftMask: v.gesture.draftMask, draftPin: v.gesture.draftPin, ruler: v.ruler, readout: v.readout, hovered: v.hovered}
	var visibleTiles, adjacentTiles []scene.Tile
	v.hasAllTiles = true
	for side, layer := range g.layersOf(g.content.Scene) {
		pane := v.panes[side]
		if layer == nil {
			pane.clip.Hide()
			continue
		}
		tiles := scene.TilesInArea(layer, g.camera.Zoom, g.camera.VisibleArea())
		if !pane.drawTiles(v.tiles, tiles, clipAreas[side], opacities[side]) {
			v.hasAllTiles = false
		}
		pane.drawAnnotations(annotations)
		visibleTiles = append(visibleTiles, tiles...)
		adjacentTiles = append(adjacentTiles, scene.TilesInArea(layer, g.camera.Zoom, g.camera.VisibleArea().Inset(-scene.TileSize))...)
	}
	v.tiles.RequestTiles(slices.Concat(visibleTiles, findInitialTiles(g, v.prefetchedScenes), adjacentTiles))
}

// findInitialTiles returns the tiles that each of scenes would display when opened.
func findInitialTiles(g *geometry, scenes []*scene.Scene) []scene.Tile {
	var tiles []scene.Tile
	for _, source := range scenes {
		next := *g
		next.content.Options = g.content.ForScene(source)
		camera := next.cameraFor(source).FrameChange(next.changeArea(source, 0))
		for _, layer := range next.layersOf(source) {
			if layer != nil {
				tiles = append(tiles, scene.TilesInArea(layer, camera.Zoom, camera.VisibleArea())...)
			}
		}
	}
	return tiles
}

func (v *Viewer) scheduleBlink() {
	if v.blinkTimer != nil {
		return
	}
	v.blinkTimer = time.AfterFunc(BlinkInterval, func() {
		fyne.Do(func() {
			v.blinkTimer = nil
			v.blinkShowsBefore = !v.blinkShowsBefore
			v.drawFrame()
		})
	})
}
