package store

import (
	"iter"
	"strings"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
)

var (
	runs    = table[record.Run]("runs")
	results = table[record.Result]("results")
	// A manifest lists a run's top chunks, and a chunk lists smaller chunks or results.
	manifests = table[[]record.Key]("manifests")
	chunks    = table[[]record.Key]("chunks")
	// runApprovals holds the approval of a result, by run and shot.
	runApprovals = table[runApproval]("overrides")
)

type runApproval struct {
	Decision record.DecisionID `json:"decision"`
	Verdict  compare.Verdict   `json:"verdict"`
}

// intern stores value under the key of its content.
func (t table[T]) intern(tx *Tx, value T) record.Key {
	key, encoded := record.EncodeWithKey(value)
	t.putRaw(tx, string(key), encoded)
	return key
}

// AddRun stores a run with its results, and sets its ID, verdict and counts. It returns the results' keys.
func (tx *Tx) AddRun(run *record.Run, runResults []record.Result) []record.Key {
	run.ID = record.RunID(runs.nextSequence(tx))
	run.Summarize(runResults)
	keys := make([]record.Key, len(runResults))
	for i, result := range runResults {
		keys[i] = tx.AddResult(result)
	}
	runs.put(tx, encodeID(run.ID), *run)
	manifests.put(tx, encodeID(run.ID), tx.putManifestChunks(keys, runResults))
	return keys
}

// AddResult stores a result.
func (tx *Tx) AddResult(result record.Result) record.Key { return results.intern(tx, result) }

// hasResult is false for a result that was pruned while it was on screen, which a step may still name.
func (tx *Tx) hasResult(key record.Key) bool { return results.getRaw(tx, string(key)) != nil }

// GetResult returns a stored result. A missing one is damage.
func (tx *Tx) GetResult(key record.Key) record.Result {
	stored, found := storedResults.get(tx, string(key))
	tx.requireIntact(found)
	return stored.upgrade()
}

// GetRun returns the run with an ID.
func (tx *Tx) GetRun(id record.RunID) (record.Run, bool) { return runs.get(tx, encodeID(id)) }

// ListRuns returns up to limit runs, newest first; all if limit is 0.
func (tx *Tx) ListRuns(limit int) []record.Run { return runs.listNewest(tx, limit) }

// ListResultKeys returns the keys of a run's results.
func (tx *Tx) ListResultKeys(id record.RunID) []record.Key {
	manifest, _ := manifests.get(tx, encodeID(id))
	return tx.expandManifest(manifest)
}

// ListRunApprovals returns, by shot, the decisions that approved a run's results.
func (tx *Tx) ListRunApprovals(id record.RunID) map[shot.Name]record.DecisionID {
	decisionIDs := map[shot.Name]record.DecisionID{}
	runApprovals.scan(tx, encodeID(id), func(key string, approval runApproval) {
		decisionIDs[shot.Name(strings.TrimPrefix(key, encodeID(id)))] = approval.Decision
	})
	return decisionIDs
}

// setRunApproval records that a decision approved a step's result, or withdraws that if decision is 0.
// A step with no RunVerdict leaves the run's open counts as they are.
func (tx *Tx) setRunApproval(step record.Step, decision record.DecisionID) {
	run, found := tx.GetRun(step.Run)
	if !found {
		return
	}
	key := encodeID(run.ID) + string(step.Shot)
	if previous, found := runApprovals.get(tx, key); found {
		run.OpenCounts[previous.Verdict]++
		runApprovals.remove(tx, key)
	}
	if decision != 0 {
		run.OpenCounts[step.RunVerdict]--
		runApprovals.put(tx, key, runApproval{Decision: decision, Verdict: step.RunVerdict})
	}
	delete(run.OpenCounts, "")
	runs.put(tx, encodeID(run.ID), run)
}

// IterateRuns yields the runs, newest first.
func (tx *Tx) IterateRuns() iter.Seq[record.Run] { return runs.iterateBackward(tx) }
