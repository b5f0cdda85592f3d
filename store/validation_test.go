package store

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"redline/internal/filestat"
	"redline/internal/record"
	"redline/internal/shot"
)

func addResults(tx *Tx, count int) {
	runResults := make([]record.Result, count)
	for i := range runResults {
		runResults[i].Shot = shot.Name(fmt.Sprint("shot", i))
	}
	tx.AddRun(&record.Run{}, runResults)
}

// findPage returns the ID of the first page in use whose type, as bbolt names it, is pageType.
func findPage(t *testing.T, s *Store, pageType string) int {
	db, err := bbolt.Open(s.Abs(DatabaseFile), 0o666, nil)
	requireNoError(t, err)
	defer func() { requireNoError(t, db.Close()) }()
	tx, err := db.Begin(false)
	requireNoError(t, err)
	defer func() { requireNoError(t, tx.Rollback()) }()
	for id := 2; ; id++ {
		page, err := tx.Page(id)
		requireNoError(t, err)
		if page.Type == pageType {
			return id
		}
		if page.Type != "free" {
			id += page.OverflowCount
		}
	}
}

func TestACorruptPageStructureIsQuarantined(t *testing.T) {
	original := New(t.TempDir())
	requireNoError(t, original.Update(func(tx *Tx) { addResults(tx, 200) }))
	valid, err := os.ReadFile(original.Abs(DatabaseFile))
	requireNoError(t, err)
	for _, test := range []struct {
		name     string
		pageType string
		corrupt  func(page []byte)
	}{
		{"page cycle", "branch", func(page []byte) { copy(page[24:32], page[:8]) }},
		{"overflow count", "leaf", func(page []byte) { page[15] = 0x7F }},
		{"key length", "leaf", func(page []byte) { page[27] = 0x7F }},
		{"value length", "leaf", func(page []byte) { page[31] = 0x7F }},
		{"freelist overflow count", "freelist", func(page []byte) { page[15] = 0x7F }},
		{"freelist entry in use", "freelist", func(page []byte) { copy(page[16:24], page[:8]) }},
		{"freelist length", "freelist", func(page []byte) {
			binary.NativeEndian.PutUint16(page[10:], 0xFFFF)
			binary.NativeEndian.PutUint64(page[16:], 1<<40)
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			data := slices.Clone(valid)
			test.corrupt(data[findPage(t, original, test.pageType)*os.Getpagesize():])
			// The store has validated an earlier state of the file, as a running app has.
			s := New(t.TempDir())
			requireNoError(t, s.Update(func(*Tx) {}))
			requireNoError(t, os.WriteFile(s.Abs(DatabaseFile), data, 0o666))
			requireNoError(t, s.Update(func(tx *Tx) { addResults(tx, 300) }))
			if count := len(s.ListQuarantinedDatabases()); count != 1 {
				t.Fatalf("%d databases are quarantined, expected 1", count)
			}
		})
	}
}

func TestAStoreDoesNotRevalidateItsOwnWrite(t *testing.T) {
	s := New(t.TempDir())
	for range 2 {
		requireNoError(t, s.Update(func(tx *Tx) { tx.AddRun(&record.Run{At: time.Now()}, nil) }))
		current, err := filestat.ReadStamp(s.Abs(DatabaseFile))
		requireNoError(t, err)
		if s.validation.validStamp != current {
			t.Fatalf("cached stamp is %+v, expected %+v", s.validation.validStamp, current)
		}
	}
}

func BenchmarkValidateTenThousandShots(b *testing.B) {
	s := New(b.TempDir())
	if err := s.Update(func(tx *Tx) { addResults(tx, 10_000) }); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		s.validation.invalidate()
		if err := s.validation.validate(s.Abs(DatabaseFile)); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(s.validation.validStamp.Size)/1e6, "file-MB")
}
