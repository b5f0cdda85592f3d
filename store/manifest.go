package store

import (
	"strings"

	"redline/internal/record"
)

// manifestDepth gives chunks of about 16, 256 and 4,096 results.
const manifestDepth = 3

// putManifestChunks stores a run's result keys as a tree of chunks, and returns the top ones. The
// chunk boundaries depend only on the shots' names (content-defined chunking), so a change to one
// result leaves the other chunks as an earlier run stored them.
func (tx *Tx) putManifestChunks(keys []record.Key, runResults []record.Result) []record.Key {
	nameHashes := make([]record.Hash, len(runResults))
	for i, result := range runResults {
		nameHashes[i] = record.HashBytes([]byte(result.Shot))
	}
	for depth := 1; depth <= manifestDepth; depth++ {
		chunkKeys := []record.Key{}
		var boundaryHashes []record.Hash
		start := 0
		for i, hash := range nameHashes {
			if i == len(nameHashes)-1 || strings.HasPrefix(string(hash), strings.Repeat("0", depth)) {
				chunkKeys = append(chunkKeys, chunks.intern(tx, keys[start:i+1]))
				boundaryHashes = append(boundaryHashes, hash)
				start = i + 1
			}
		}
		keys = chunkKeys
		nameHashes = boundaryHashes
	}
	return keys
}

// expandManifest returns the result keys under some top chunks.
func (tx *Tx) expandManifest(keys []record.Key) []record.Key {
	for range manifestDepth {
		var children []record.Key
		for _, key := range keys {
			chunk, found := chunks.get(tx, string(key))
			tx.requireIntact(found)
			children = append(children, chunk...)
		}
		keys = children
	}
	return keys
}
