package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"

	"redline/internal/fileretry"
	"redline/internal/record"
)

// journalEntry is a decision whose files are being written.
type journalEntry struct {
	Decision record.Decision `json:"decision"`
	// Steps is stored here only in format 1, and otherwise under the ID that the decision will get.
	Steps []record.Step `json:"steps,omitempty"`
}

var journal = table[journalEntry]("journal")

const journalKey = "pending"

func (tx *Tx) putJournalEntry(decision record.Decision) {
	journal.put(tx, journalKey, journalEntry{Decision: decision})
	tx.putSteps(tx.peekNextDecisionID(), decision.Steps)
}

func (tx *Tx) getJournalEntry() (entry journalEntry, found bool) {
	entry, found = journal.get(tx, journalKey)
	entry.Steps = append(entry.Steps, tx.ListSteps(tx.peekNextDecisionID())...)
	return entry, found
}

// discardJournalEntry removes the entry of a decision that was rolled back.
func (tx *Tx) discardJournalEntry() {
	journal.remove(tx, journalKey)
	tx.removeSteps(tx.peekNextDecisionID(), 0)
}

// peekNextDecisionID is stable while the journal has an entry, because no other decision can be added.
func (tx *Tx) peekNextDecisionID() record.DecisionID {
	return record.DecisionID(decisions.lastSequence(tx) + 1)
}

// Locked is a store whose baselines and seals no other process is reading or changing.
type Locked struct{ *Store }

// WithWriteLock runs work under the exclusive project lock, after finishing any decision that a crash interrupted.
func (s *Store) WithWriteLock(work func(Locked) error) error {
	return s.withProjectLock(exclusive, func() error {
		locked := Locked{s}
		if err := locked.recoverJournal(); err != nil {
			return err
		}
		return work(locked)
	})
}

// WithReadLock runs work while no decision is partly applied. Other readers may run meanwhile.
func (s *Store) WithReadLock(work func() error) error {
	needsRecovery := false
	err := s.withProjectLock(shared, func() error {
		err := s.View(func(tx *Tx) { needsRecovery = journal.getRaw(tx, journalKey) != nil })
		if err != nil || needsRecovery {
			return err
		}
		return work()
	})
	if err == nil && needsRecovery {
		return s.WithWriteLock(func(Locked) error { return work() })
	}
	return err
}

// ApplyDecision writes a decision's files, stores it, and sets its ID. If a file cannot be written, it
// restores those that were. It makes writes before it journals the decision.
func (l Locked) ApplyDecision(decision *record.Decision, writes *DeferredWrites) error {
	changes := listChanges(decision.Steps)
	if err := l.syncImages(changes); err != nil {
		return err
	}
	if err := writes.UpdateWith(func(tx *Tx) { tx.putJournalEntry(*decision) }); err != nil {
		return err
	}
	return l.finishDecision(decision, changes, nil)
}

// syncImages makes the images on both sides of some changes durable.
func (l Locked) syncImages(changes []record.FileChange) error {
	pathsByHash := map[record.Hash]string{}
	for _, change := range changes {
		pathsByHash[change.Before.Image] = change.Path
		pathsByHash[change.After.Image] = change.Path
	}
	delete(pathsByHash, "")
	imagePaths := make([]string, len(pathsByHash))
	err := forEachParallel(slices.Collect(maps.Keys(pathsByHash)), func(i int, hash record.Hash) error {
		if err := l.syncImage(hash); err != nil {
			return fmt.Errorf("%s: %w", pathsByHash[hash], err)
		}
		imagePaths[i] = getImagePath(hash)
		return nil
	})
	if err != nil {
		return err
	}
	return l.syncParentDirectories(imagePaths...)
}

// finishDecision makes the remaining changes of a journalled decision, and stores it. On failure it
// rolls back those and the changes in applied.
func (l Locked) finishDecision(decision *record.Decision, remaining, applied []record.FileChange) error {
	newlyApplied, err := l.writeChanges(remaining)
	if err != nil {
		return l.rollBack(slices.Concat(applied, newlyApplied), err)
	}
	err = l.Update(func(tx *Tx) {
		tx.addDecision(decision)
		journal.remove(tx, journalKey)
	})
	if err != nil {
		return fmt.Errorf("%w; the decision's files are written, and it will be recorded once the database is writable", err)
	}
	return nil
}

func (l Locked) rollBack(applied []record.FileChange, writeErr error) error {
	reversed := slices.DeleteFunc(record.ReverseChanges(applied), func(change record.FileChange) bool {
		return !l.HasContent(change.Path, change.Before)
	})
	if _, err := l.writeChanges(reversed); err != nil {
		return writeErr // the journal entry stays, and the next use of the project tries again
	}
	return errors.Join(writeErr, l.Update((*Tx).discardJournalEntry))
}

func (l Locked) recoverJournal() error {
	var entry journalEntry
	var isInterrupted bool
	err := l.View(func(tx *Tx) { entry, isInterrupted = tx.getJournalEntry() })
	if err != nil || !isInterrupted {
		return err
	}
	l.removeTemporaryFiles(listChanges(entry.Steps))
	decision := entry.Decision
	// A file that has been changed since the crash is the user's, and its step is dropped.
	decision.Steps = slices.DeleteFunc(entry.Steps, func(step record.Step) bool {
		return slices.ContainsFunc(step.Changes, func(change record.FileChange) bool {
			return !l.HasContent(change.Path, change.Before) && !l.HasContent(change.Path, change.After)
		})
	})
	var remaining, applied []record.FileChange
	for _, change := range listChanges(decision.Steps) {
		if l.HasContent(change.Path, change.After) {
			applied = append(applied, change)
		} else {
			remaining = append(remaining, change)
		}
	}
	if err := l.finishDecision(&decision, remaining, applied); err != nil {
		return err
	}
	l.warn("A decision (%s) was interrupted, and is now finished.", decision.Action)
	return nil
}

// removeTemporaryFiles removes what a crash left beside some files, before git can commit it with them.
func (l Locked) removeTemporaryFiles(changes []record.FileChange) {
	_ = l.withRoot(func(root *os.Root) error { // a temporary file that stays is harmless, and a prune tries again
		for _, directory := range listParentDirectories(listPaths(changes)) {
			entries, _ := fs.ReadDir(root.FS(), directory)
			for _, entry := range entries {
				if isTemporaryPath(entry.Name()) {
					_ = root.Remove(path.Join(directory, entry.Name()))
				}
			}
		}
		return nil
	})
}

func listChanges(steps []record.Step) []record.FileChange {
	var changes []record.FileChange
	for _, step := range steps {
		changes = append(changes, step.Changes...)
	}
	return changes
}

func listPaths(changes []record.FileChange) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// writeChanges returns the changes that it made. It stages every file before it replaces any, so a
// full disk stops it with nothing to roll back.
func (l Locked) writeChanges(changes []record.FileChange) (applied []record.FileChange, err error) {
	stagedPaths := make([]string, len(changes))
	isApplied := make([]bool, len(changes))
	err = l.withRoot(func(root *os.Root) error {
		err := forEachParallel(changes, func(i int, change record.FileChange) (err error) {
			stagedPaths[i], err = l.stageChange(root, change)
			return err
		})
		if err == nil {
			err = forEachParallel(changes, func(i int, change record.FileChange) (err error) {
				isApplied[i], err = l.commitChange(root, change, stagedPaths[i])
				return err
			})
		}
		for i, change := range changes {
			if isApplied[i] {
				applied = append(applied, change)
			} else if stagedPaths[i] != "" {
				_ = root.Remove(stagedPaths[i])
			}
		}
		return err
	})
	if err == nil {
		err = l.syncParentDirectories(listPaths(changes)...)
	}
	return applied, err
}

// stageChange writes a change's new content to a temporary file. The path is "" for a removal.
func (l Locked) stageChange(root *os.Root, change record.FileChange) (stagedPath string, err error) {
	if change.After.IsAbsent() {
		return "", nil
	}
	data := change.After.Text
	if change.After.Image != "" {
		if data, err = l.GetImage(change.After.Image); err != nil {
			return "", fmt.Errorf("%s: %w", change.Path, err)
		}
	}
	stagedPath, err = writeTemporaryFile(root, change.Path, data, true)
	return stagedPath, wrapFileError("write", change.Path, err)
}

// commitChange makes a staged change, unless it is made already. It never replaces content that it has no copy of.
func (l Locked) commitChange(root *os.Root, change record.FileChange, stagedPath string) (isApplied bool, err error) {
	switch {
	case !l.HasContent(change.Path, change.Before):
		if !l.HasContent(change.Path, change.After) {
			err = fmt.Errorf("%s changed while it was being replaced", change.Path)
		}
		return false, err
	case stagedPath != "":
		err = wrapFileError("write", change.Path, renameInRoot(root, stagedPath, change.Path))
	case !change.Before.IsAbsent():
		err = wrapFileError("remove", change.Path, fileretry.Run(func() error { return root.Remove(change.Path) }))
	}
	return err == nil, err
}
