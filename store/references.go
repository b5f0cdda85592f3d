package store

import (
	"cmp"
	"fmt"
	"slices"

	"redline/internal/record"
)

// imageReference is a record's use of a stored image.
type imageReference struct {
	hash record.Hash
	// describe names the use for a person. It is nil if the record is valid without the image.
	describe func() string
}

// referenceWalker visits what is reachable from the database's records, for prune and verify.
// A record that is missing or does not match its key is damage.
type referenceWalker struct {
	tx         *Tx
	visitImage func(imageReference)
	// visitResult, if set, is called once for each result.
	visitResult func(record.Result)
	// reached holds the keys of the results and chunks that have been visited.
	reached map[record.Key]bool
}

func (w *referenceWalker) addImage(hash record.Hash, describe func() string) {
	if hash != "" {
		w.visitImage(imageReference{hash: hash, describe: describe})
	}
}

// walkHistory visits what baseline history, undo and a model's advice refer to.
func (w *referenceWalker) walkHistory() {
	versions.scan(w.tx, "", func(name string, history []record.BaselineVersion) {
		for _, version := range history {
			w.addImage(version.Hash, func() string { return "a version of the baseline of " + name })
		}
	})
	decisions.scan(w.tx, "", func(key string, decision record.Decision) {
		w.tx.requireIntact(decisionSteps.getRaw(w.tx, key) != nil)
		decisionSteps.scan(w.tx, key, func(_ string, steps []record.Step) { w.walkSteps(steps, decision.ID) })
	})
	if interrupted, found := w.tx.getJournalEntry(); found {
		w.walkSteps(interrupted.Steps, 0)
	}
	for _, id := range slices.Concat(undoStack.listNewest(w.tx, 0), redoStack.listNewest(w.tx, 0)) {
		w.tx.requireIntact(decisions.getRaw(w.tx, encodeID(id)) != nil)
	}
	for _, scope := range record.BaselineScopes {
		for _, advice := range w.tx.Queue(scope).ListAdvice() {
			w.addImage(advice.Baseline, nil)
			w.addImage(advice.Capture, nil)
		}
	}
}

func (w *referenceWalker) walkSteps(steps []record.Step, id record.DecisionID) {
	for _, step := range steps {
		for _, change := range step.Changes {
			w.addImage(change.Before.Image, func() string { return fmt.Sprintf("%s before decision %d", change.Path, id) })
			w.addImage(change.After.Image, func() string { return fmt.Sprintf("%s after decision %d", change.Path, id) })
		}
		w.addImage(step.Before.Hash, nil)
		w.addImage(step.After.Hash, nil)
		if step.ExpectedBaseline != nil {
			w.addImage(*step.ExpectedBaseline, nil)
		}
		if w.tx.hasResult(step.Result) {
			w.walkResult(step.Result, step.Run)
		}
		if step.Superseded != nil && w.tx.hasResult(step.Superseded.Result) {
			w.walkResult(step.Superseded.Result, step.Superseded.Run)
		}
	}
}

// walkQueues visits the queued results. It returns the keys of the entries' recent results, whose
// images are not needed: only their regions are read.
func (w *referenceWalker) walkQueues() (recentResultKeys []record.Key) {
	for _, scope := range record.BaselineScopes {
		for _, entry := range w.tx.Queue(scope).ListEntries() {
			w.walkResult(entry.Result, entry.Run)
			w.addImage(entry.CaptureHash, nil)
			w.addImage(entry.ExpectedBaseline, nil)
			recentResultKeys = append(recentResultKeys, entry.RecentResultKeys...)
		}
	}
	return recentResultKeys
}

func (w *referenceWalker) walkRun(id record.RunID) {
	manifest, found := manifests.get(w.tx, encodeID(id))
	w.tx.requireIntact(found)
	w.walkChunks(manifest, manifestDepth, id)
}

// walkChunks visits some chunks or, at depth 0, results.
func (w *referenceWalker) walkChunks(keys []record.Key, depth int, run record.RunID) {
	for _, key := range keys {
		if depth == 0 {
			w.walkResult(key, run)
		} else if !w.reached[key] {
			w.reached[key] = true
			w.walkChunks(chunks.getInterned(w.tx, key), depth-1, run)
		}
	}
}

func (w *referenceWalker) walkResult(key record.Key, run record.RunID) {
	if w.reached[key] {
		return
	}
	w.reached[key] = true
	result := results.getInterned(w.tx, key)
	for _, image := range []record.Image{result.Capture, result.Baseline} {
		w.addImage(image.Hash, func() string { return fmt.Sprintf("%s in run %d", cmp.Or(image.Path, string(result.Shot)), run) })
	}
	if w.visitResult != nil {
		w.visitResult(result)
	}
}

// getInterned returns a record that is stored under the key of its content, which it checks.
func (t table[T]) getInterned(tx *Tx, key record.Key) T {
	encoded := t.getRaw(tx, string(key))
	tx.requireIntact(record.Key(record.HashBytes(encoded)[:record.KeyLength]) == key)
	return t.decode(tx, encoded)
}
