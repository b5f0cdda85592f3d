package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"redline/compare"
	"redline/internal/filestat"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/testpage"
)

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readDatabaseFile(t *testing.T, s *Store) []byte {
	t.Helper()
	data, err := os.ReadFile(s.Abs(DatabaseFile))
	requireNoError(t, err)
	return data
}

func TestASymbolicLinkCannotRedirectAWriteOutsideTheProject(t *testing.T) {
	s := New(t.TempDir())
	outsideDirectory := t.TempDir()
	requireNoError(t, os.Symlink(outsideDirectory, s.Abs("baselines")))
	err := s.replaceFile("baselines/home.png", []byte("x"))
	entries, _ := os.ReadDir(outsideDirectory)
	if err == nil || len(entries) > 0 {
		t.Fatalf("the write returned %v and created %d files outside, expected an error and 0", err, len(entries))
	}
}

func TestACorruptDatabaseIsQuarantined(t *testing.T) {
	for name, corrupt := range map[string]func([]byte) []byte{
		"not a database":   func([]byte) []byte { return bytes.Repeat([]byte("junk"), 9000) },
		"truncated pages":  func(data []byte) []byte { return data[:9000] },
		"truncated header": func(data []byte) []byte { return data[:100] },
		"overwritten pages": func(data []byte) []byte {
			return append(data[:8192:8192], bytes.Repeat([]byte{0xAB}, len(data)-8192)...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := New(t.TempDir())
			warningCount := 0
			s.Warn = func(string) { warningCount++ }
			addRun(t, s, time.Time{}, record.Image{})
			requireNoError(t, os.WriteFile(s.Abs(DatabaseFile), corrupt(readDatabaseFile(t, s)), 0o666))
			addRun(t, s, time.Time{}, record.Image{})
			if quarantined := s.ListQuarantinedDatabases(); len(quarantined) != 1 || warningCount != 1 {
				t.Fatalf("%q are quarantined with %d warnings, expected 1 file and 1 warning", quarantined, warningCount)
			}
		})
	}
}

func TestANewerFormatIsRefusedAndNotModified(t *testing.T) {
	s := New(t.TempDir())
	requireNoError(t, s.Update(func(tx *Tx) { formats.put(tx, formatKey, databaseFormat+1) }))
	before := readDatabaseFile(t, s)
	err := s.Update(func(tx *Tx) { tx.AddRun(&record.Run{}, nil) })
	if !errors.Is(err, ErrNewerFormat) {
		t.Errorf("Update returned %v, expected ErrNewerFormat", err)
	}
	if !bytes.Equal(before, readDatabaseFile(t, s)) {
		t.Error("the database was modified")
	}
}

func TestACorruptImageIsNeverReturnedAndCanBeStoredAgain(t *testing.T) {
	s := New(t.TempDir())
	hash := putImage(t, s, "image").Hash
	requireNoError(t, os.WriteFile(s.Abs(getImagePath(hash)), []byte("IMAGE"), 0o666))
	if _, err := s.GetImage(hash); !errors.Is(err, ErrImageUnavailable) {
		t.Fatalf("GetImage returned %v, expected ErrImageUnavailable", err)
	}
	putImage(t, s, "image")
	if data, err := s.GetImage(hash); string(data) != "image" {
		t.Fatalf("GetImage returned %q and %v, expected the original content", data, err)
	}
}

func TestAFileRewrittenWithItsOldModTimeIsReadAgain(t *testing.T) {
	s := New(t.TempDir())
	const path = "home.png"
	writeFile := func(trailingByte byte) filestat.Stamp {
		modTime := time.Unix(1e9, 0)
		requireNoError(t, os.WriteFile(s.Abs(path), append(testpage.Page{Rows: 1}.PNG(), trailingByte), 0o666))
		requireNoError(t, os.Chtimes(s.Abs(path), modTime, modTime))
		stamp, err := filestat.ReadStamp(s.Abs(path))
		requireNoError(t, err)
		return stamp
	}
	writeFile(1)
	first, err := s.IngestFile(path, FileCacheEntry{})
	requireNoError(t, err)
	if first.Trusted {
		t.Fatal("a file that was only just written is trusted")
	}
	first.Trusted = true
	// File timestamps advance in ticks, so the first rewrites may have the same change time.
	deadline := time.Now().Add(5 * time.Second)
	for writeFile(2) == first.Stamp && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
	second, err := s.IngestFile(path, first)
	requireNoError(t, err)
	if second.Hash == first.Hash {
		t.Fatal("IngestFile returned the cached hash")
	}
}

func TestARunWithOneChangeAddsFewBytes(t *testing.T) {
	s := New(t.TempDir())
	runResults := make([]record.Result, 3000)
	for i := range runResults {
		runResults[i].Shot = shot.Name(fmt.Sprint("shot", i))
		runResults[i].Status = compare.Identical
	}
	addRunAndMeasure := func() (totalSize int) {
		requireNoError(t, s.Update(func(tx *Tx) {
			tx.AddRun(&record.Run{}, runResults)
			tx.forEachRecord(func(_ string, key, value []byte) { totalSize += len(key) + len(value) })
		}))
		return totalSize
	}
	firstSize := addRunAndMeasure()
	secondSize := addRunAndMeasure()
	runResults[1500].Status = compare.Changed
	thirdSize := addRunAndMeasure()
	if secondSize-firstSize > 400 || thirdSize-secondSize > 4000 {
		t.Fatalf("the runs added %d, %d and %d bytes", firstSize, secondSize-firstSize, thirdSize-secondSize)
	}
}
