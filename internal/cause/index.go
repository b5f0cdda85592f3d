package cause

import (
	"slices"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// Index assigns each change of a run to a cause.
type Index struct {
	assignments map[changeKey]Assignment
	votes       textVotes
}

// changeKey identifies the changes that are decided together.
type changeKey struct {
	shot      shot.Name
	signature compare.Signature
}

// Assignment is the cause of a change.
type Assignment struct {
	Cause record.CauseID
	// IsPushed is set if the change is only content that the cause moved.
	IsPushed bool
}

// NewIndex groups the changes of items. Approved changes take part, so that deciding one cause does not
// change the others.
func NewIndex(items []queue.Item) Index {
	type keyedChange struct {
		changeKey
		key      key
		isPushed bool
	}
	var changes []keyedChange
	votes := countTextVotes(items)
	usages := map[key]*usage{}
	for i := range items {
		name, regions := items[i].Shot, votes.resolveRegions(items[i].Regions)
		for j := range regions {
			k, isPushed := findRegionKey(&items[i].Result, regions, j)
			changes = append(changes, keyedChange{changeKey{name, regions[j].Signature}, k, isPushed})
			if usages[k] == nil {
				usages[k] = &usage{}
			}
			usages[k].addRegion(name)
			// A DOM snapshot tells which pieces are one element, so those need no guess.
			if !isPushed && items[i].Explanation.GetElement(j) == (record.RegionElement{}) {
				usages[k].bounds = usages[k].bounds.Union(regions[j].Rect())
			}
		}
		for _, move := range items[i].ListCauseMoves() {
			k := findStyleKey(&items[i].Result, move.Signature(), reflowKey)
			changes = append(changes, keyedChange{changeKey: changeKey{name, move.Signature()}, key: k})
		}
		if len(items[i].ListCauseGlyphs()) > 0 {
			k := findStyleKey(&items[i].Result, compare.RedrawnSignature, redrawnKey)
			changes = append(changes, keyedChange{changeKey: changeKey{name, compare.RedrawnSignature}, key: k})
		}
	}
	leaderByKey := mergeKeys(usages)
	for _, fragments := range listFragments(usages, leaderByKey) {
		mergeFragments(fragments, leaderByKey)
	}
	idByKey := map[key]record.CauseID{}
	index := Index{assignments: make(map[changeKey]Assignment, len(changes)), votes: votes}
	for _, change := range changes {
		if idByKey[change.key] == "" {
			leader, isMerged := leaderByKey[change.key]
			if !isMerged {
				leader = change.key
			}
			idByKey[change.key] = leader.computeID()
		}
		// Of equal changes, one that nothing pushed decides, so that it stays visible.
		if _, isAssigned := index.assignments[change.changeKey]; !isAssigned || !change.isPushed {
			index.assignments[change.changeKey] = Assignment{idByKey[change.key], change.isPushed}
		}
	}
	return index
}

// findSource returns the index of the region that started the chain of pushes which ends at regions[index].
func findSource(regions []compare.Region, index int) int {
	// The longest chain is a displacement, a block of space, a block of text, and restyled text.
	for range 3 {
		if pusher := findPusher(regions, index); pusher != noRegion {
			index = pusher
		}
	}
	return index
}

// FindCause returns the cause of the changes of a shot that have signature.
func (x Index) FindCause(name shot.Name, signature compare.Signature) Assignment {
	return x.assignments[changeKey{name, signature}]
}

// ResolveRegions returns a result's regions, with each property of text that the pair leaves open as the run decides it.
func (x Index) ResolveRegions(result *record.Result) []compare.Region {
	return x.votes.resolveRegions(result.Regions)
}

// FindMoveCause returns the cause of one of a result's moves, or "" if no region accounts for it.
func (x Index) FindMoveCause(result record.Result, move compare.Move) record.CauseID {
	signature := move.Signature()
	if pusher := findPusherOfArea(x.ResolveRegions(&result), move.Rect(), compare.Offset{DX: move.DX, DY: move.DY}); pusher != noRegion {
		signature = result.Regions[pusher].Signature
	}
	return x.FindCause(result.Shot, signature).Cause
}

// ListCauses returns the distinct causes of a result, in the order of its regions.
func (x Index) ListCauses(result record.Result) []record.CauseID {
	var ids []record.CauseID
	for signature := range result.IterateSignatures() {
		if id := x.FindCause(result.Shot, signature).Cause; !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}
