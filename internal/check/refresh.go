package check

import (
	"context"
	"slices"
	"sync"

	"redline/compare"
	"redline/internal/advisor"
	"redline/internal/baseline"
	"redline/internal/parallel"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/store"
)

// Refresher evaluates queued captures again after their baselines, seals or settings have changed.
// It calls no model. The caller holds the project's write lock.
type Refresher struct {
	store  *store.Store
	queues *queue.Reader
	// openBaselines scans the project when it is first called, which most approvals never do.
	openBaselines func() (*baseline.Set, error)
}

// NewRefresher returns a refresher for the files as they are when it first reads them.
func NewRefresher(ctx context.Context, p *project.Project, queues *queue.Reader) Refresher {
	openBaselines := func() (*baseline.Set, error) { return baseline.OpenSet(ctx, p, nil) }
	return Refresher{store: p.Store, queues: queues, openBaselines: sync.OnceValues(openBaselines)}
}

// RefreshAll refreshes every queue, except the approved items whose baselines are still as approved.
func (r Refresher) RefreshAll(ctx context.Context) error {
	return r.refreshQueues(ctx, r.queues.ListItems, false)
}

// RefreshShots is RefreshAll for some shots. With includeApproved, it also reopens their approved items.
func (r Refresher) RefreshShots(ctx context.Context, names []shot.Name, includeApproved bool) error {
	findItems := func(tx *store.Tx, scope record.Scope) []queue.Item { return queue.FindItems(tx, scope, names) }
	return r.refreshQueues(ctx, findItems, includeApproved)
}

// RefreshAfterDecision refreshes what an applied decision has changed, and the shots in outdated.
func (r Refresher) RefreshAfterDecision(ctx context.Context, applied record.Decision, outdated []shot.Name) error {
	if applied.OriginalAction().ConcernsComment() {
		return nil
	}
	var approved []shot.Name
	changesSharedFiles := false
	for _, step := range applied.Steps {
		switch {
		case step.Shot == "":
			changesSharedFiles = true
		case !step.ApprovesResult || applied.Action == record.ActionUndo:
			outdated = append(outdated, step.Shot)
		case step.Before.Hash != "" || step.After.Hash != "": // an approval of two revisions has no baseline
			approved = append(approved, step.Shot)
		}
	}
	if len(outdated) > 0 {
		// An item that is approved after an undo has had its approval restored.
		if err := r.RefreshShots(ctx, outdated, applied.Action != record.ActionUndo); err != nil {
			return err
		}
	}
	if err := r.refreshOtherCaptures(ctx, approved, applied.ID); err != nil || !changesSharedFiles {
		return err
	}
	return r.RefreshAll(ctx)
}

// refreshOtherCaptures refreshes the items of the approved shots that the decision id did not approve,
// because their scope holds a different capture. It reopens those whose earlier approval id has replaced.
func (r Refresher) refreshOtherCaptures(ctx context.Context, approved []shot.Name, id record.DecisionID) error {
	for _, scope := range record.BaselineScopes {
		var items []queue.Item
		err := r.store.View(func(tx *store.Tx) {
			names := slices.DeleteFunc(slices.Clone(approved), func(name shot.Name) bool {
				entry, _ := tx.Queue(scope).GetEntry(name)
				return entry.Approval == id
			})
			items = queue.FindItems(tx, scope, names)
		})
		if err == nil {
			err = r.RefreshItems(ctx, items, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type itemSelector func(*store.Tx, record.Scope) []queue.Item

func (r Refresher) refreshQueues(ctx context.Context, selectItems itemSelector, includeApproved bool) error {
	baselines, err := r.openBaselines()
	if err != nil {
		return err
	}
	conflicts := baselines.Conflicts()
	for _, scope := range record.BaselineScopes {
		var items []queue.Item
		err := r.store.View(func(tx *store.Tx) {
			items = selectItems(tx, scope)
			// A conflict needs a decision even if nothing has been captured.
			for name := range conflicts {
				if _, isQueued := tx.Queue(scope).GetEntry(name); !isQueued && scope == queue.FindActiveScope(tx) {
					items = append(items, queue.NewItem(scope, record.Result{Shot: name}, record.QueueEntry{}))
				}
			}
		})
		if err == nil {
			err = r.RefreshItems(ctx, items, includeApproved)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// RefreshItems evaluates some items of one scope again, and stores those that change.
func (r Refresher) RefreshItems(ctx context.Context, items []queue.Item, includeApproved bool) error {
	if len(items) == 0 {
		return nil
	}
	baselines, err := r.openBaselines()
	if err != nil {
		return err
	}
	allPairs, err := source.PairItems(baselines, items)
	if err != nil {
		return err
	}
	snapshot := baselines.Snapshot
	var pairs []source.Pair
	var evaluated []*queue.Item
	for i, pair := range allPairs {
		item, state := &items[i], pair.Reference
		isApprovalCurrent := item.Approved && state.Hash == item.Entry.ExpectedBaseline && state.Staleness == ""
		// An item that no run brought was listed only for its conflict.
		isObsolete := item.Capture.Path == "" && state.IsAbsent() || item.RunID() == 0 && state.Staleness != record.StaleUnmerged
		switch {
		case isApprovalCurrent && !includeApproved:
		case isObsolete:
			snapshot.Writes.DeferWrite(func(tx *store.Tx) { queue.RemoveItem(tx, *item) })
		default:
			pairs = append(pairs, pair)
			evaluated = append(evaluated, item)
		}
	}

	results, _, err := NewEvaluator(snapshot, advisor.Options{Scope: items[0].Scope}).evaluatePairs(ctx, pairs, LoopOptions{})
	if err != nil {
		return err
	}
	// A replacement may decode two baselines, to compare their pixels.
	parallel.For(len(results), func(i int) {
		item, result := evaluated[i], results[i]
		if result.Status == compare.New {
			result.RenamedFrom = item.RenamedFrom
		}
		if item.Approved || record.ComputeKey(result) != item.Key() {
			snapshot.Writes.DeferWrite(queue.PlanReplacement(snapshot, *item, result))
		}
	})
	return snapshot.Writes.FlushWrites()
}
