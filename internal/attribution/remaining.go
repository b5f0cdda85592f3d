package attribution

import (
	"slices"

	"redline/compare"
	"redline/internal/record"
)

// nameRemainingEdits accounts for each edit that overlaps a change without being its main one, so that no edit is
// approved unseen with another. An edited rule gets a region of its own in result, and so is one cause on every shot.
func (d *Diff) nameRemainingEdits(changes []change, result *record.Result) []change {
	isNamed := map[record.StyleChange]bool{}
	for _, current := range changes {
		for _, main := range current.effects {
			isNamed[main.edit.StyleChange] = true
		}
	}
	for i := range d.effects {
		remaining := &d.effects[i]
		if isNamed[remaining.edit.StyleChange] || !remaining.isEvident() {
			continue
		}
		overlapIndex := slices.IndexFunc(changes, func(current change) bool { return current.after.Overlaps(remaining.footprint.after) })
		if overlapIndex < 0 {
			continue
		}
		hostIndex := findHost(changes, remaining)
		switch {
		case hostIndex >= 0 && changes[hostIndex].hasRule(remaining.edit.Rule):
			changes[hostIndex].effects = append(changes[hostIndex].effects, remaining)
		case remaining.edit.isSheetEdit && len(result.Regions) > 0:
			box := compare.BoxFromRect(remaining.footprint.after.Intersect(changes[overlapIndex].after))
			region := record.NewSnapshotRegion(box, string(remaining.edit.Rule))
			result.AddRegion(region)
			changes = append(changes, change{area: area{after: region.Rect()}, signature: region.Signature, effects: []*effect{remaining}})
		case hostIndex >= 0:
			changes[hostIndex].effects = append(changes[hostIndex].effects, remaining)
		default:
			continue
		}
		isNamed[remaining.edit.StyleChange] = true
	}
	return changes
}

// isEvident is false for a declaration of layout whose element stayed as it was.
func (e *effect) isEvident() bool {
	box := e.target.getArea()
	return e.isComputed || !affectsLayout(e.property) || box.before != box.after
}

func (c change) hasRule(rule record.RuleID) bool {
	return slices.ContainsFunc(c.effects, func(other *effect) bool { return other.edit.Rule == rule })
}

// findHost returns the index of a change that has the rule of remaining, or else of one that it overlaps, or -1.
func findHost(changes []change, remaining *effect) int {
	isDirect := func(current change) bool { return len(current.effects) > 0 && !current.isPushed }
	if index := slices.IndexFunc(changes, func(current change) bool { return isDirect(current) && current.hasRule(remaining.edit.Rule) }); index >= 0 {
		return index
	}
	return slices.IndexFunc(changes, func(current change) bool { return isDirect(current) && current.overlaps(remaining.footprint) })
}
