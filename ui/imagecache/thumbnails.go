package imagecache

import (
	"context"
	"image"
	"image/draw"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"redline/compare"
	"redline/internal/record"
	"redline/ui/scene"
	"redline/ui/task"
)

const (
	maxThumbnailCount = 600
	// maxPendingCount is about one screen of rows. Older requests are for rows that were scrolled past.
	maxPendingCount = 32
)

// ThumbnailRequest describes a thumbnail of the area around Box or, if Box is empty, of the image's top.
type ThumbnailRequest struct {
	Image record.Image
	Box   image.Rectangle
	// Masked tints Box as an ignore region.
	Masked bool
	// Size is in screen pixels.
	Size    image.Point
	MaxZoom float64
}

// Thumbnails renders one thumbnail at a time, so that it never delays the current shot, and evicts
// the least recently used. It belongs to the UI goroutine.
type Thumbnails struct {
	cache    *Cache
	scope    *task.Scope
	source   Source
	backdrop scene.Backdrop
	onReady  func()
	// rendered holds nil for an image that cannot be read.
	rendered  *lru.Cache[ThumbnailRequest, *image.RGBA]
	pending   []ThumbnailRequest
	rendering bool
}

// NewThumbnails returns an empty thumbnail cache, which calls onReady after rendering each thumbnail.
func (c *Cache) NewThumbnails(scope *task.Scope, source Source, backdrop scene.Backdrop, onReady func()) *Thumbnails {
	rendered, _ := lru.New[ThumbnailRequest, *image.RGBA](maxThumbnailCount) // fails only for a size of 0
	return &Thumbnails{cache: c, scope: scope, source: source, backdrop: backdrop, onReady: onReady, rendered: rendered}
}

// GetOrRequest returns the thumbnail for request, or schedules its rendering and returns nil.
func (t *Thumbnails) GetOrRequest(request ThumbnailRequest) *image.RGBA {
	pixels, found := t.rendered.Get(request)
	if !found && request.Image.Width > 0 && !slices.Contains(t.pending, request) {
		t.pending = t.pending[max(len(t.pending)-maxPendingCount, 0):]
		t.pending = append(t.pending, request)
		t.renderNext()
	}
	return pixels
}

func (t *Thumbnails) renderNext() {
	if t.rendering || len(t.pending) == 0 {
		return
	}
	t.rendering = true
	request := t.pending[0]
	task.Run(t.scope, func(context.Context) (*image.RGBA, error) {
		return t.renderThumbnail(request)
	}, func(pixels *image.RGBA, _ error) {
		t.rendered.Add(request, pixels)
		t.rendering = false
		t.pending = slices.DeleteFunc(t.pending, func(other ThumbnailRequest) bool { return other == request })
		t.onReady()
		t.renderNext()
	})
}

// renderThumbnail reads the image cache but does not add to it, which could evict the current shot.
func (t *Thumbnails) renderThumbnail(request ThumbnailRequest) (*image.RGBA, error) {
	decoded, found := t.cache.images.getCached(string(request.Image.Hash))
	if !found {
		var err error
		decoded, err = decodeImage(t.source, request.Image)
		if err != nil {
			return nil, err
		}
	}
	pixels, box := scene.NewLayer(decoded).DrawThumbnail(request.Box, request.Size, request.MaxZoom, t.backdrop)
	if request.Masked {
		tint := image.NewUniform(compare.MaskColor.WithAlpha(0x70).NRGBA())
		draw.Draw(pixels, box, tint, image.Point{}, draw.Over)
	}
	return pixels, nil
}
