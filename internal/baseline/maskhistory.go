package baseline

import (
	"cmp"
	"slices"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

const (
	// UnusedRunCount is the number of consecutive runs without a covered change after which a mask is unused.
	UnusedRunCount = 20
	// maxHistoryRunCount bounds the search for them. A watcher's runs may each have only one shot.
	maxHistoryRunCount = 200
)

// MaskHistory holds, for each recent run, the results that were compared with a mask.
type MaskHistory struct {
	// NewestRun is the newest run when the history was read.
	NewestRun record.RunID
	store     *store.Store
	// runs is ordered newest first.
	runs [][]*maskSample
}

// maskSample is the part of a result that concerns its masks.
type maskSample struct {
	shot          shot.Name
	applied, used []compare.Mask
}

// LoadMaskHistory reads the recent runs. It omits rechecks, which have no new captures.
func LoadMaskHistory(projectStore *store.Store) (*MaskHistory, error) {
	history := &MaskHistory{store: projectStore}
	err := projectStore.View(func(tx *store.Tx) {
		runs := tx.ListRuns(maxHistoryRunCount)
		if len(runs) < UnusedRunCount {
			return
		}
		history.NewestRun = runs[0].ID
		samplesByKey := map[record.Key]*maskSample{}
		for _, run := range slices.DeleteFunc(runs, func(run record.Run) bool { return run.Source == record.SourceRecheck }) {
			var samples []*maskSample
			for _, key := range tx.ListResultKeys(run.ID) {
				if _, isLoaded := samplesByKey[key]; !isLoaded {
					samplesByKey[key] = newMaskSample(tx.GetResult(key))
				}
				if samplesByKey[key] != nil {
					samples = append(samples, samplesByKey[key])
				}
			}
			history.runs = append(history.runs, samples)
		}
	})
	return history, err
}

// newMaskSample returns nil for a result that has no masks, or whose images were not compared.
func newMaskSample(result record.Result) *maskSample {
	applied := result.EffectiveSettings().Ignore
	wasCompared := result.Baseline.Width > 0 && result.Capture.Width > 0 &&
		!slices.Contains([]compare.Status{compare.Skipped, compare.Stale, compare.Errored}, result.Status)
	if len(applied) == 0 || !wasCompared {
		return nil
	}
	return &maskSample{shot: result.Shot, applied: applied, used: slices.DeleteFunc(slices.Clone(applied), result.IsMaskUnused)}
}

// IsUnused reports whether mask, a mask of the shot name, covered no change in the last UnusedRunCount runs
// that applied it. For a shared mask, a change on any shot counts. An exact change hides nothing else, and is never reported.
func (h *MaskHistory) IsUnused(name shot.Name, mask Mask) bool {
	if mask.IsExact() {
		return false
	}
	boxes := map[shot.Name]compare.Mask{name: mask.Box}
	runCount := 0
	for _, samples := range h.runs {
		wasApplied := false
		for _, sample := range samples {
			if _, isKnown := boxes[sample.shot]; !isKnown && mask.Shared && mask.AppliesTo(sample.shot) {
				boxes[sample.shot], _ = PeekSeal(h.store, sample.shot).ResolveSharedMask(*cmp.Or(mask.Declared, &mask.Box))
			}
			if slices.Contains(sample.used, boxes[sample.shot]) {
				return false
			}
			wasApplied = wasApplied || slices.Contains(sample.applied, boxes[sample.shot])
		}
		if wasApplied {
			runCount++
		}
		if runCount == UnusedRunCount {
			return true
		}
	}
	return false
}
