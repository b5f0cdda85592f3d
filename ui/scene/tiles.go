package scene

import (
	"image"
	"runtime"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// TileSize is the side of a tile in screen pixels. Tiles are drawn for one zoom and never scaled,
	// so they meet without seams and no texture is ever large.
	TileSize = 256
	// cacheBytes is enough for a few screens of tiles.
	cacheBytes = 128 << 20
)

// Tile is one square of a layer at a zoom.
type Tile struct {
	Layer    *Layer
	Zoom     float64
	Position image.Point
}

// Area returns the tile's bounds in the zoomed layer.
func (t Tile) Area() image.Rectangle {
	return image.Rect(0, 0, TileSize, TileSize).Add(t.Position.Mul(TileSize))
}

// TilesInArea returns the tiles of a layer that an area of the screen touches.
func TilesInArea(layer *Layer, zoom float64, area image.Rectangle) []Tile {
	var tiles []Tile
	area = area.Intersect(image.Rectangle{Max: layer.ScaledSize(zoom)})
	for y := area.Min.Y / TileSize; y*TileSize < area.Max.Y; y++ {
		for x := area.Min.X / TileSize; x*TileSize < area.Max.X; x++ {
			tiles = append(tiles, Tile{layer, zoom, image.Pt(x, y)})
		}
	}
	return tiles
}

type tileKey struct {
	layer    uint64
	zoom     float64
	position image.Point
}

func (t Tile) key() tileKey { return tileKey{t.Layer.id, t.Zoom, t.Position} }

// TileCache renders tiles in the background, and evicts the least recently used.
type TileCache struct {
	backdrop    Backdrop
	onTileReady func()
	cache       *lru.Cache[tileKey, *image.RGBA]

	mutex       sync.Mutex
	pending     []Tile
	drawing     map[tileKey]bool
	workerCount int
}

// NewTileCache returns an empty cache. It calls onTileReady, on another goroutine, after each tile.
func NewTileCache(backdrop Backdrop, onTileReady func()) *TileCache {
	cache, _ := lru.New[tileKey, *image.RGBA](cacheBytes / (4 * TileSize * TileSize)) // fails only for a size of 0
	return &TileCache{backdrop: backdrop, onTileReady: onTileReady, cache: cache, drawing: map[tileKey]bool{}}
}

// GetTile returns a tile's pixels, or nil if they are not drawn yet.
func (t *TileCache) GetTile(tile Tile) *image.RGBA {
	pixels, _ := t.cache.Get(tile.key())
	return pixels
}

// RequestTiles replaces the pending requests with tiles, which is ordered by priority.
func (t *TileCache) RequestTiles(tiles []Tile) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	isCachedOrDrawing := func(tile Tile) bool { return t.cache.Contains(tile.key()) || t.drawing[tile.key()] }
	t.pending = slices.DeleteFunc(slices.Clone(tiles), isCachedOrDrawing)
	for ; t.workerCount < min(len(t.pending), runtime.GOMAXPROCS(0)); t.workerCount++ {
		go t.drawPendingTiles()
	}
}

func (t *TileCache) drawPendingTiles() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for len(t.pending) > 0 {
		tile := t.pending[0]
		t.pending = t.pending[1:]
		t.drawing[tile.key()] = true
		t.mutex.Unlock()
		t.cache.Add(tile.key(), tile.Layer.DrawArea(tile.Area(), tile.Zoom, t.backdrop))
		t.onTileReady()
		t.mutex.Lock()
		delete(t.drawing, tile.key())
	}
	t.pending = nil
	t.workerCount--
}
