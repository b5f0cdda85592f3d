// Package heaplimit paces the garbage collector of a command. Decoding images allocates quickly, so a
// small heap is collected rarely, and that of a large project often enough to stay within a budget.
package heaplimit

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// budget leaves room below 100 MB for the program's code and the database's mapped pages.
	budget = 72 << 20
	// slack is the most by which the limit differs from twice the live heap, which is Go's default.
	slack = 40 << 20
)

// Install starts pacing, unless the environment configures the garbage collector.
var Install = sync.OnceFunc(func() {
	if !isConfiguredByEnvironment() {
		updateLimit()
		debug.SetGCPercent(-1)
	}
})

// updateLimit sets the memory limit, and schedules itself for the end of the next collection. A fixed
// limit would make the collector run continuously once very large images exceed it.
func updateLimit() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	debug.SetMemoryLimit(computeLimit(int64(samples[0].Value.Uint64())))
	runAfterCollection(updateLimit)
}

func isConfiguredByEnvironment() bool {
	return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != ""
}

// runAfterCollection calls callback once, after the next garbage collection.
func runAfterCollection(callback func()) {
	// An object with a pointer has an allocation of its own, so the next collection frees it.
	runtime.AddCleanup(new(*byte), func(struct{}) { callback() }, struct{}{})
}

func computeLimit(liveBytes int64) int64 {
	return min(max(budget, 2*liveBytes-slack), 2*liveBytes+slack)
}
