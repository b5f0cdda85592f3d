package store

import (
	"testing"

	"redline/internal/record"
	"redline/internal/shot"
)

func TestUndoRequeuesAnApprovedResultOnlyInItsOwnScope(t *testing.T) {
	for name, test := range map[string]struct {
		isImported, isRunPruned, isResultPruned bool
		// expectedScope is "" if no queue gets the result.
		expectedScope record.Scope
	}{
		"local":                 {expectedScope: record.ScopeCaptures},
		"local, run pruned":     {isRunPruned: true, expectedScope: record.ScopeCaptures},
		"imported":              {isImported: true, expectedScope: record.ScopeImport},
		"imported, run pruned":  {isImported: true, isRunPruned: true},
		"run and result pruned": {isRunPruned: true, isResultPruned: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := New(t.TempDir())
			s.Warn = func(warning string) { t.Error(warning) }
			step := record.Step{Shot: "home", ApprovesResult: true, Imported: test.isImported}
			requireNoError(t, s.Update(func(tx *Tx) {
				run := record.Run{Imported: test.isImported}
				step.Result = tx.AddRun(&run, []record.Result{{Shot: "home"}})[0]
				step.Run = run.ID
				if test.isRunPruned {
					runs.remove(tx, encodeID(run.ID))
				}
				if test.isResultPruned {
					results.remove(tx, string(step.Result))
				}
			}))
			requireNoError(t, applyDecision(s, record.Decision{Action: record.ActionUndo, Steps: []record.Step{step}}))
			expectedShots := map[record.Scope][]shot.Name{test.expectedScope: {"home"}}
			for _, scope := range record.BaselineScopes {
				assertQueuedShots(t, s, scope, expectedShots[scope]...)
			}
		})
	}
}
