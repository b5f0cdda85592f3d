package imagecache

import (
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"redline/ui/task"
)

const (
	minEntryCount = 2
	maxEntryCount = 64
)

// sizedLRU evicts the least recently used values while they exceed maxBytes, but always keeps
// minEntryCount of them. It is safe for concurrent use.
type sizedLRU[T any] struct {
	maxBytes int
	sizeOf   func(T) int
	loads    singleflight.Group

	mutex     sync.Mutex
	entries   *simplelru.LRU[string, T]
	usedBytes int
}

func newSizedLRU[T any](maxBytes int, sizeOf func(T) int) *sizedLRU[T] {
	cache := &sizedLRU[T]{maxBytes: maxBytes, sizeOf: sizeOf}
	onEvict := func(_ string, value T) { cache.usedBytes -= sizeOf(value) }
	cache.entries, _ = simplelru.NewLRU(maxEntryCount, onEvict) // fails only for a size of 0
	return cache
}

func (c *sizedLRU[T]) getCached(key string) (T, bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.entries.Get(key)
}

// getOrLoad calls load at most once for concurrent requests of one key. Errors are not cached.
func (c *sizedLRU[T]) getOrLoad(key string, load func() (T, error)) (T, error) {
	result, err, _ := c.loads.Do(key, func() (any, error) {
		if value, found := c.getCached(key); found {
			return value, nil
		}
		value, err := task.CatchPanic(load)
		if err == nil {
			c.addEntry(key, value)
		}
		return value, err
	})
	value, _ := result.(T)
	return value, err
}

func (c *sizedLRU[T]) addEntry(key string, value T) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries.Add(key, value)
	c.usedBytes += c.sizeOf(value)
	for c.usedBytes > c.maxBytes && c.entries.Len() > minEntryCount {
		c.entries.RemoveOldest()
	}
}
