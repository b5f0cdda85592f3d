package state

import (
	"cmp"
	"context"
	"slices"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// Queue holds the results under review, including approvals that are not yet written.
type Queue struct {
	// Items is replaced, never modified, because tasks may be reading it.
	Items []queue.Item
	// RunID is the displayed run, or 0 for the latest result of every shot.
	RunID record.RunID
	// StoredRuns is ordered newest first.
	StoredRuns []record.Run
	// Outline is derived from Items.
	Outline Outline

	session     *Session
	indexByShot map[shot.Name]int
	worstRanks  map[shot.Name]runRank
	// optimisticEdits holds the effects of the decisions that Items displays, but that may not be stored yet.
	optimisticEdits map[shot.Name][]optimisticEdit
	// submittedCount and completedCount count this session's decisions.
	submittedCount, completedCount int
}

// optimisticEdit is the expected effect of a decision on one item.
type optimisticEdit struct {
	// sequence is the decision's number among those submitted.
	sequence int
	original queue.Item
	// apply must be idempotent, because an item that is read later may already have the effect.
	apply func(*queue.Item)
}

func haveSameImages(a, b *queue.Item) bool {
	return a.Baseline.Hash == b.Baseline.Hash && a.Capture.Hash == b.Capture.Hash
}

// runRank is the worst rank that a shot has had within one run.
type runRank struct {
	runID record.RunID
	rank  queue.Rank
}

func newQueue(session *Session) Queue {
	return Queue{session: session, optimisticEdits: map[shot.Name][]optimisticEdit{}}
}

// ItemByName requires name to be in the queue.
func (q *Queue) ItemByName(name shot.Name) queue.Item { return q.Items[q.indexByShot[name]] }

// FindItem returns nil if name is not in the queue. The item must not be modified.
func (q *Queue) FindItem(name shot.Name) *queue.Item {
	if !q.containsShot(name) {
		return nil
	}
	return &q.Items[q.indexByShot[name]]
}

// ItemsByName requires all names to be in the queue.
func (q *Queue) ItemsByName(names []shot.Name) []queue.Item {
	items := make([]queue.Item, len(names))
	for i, name := range names {
		items[i] = q.ItemByName(name)
	}
	return items
}

// CountUndecided returns how many shots await a decision, and how many did originally.
func (q *Queue) CountUndecided() (remaining, total int) {
	for i := range q.Items {
		item := &q.Items[i]
		if item.IsUndecided() {
			remaining++
			total++
		} else if q.wasFlagged(item.Shot) {
			total++
		}
	}
	return remaining, total
}

// DisplayedRun returns the run with RunID, and whether it compares two revisions instead of baselines.
func (q *Queue) DisplayedRun() (run record.Run, comparesRevisions bool) {
	index := q.displayedRunIndex()
	if index < 0 {
		return record.Run{}, false
	}
	return q.StoredRuns[index], q.StoredRuns[index].Reference().IsRevision()
}

// HasRevisionItems reports whether the review screen lists results that have no baselines.
func (q *Queue) HasRevisionItems() bool {
	return q.session.IsReviewScreen() && len(q.Items) > 0 && q.Items[0].Reference.IsRevision()
}

func (q *Queue) displayedRunIndex() int {
	return slices.IndexFunc(q.StoredRuns, func(run record.Run) bool { return run.ID == q.RunID })
}

// IsCurrent is false for a past check, whose causes cannot be decided.
func (q *Queue) IsCurrent() bool {
	_, comparesRevisions := q.DisplayedRun()
	return q.RunID == 0 || comparesRevisions
}

func (q *Queue) containsShot(name shot.Name) bool {
	_, found := q.indexByShot[name]
	return found
}

// wasFlagged reports whether a shot has had a verdict other than pass since its capture arrived.
func (q *Queue) wasFlagged(name shot.Name) bool {
	return q.worstRanks[name].rank.Verdict.Severity() > compare.VerdictPass.Severity()
}

// setItems takes items that were read after completedCount decisions had been written.
func (q *Queue) setItems(items []queue.Item, completedCount int) {
	q.sortByWorstRank(items)
	q.Items = items
	q.indexByShot = make(map[shot.Name]int, len(items))
	for i := range items {
		q.indexByShot[items[i].Shot] = i
	}
	for name, edits := range q.optimisticEdits {
		item := q.FindItem(name)
		edits = slices.DeleteFunc(edits, func(edit optimisticEdit) bool {
			return edit.sequence <= completedCount || item == nil || !haveSameImages(item, &edit.original)
		})
		for _, edit := range edits {
			edit.apply(item)
		}
		q.optimisticEdits[name] = edits
		if len(edits) == 0 {
			delete(q.optimisticEdits, name)
		}
	}
	q.Outline.updateDecisions(q)
}

// sortByWorstRank keeps a shot at its position in the list when a mask or a setting makes it pass.
func (q *Queue) sortByWorstRank(items []queue.Item) {
	worstRanks := make(map[shot.Name]runRank, len(items))
	needsSort := false
	for i := range items {
		worst := runRank{items[i].RunID(), items[i].Rank()}
		previous := q.worstRanks[items[i].Shot]
		if previous.runID == worst.runID && previous.rank.Compare(worst.rank) < 0 {
			worst = previous
			needsSort = true
		}
		worstRanks[items[i].Shot] = worst
	}
	q.worstRanks = worstRanks
	if needsSort {
		slices.SortStableFunc(items, func(x, y queue.Item) int {
			return cmp.Or(worstRanks[x.Shot].rank.Compare(worstRanks[y.Shot].rank), cmp.Compare(x.Shot, y.Shot))
		})
	}
}

// editOptimistically displays apply as the effect on items of the most recently submitted decision.
func (q *Queue) editOptimistically(items []queue.Item, apply func(*queue.Item)) {
	q.Items = slices.Clone(q.Items)
	for _, item := range items {
		if current := q.FindItem(item.Shot); current != nil && haveSameImages(current, &item) {
			q.optimisticEdits[item.Shot] = append(q.optimisticEdits[item.Shot], optimisticEdit{q.submittedCount, item, apply})
			apply(current)
		}
	}
	q.Outline.updateDecisions(q)
}

// itemLoader returns, in the background, the items that a decision is about.
type itemLoader func(context.Context) ([]queue.Item, error)

// newItemLoader returns items as the decisions before it will have stored them. An item whose images have
// changed meanwhile is returned as the user saw it, so that the decision refuses it.
func (q *Queue) newItemLoader(items []queue.Item) itemLoader {
	service, runID := q.session.service, q.RunID
	isEdited := slices.ContainsFunc(items, func(item queue.Item) bool { return q.optimisticEdits[item.Shot] != nil })
	return func(ctx context.Context) ([]queue.Item, error) {
		if !isEdited {
			return items, nil
		}
		stored, err := readItems(ctx, service, runID)
		storedByShot := make(map[shot.Name]*queue.Item, len(stored))
		for i := range stored {
			storedByShot[stored[i].Shot] = &stored[i]
		}
		loaded := slices.Clone(items)
		for i := range loaded {
			if current := storedByShot[loaded[i].Shot]; current != nil && haveSameImages(current, &loaded[i]) {
				loaded[i] = *current
			}
		}
		return loaded, err
	}
}
