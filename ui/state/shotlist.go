package state

import (
	"maps"
	"slices"

	"redline/internal/baseline"
	"redline/internal/queue"
	"redline/internal/shot"
)

// ShotList is the model of the sidebar: its filter, rows, current shot and selection.
type ShotList struct {
	Filter Filter
	Rows   []Row
	// Current is the shot in the viewer.
	Current shot.Name
	// Selected holds the shots for one bulk decision.
	Selected map[shot.Name]bool

	session   *Session
	queue     *Queue
	baselines *Baselines
	// collapsed is indexed by Row.collapseKey.
	collapsed map[string]bool
	// loadCurrentShot is called whenever Current or its data may have changed.
	loadCurrentShot func()
}

func newShotList(session *Session, queue *Queue, baselines *Baselines, loadCurrentShot func()) ShotList {
	return ShotList{
		Selected: map[shot.Name]bool{}, collapsed: map[string]bool{},
		session: session, queue: queue, baselines: baselines, loadCurrentShot: loadCurrentShot,
	}
}

// CurrentItem returns the current shot's result, if the review screen displays one in the viewer.
func (l *ShotList) CurrentItem() (queue.Item, bool) {
	if !l.session.IsOnPage(PageShot) || !l.queue.containsShot(l.Current) {
		return queue.Item{}, false
	}
	return l.queue.ItemByName(l.Current), true
}

// CurrentBaseline returns the current shot's baseline, if the baselines screen has one.
func (l *ShotList) CurrentBaseline() (baseline.Info, bool) {
	index := slices.IndexFunc(l.baselines.Items, func(baseline baseline.Info) bool { return baseline.Shot == l.Current })
	if index < 0 || !l.session.IsBaselinesScreen() {
		return baseline.Info{}, false
	}
	return l.baselines.Items[index], true
}

// TargetItems returns the items that a decision applies to: the selected ones, or else the current one.
func (l *ShotList) TargetItems() []queue.Item {
	if l.HasSelection() {
		return l.queue.ItemsByName(slices.Sorted(maps.Keys(l.Selected)))
	}
	if item, found := l.CurrentItem(); found {
		return []queue.Item{item}
	}
	return nil
}

func (l *ShotList) resetRows() {
	l.Filter = Filter{}
	l.Rows = nil
	clear(l.Selected)
}

// rebuildRows also makes another shot current if the current one is no longer listed.
func (l *ShotList) rebuildRows() {
	l.updateLabels()
	if l.session.IsBaselinesScreen() {
		l.Rows = buildBaselineRows(l.baselines.Items, l.Filter, l.collapsed)
	} else {
		l.Rows = buildReviewRows(l.queue, l.VisibleItems(), l.collapsed)
	}
	order := l.shotOrder()
	if !slices.Contains(order, l.Current) && !l.session.Loading {
		l.Current = ""
		if len(order) > 0 {
			l.Current = l.findUndecided(order, 0, order[0])
		}
	}
	l.session.emitChange(ChangeRows | ChangeStatus)
	l.loadCurrentShot()
}

// shotOrder lists the shots in row order, including those in collapsed directories.
func (l *ShotList) shotOrder() []shot.Name {
	var names []shot.Name
	for _, row := range l.Rows {
		if row.Kind == RowShot {
			names = append(names, row.Shot)
		} else if row.Collapsed {
			names = append(names, row.Shots...)
		}
	}
	return names
}

// findUndecided searches order from startIndex, wrapping around, and returns fallback if all are decided.
func (l *ShotList) findUndecided(order []shot.Name, startIndex int, fallback shot.Name) shot.Name {
	if !l.session.IsReviewScreen() {
		return fallback
	}
	for offset := range order {
		name := order[(startIndex+offset)%len(order)]
		if l.queue.ItemByName(name).IsUndecided() {
			return name
		}
	}
	return fallback
}

// nextUndecided returns the first undecided shot after Current, or Current if there is none.
func (l *ShotList) nextUndecided() shot.Name {
	order := l.shotOrder()
	return l.findUndecided(order, slices.Index(order, l.Current)+1, l.Current)
}

// OpenShot makes name current, and expands its directory.
func (l *ShotList) OpenShot(name shot.Name) {
	l.Current = name
	if index := slices.IndexFunc(l.Rows, func(row Row) bool { return row.hidesShot(name) }); index >= 0 {
		l.ToggleCollapsed(l.Rows[index])
	}
	l.session.emitChange(ChangeSelection)
	l.loadCurrentShot()
}

// StepShot opens the next shot for direction 1, or the previous for -1.
func (l *ShotList) StepShot(direction int) {
	for i := l.CurrentRowIndex() + direction; i >= 0 && i < len(l.Rows); i += direction {
		if l.Rows[i].Kind == RowShot {
			l.OpenShot(l.Rows[i].Shot)
			return
		}
	}
}

// OpenNextUndecided opens the next shot that awaits a decision.
func (l *ShotList) OpenNextUndecided() { l.OpenShot(l.nextUndecided()) }

// openFirstOf opens names[0] if it is listed, unless one of names is already current.
func (l *ShotList) openFirstOf(names []shot.Name) {
	if len(names) > 0 && !slices.Contains(names, l.Current) && slices.Contains(l.shotOrder(), names[0]) {
		l.OpenShot(names[0])
	}
}

// CurrentRowIndex returns the index of the current shot's row or of the collapsed row that hides it, or -1.
func (l *ShotList) CurrentRowIndex() int {
	return slices.IndexFunc(l.Rows, func(row Row) bool {
		return row.Kind == RowShot && row.Shot == l.Current || row.hidesShot(l.Current)
	})
}

// CurrentDirectoryRow returns the row of the current shot's directory, if it has one.
func (l *ShotList) CurrentDirectoryRow() (Row, bool) {
	index := l.CurrentRowIndex()
	for index >= 0 && l.Rows[index].Nested {
		index--
	}
	if index < 0 || l.Rows[index].Kind != RowDirectory {
		return Row{}, false
	}
	return l.Rows[index], true
}

// ToggleCollapsed hides or shows the shots of a directory row.
func (l *ShotList) ToggleCollapsed(row Row) {
	l.collapsed[row.collapseKey] = !row.Collapsed
	l.rebuildRows()
}

// HasSelection reports whether any shot is selected.
func (l *ShotList) HasSelection() bool { return len(l.Selected) > 0 }

// ToggleSelected adds name to the selection, or removes it.
func (l *ShotList) ToggleSelected(name shot.Name) {
	if l.Selected[name] {
		delete(l.Selected, name)
	} else {
		l.Selected[name] = true
	}
	l.session.emitChange(ChangeSelection | ChangeShot)
}

// SelectRange selects every shot from Current to last.
func (l *ShotList) SelectRange(last shot.Name) {
	order := l.shotOrder()
	from, to := slices.Index(order, l.Current), slices.Index(order, last)
	for _, name := range order[max(min(from, to), 0) : max(from, to)+1] {
		l.Selected[name] = true
	}
	l.session.emitChange(ChangeSelection | ChangeShot)
}

// ClearSelection deselects every shot.
func (l *ShotList) ClearSelection() {
	clear(l.Selected)
	l.session.emitChange(ChangeSelection | ChangeShot)
}

func (l *ShotList) deselectMissingShots() {
	maps.DeleteFunc(l.Selected, func(name shot.Name, _ bool) bool { return !l.queue.containsShot(name) })
}
