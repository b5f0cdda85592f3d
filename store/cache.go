package store

import (
	"redline/compare"
	"redline/compare/decode"
	"redline/internal/record"
)

// These tables are caches: their contents can be computed again from the images.
var (
	comparisons = table[compare.Result]("comparisons")
	fileCache   = table[FileCacheEntry]("sightings")
	pixelHashes = table[decode.PixelHash]("pixels")
)

// ComputeComparisonKey returns the cache key of the engine's result for two images.
func ComputeComparisonKey(baseline, capture record.Hash, settings compare.Settings) record.Key {
	return record.ComputeKey(struct {
		Engine   int              `json:"Engine"`
		Baseline record.Hash      `json:"Baseline"`
		Capture  record.Hash      `json:"Capture"`
		Settings compare.Settings `json:"Settings"`
	}{compare.Version, baseline, capture, settings})
}

// GetComparison returns a cached result of the engine.
func (tx *Tx) GetComparison(key record.Key) (compare.Result, bool) {
	return comparisons.get(tx, string(key))
}

// PutComparison caches a result of the engine.
func (tx *Tx) PutComparison(key record.Key, result compare.Result) {
	comparisons.put(tx, string(key), result)
}

// GetFileCacheEntry returns the state of the file at path when it was last read.
func (tx *Tx) GetFileCacheEntry(path string) FileCacheEntry {
	entry, _ := fileCache.get(tx, path)
	return entry
}

// PutFileCacheEntry records the state of a file that was read.
func (tx *Tx) PutFileCacheEntry(entry FileCacheEntry) { fileCache.put(tx, entry.Path, entry) }

// GetPixelHash returns a stored image's pixel hash, or "" if that is not cached.
func (tx *Tx) GetPixelHash(hash record.Hash) decode.PixelHash {
	pixelHash, _ := pixelHashes.get(tx, string(hash))
	return pixelHash
}

// PutPixelHash caches a stored image's pixel hash.
func (tx *Tx) PutPixelHash(hash record.Hash, pixelHash decode.PixelHash) {
	pixelHashes.put(tx, string(hash), pixelHash)
}
