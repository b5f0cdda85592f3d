package imagecache

import (
	"errors"
	"slices"
	"testing"
)

func TestEvictionFollowsSizeAndRecency(t *testing.T) {
	cache := newSizedLRU(10, func(size int) int { return size })
	for _, step := range []struct {
		key      string
		size     int
		expected []string
	}{
		{"a", 3, []string{"a"}},
		{"b", 3, []string{"a", "b"}},
		{"c", 3, []string{"a", "b", "c"}},
		{"a", 3, []string{"b", "c", "a"}},
		{"d", 3, []string{"c", "a", "d"}},
		{"oversized", 99, []string{"d", "oversized"}},
	} {
		_, err := cache.getOrLoad(step.key, func() (int, error) { return step.size, nil })
		if keys := cache.entries.Keys(); err != nil || !slices.Equal(keys, step.expected) {
			t.Fatalf("after %q the keys are %v (%v), expected %v", step.key, keys, err, step.expected)
		}
	}
}

func TestFailedLoadIsRetried(t *testing.T) {
	cache := newSizedLRU(10, func(size int) int { return size })
	failure := errors.New("unreadable")
	if _, err := cache.getOrLoad("a", func() (int, error) { return 0, failure }); !errors.Is(err, failure) {
		t.Fatalf("err is %v, expected %v", err, failure)
	}
	if value, err := cache.getOrLoad("a", func() (int, error) { return 7, nil }); value != 7 || err != nil {
		t.Fatalf("the retry returned %d, %v", value, err)
	}
}
