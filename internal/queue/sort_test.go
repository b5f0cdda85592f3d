package queue

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"redline/compare"
	"redline/internal/shot"
)

func TestSortItemsEqualsADirectSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	verdicts := []compare.Verdict{compare.VerdictNone, compare.VerdictPass, compare.VerdictWarn, compare.VerdictFail, compare.VerdictError}
	for itemCount := range 100 {
		items := make([]Item, itemCount)
		for i, number := range random.Perm(itemCount) {
			items[i].Shot = shot.Name(fmt.Sprint(number))
			items[i].Verdict = verdicts[random.IntN(len(verdicts))]
			items[i].Status = compare.Statuses[random.IntN(3)]
		}
		expected := slices.Clone(items)
		slices.SortFunc(expected, func(a, b Item) int { return cmp.Or(a.Rank().Compare(b.Rank()), cmp.Compare(a.Shot, b.Shot)) })
		sortItems(items)
		if !reflect.DeepEqual(items, expected) {
			t.Fatalf("got %v, expected %v", ListShots(items), ListShots(expected))
		}
	}
}
