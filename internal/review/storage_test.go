package review

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/source"
	"redline/store"
)

func (f fixture) pruneAllRuns() {
	f.Helper()
	_, err := f.service.Storage.PruneRuns(f.Context(), store.Retention{}, func() {})
	f.RequireNoError(err)
}

func TestPruneWaitsForRunInProgress(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Banner: 30})
	f.InitRepository()
	f.WriteFile("baselines/home.png", page{Banner: 40}.PNG())
	for _, origin := range []source.Source{source.Directories{}, source.StoredRun{}, f.resolveBranch("main")} {
		attemptCount := 0
		attemptPrune := func(int, int) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if _, err := f.reopen().service.Storage.PruneRuns(ctx, store.Retention{}, cancel); !errors.Is(err, context.Canceled) {
				t.Errorf("%T: got %v, expected the prune to wait", origin, err)
			}
			attemptCount++
		}
		_, err := f.service.Runs.CheckSource(t.Context(), origin, RunOptions{Progress: attemptPrune})
		f.RequireNoError(err)
		if attemptCount == 0 {
			t.Errorf("%T reported no progress", origin)
		}
	}
}

func TestPruneKeepsComparisonsOfQueuedItems(t *testing.T) {
	f := newFixture(t)
	f.WriteFile("redline.yaml", []byte("fail_pct: 0.5\nignore: [0, 0, 10%, 9]\n"))
	f.WritePair("home", page{}, page{Banner: 30})
	f.checkCaptures()
	f.pruneAllRuns()
	projectConfig, err := f.service.Project.LoadConfig()
	f.RequireNoError(err)
	settings, err := projectConfig.ResolveSettings("home")
	f.RequireNoError(err)
	item := f.loadItem("home")
	key := store.ComputeComparisonKey(item.Baseline.Hash, item.Capture.Hash, settings.Settings)
	var isCached bool
	f.RequireNoError(f.service.Project.Store.View(func(tx *store.Tx) { _, isCached = tx.GetComparison(key) }))
	if !isCached {
		t.Fatal("the comparison is no longer cached")
	}
}

func TestWatchRetriesCaptureAfterStoreError(t *testing.T) {
	f := newFixture(t)
	f.WritePair("home", page{}, page{Banner: 30})
	newerFormatDirectory := filepath.Join(f.Dir, store.LocalDir, "images-v2")
	f.RequireNoError(os.MkdirAll(newerFormatDirectory, 0o777))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var lastReport queue.Report
	f.service.Runs.WatchProject(ctx, WatchOptions{
		OnRun: func(report queue.Report) {
			lastReport = report
			cancel()
		},
		OnError: func(error) {
			// Any event in the capture directory triggers the retry.
			_ = errors.Join(os.Remove(newerFormatDirectory), os.WriteFile(filepath.Join(f.Dir, "captures/event.txt"), nil, 0o666))
		},
	})
	if lastReport.Run.Counts[compare.Changed] != 1 {
		t.Fatalf("got %+v, expected one changed shot", lastReport)
	}
}
