package state

import (
	"redline/internal/baseline"
	"redline/internal/shot"
	"redline/ui/task"
)

// Baselines holds the shots of the baselines screen.
type Baselines struct {
	Items []baseline.Info
	// IsLoaded is false until Items has been read for the first time.
	IsLoaded bool

	session  *Session
	onLoaded func()
	reloads  task.Coalescer
}

func (b *Baselines) reloadBaselines() {
	session := b.session
	work := session.service.Baselines.ListBaselines
	task.RunCoalesced(session.scope, &b.reloads, work, func(items []baseline.Info, err error) {
		if err != nil {
			session.setError(err)
		}
		b.Items = items
		b.IsLoaded = true
		if session.IsBaselinesScreen() {
			session.Loading = false
			b.onLoaded()
		} else if session.IsOnPage(PageBranches) {
			session.emitChange(ChangeRows)
		}
	}, b.reloadBaselines)
}

// CountInVariant returns the number of baselines that variant has.
func (b *Baselines) CountInVariant(variant shot.Variant) int {
	count := 0
	for i := range b.Items {
		if b.Items[i].Shot.Variant() == variant {
			count++
		}
	}
	return count
}
