package queue

import (
	"cmp"
	"slices"
)

// sortItems orders items by rank and then by name. An Item is about a kilobyte, so it sorts their
// indexes, and then moves each item once.
func sortItems(items []Item) {
	ranks := make([]Rank, len(items))
	sourceIndexes := make([]int, len(items))
	for i := range items {
		ranks[i] = items[i].Rank()
		sourceIndexes[i] = i
	}
	slices.SortFunc(sourceIndexes, func(a, b int) int {
		if ranks[a] != ranks[b] {
			if order := ranks[a].Compare(ranks[b]); order != 0 {
				return order
			}
		}
		return cmp.Compare(items[a].Shot, items[b].Shot)
	})
	permuteItems(items, sourceIndexes)
}

// permuteItems moves the item at sourceIndexes[i] to index i, one cycle at a time. It overwrites sourceIndexes.
func permuteItems(items []Item, sourceIndexes []int) {
	for start := range items {
		if sourceIndexes[start] == start {
			continue
		}
		first, index := items[start], start
		for sourceIndexes[index] != start {
			source := sourceIndexes[index]
			items[index] = items[source]
			sourceIndexes[index] = index
			index = source
		}
		items[index] = first
		sourceIndexes[index] = index
	}
}
