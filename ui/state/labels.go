package state

import (
	"slices"

	"redline/internal/queue"
	"redline/internal/shot"
)

// updateLabels recomputes Session.Labels if the screen's shots have changed. It ignores the filter, so
// that a search never renames a row.
func (l *ShotList) updateLabels() {
	var names []shot.Name
	if l.session.IsBaselinesScreen() {
		for i := range l.baselines.Items {
			names = append(names, l.baselines.Items[i].Shot)
		}
	} else {
		names = queue.ListShots(l.queue.Items)
	}
	if !slices.Equal(names, l.session.labeledShots) {
		l.session.labeledShots = names
		l.session.Labels = shot.NewLabels(names)
	}
}
