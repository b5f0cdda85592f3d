package store

import (
	"fmt"
	"reflect"
	"testing"

	"redline/internal/record"
	"redline/internal/shot"
)

func newCreatingSteps(prefix string, count int) (steps []record.Step) {
	for i := range count {
		name := fmt.Sprint(prefix, "-", i)
		change := record.FileChange{Path: name, After: newTextContent(name)}
		steps = append(steps, record.Step{Shot: shot.Name(name), Changes: []record.FileChange{change}})
	}
	return steps
}

func TestRecoveryKeepsTheRemainingStepsOfADecisionInOrder(t *testing.T) {
	s := New(t.TempDir())
	for i, stepCount := range []int{3*stepsPerRecord + 1, 2, stepsPerRecord, stepsPerRecord + 1, stepsPerRecord + 2} {
		steps := newCreatingSteps(fmt.Sprint("decision", i), stepCount)
		writeJournalEntry(t, s, record.Decision{Steps: steps})
		// A file that the user wrote after the crash drops its step, which may leave a record over.
		requireNoError(t, s.replaceFile(string(steps[0].Shot), []byte("edited")))
		requireNoError(t, s.WithReadLock(func() error { return nil }))
		var actual []record.Step
		requireNoError(t, s.View(func(tx *Tx) { actual = tx.ListSteps(tx.PeekUndo().ID) }))
		if !reflect.DeepEqual(actual, steps[1:]) || !s.IsRegularFile(string(steps[stepCount-1].Shot)) {
			t.Fatalf("got %d steps, expected %d in their order, with their files", len(actual), stepCount-1)
		}
	}
}

func TestADiscardedJournalEntryLeavesNoSteps(t *testing.T) {
	s := New(t.TempDir())
	writeJournalEntry(t, s, record.Decision{Steps: newCreatingSteps("shot", 2*stepsPerRecord+1)})
	requireNoError(t, s.Update(func(tx *Tx) {
		tx.discardJournalEntry()
		if entry, found := tx.getJournalEntry(); found || len(entry.Steps) > 0 {
			t.Errorf("got %d steps, expected no entry", len(entry.Steps))
		}
	}))
}
