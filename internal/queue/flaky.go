package queue

import (
	"image"
	"slices"

	"redline/compare"
	"redline/internal/record"
	"redline/store"
)

const (
	// minFlakyChangeCount is how many different changes an area must have had to count as flaky.
	// Two are a change and its correction.
	minFlakyChangeCount = 3
	maxRecentResults    = 4
)

// extendRecentResults returns the recent result keys of the entry that replaces previous.
func extendRecentResults(previous Item) []record.Key {
	keys := previous.Entry.RecentResultKeys
	if len(previous.Regions) > 0 {
		keys = append(slices.Clone(keys), previous.Key())
	}
	return keys[max(len(keys)-maxRecentResults, 0):]
}

// findFlakyAreas returns the item's regions that earlier captures also changed, each differently,
// grown to cover all of those changes.
func findFlakyAreas(tx *store.Tx, item Item) []compare.Box {
	if len(item.Entry.RecentResultKeys) < minFlakyChangeCount-1 || len(item.Regions) == 0 {
		return nil
	}
	var earlierResults []record.Result
	for _, key := range item.Entry.RecentResultKeys {
		earlierResults = append(earlierResults, tx.GetResult(key))
	}
	var areas []compare.Box
	for _, region := range item.Regions {
		area := region.Rect()
		signatures := map[compare.Signature]bool{region.Signature: true}
		for _, earlier := range earlierResults {
			// Across approvals, different edits near one position are design work. A clock keeps its box.
			hasSameBaseline := earlier.BaselineHash() == item.BaselineHash()
			index := slices.IndexFunc(earlier.Regions, func(other compare.Region) bool {
				return other.Rect().Overlaps(region.Rect()) && (hasSameBaseline || isOnSameLine(other.Rect(), region.Rect()))
			})
			if index >= 0 {
				area = area.Union(earlier.Regions[index].Rect())
				signatures[earlier.Regions[index].Signature] = true
			}
		}
		if len(signatures) >= minFlakyChangeCount {
			areas = append(areas, compare.BoxFromRect(area))
		}
	}
	return areas
}

// isOnSameLine reports whether two boxes share at least half of the height that they span.
func isOnSameLine(a, b image.Rectangle) bool { return 2*a.Intersect(b).Dy() >= a.Union(b).Dy() }
