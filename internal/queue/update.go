package queue

import (
	"context"
	"slices"

	"redline/internal/parallel"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// Update is an evaluated run that has not been stored yet.
type Update struct {
	Run     record.Run
	Results []record.Result
	// ModTimes holds the Capture.ModTime of each result.
	ModTimes []int64
	// ReportedBaselines holds the baselines of the machine that wrote an imported report. It is nil for any other run.
	ReportedBaselines map[shot.Name]record.Hash
	// Exhaustive is set if a shot that is not in the run is known to have no capture.
	Exhaustive bool
}

// StoreRun stores a run and, unless it is a recheck, makes its results current in its scope.
func StoreRun(ctx context.Context, snapshot *project.Snapshot, update Update) (Report, error) {
	run, scope := update.Run, update.Run.Scope()
	if !run.UpdatesQueue() {
		if err := snapshot.Writes.UpdateWith(func(tx *store.Tx) { tx.AddRun(&run, update.Results) }); err != nil {
			return Report{}, err
		}
		return LoadReport(snapshot.Store, run.ID)
	}

	items, err := buildItems(snapshot, update)
	if err != nil {
		return Report{}, err
	}
	// A cancelled git command gives an empty origin, which would count as every checkout's.
	if err := ctx.Err(); err != nil {
		return Report{}, err
	}
	err = snapshot.Writes.UpdateWith(func(tx *store.Tx) {
		// An import that follows other work starts a new review. One that follows an import extends it.
		replacesQueue := scope == record.ScopeImport && FindActiveScope(tx) != scope
		for i, key := range tx.AddRun(&run, update.Results) {
			items[i].Entry.Result = key
			items[i].Entry.Run = run.ID
			items[i].Entry.RunVerdict = items[i].Verdict
			putItem(tx, items[i])
		}
		if replacesQueue || update.Exhaustive {
			deleteOtherEntries(tx, run, replacesQueue)
		}
	})
	return NewReport(run, items), err
}

// buildItems returns the items of an update's results, whose entries keep what still applies of those in the queue.
func buildItems(snapshot *project.Snapshot, update Update) ([]Item, error) {
	// batchSize bounds the previous results that are in memory at once.
	const batchSize = 512
	scope := update.Run.Scope()
	tracker := newProvenanceTracker(snapshot, update)
	items := make([]Item, len(update.Results))
	for start := 0; start < len(items); start += batchSize {
		batch := items[start:min(start+batchSize, len(items))]
		err := snapshot.Store.View(func(tx *store.Tx) {
			for i := range batch {
				batch[i], _ = findItem(tx, scope, update.Results[start+i].Shot)
			}
		})
		if err != nil {
			return nil, err
		}
		parallel.For(len(batch), func(i int) {
			result := update.Results[start+i]
			batch[i] = NewItem(scope, result, tracker.buildEntry(batch[i], result, update.ModTimes[start+i]))
		})
	}
	return items, nil
}

// deleteOtherEntries deletes the entries that run has not replaced: all of them if replacesQueue is set,
// and otherwise those that it would have included.
func deleteOtherEntries(tx *store.Tx, run record.Run, replacesQueue bool) {
	stored := tx.Queue(run.Scope())
	for _, name := range stored.ListShots(0) {
		entry, _ := stored.GetEntry(name)
		if entry.Run != run.ID && (replacesQueue || wouldHaveIncluded(tx, run, name, entry.Run)) {
			stored.DeleteEntry(name)
		}
	}
}

// wouldHaveIncluded reports whether an exhaustive run would hold the shot name, from the run previousID, if that still had a capture.
func wouldHaveIncluded(tx *store.Tx, run record.Run, name shot.Name, previousID record.RunID) bool {
	variant := name.Variant()
	if !run.Shard.ContainsShot(name) || !run.IncludesVariant(variant) || slices.Contains(run.UncheckedVariants, variant.Label()) {
		return false
	}
	// The browser's shots are in no directory, and a directory's are on no site.
	previousRun, _ := tx.GetRun(previousID)
	return (previousRun.Source == record.SourceCapture) == (run.Source == record.SourceCapture)
}

// PlanReplacement returns the write that gives an item a new result for the same capture.
func PlanReplacement(snapshot *project.Snapshot, item Item, result record.Result) func(*store.Tx) {
	entry := mergeEntry(snapshot.Images, item, result, item.Entry.CaptureModTime)
	return func(tx *store.Tx) {
		// A check may have brought a newer capture meanwhile.
		if current, _ := tx.Queue(item.Scope).GetEntry(item.Shot); current.Result == item.Key() {
			entry.Result = tx.AddResult(result)
			putItem(tx, NewItem(item.Scope, result, entry))
		}
	}
}

// RemoveItem takes an item out of its queue, unless a check has replaced it meanwhile.
func RemoveItem(tx *store.Tx, item Item) {
	if current, _ := tx.Queue(item.Scope).GetEntry(item.Shot); current.Result == item.Key() {
		tx.Queue(item.Scope).DeleteEntry(item.Shot)
	}
}
