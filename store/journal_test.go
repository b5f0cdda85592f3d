package store

import (
	"testing"

	"redline/internal/record"
	"redline/internal/shot"
)

func newTextContent(text string) record.FileContent { return record.FileContent{Text: []byte(text)} }

// newTwoFileDecision returns a store with the files a and b, and a decision that changes both.
func newTwoFileDecision(t *testing.T) (*Store, record.Decision) {
	s := New(t.TempDir())
	var decision record.Decision
	for _, name := range []string{"a", "b"} {
		requireNoError(t, s.replaceFile(name, []byte("old")))
		change := record.FileChange{Path: name, Before: newTextContent("old"), After: newTextContent("new")}
		decision.Steps = append(decision.Steps, record.Step{Shot: shot.Name(name), Changes: []record.FileChange{change}})
	}
	return s, decision
}

// writeJournalEntry leaves the database as a crash during a decision does.
func writeJournalEntry(t *testing.T, s *Store, decision record.Decision) {
	requireNoError(t, s.Update(func(tx *Tx) { tx.putJournalEntry(decision) }))
}

func applyDecision(s *Store, decision record.Decision) error {
	return s.WithWriteLock(func(locked Locked) error { return locked.ApplyDecision(&decision, s.NewDeferredWrites()) })
}

// assertRecoveredState recovers the journal, and then checks the files a and b and the number of decisions.
func assertRecoveredState(t *testing.T, s *Store, expectedA, expectedB string, expectedDecisionCount int) {
	t.Helper()
	requireNoError(t, s.WithReadLock(func() error { return nil }))
	for path, expected := range map[string]string{"a": expectedA, "b": expectedB} {
		if actual, err := s.ReadText(path); string(actual) != expected {
			t.Errorf("%s contains %q (error %v), expected %q", path, actual, err, expected)
		}
	}
	var decisionCount int
	requireNoError(t, s.View(func(tx *Tx) { decisionCount = len(tx.ListDecisions(0)) }))
	if decisionCount != expectedDecisionCount {
		t.Errorf("%d decisions are stored, expected %d", decisionCount, expectedDecisionCount)
	}
}

func TestRecoveryFinishesAnInterruptedDecision(t *testing.T) {
	s, decision := newTwoFileDecision(t)
	writeJournalEntry(t, s, decision)
	requireNoError(t, s.replaceFile("a", []byte("new")))
	assertRecoveredState(t, s, "new", "new", 1)
}

func TestRecoveryKeepsAFileThatWasModifiedAfterTheCrash(t *testing.T) {
	s, decision := newTwoFileDecision(t)
	writeJournalEntry(t, s, decision)
	requireNoError(t, s.replaceFile("b", []byte("external")))
	assertRecoveredState(t, s, "new", "external", 1)
}

func TestADecisionThatCannotBeWrittenIsRolledBack(t *testing.T) {
	s, decision := newTwoFileDecision(t)
	unwritable := record.FileChange{Path: "a/not-a-directory", After: newTextContent("x")}
	decision.Steps = append(decision.Steps, record.Step{Changes: []record.FileChange{unwritable}})
	if applyDecision(s, decision) == nil {
		t.Fatal("writing under a regular file succeeded")
	}
	assertRecoveredState(t, s, "old", "old", 0)
}

func TestADecisionOnAConcurrentlyModifiedFileIsNotRecovered(t *testing.T) {
	s, decision := newTwoFileDecision(t)
	requireNoError(t, s.replaceFile("b", []byte("external")))
	if applyDecision(s, decision) == nil {
		t.Fatal("the decision replaced a file that the store has no copy of")
	}
	assertRecoveredState(t, s, "old", "external", 0)
}
