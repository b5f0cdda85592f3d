package cause

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"redline/compare"
	"redline/internal/shot"
)

const (
	// maxLeaderCount bounds the keys that another is compared with, which keeps merging linear.
	maxLeaderCount = 256
	// minPaletteSize separates a new palette from a few unrelated recolours.
	minPaletteSize = 4
)

// usage is how widely a key occurs in a run.
type usage struct {
	shotCount, regionCount int
	lastShot               shot.Name
	// bounds is the union of the regions that may be fragments.
	bounds image.Rectangle
}

func (u *usage) addRegion(name shot.Name) {
	u.regionCount++
	if name != u.lastShot {
		u.shotCount++
		u.lastShot = name
	}
}

// isWidespread separates a deliberate change from one that may be a mistake on a single shot.
func (u *usage) isWidespread() bool { return u.shotCount > 1 }

// mergeKeys maps each key that belongs to another's cause to that key, by leader clustering. The widest keys
// lead, so the result does not depend on the order of the shots.
func mergeKeys(usages map[key]*usage) map[key]key {
	var keys []key
	for k := range usages {
		if k.isApproximate() {
			keys = append(keys, k)
		}
	}
	slices.SortFunc(keys, func(a, b key) int {
		if order := cmp.Or(usages[b].shotCount-usages[a].shotCount, usages[b].regionCount-usages[a].regionCount); order != 0 {
			return order
		}
		return cmp.Compare(a.encode(), b.encode())
	})
	leaderByKey := map[key]key{}
	// Only keys of one kind can merge, so each kind has its own leaders.
	type kind struct {
		aspect      compare.Aspect
		measurement compare.MeasurementType
		size        compare.Size
	}
	leadersByKind := map[kind][]key{}
	for _, k := range keys {
		current := kind{k.aspect, k.measurement, k.size}
		leaders := leadersByKind[current]
		index := slices.IndexFunc(leaders, func(leader key) bool {
			// A single element that takes on a colour from another one may well be a mistake.
			return k.hasSameTarget(leader) && (usages[k].isWidespread() || k.before.MeasureDistance(leader.before) <= ColorTolerance)
		})
		if index >= 0 {
			leaderByKey[k] = leaders[index]
		} else if len(leaders) < maxLeaderCount {
			leadersByKind[current] = append(leaders, k)
			leaderByKey[k] = k
		}
	}
	mergePalette(leaderByKey, usages)
	return leaderByKey
}

// mergePalette gives the widespread recolours one cause, if there are at least minPaletteSize.
func mergePalette(leaderByKey map[key]key, usages map[key]*usage) {
	isInPalette := map[key]bool{}
	for _, leader := range leaderByKey {
		if leader.aspect == compare.AspectColor && usages[leader].isWidespread() {
			isInPalette[leader] = true
		}
	}
	if len(isInPalette) < minPaletteSize {
		return
	}
	for _, k := range slices.Collect(maps.Keys(leaderByKey)) {
		if isInPalette[leaderByKey[k]] {
			leaderByKey[k] = paletteKey
		}
	}
}
