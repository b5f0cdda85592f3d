package queue

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"redline/capture/layout"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// Selection is the items that some names, directories and globs stand for. A baseline that has no
// result is an item with no status.
type Selection struct {
	Items []Item
	// Bulk is set if any item was matched by a directory, a glob or a name that has several variants.
	Bulk bool
}

// FindActiveRevisionRun returns the newest run if it reviews a branch, a commit or two releases, and otherwise 0.
func FindActiveRevisionRun(tx *store.Tx) record.RunID {
	for _, run := range tx.ListRuns(1) {
		if scope := run.Scope(); !scope.HasBaselines() && scope != record.ScopeSelfCheck {
			return run.ID
		}
	}
	return 0
}

// ListQueuedShots returns the shots of this machine's queue and of the active one. A shot may be listed twice.
func ListQueuedShots(tx *store.Tx) []shot.Name {
	names := tx.Queue(record.ScopeCaptures).ListShots(0)
	if scope := FindActiveScope(tx); scope != record.ScopeCaptures {
		names = append(names, tx.Queue(scope).ListShots(0)...)
	}
	return names
}

// SelectActiveItems selects every item of the active scope.
func (r *Reader) SelectActiveItems(ctx context.Context) (Selection, error) {
	items, err := r.LoadActiveItems(ctx)
	return Selection{Items: items, Bulk: true}, err
}

// SelectFromRun matches patterns against a stored run's shots. With no patterns it selects them all.
func (r *Reader) SelectFromRun(ctx context.Context, id record.RunID, patterns []string) (Selection, error) {
	report, err := LoadReport(r.project.Store, id)
	if err != nil || len(patterns) == 0 {
		return Selection{Items: report.Results, Bulk: true}, err
	}
	names, bulk, err := r.resolvePatterns(ctx, patterns, ListShots(report.Results), report.Run.Scope().HasBaselines())
	return newSelection(names, report.Results, bulk), err
}

// SelectFromQueue matches patterns against the queued shots and the baselines, and reads only the
// matching items. With no patterns it selects every shot.
func (r *Reader) SelectFromQueue(ctx context.Context, patterns []string) (Selection, error) {
	var queued []shot.Name
	if err := r.project.Store.View(func(tx *store.Tx) { queued = ListQueuedShots(tx) }); err != nil {
		return Selection{}, err
	}
	names, bulk, err := r.resolvePatterns(ctx, patterns, queued, true)
	if err != nil {
		return Selection{}, err
	}
	var items []Item
	err = r.project.Store.View(func(tx *store.Tx) {
		if bulk {
			items = FindItems(tx, FindActiveScope(tx), names)
		} else {
			// A shot that is named exactly means its newest result, whichever scope has that.
			for _, scope := range record.BaselineScopes {
				items = append(items, FindItems(tx, scope, names)...)
			}
			slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.RunID(), b.RunID()) })
		}
		AnnotateItems(tx, items)
	})
	return newSelection(names, items, bulk), err
}

// newSelection has an item for each of names, which is sorted. Of two items for one shot, the later counts.
func newSelection(names []shot.Name, items []Item, bulk bool) Selection {
	selected := NewEmptyItems(names...)
	for _, item := range items {
		if index, found := slices.BinarySearch(names, item.Shot); found {
			selected[index] = item
		}
	}
	return Selection{Items: selected, Bulk: bulk}
}

// resolvePatterns returns, in order, the shots that patterns match among known and, optionally, the baselines.
func (r *Reader) resolvePatterns(ctx context.Context, patterns []string, known []shot.Name, includeBaselines bool) (names []shot.Name, bulk bool, err error) {
	settings, err := baseline.WithReadLock(ctx, r.project, nil, func(baselines *baseline.Set) (config.Config, error) {
		if !includeBaselines {
			return baselines.Snapshot.Config, nil
		}
		baselineNames, err := baselines.ListShots()
		known = append(known, baselineNames...)
		return baselines.Snapshot.Config, err
	})
	if err != nil {
		return nil, false, err
	}
	slices.Sort(known)
	known = slices.Compact(known)
	if len(patterns) == 0 {
		return known, true, nil
	}
	for _, pattern := range patterns {
		matches, isExact, err := matchPattern(pattern, known, settings)
		if err != nil {
			return nil, false, err
		}
		names = append(names, matches...)
		bulk = bulk || !isExact
	}
	slices.Sort(names)
	return slices.Compact(names), bulk, nil
}

// matchPattern also accepts the path of a capture or a baseline, which is what a shell completes.
func matchPattern(text string, known []shot.Name, settings config.Config) (matches []shot.Name, isExact bool, err error) {
	pattern := strings.TrimPrefix(filepath.ToSlash(text), "./")
	spellings := []string{pattern, string(layout.ShotNameFromPath(pattern))}
	for _, directory := range append([]string{settings.Baselines}, settings.Captures...) {
		if relativePath, isInside := strings.CutPrefix(pattern, directory+"/"); isInside {
			spellings = append(spellings, relativePath)
		}
	}
	for _, spelling := range spellings {
		for _, name := range []shot.Name{shot.NormalizeName(spelling), shot.FromPath(spelling)} {
			if _, isKnown := slices.BinarySearch(known, name); isKnown {
				return []shot.Name{name}, true, nil
			}
		}
		matches = slices.DeleteFunc(slices.Clone(known), func(name shot.Name) bool { return !name.MatchesPattern(spelling) })
		if len(matches) > 0 {
			return matches, len(matches) == 1 && matches[0].WithVariant("") == shot.NormalizeName(spelling), nil
		}
	}
	if err := shot.Name(strings.TrimSuffix(pattern, "/")).Validate(); err != nil {
		return nil, false, err
	}
	if len(known) == 0 {
		return nil, false, fmt.Errorf("there is no shot %q; run `redline check` first", text)
	}
	nearest := slices.MinFunc(known, func(a, b shot.Name) int {
		return levenshtein.ComputeDistance(pattern, string(a)) - levenshtein.ComputeDistance(pattern, string(b))
	})
	return nil, false, fmt.Errorf("there is no shot %q; the nearest is %q", text, nearest)
}
