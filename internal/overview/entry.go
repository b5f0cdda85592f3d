// Package overview arranges a run for a reviewer: the entries to decide, and the summary of what was decided.
package overview

import (
	"cmp"
	"slices"

	"redline/compare"
	"redline/internal/cause"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// Entry is the subject of one decision: a cause, or the flagged shots of one status that have no cause.
type Entry struct {
	record.Cause
	// Status is set for a group of shots. Each then has one occurrence, with no signature and no box.
	Status compare.Status
}

// IsCause reports whether the entry's occurrences are changes rather than whole shots.
func (e *Entry) IsCause() bool { return e.Status == "" }

// blockingStatuses are those of shots that could not be compared. Their groups are listed first.
var blockingStatuses = []compare.Status{compare.Errored, compare.Unstable, compare.Stale}

// ListEntries returns the entries of items, decided or not, in the order in which to review them.
func ListEntries(items []queue.Item) []Entry {
	var entries []Entry
	hasCause := map[shot.Name]bool{}
	for _, found := range promoteWidest(cause.GroupCauses(withoutApprovals(items))) {
		entries = append(entries, Entry{Cause: found})
		for _, name := range found.Shots {
			hasCause[name] = true
		}
	}
	shotsByStatus := map[compare.Status][]shot.Name{}
	for i := range items {
		item := &items[i]
		if WasFlagged(item) && (!hasCause[item.Shot] || !item.AssertionsPassed()) {
			shotsByStatus[item.Status] = append(shotsByStatus[item.Status], item.Shot)
		}
	}
	var blocking []Entry
	for _, status := range compare.Statuses {
		switch names := shotsByStatus[status]; {
		case len(names) == 0:
		case slices.Contains(blockingStatuses, status):
			blocking = append(blocking, newShotGroup(status, names))
		default:
			entries = append(entries, newShotGroup(status, names))
		}
	}
	return append(blocking, entries...)
}

// promoteWidest moves the causes with the most shots to the end of the first screen of a long overview. They
// describe the run best, and would otherwise come last.
func promoteWidest(causes []record.Cause) []record.Cause {
	// A window of the default size has room for firstScreenCount cards.
	const firstScreenCount, maxPromotedCount, minShotCount = 8, 3, 3
	if len(causes) <= firstScreenCount {
		return causes
	}
	first, rest := causes[:firstScreenCount-maxPromotedCount], causes[firstScreenCount-maxPromotedCount:]
	for i := range maxPromotedCount {
		widest := slices.MaxFunc(rest[i:], func(a, b record.Cause) int { return len(a.Shots) - len(b.Shots) })
		if len(widest.Shots) < minShotCount {
			break
		}
		index := slices.IndexFunc(rest, func(other record.Cause) bool { return other.ID == widest.ID })
		rest = slices.Insert(slices.Delete(rest, index, index+1), i, widest)
	}
	return slices.Concat(first, rest)
}

// WasFlagged reports whether item needs a decision, or has had one.
func WasFlagged(item *queue.Item) bool {
	return item.Rank().Verdict.Severity() > compare.VerdictPass.Severity() || item.WasApprovedEarlier()
}

// withoutApprovals returns the items that have changes as they were before any approval.
func withoutApprovals(items []queue.Item) []queue.Item {
	var reopened []queue.Item
	for i := range items {
		if items[i].Status == compare.Identical {
			continue
		}
		item := items[i]
		item.Approved = false
		item.Entry.AcceptedChanges = nil
		if item.WasApprovedEarlier() {
			item.Verdict = compare.VerdictFail
		}
		reopened = append(reopened, item)
	}
	// A decision can change the order of items, and must not change that of the entries.
	slices.SortFunc(reopened, func(a, b queue.Item) int { return cmp.Compare(a.Shot, b.Shot) })
	return reopened
}

func newShotGroup(status compare.Status, names []shot.Name) Entry {
	slices.Sort(names)
	group := Entry{Status: status}
	group.ID = record.NewCauseID("status:" + string(status))
	group.Shots = names
	for _, name := range names {
		group.Occurrences = append(group.Occurrences, record.Occurrence{Shot: name})
	}
	group.Example = group.Occurrences[0]
	return group
}

// Catalog is the entries of a run, indexed by their occurrences. It is immutable.
type Catalog struct {
	Entries       []Entry
	indexByChange map[change]int
}

type change struct {
	shot      shot.Name
	signature compare.Signature
}

// NewCatalog groups items. It may be slow for a large run.
func NewCatalog(items []queue.Item) Catalog {
	catalog := Catalog{Entries: ListEntries(items), indexByChange: map[change]int{}}
	for index := range catalog.Entries {
		for _, occurrence := range catalog.Entries[index].Occurrences {
			catalog.indexByChange[change{occurrence.Shot, occurrence.Signature}] = index
		}
	}
	return catalog
}

// FindByChange returns the entry of a change of the shot name, or nil. The empty signature finds its group.
func (c Catalog) FindByChange(name shot.Name, signature compare.Signature) *Entry {
	index, found := c.indexByChange[change{name, signature}]
	if !found {
		return nil
	}
	return &c.Entries[index]
}

// FindByID returns nil if no entry has id.
func (c Catalog) FindByID(id record.CauseID) *Entry {
	for index := range c.Entries {
		if c.Entries[index].ID == id {
			return &c.Entries[index]
		}
	}
	return nil
}
