package store

import (
	"hash/maphash"

	"redline/internal/record"
)

var entryHashSeed = maphash.MakeSeed()

// EntryCache holds decoded queue entries by the hash of their encoding. It is immutable, and may be nil.
type EntryCache map[uint64]*record.QueueEntry

// ListEntriesWithCache is ListEntries that decodes only the entries that previous lacks. It also returns
// the cache for the next call, which shares the entries: they must not be modified.
func (q Queue) ListEntriesWithCache(previous EntryCache) ([]*record.QueueEntry, EntryCache) {
	entries := make([]*record.QueueEntry, 0, len(previous))
	cache := make(EntryCache, len(previous))
	q.entries.scanRaw(q.tx, "", func(_, raw []byte) {
		hash := maphash.Bytes(entryHashSeed, raw)
		entry := previous[hash]
		if entry == nil {
			entry = new(q.entries.decode(q.tx, raw))
		}
		cache[hash] = entry
		entries = append(entries, entry)
	})
	return entries, cache
}
