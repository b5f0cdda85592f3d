package queue

import (
	"errors"
	"fmt"

	"redline/compare"
	"redline/internal/record"
	"redline/store"
)

// ErrNoRun is returned for a run that never existed, or has been pruned.
var ErrNoRun = errors.New("there is no run")

// Report is a run with its results, worst first.
type Report struct {
	// Verdict counts approved results as passed.
	Verdict compare.Verdict
	Run     record.Run
	Results []Item
	// Note says why the run has fewer results than expected.
	Note string
	// ProposedMasks and ProposedHide are the selectors that a self-check proposes for those keys of the profile.
	ProposedMasks, ProposedHide []string
}

// NewReport sorts items, and returns them as the report of run.
func NewReport(run record.Run, items []Item) Report {
	sortItems(items)
	return Report{Verdict: run.EffectiveVerdict(), Run: run, Results: items, Note: run.Note}
}

// LoadReport returns a stored run as it was evaluated, or the newest run for id 0. In a scope without
// baselines, the newest run is the queue.
func LoadReport(projectStore *store.Store, id record.RunID) (Report, error) {
	var run record.Run
	var items []Item
	err := projectStore.View(func(tx *store.Tx) {
		run, _ = tx.GetRun(id)
		if newest := tx.ListRuns(1); id == 0 && len(newest) > 0 {
			run = newest[0]
		}
		items = listRunItems(tx, run)
	})
	switch {
	case err != nil:
		return Report{}, err
	case run.ID == 0 && id == 0:
		return Report{}, errors.New("there are no runs yet; run `redline check`")
	case run.ID == 0:
		return Report{}, fmt.Errorf("%w %d; `redline runs` lists them", ErrNoRun, id)
	case run.Scope().HasBaselines():
		return NewReport(run, items), nil
	}
	applyPairReviews(projectStore, items)
	report := NewReport(run, items)
	report.Verdict = FindWorstVerdict(items)
	return report, nil
}

func listRunItems(tx *store.Tx, run record.Run) []Item {
	approvals := tx.ListRunApprovals(run.ID)
	keys := tx.ListResultKeys(run.ID)
	items := make([]Item, len(keys))
	for i, key := range keys {
		result := tx.GetResult(key)
		entry := record.QueueEntry{Result: key, Run: run.ID, RunVerdict: result.Verdict, Approval: approvals[result.Shot]}
		if queued, _ := tx.Queue(run.Scope()).GetEntry(result.Shot); queued.Result == key {
			entry.AcceptedChanges = queued.AcceptedChanges
			entry.ExpectedBaseline = queued.ExpectedBaseline
			entry.CaptureOutdated = queued.CaptureOutdated
			entry.Origin = queued.Origin
		}
		items[i] = NewItem(run.Scope(), result, entry)
	}
	attributeApprovals(tx, items)
	return items
}
