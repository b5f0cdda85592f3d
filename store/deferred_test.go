package store

import (
	"fmt"
	"testing"

	"redline/compare/decode"
	"redline/internal/record"
)

// The final write also reads more than enough records to release the mapped pages.
func TestDeferredWritesPrecedeTheFinalWriteInBoundedTransactions(t *testing.T) {
	const writeCount = 2*maxWritesPerTransaction + 1
	s := New(t.TempDir())
	writes := s.NewDeferredWrites()
	writeCountByTx := map[*Tx]int{}
	for i := range writeCount {
		writes.DeferWrite(func(tx *Tx) {
			writeCountByTx[tx]++
			tx.PutPixelHash(record.Hash(fmt.Sprint(i)), decode.PixelHash(fmt.Sprint(-i)))
		})
	}
	requireNoError(t, writes.UpdateWith(func(tx *Tx) {
		for i := range writeCount {
			if actual := tx.GetPixelHash(record.Hash(fmt.Sprint(i))); string(actual) != fmt.Sprint(-i) {
				t.Errorf("write %d stored %q", i, actual)
			}
		}
	}))
	for _, count := range writeCountByTx {
		if count > maxWritesPerTransaction {
			t.Errorf("a transaction had %d writes, expected at most %d", count, maxWritesPerTransaction)
		}
	}
}
