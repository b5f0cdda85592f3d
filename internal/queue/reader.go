package queue

import (
	"context"
	"sync/atomic"

	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// Reader reads a project's queues and runs. Its methods may be called from any goroutine.
type Reader struct {
	project *project.Project
	// cache is nil until EnableCache is called.
	cache atomic.Pointer[decodeCache]
}

// decodeCache holds the records of the queue that was read last, so that a reload decodes only the new ones.
type decodeCache struct {
	entries store.EntryCache
	results map[record.Key]*record.Result
}

// NewReader returns a reader of the queues of p.
func NewReader(p *project.Project) *Reader { return &Reader{project: p} }

// EnableCache trades memory for faster reloads, in a process that reads a queue many times.
func (r *Reader) EnableCache() { r.cache.CompareAndSwap(nil, &decodeCache{}) }

// FindActiveScope returns the scope, of record.BaselineScopes, whose queue a run updated last.
func FindActiveScope(tx *store.Tx) record.Scope {
	if len(tx.Queue(record.ScopeImport).ListShots(1)) == 0 {
		return record.ScopeCaptures
	}
	for run := range tx.IterateRuns() {
		if run.UpdatesQueue() {
			return run.Scope()
		}
	}
	return record.ScopeCaptures
}

// ListItems returns a scope's items in name order, without their annotations.
func (r *Reader) ListItems(tx *store.Tx, scope record.Scope) []Item {
	previous := r.cache.Load()
	if previous == nil {
		return FindItems(tx, scope, tx.Queue(scope).ListShots(0))
	}
	entries, entryCache := tx.Queue(scope).ListEntriesWithCache(previous.entries)
	items := make([]Item, len(entries))
	results := make(map[record.Key]*record.Result, len(entries))
	for i, entry := range entries {
		result := previous.results[entry.Result]
		if result == nil {
			result = new(tx.GetResult(entry.Result))
		}
		results[entry.Result] = result
		items[i] = NewItem(scope, *result, *entry)
	}
	if len(items) > 0 {
		r.cache.Store(&decodeCache{entries: entryCache, results: results})
	}
	return items
}

// LoadItemsByShot returns a scope's items, without their annotations.
func (r *Reader) LoadItemsByShot(scope record.Scope) (map[shot.Name]*Item, error) {
	var items []Item
	err := r.project.Store.View(func(tx *store.Tx) { items = r.ListItems(tx, scope) })
	itemsByShot := make(map[shot.Name]*Item, len(items))
	for i := range items {
		itemsByShot[items[i].Shot] = &items[i]
	}
	return itemsByShot, err
}

// FindItems returns the items that a scope has for some shots, without their annotations.
func FindItems(tx *store.Tx, scope record.Scope, names []shot.Name) []Item {
	items := make([]Item, 0, len(names))
	for _, name := range names {
		if item, found := findItem(tx, scope, name); found {
			items = append(items, item)
		}
	}
	return items
}

func findItem(tx *store.Tx, scope record.Scope, name shot.Name) (item Item, found bool) {
	entry, found := tx.Queue(scope).GetEntry(name)
	if !found {
		return Item{}, false
	}
	return NewItem(scope, tx.GetResult(entry.Result), entry), true
}

// LoadActiveItems returns the annotated items of the active scope, worst first. Each is a shot's
// latest capture, evaluated against its baseline as of the last check, decision or refresh.
func (r *Reader) LoadActiveItems(ctx context.Context) ([]Item, error) {
	var items []Item
	err := r.project.Store.View(func(tx *store.Tx) {
		items = r.ListItems(tx, FindActiveScope(tx))
		AnnotateItems(tx, items)
	})
	if err != nil {
		return nil, err
	}
	sortItems(items)
	return items, MarkOtherCheckouts(r.project.Store, r.project.OpenGit(ctx).ReadHeadHistory, items)
}

// AnnotateItems sets the items' flaky areas and approvers.
func AnnotateItems(tx *store.Tx, items []Item) {
	for i := range items {
		items[i].Flaky = findFlakyAreas(tx, items[i])
	}
	attributeApprovals(tx, items)
}

func attributeApprovals(tx *store.Tx, items []Item) {
	attributions := map[record.DecisionID]record.Attribution{0: {}}
	for i := range items {
		id := items[i].Entry.Approval
		if _, isLoaded := attributions[id]; !isLoaded {
			attributions[id] = tx.GetDecision(id).Attribution
		}
		items[i].ApprovedBy = attributions[id]
	}
}
