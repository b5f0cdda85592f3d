package source

import (
	"cmp"
	"image"

	"redline/internal/parallel"
	"redline/internal/project"
	"redline/internal/record"
)

// Rename joins a removed image to an added one, by their indexes.
type Rename struct{ Removed, Added int }

// MatchRenamesByPixels joins each removed image to at most one added image that has its pixels.
func MatchRenamesByPixels(images *project.Images, removed, added []record.Image) []Rename {
	sides := [2][]record.Image{removed, added}
	var keys [2][]string
	for side, list := range sides {
		// Hashing decodes an image, so one whose size is not on the other side is skipped.
		otherSizes := map[image.Point]bool{}
		for _, other := range sides[1-side] {
			otherSizes[other.Size()] = true
		}
		keys[side] = make([]string, len(list))
		parallel.For(len(list), func(i int) {
			if otherSizes[list[i].Size()] {
				pixels, _ := images.HashPixels(list[i])
				keys[side][i] = cmp.Or(string(pixels), string(list[i].Hash))
			}
		})
	}
	return matchRenames(keys[0], keys[1], false)
}

// matchRenames joins equal keys in order, and skips empty ones. With requireUnique, it also skips a key
// that could be joined in more than one way.
func matchRenames(removedKeys, addedKeys []string, requireUnique bool) []Rename {
	removedByKey, addedByKey := groupIndexes(removedKeys), groupIndexes(addedKeys)
	var renames []Rename
	for key, removed := range removedByKey {
		added := addedByKey[key]
		if key == "" || requireUnique && (len(removed) != 1 || len(added) != 1) {
			continue
		}
		for i := range min(len(removed), len(added)) {
			renames = append(renames, Rename{Removed: removed[i], Added: added[i]})
		}
	}
	return renames
}

func groupIndexes(keys []string) map[string][]int {
	indexesByKey := map[string][]int{}
	for i, key := range keys {
		indexesByKey[key] = append(indexesByKey[key], i)
	}
	return indexesByKey
}
