package store

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"redline/internal/record"
)

func TestVerifyDescribesTheUseOfAnUnavailableImage(t *testing.T) {
	s := New(t.TempDir())
	deleted := putImage(t, s, "deleted")
	corrupt := putImage(t, s, "corrupt")
	addRun(t, s, time.Time{}, deleted, putImage(t, s, "intact"))
	requireNoError(t, s.Update(func(tx *Tx) { tx.AddVersion("home", record.BaselineVersion{Image: corrupt}) }))
	requireNoError(t, os.Remove(s.Abs(getImagePath(deleted.Hash))))
	requireNoError(t, s.replaceFile(getImagePath(corrupt.Hash), []byte("CORRUPT")))

	report, err := s.VerifyRecords(nil)
	requireNoError(t, err)
	if report.ImageCount != 3 || len(report.Faults) != 2 {
		t.Errorf("the report is %+v, expected 3 images and 2 faults", report)
	}
	for _, expected := range []Fault{
		{Path: getImagePath(deleted.Hash), Reason: "it is missing; it held deleted in run 1"},
		{Path: getImagePath(corrupt.Hash), Reason: "it is damaged; it held a version of the baseline of home"},
	} {
		if !slices.Contains(report.Faults, expected) {
			t.Errorf("the faults are %+v, expected %+v among them", report.Faults, expected)
		}
	}
}

func TestTheStoreIsUsableAfterAnyByteOfTheDatabaseIsCorrupted(t *testing.T) {
	const (
		trialCount     = 200
		pageHeaderSize = 64
	)
	original := New(t.TempDir())
	for runIndex := range 3 {
		addRun(t, original, time.Unix(int64(runIndex), 0), make([]record.Image, 40*runIndex)...)
	}
	pruneAndVerify(t, original, Retention{Runs: 3})
	valid := readDatabaseFile(t, original)
	random := rand.New(rand.NewPCG(1, 1))
	detectedCount := 0
	for trial := range trialCount {
		offset := random.IntN(len(valid))
		// Half of the trials corrupt a page's header, which locates the rest of the page.
		if trial%2 == 0 {
			offset = offset - offset%os.Getpagesize() + random.IntN(pageHeaderSize)
		}
		data := slices.Clone(valid)
		data[offset] ^= byte(1 + random.IntN(255))
		s := New(t.TempDir())
		requireNoError(t, s.replaceFile(DatabaseFile, data))
		var err error
		if trial%4 < 2 {
			_, err = s.VerifyRecords(nil)
		} else {
			_, err = s.Prune(t.Context(), Retention{Runs: 2}, "baselines", func() {})
		}
		if err != nil {
			t.Fatalf("with byte %d corrupted: %v", offset, err)
		}
		addRun(t, s, time.Now(), record.Image{})
		detectedCount += len(s.ListQuarantinedDatabases())
	}
	if detectedCount < trialCount/4 {
		t.Fatalf("%d of %d corruptions were detected, expected at least a quarter", detectedCount, trialCount)
	}
}
