package overview

import (
	"slices"

	"redline/internal/queue"
	"redline/internal/shot"
)

// State is what has been decided about an occurrence or an entry.
type State int

// The states, from the one that most needs attention.
const (
	Undecided State = iota
	Rejected
	Approved
)

// ItemFinder returns the current item of a shot that an entry lists.
type ItemFinder func(name shot.Name) *queue.Item

// ListStates returns the state of each occurrence. A rejection of one covers all of the entry on that shot.
func (e *Entry) ListStates(findItem ItemFinder) []State {
	isRejected := e.findRejectedShots(findItem)
	states := make([]State, len(e.Occurrences))
	for i, occurrence := range e.Occurrences {
		switch item := findItem(occurrence.Shot); {
		case isRejected[occurrence.Shot]:
			states[i] = Rejected
		case !e.IsCause() && !item.IsUndecided():
			states[i] = Approved
		case e.IsCause() && (item.IsChangeAccepted(occurrence.Signature) || item.WasApprovedEarlier()):
			states[i] = Approved
		}
	}
	return states
}

func (e *Entry) findRejectedShots(findItem ItemFinder) map[shot.Name]bool {
	isRejected := map[shot.Name]bool{}
	for _, name := range e.Shots {
		item := findItem(name)
		if item.Rejection == nil || item.Approved {
			continue
		}
		rejectedChanges := item.ListRejectedChanges()
		isRejected[name] = !e.IsCause() || len(rejectedChanges) == 0
		for _, occurrence := range e.Occurrences {
			if occurrence.Shot == name && slices.Contains(rejectedChanges, occurrence.Signature) {
				isRejected[name] = true
			}
		}
	}
	return isRejected
}

// Tally counts occurrences by State.
type Tally [Approved + 1]int

// NewTally counts states.
func NewTally(states []State) (tally Tally) {
	for _, state := range states {
		tally[state]++
	}
	return tally
}

// State returns the state that most needs attention among those counted.
func (t Tally) State() State {
	switch {
	case t[Undecided] > 0:
		return Undecided
	case t[Rejected] > 0:
		return Rejected
	}
	return Approved
}
