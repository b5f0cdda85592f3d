package state

import (
	"maps"
	"slices"
	"strings"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/shot"
)

// Filter restricts the shot list. The zero value matches every shot.
type Filter struct {
	Search string
	// Status is "" for all statuses.
	Status compare.Status
	// Variant is nil for all variants.
	Variant *shot.Variant
	// Mark also applies to the entries of the overview.
	Mark Mark
}

// Mark is a trace that the review has left on a shot or a cause.
type Mark int

// The marks. MarkAny matches everything.
const (
	MarkAny Mark = iota
	MarkRejected
	MarkCommented
	// MarkApprovedEarlier is for what was approved before the branch last moved.
	MarkApprovedEarlier
)

// IsActive reports whether the filter restricts anything.
func (f Filter) IsActive() bool { return f != Filter{} }

func (f Filter) matchesName(name shot.Name) bool {
	if f.Variant != nil && name.Variant() != *f.Variant {
		return false
	}
	for term := range strings.FieldsSeq(strings.ToLower(string(shot.NormalizeName(f.Search)))) {
		if !strings.Contains(strings.ToLower(string(name)), term) {
			return false
		}
	}
	return true
}

func (l *ShotList) matchesItem(item *queue.Item) bool {
	filter := l.Filter
	return (filter.Status == "" || item.Status == filter.Status) && filter.matchesName(item.Shot) && l.hasMark(item, filter.Mark)
}

func (l *ShotList) hasMark(item *queue.Item, mark Mark) bool {
	switch mark {
	case MarkRejected:
		return item.Rejection != nil && !item.Approved
	case MarkCommented:
		return l.queue.Outline.CommentCountByShot[item.Shot] > 0
	case MarkApprovedEarlier:
		return item.WasApprovedEarlier()
	}
	return true
}

// CountMarked counts the shots that have mark.
func (l *ShotList) CountMarked(mark Mark) int {
	count := 0
	for i := range l.queue.Items {
		if l.hasMark(&l.queue.Items[i], mark) {
			count++
		}
	}
	return count
}

// ToggleMark filters by mark, or by none if it is the filter's already.
func (l *ShotList) ToggleMark(mark Mark) {
	if l.Filter.Mark == mark {
		mark = MarkAny
	}
	l.UpdateFilter(func(filter *Filter) { filter.Mark = mark })
}

// UpdateFilter edits the filter. It clears the selection, so that no hidden shot is approved with it.
func (l *ShotList) UpdateFilter(edit func(*Filter)) {
	edit(&l.Filter)
	clear(l.Selected)
	l.rebuildRows()
}

// VisibleItems returns the items that match the filter.
func (l *ShotList) VisibleItems() []queue.Item {
	if !l.Filter.IsActive() {
		return l.queue.Items
	}
	return slices.DeleteFunc(slices.Clone(l.queue.Items), func(item queue.Item) bool { return !l.matchesItem(&item) })
}

// StatusCount is the number of shots that have a status.
type StatusCount struct {
	Status compare.Status
	Count  int
}

// CountByStatus counts the items that match the search and the variant. It omits a status that no
// item has, unless that is the filter's.
func (l *ShotList) CountByStatus() []StatusCount {
	counts := map[compare.Status]int{}
	for i := range l.queue.Items {
		if item := &l.queue.Items[i]; l.Filter.matchesName(item.Shot) {
			counts[item.Status]++
		}
	}
	var ordered []StatusCount
	for _, status := range compare.Statuses {
		if counts[status] > 0 || status == l.Filter.Status {
			ordered = append(ordered, StatusCount{status, counts[status]})
		}
	}
	return ordered
}

// Variants returns the sorted variants of the screen's shots.
func (l *ShotList) Variants() []shot.Variant {
	variants := map[shot.Variant]bool{}
	switch l.session.Screen {
	case ScreenReview:
		for i := range l.queue.Items {
			variants[l.queue.Items[i].Shot.Variant()] = true
		}
	case ScreenBaselines:
		for i := range l.baselines.Items {
			variants[l.baselines.Items[i].Shot.Variant()] = true
		}
	}
	return slices.Sorted(maps.Keys(variants))
}

// CycleStatusFilter filters by the next status, or by none after the last.
func (l *ShotList) CycleStatusFilter() {
	choices := append(l.CountByStatus(), StatusCount{})
	index := slices.IndexFunc(choices, func(choice StatusCount) bool { return choice.Status == l.Filter.Status })
	l.UpdateFilter(func(filter *Filter) { filter.Status = choices[(index+1)%len(choices)].Status })
}

// CycleVariantFilter filters by the next variant, or by none after the last.
func (l *ShotList) CycleVariantFilter() {
	variants := l.Variants()
	nextIndex := 0
	if l.Filter.Variant != nil {
		nextIndex = slices.Index(variants, *l.Filter.Variant) + 1
	}
	var next *shot.Variant
	if nextIndex < len(variants) {
		next = &variants[nextIndex]
	}
	l.UpdateFilter(func(filter *Filter) { filter.Variant = next })
}
