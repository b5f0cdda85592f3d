package heaplimit

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
)

func readGCPercent() uint64 {
	samples := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func TestTheFirstCollectionLowersTheGCPercent(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	InstallForOneComparison()
	if percent := readGCPercent(); percent != initialGCPercent && percent != laterGCPercent {
		t.Fatalf("the GC percent is %d, expected %d", percent, initialGCPercent)
	}
	for collectionCount := 0; readGCPercent() != laterGCPercent; collectionCount++ {
		if collectionCount == 10_000 {
			t.Fatalf("the GC percent is still %d, expected %d", readGCPercent(), laterGCPercent)
		}
		runtime.GC()
	}
}
