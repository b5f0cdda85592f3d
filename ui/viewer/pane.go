package viewer

import (
	"image"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"redline/ui/scene"
	"redline/ui/widgets"
)

// renderedTile is a tile with its pixels.
type renderedTile struct {
	area   image.Rectangle
	zoom   float64
	pixels *image.RGBA
}

// pane displays the tiles and annotations of one side, clipped to an area. Fyne uploads an image
// again when it is resized or refreshed, but not when it is moved, so each tile keeps its canvas.Image.
type pane struct {
	geometry  *geometry
	side      scene.Side
	clip      *container.Clip
	content   *fyne.Container
	images    map[*image.RGBA]*canvas.Image
	imagePool []*canvas.Image
	// fallbackTiles is the last complete set of tiles. It is displayed, scaled, until the next is rendered.
	fallbackTiles   []renderedTile
	annotationLayer *shapeLayer
}

func newPane(g *geometry, side scene.Side) *pane {
	p := &pane{geometry: g, side: side, content: container.NewWithoutLayout(), annotationLayer: newShapeLayer(g)}
	p.clip = container.NewClip(container.New(noopLayout{}, p.content))
	return p
}

// noopLayout prevents Fyne from sizing a pane by its tiles.
type noopLayout struct{}

func (noopLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }
func (noopLayout) Layout([]fyne.CanvasObject, fyne.Size) {}

// drawTiles reports whether cache had all of tiles.
func (p *pane) drawTiles(cache *scene.TileCache, tiles []scene.Tile, clipArea image.Rectangle, opacity float64) bool {
	g := p.geometry
	var rendered []renderedTile
	for _, tile := range tiles {
		if pixels := cache.GetTile(tile); pixels != nil {
			rendered = append(rendered, renderedTile{tile.Area(), tile.Zoom, pixels})
		}
	}
	isComplete := len(rendered) == len(tiles)
	switch {
	case isComplete:
		p.fallbackTiles = rendered
	case len(p.fallbackTiles) > 0 && p.fallbackTiles[0].zoom != g.camera.Zoom:
		rendered = p.fallbackTiles // tiles of two zoom levels are never mixed
	default:
		rendered = slices.Concat(p.fallbackTiles, rendered)
	}
	widgets.SetVisible(p.clip, true)
	g.setBounds(p.clip, clipArea)
	p.clip.Move(p.clip.Position().Add(g.origin))
	g.setBounds(p.content, image.Rectangle{}.Add(g.viewportOrigin(p.side).Sub(clipArea.Min)))
	p.releaseUnusedImages(rendered)
	p.layoutTiles(rendered, opacity)
	return isComplete
}

func (p *pane) releaseUnusedImages(tiles []renderedTile) {
	previous := p.images
	p.images = make(map[*image.RGBA]*canvas.Image, len(tiles))
	for _, tile := range tiles {
		if view, found := previous[tile.pixels]; found {
			p.images[tile.pixels] = view
			delete(previous, tile.pixels)
		}
	}
	for _, view := range previous {
		p.imagePool = append(p.imagePool, view)
	}
}

func (p *pane) layoutTiles(tiles []renderedTile, opacity float64) {
	camera := p.geometry.camera
	p.content.Objects = p.content.Objects[:0]
	added := make(map[*image.RGBA]bool, len(tiles))
	for _, tile := range tiles {
		if added[tile.pixels] {
			continue
		}
		added[tile.pixels] = true
		view := p.images[tile.pixels]
		if view == nil {
			view = p.acquireImage(tile.pixels)
		}
		view.Translucency = 1 - opacity
		tileCamera := scene.Camera{Zoom: camera.Zoom / tile.zoom, Offset: camera.Offset}
		p.geometry.setBounds(view, tileCamera.ToScreen(tile.area))
		p.content.Objects = append(p.content.Objects, view)
	}
}

// acquireImage prefers a pooled canvas.Image, because refreshing one frees its old texture immediately.
func (p *pane) acquireImage(pixels *image.RGBA) *canvas.Image {
	view := &canvas.Image{ScaleMode: canvas.ImageScalePixels}
	if lastIndex := len(p.imagePool) - 1; lastIndex >= 0 {
		view = p.imagePool[lastIndex]
		p.imagePool = p.imagePool[:lastIndex]
	}
	view.Image = pixels
	view.Refresh()
	p.images[pixels] = view
	return view
}
