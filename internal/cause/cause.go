// Package cause groups the changes of a run, so that one edit is one decision.
//
// NewIndex assigns each change to a cause, and GroupCauses collects and orders the causes.
package cause

import (
	"cmp"
	"fmt"
	"slices"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// GroupCauses returns the causes that fail or warn on some item and are not approved there. Content
// changes and single regions come first, since they are the likeliest mistakes, then the rest by extent,
// and redrawn text last.
// items must be a whole run or queue, since a change's cause depends on the others.
func GroupCauses(items []queue.Item) []record.Cause { return NewIndex(items).CollectCauses(items) }

// CollectCauses is GroupCauses for some of the items that the index was made from.
func (x Index) CollectCauses(items []queue.Item) []record.Cause {
	causes := x.collectOpenCauses(items, func(item *queue.Item) bool { return item.IsUndecided() || item.Rejection != nil })
	slices.SortFunc(causes, compareByPriority)
	interleaveShots(causes)
	return causes
}

// SelectListed returns limit of the ordered causes, in their order: the first half of them, which most need a
// look, and the widest of the rest.
func SelectListed(causes []record.Cause, limit int) []record.Cause {
	if len(causes) <= limit {
		return causes
	}
	first, rest := causes[:limit/2], slices.Clone(causes[limit/2:])
	narrowest := slices.SortedFunc(slices.Values(rest), compareByExtent)[limit-len(first)-1]
	return slices.Concat(first, slices.DeleteFunc(rest, func(cause record.Cause) bool { return compareByExtent(cause, narrowest) > 0 }))
}

// FindChanges returns the changes of the cause id, which may be approved already.
func FindChanges(items []queue.Item, id record.CauseID) (record.ChangeSet, error) {
	index := NewIndex(items)
	changes := record.ChangeSet{}
	for i := range items {
		name := items[i].Shot
		for signature := range items[i].IterateSignatures() {
			if index.FindCause(name, signature).Cause == id && !changes.Contains(name, signature) {
				changes[name] = append(changes[name], signature)
			}
		}
	}
	if len(changes) == 0 {
		return nil, fmt.Errorf("no shot under review has the cause %q; `redline check` lists the causes", id)
	}
	return changes, nil
}

// The priorities of causes, the highest first.
const (
	priorityUnusual = iota
	priorityGeneral
	priorityRedrawn
)

func getPriority(cause record.Cause) int {
	switch {
	case cause.Aspect == compare.AspectRedrawn:
		return priorityRedrawn
	case cause.Aspect == compare.AspectContent || cause.RegionCount == 1:
		return priorityUnusual
	default:
		return priorityGeneral
	}
}

// compareByPriority is a total order that puts the causes that most need a look first.
func compareByPriority(a, b record.Cause) int {
	if getPriority(a) == priorityUnusual && getPriority(b) == priorityUnusual {
		getArea := func(c record.Cause) int { return c.Example.Box.Width * c.Example.Box.Height }
		return cmp.Or(len(a.Shots)-len(b.Shots), cmp.Compare(a.Shots[0], b.Shots[0]), getArea(b)-getArea(a), cmp.Compare(a.ID, b.ID))
	}
	return cmp.Or(getPriority(a)-getPriority(b), compareByExtent(a, b))
}

// interleaveShots reorders the unusual ones among sorted causes, so that each shot's largest comes before any
// shot's second. A shot that changed throughout would otherwise fill the first screen.
func interleaveShots(causes []record.Cause) {
	rankByID := map[record.CauseID]int{}
	countByShot := map[shot.Name]int{}
	for _, cause := range causes {
		if getPriority(cause) != priorityUnusual {
			break
		}
		rankByID[cause.ID] = 0
		if len(cause.Shots) == 1 {
			rankByID[cause.ID] = countByShot[cause.Shots[0]]
			countByShot[cause.Shots[0]]++
		}
	}
	slices.SortStableFunc(causes[:len(rankByID)], func(a, b record.Cause) int { return rankByID[a.ID] - rankByID[b.ID] })
}

// compareByExtent is a total order that puts the cause with the most shots first.
func compareByExtent(a, b record.Cause) int {
	return cmp.Or(len(b.Shots)-len(a.Shots), b.RegionCount-a.RegionCount, cmp.Compare(a.ID, b.ID))
}
