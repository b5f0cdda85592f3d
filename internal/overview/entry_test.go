package overview

import (
	"slices"
	"strconv"
	"testing"

	"redline/internal/record"
	"redline/internal/shot"
)

func TestTheWidestCausesEndTheFirstScreen(t *testing.T) {
	for _, test := range []struct{ shotCounts, expected []int }{
		{[]int{1, 1, 1, 1, 1, 1, 1, 9}, []int{1, 1, 1, 1, 1, 1, 1, 9}},
		{[]int{1, 1, 1, 1, 1, 1, 1, 2, 9}, []int{1, 1, 1, 1, 1, 9, 1, 1, 2}},
		{[]int{1, 1, 1, 1, 1, 1, 4, 9, 7, 5, 3}, []int{1, 1, 1, 1, 1, 9, 7, 5, 1, 4, 3}},
	} {
		var causes []record.Cause
		for i, count := range test.shotCounts {
			causes = append(causes, record.Cause{ID: record.CauseID(strconv.Itoa(i)), Shots: make([]shot.Name, count)})
		}
		var actual []int
		for _, promoted := range promoteWidest(causes) {
			actual = append(actual, len(promoted.Shots))
		}
		if !slices.Equal(actual, test.expected) {
			t.Errorf("%v: got %v, expected %v", test.shotCounts, actual, test.expected)
		}
	}
}
