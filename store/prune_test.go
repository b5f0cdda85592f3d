package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
)

// putImage stores content as an image, and uses it as the path too.
func putImage(t *testing.T, s *Store, content string) record.Image {
	hash, err := s.PutImage([]byte(content))
	requireNoError(t, err)
	return record.Image{Path: content, Hash: hash}
}

// backdateFile makes a file older than unreferencedImageGracePeriod.
func backdateFile(t *testing.T, s *Store, path string) {
	requireNoError(t, os.Chtimes(s.Abs(path), time.Time{}, time.Now().Add(-2*unreferencedImageGracePeriod)))
}

// putBackdatedImage stores an image that a prune removes unless a record refers to it.
func putBackdatedImage(t *testing.T, s *Store, content string) record.Image {
	image := putImage(t, s, content)
	backdateFile(t, s, getImagePath(image.Hash))
	return image
}

// addRun stores a run with one result for each capture.
func addRun(t *testing.T, s *Store, at time.Time, captures ...record.Image) (id record.RunID, resultKeys []record.Key) {
	runResults := make([]record.Result, len(captures))
	for i, capture := range captures {
		runResults[i] = record.Result{Shot: shot.Name(fmt.Sprint("shot", i)), Capture: capture}
	}
	run := record.Run{At: at}
	requireNoError(t, s.Update(func(tx *Tx) { resultKeys = tx.AddRun(&run, runResults) }))
	return run.ID, resultKeys
}

// listRunIDs returns the IDs of the stored runs, oldest first.
func listRunIDs(t *testing.T, s *Store) (ids []record.RunID) {
	requireNoError(t, s.View(func(tx *Tx) {
		for _, run := range slices.Backward(tx.ListRuns(0)) {
			ids = append(ids, run.ID)
		}
	}))
	return ids
}

// pruneAndVerify prunes, and checks that PlanPrune predicted the result and that the store has no faults.
func pruneAndVerify(t *testing.T, s *Store, retention Retention) PruneResult {
	t.Helper()
	planned, err := s.PlanPrune(retention, "baselines")
	requireNoError(t, err)
	actual, err := s.Prune(t.Context(), retention, "baselines", func() {})
	requireNoError(t, err)
	planned.After.Database = actual.After.Database // which is only estimated
	if planned != actual {
		t.Fatalf("Prune returned %+v, expected the plan %+v", actual, planned)
	}
	report, err := s.VerifyRecords(nil)
	requireNoError(t, err)
	if quarantined := s.ListQuarantinedDatabases(); len(report.Faults)+len(quarantined) > 0 {
		t.Fatalf("the prune left the faults %+v and the quarantined databases %q", report.Faults, quarantined)
	}
	nextPlan, err := s.PlanPrune(retention, "baselines")
	requireNoError(t, err)
	if nextPlan.Before != actual.After {
		t.Fatalf("disk usage is %+v, expected the reported %+v", nextPlan.Before, actual.After)
	}
	return actual
}

func TestPruneKeepsExactlyTheReachableRunsAndImages(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s := New(t.TempDir())
		var images []record.Image
		for i := range 6 {
			images = append(images, putBackdatedImage(t, s, fmt.Sprint("image ", i)))
		}
		retention := Retention{
			Runs: rapid.IntRange(0, 3).Draw(r, "retained runs"),
			Days: rapid.IntRange(0, 2).Draw(r, "retained days"),
		}
		isReachable := map[record.Hash]bool{}
		var expectedRunIDs []record.RunID
		runCount := rapid.IntRange(1, 4).Draw(r, "run count")
		for i := range runCount {
			captures := rapid.SliceOfN(rapid.SampledFrom(images), 1, 2).Draw(r, "captures")
			ageInDays := rapid.IntRange(0, 4).Draw(r, "age in days")
			id, keys := addRun(t, s, time.Now().Add(-time.Duration(ageInDays)*24*time.Hour-time.Minute), captures...)
			isQueued := rapid.IntRange(0, 3).Draw(r, "queued if 0") == 0
			if isQueued {
				scope := rapid.SampledFrom(record.BaselineScopes).Draw(r, "scope")
				entry := record.QueueEntry{Result: keys[0], Run: id}
				requireNoError(t, s.Update(func(tx *Tx) { tx.Queue(scope).PutEntry(shot.Name(fmt.Sprint(i)), entry) }))
			}
			if isQueued || ageInDays < retention.Days || runCount-i <= retention.Runs {
				expectedRunIDs = append(expectedRunIDs, id)
				for _, capture := range captures {
					isReachable[capture.Hash] = true
				}
			}
		}
		version := record.BaselineVersion{Image: rapid.SampledFrom(images).Draw(r, "version")}
		requireNoError(t, s.Update(func(tx *Tx) { tx.AddVersion("home", version) }))
		isReachable[version.Hash] = true

		pruneAndVerify(t, s, retention)
		for _, image := range images {
			if isStored := s.HasImage(image.Hash); isStored != isReachable[image.Hash] {
				r.Fatalf("HasImage of %s is %v, expected %v", image.Path, isStored, !isStored)
			}
		}
		// The ID of a removed run is not reused.
		addRun(t, s, time.Now())
		expectedRunIDs = append(expectedRunIDs, record.RunID(runCount+1))
		if actual := listRunIDs(t, s); !slices.Equal(actual, expectedRunIDs) {
			r.Fatalf("the run IDs are %v, expected %v", actual, expectedRunIDs)
		}
	})
}

func TestPruneKeepsUnknownTablesAndFilesAndRecentImages(t *testing.T) {
	s := New(t.TempDir())
	addRun(t, s, time.Time{}, putImage(t, s, "expired"))
	unreferenced := putImage(t, s, "on screen")
	unknownPath := LocalDir + "/later-v1/" + string(record.HashBytes(nil))
	requireNoError(t, s.replaceFile(unknownPath, []byte("x")))
	backdateFile(t, s, unknownPath)
	unknownTable := table[string]("later")
	requireNoError(t, s.Update(func(tx *Tx) { unknownTable.put(tx, "key", "value") }))

	if result := pruneAndVerify(t, s, Retention{}); result.RemovedRunCount() != 1 {
		t.Errorf("%d runs were removed, expected 1", result.RemovedRunCount())
	}
	if !s.HasImage(unreferenced.Hash) {
		t.Error("an unreferenced image was removed within its grace period")
	}
	if !s.HasContent(unknownPath, newTextContent("x")) {
		t.Errorf("%s was removed", unknownPath)
	}
	requireNoError(t, s.View(func(tx *Tx) {
		if value, _ := unknownTable.get(tx, "key"); value != "value" {
			t.Errorf(`the unknown table has %q, expected "value"`, value)
		}
	}))
}

func TestPruneRemovesCacheEntriesPagesAndTemporaryFiles(t *testing.T) {
	s := New(t.TempDir())
	computeKey := func(image record.Image) record.Key {
		return ComputeComparisonKey("", image.Hash, compare.DefaultSettings())
	}
	expired := putImage(t, s, "expired")
	retained := putImage(t, s, "retained")
	for _, image := range []record.Image{expired, retained} {
		addRun(t, s, time.Time{}, image)
		requireNoError(t, s.PutPage(image.Hash, []byte("{}")))
		requireNoError(t, s.Update(func(tx *Tx) {
			tx.PutFileCacheEntry(FileCacheEntry{Image: image})
			tx.PutPixelHash(image.Hash, "p1:")
			tx.PutComparison(computeKey(image), compare.Result{})
		}))
	}
	temporaryPaths := []string{
		getImagePath(expired.Hash) + damagedSuffix,
		newTemporaryPath("baselines/a/b"),
		newTemporaryPath(SealsDir + "/b.json"),
		newTemporaryPath(DatabaseFile),
	}
	for _, path := range temporaryPaths {
		requireNoError(t, s.replaceFile(path, []byte("x")))
	}
	scratch, err := s.CreateScratchDirectory()
	requireNoError(t, err)
	requireNoError(t, scratch.WriteFile("extracted", []byte("x"), 0o666))
	requireNoError(t, scratch.Close())
	temporaryPaths = append(temporaryPaths, s.Rel(scratch.Name()))

	result := pruneAndVerify(t, s, Retention{Runs: 1})
	if result.Images != 1 || result.Leftovers != len(temporaryPaths) {
		t.Errorf("Prune returned %+v, expected 1 image and %d temporary files", result, len(temporaryPaths))
	}
	for _, path := range temporaryPaths {
		if !s.HasContent(path, record.FileContent{}) {
			t.Errorf("%s was not removed", path)
		}
	}
	requireNoError(t, s.View(func(tx *Tx) {
		for image, expected := range map[record.Image]bool{expired: false, retained: true} {
			page, _ := s.GetPage(image.Hash)
			_, hasComparison := tx.GetComparison(computeKey(image))
			for kind, exists := range map[string]bool{
				"image":            s.HasImage(image.Hash),
				"page":             page != nil,
				"comparison":       hasComparison,
				"pixel hash":       tx.GetPixelHash(image.Hash) != "",
				"file cache entry": tx.GetFileCacheEntry(image.Path).Hash != "",
			} {
				if exists != expected {
					t.Errorf("the %s %s exists: %v, expected %v", image.Path, kind, exists, expected)
				}
			}
		}
	}))
}

func TestPruneShrinksTheDatabase(t *testing.T) {
	s := New(t.TempDir())
	for runIndex := range 10 {
		captures := make([]record.Image, 1000)
		for i := range captures {
			captures[i].Path = fmt.Sprint(runIndex, "/", i)
		}
		addRun(t, s, time.Time{}, captures...)
	}
	result := pruneAndVerify(t, s, Retention{Runs: 1})
	if result.After.Database > result.Before.Database/8 {
		t.Fatalf("the database shrank from %d to %d bytes, expected an eighth", result.Before.Database, result.After.Database)
	}
}

func TestPruneWaitsForWorkThatHasNotRecordedItsImages(t *testing.T) {
	s := New(t.TempDir())
	addRun(t, s, time.Time{}, putImage(t, s, "reused"))
	worker := New(s.root)
	releasePruneLock, err := worker.AcquirePruneLock()
	requireNoError(t, err)
	image := putImage(t, worker, "reused")
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := s.Prune(ctx, Retention{}, "baselines", cancel); !errors.Is(err, context.Canceled) {
		t.Fatalf("Prune returned %v, expected context.Canceled", err)
	}
	result, err := s.Prune(t.Context(), Retention{Runs: 1}, "baselines", func() {
		requireNoError(t, worker.WithReadLock(func() error { return nil }))
		addRun(t, worker, time.Now(), image)
		releasePruneLock()
	})
	requireNoError(t, err)
	if result.RemovedRunCount() != 1 || !s.HasImage(image.Hash) {
		t.Fatalf("Prune returned %+v, expected it to remove 1 run and no image", result)
	}
}

func TestCompactionLosesNoConcurrentWrite(t *testing.T) {
	const writeCount = 40
	s := New(t.TempDir())
	writerResult := make(chan error, 1)
	go func() {
		writer := New(s.root)
		var err error
		for i := 0; i < writeCount && err == nil; i++ {
			name := shot.Name(fmt.Sprint(i))
			err = writer.Update(func(tx *Tx) { tx.PutExternalBaseline(name, record.ExternalBaseline{Tool: "tool"}) })
		}
		writerResult <- err
	}()
	for len(writerResult) == 0 {
		_, err := s.Prune(t.Context(), Retention{}, "baselines", func() {})
		requireNoError(t, err)
	}
	requireNoError(t, <-writerResult)
	requireNoError(t, s.View(func(tx *Tx) {
		if count := len(tx.ListExternalBaselines()); count != writeCount {
			t.Errorf("%d writes are stored, expected %d", count, writeCount)
		}
	}))
}
