package queue

import (
	"iter"

	"redline/internal/record"
	"redline/store"
)

// ListOpenReviews returns the newest run of each record.Review, newest first.
func ListOpenReviews(tx *store.Tx) []record.Run { return SelectOpenReviews(tx.IterateRuns()) }

// SelectOpenReviews is ListOpenReviews for some runs, which are ordered newest first.
func SelectOpenReviews(newestFirst iter.Seq[record.Run]) []record.Run {
	var runs []record.Run
	isListed := map[string]bool{}
	for run := range newestFirst {
		if key := run.Review.Key; key != "" && !isListed[key] {
			isListed[key] = true
			runs = append(runs, run)
		}
	}
	return runs
}
