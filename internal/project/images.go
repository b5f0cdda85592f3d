package project

import (
	"fmt"

	"redline/compare"
	"redline/compare/decode"
	"redline/internal/record"
	"redline/store"
)

// Images stores, hashes and compares images through the store's caches. Its methods may be called
// from any goroutine.
type Images struct {
	store  *store.Store
	writes *store.DeferredWrites
}

// LoadFileCache returns the cache entries of some files, for IngestFile.
func (m *Images) LoadFileCache(paths []string) (map[string]store.FileCacheEntry, error) {
	entries := make(map[string]store.FileCacheEntry, len(paths))
	err := m.store.View(func(tx *store.Tx) {
		for _, path := range paths {
			entries[path] = tx.GetFileCacheEntry(path)
		}
	})
	return entries, err
}

// IngestFile stores the image file at path, unless cached shows that it is unchanged.
func (m *Images) IngestFile(path string, cached store.FileCacheEntry) (store.FileCacheEntry, error) {
	entry, err := m.store.IngestFile(path, cached)
	if err == nil && entry != cached {
		m.writes.DeferWrite(func(tx *store.Tx) { tx.PutFileCacheEntry(entry) })
	}
	return entry, err
}

// HashPixels returns a stored image's pixel hash.
func (m *Images) HashPixels(image record.Image) (decode.PixelHash, error) {
	var pixelHash decode.PixelHash
	err := m.store.View(func(tx *store.Tx) { pixelHash = tx.GetPixelHash(image.Hash) })
	if err != nil || pixelHash != "" {
		return pixelHash, err
	}
	file, err := m.store.ReadImageFile(image)
	if err != nil {
		return "", err
	}
	if pixelHash, err = file.HashPixels(); err != nil {
		return "", err
	}
	m.writes.DeferWrite(func(tx *store.Tx) { tx.PutPixelHash(image.Hash, pixelHash) })
	return pixelHash, nil
}

// HaveSamePixels reports whether two stored images have equal pixels. An empty hash equals only itself.
func (m *Images) HaveSamePixels(first, second record.Hash) bool {
	if first == second || first == "" || second == "" {
		return first == second
	}
	firstPixels, err := m.HashPixels(record.Image{Hash: first})
	secondPixels, _ := m.HashPixels(record.Image{Hash: second})
	return err == nil && firstPixels == secondPixels
}

// CompareImages runs the engine on two stored images, unless their hashes are equal or the result is cached.
func (m *Images) CompareImages(baseline, capture record.Image, settings compare.Settings) (compare.Result, error) {
	if baseline.Hash == capture.Hash {
		if err := settings.CheckMasks(baseline.Size()); err != nil {
			return compare.Result{}, fmt.Errorf("%s: %w", capture.Path, err)
		}
		return compare.NewIdenticalResult(capture.Size(), settings), nil
	}
	key := store.ComputeComparisonKey(baseline.Hash, capture.Hash, settings)
	var result compare.Result
	var isCached bool
	err := m.store.View(func(tx *store.Tx) { result, isCached = tx.GetComparison(key) })
	if err != nil || isCached {
		return result, err
	}
	baselineFile, captureFile, err := m.store.ReadImagePair(baseline, capture)
	if err != nil {
		return result, err
	}
	if result, err = compare.DiffFiles(baselineFile, captureFile, settings); err != nil {
		return result, err
	}
	m.writes.DeferWrite(func(tx *store.Tx) { tx.PutComparison(key, result) })
	return result, nil
}

// OpenComparison decodes the images of a result that compared two, and returns that comparison for drawing.
func OpenComparison(projectStore *store.Store, result record.Result) (*compare.Comparison, error) {
	baseline, err := projectStore.DecodeImage(result.Baseline)
	if err != nil {
		return nil, err
	}
	capture, err := projectStore.DecodeImage(result.Capture)
	if err != nil {
		return nil, err
	}
	return compare.RestoreOrCompare(baseline, capture, result.EffectiveSettings(), &result.Result)
}
