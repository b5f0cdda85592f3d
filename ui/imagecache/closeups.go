package imagecache

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/semaphore"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/record"
	"redline/ui/scene"
	"redline/ui/task"
)

const (
	// maxCloseupBytes holds two screens of close-ups on a 4K display.
	maxCloseupBytes = 64 << 20
	maxCloseupCount = 512
	// closeupWorkerCount leaves the other cores to the window and to decisions.
	closeupWorkerCount = 2
	// maxStartedCount keeps the workers busy while the UI goroutine, which starts each task, paints a frame.
	maxStartedCount = 8
)

// CloseupRequest describes a close-up of two stored images. An image whose Width is 0 is absent.
type CloseupRequest struct {
	Images [2]record.Image
	// Settings are those of the comparison, whose scaling the boxes refer to.
	Settings compare.Settings
	scene.CloseupSpec
}

func (r CloseupRequest) computeKey() string {
	return fmt.Sprint(r.Images[scene.Before].Hash, "/", r.Images[scene.After].Hash, r.Settings.Fit, r.Settings.Size, r.CloseupSpec)
}

// Closeups renders close-ups in the background, and evicts the least recently used. It belongs to the UI goroutine.
type Closeups struct {
	cache    *Cache
	scope    *task.Scope
	source   Source
	backdrop scene.Backdrop
	onReady  func()
	// rendered holds the zero Closeup for images that cannot be read.
	rendered  *sizedLRU[scene.Closeup]
	pending   []CloseupRequest
	rendering map[string]bool
	workers   *semaphore.Weighted
}

// NewCloseups returns an empty cache, which calls onReady after rendering each close-up.
func (c *Cache) NewCloseups(scope *task.Scope, source Source, backdrop scene.Backdrop, onReady func()) *Closeups {
	rendered := newSizedLRU(maxCloseupBytes, scene.Closeup.MemorySize)
	rendered.entries.Resize(maxCloseupCount)
	return &Closeups{
		cache: c, scope: scope, source: source, backdrop: backdrop, onReady: onReady,
		rendered: rendered, rendering: map[string]bool{}, workers: semaphore.NewWeighted(closeupWorkerCount),
	}
}

// Get returns the close-up for request if it is rendered.
func (c *Closeups) Get(request CloseupRequest) (scene.Closeup, bool) {
	return c.rendered.getCached(request.computeKey())
}

// SetPending replaces the requests that wait to be rendered, in order of urgency.
func (c *Closeups) SetPending(requests []CloseupRequest) {
	c.pending = slices.Clone(requests)
	c.renderPending()
}

func (c *Closeups) renderPending() {
	for len(c.pending) > 0 && len(c.rendering) < maxStartedCount {
		request := c.pending[0]
		c.pending = c.pending[1:]
		key := request.computeKey()
		if _, isRendered := c.rendered.getCached(key); isRendered || c.rendering[key] {
			continue
		}
		c.rendering[key] = true
		task.Run(c.scope, func(ctx context.Context) (scene.Closeup, error) {
			if err := c.workers.Acquire(ctx, 1); err != nil {
				return scene.Closeup{}, err
			}
			defer c.workers.Release(1)
			return c.renderCloseup(request)
		}, func(closeup scene.Closeup, _ error) {
			// The viewer reports the error when the shot is opened.
			c.rendered.addEntry(key, closeup)
			delete(c.rendering, key)
			c.onReady()
			c.renderPending()
		})
	}
}

// renderCloseup adds the images to the cache, where the next occurrence on the shot and the viewer find them.
func (c *Closeups) renderCloseup(request CloseupRequest) (scene.Closeup, error) {
	var images [2]*raster.Image
	for side, stored := range request.Images {
		if stored.Width == 0 {
			continue
		}
		var err error
		images[side], err = c.cache.loadImage(c.source, stored)
		if err != nil {
			return scene.Closeup{}, err
		}
	}
	switch before, after := images[scene.Before], images[scene.After]; {
	case before == nil && after == nil:
		return scene.Closeup{}, ErrNoImage
	case before != nil && after != nil:
		var err error
		images[scene.Before], images[scene.After], err = compare.ScalePair(before, after, request.Settings)
		if err != nil {
			return scene.Closeup{}, err
		}
	}
	return request.Draw(images, c.backdrop), nil
}
