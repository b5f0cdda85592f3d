package heaplimit

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

func TestTheLimitAlwaysExceedsTheLiveHeap(t *testing.T) {
	const minHeadroom = 16 << 20
	for liveBytes := int64(0); liveBytes < 1<<30; liveBytes += 1 << 20 {
		limit := computeLimit(liveBytes)
		if limit < liveBytes+minHeadroom || liveBytes <= budget-minHeadroom && limit > budget {
			t.Fatalf("the limit for %d live bytes is %d", liveBytes, limit)
		}
	}
}

func TestTheLimitFollowsTheLiveHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	Install()
	collectUntil := func(description string, accepts func(limit int64) bool) {
		for deadline := time.Now().Add(time.Minute); !accepts(debug.SetMemoryLimit(-1)); runtime.GC() {
			if time.Now().After(deadline) {
				t.Fatalf("timed out waiting for a limit %s", description)
			}
		}
	}
	allocation := make([]byte, 2*budget)
	collectUntil("above the allocation", func(limit int64) bool { return limit > 2*budget })
	runtime.KeepAlive(allocation)
	collectUntil("within the budget", func(limit int64) bool { return limit <= budget })
}
