// Package imagecache caches decoded images, scenes and thumbnails.
package imagecache

import (
	"errors"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/parallel"
	"redline/internal/record"
	"redline/ui/scene"
)

// Scenes share their pixels with the cached images, so the two limits mostly overlap.
const (
	maxImageBytes = 160 << 20
	maxSceneBytes = 256 << 20
)

// ErrNoImage is returned for a SceneRequest in which both images are absent.
var ErrNoImage = errors.New("there is no image to show")

// Source reads stored images.
type Source interface {
	ReadImageFile(record.Image) (compare.File, error)
}

// SceneRequest holds the inputs of a scene. An image whose Width is 0 is absent.
type SceneRequest struct {
	Images   [2]record.Image
	Labels   [2]string
	Settings compare.Settings
	// Result is the stored result of comparing Images with Settings, or nil if there is none.
	Result *compare.Result
}

// Key returns a string that is equal for equal requests.
func (r SceneRequest) Key() string { return string(record.ComputeKey(r)) }

// Cache holds decoded images and scenes, and evicts the least recently used. It is safe for concurrent use.
type Cache struct {
	images *sizedLRU[*raster.Image]
	scenes *sizedLRU[*scene.Scene]
}

// New returns an empty Cache.
func New() *Cache {
	return &Cache{
		images: newSizedLRU(maxImageBytes, (*raster.Image).MemorySize),
		scenes: newSizedLRU(maxSceneBytes, (*scene.Scene).MemorySize),
	}
}

// CachedScene returns the scene for request if it is already loaded.
func (c *Cache) CachedScene(request SceneRequest) (*scene.Scene, bool) {
	return c.scenes.getCached(request.Key())
}

// LoadScene returns the scene for request, decoding its images if necessary.
func (c *Cache) LoadScene(source Source, request SceneRequest) (*scene.Scene, error) {
	return c.scenes.getOrLoad(request.Key(), func() (*scene.Scene, error) {
		var images [2]*raster.Image
		var errs [2]error
		parallel.For(len(images), func(side int) {
			if stored := request.Images[side]; stored.Width > 0 {
				images[side], errs[side] = c.loadImage(source, stored)
			}
		})
		if err := errors.Join(errs[:]...); err != nil {
			return nil, err
		}
		if images == [2]*raster.Image{} {
			return nil, ErrNoImage
		}
		return scene.New(images, request.Labels, request.Settings, request.Result)
	})
}

func (c *Cache) loadImage(source Source, stored record.Image) (*raster.Image, error) {
	return c.images.getOrLoad(string(stored.Hash), func() (*raster.Image, error) {
		return decodeImage(source, stored)
	})
}

func decodeImage(source Source, stored record.Image) (*raster.Image, error) {
	file, err := source.ReadImageFile(stored)
	if err != nil {
		return nil, err
	}
	return file.Decode()
}
