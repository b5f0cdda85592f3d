package store

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"redline/internal/parallel"
	"redline/internal/progress"
	"redline/internal/record"
)

// Fault is something wrong with a stored file.
type Fault struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// VerifyReport is what VerifyRecords read, and what it found.
type VerifyReport struct {
	RunCount      int     `json:"runs"`
	DecisionCount int     `json:"decisions"`
	ImageCount    int     `json:"images"`
	Faults        []Fault `json:"faults"`
}

// VerifyRecords reads every record, and every image that one needs. Like any other reader, it
// quarantines a damaged database. The caller holds the project lock.
func (s *Store) VerifyRecords(reportProgress progress.Func) (VerifyReport, error) {
	var report VerifyReport
	var imageUses map[record.Hash]string
	err := s.runReadTransaction(openForVerify, func(tx *Tx) {
		runList := tx.ListRuns(0)
		report = VerifyReport{RunCount: len(runList), DecisionCount: len(tx.ListDecisions(0)), Faults: []Fault{}}
		imageUses = describeNeededImages(tx, runList)
	})
	if err != nil {
		return VerifyReport{}, err
	}
	hashes := slices.Sorted(maps.Keys(imageUses))
	readErrors := make([]error, len(hashes))
	countDone := reportProgress.NewCounter(len(hashes))
	parallel.For(len(hashes), func(i int) {
		_, readErrors[i] = s.GetImage(hashes[i])
		countDone()
	})
	for i, err := range readErrors {
		if err != nil {
			reason := s.describeImageError(hashes[i], err) + "; it held " + imageUses[hashes[i]]
			report.Faults = append(report.Faults, Fault{Path: getImagePath(hashes[i]), Reason: reason})
		}
	}
	report.ImageCount = len(hashes)
	return report, nil
}

// describeNeededImages returns one use of each image that a record needs.
func describeNeededImages(tx *Tx, runList []record.Run) map[record.Hash]string {
	imageUses := map[record.Hash]string{}
	walker := referenceWalker{tx: tx, reached: map[record.Key]bool{}}
	walker.visitImage = func(reference imageReference) {
		if reference.describe == nil || imageUses[reference.hash] != "" {
			return
		}
		tx.requireIntact(reference.hash.IsValid())
		if reference.hash.IsValid() {
			imageUses[reference.hash] = reference.describe()
		}
	}
	walker.walkHistory()
	for _, key := range walker.walkQueues() {
		tx.GetResult(key)
	}
	for _, run := range runList {
		walker.walkRun(run.ID)
	}
	return imageUses
}

func (s *Store) describeImageError(hash record.Hash, err error) string {
	switch {
	case !errors.Is(err, ErrImageUnavailable):
		return unwrapAll(err).Error()
	case s.IsRegularFile(getImagePath(hash) + damagedSuffix):
		return "it is damaged"
	}
	return "it is missing"
}

// validateRecords verifies that every record is JSON. boltcheck has validated the pages and keys.
func (tx *Tx) validateRecords() {
	tx.forEachRecord(func(_ string, _, encoded []byte) { tx.requireIntact(json.Valid(encoded)) })
}

func (tx *Tx) requireIntact(isIntact bool) {
	if !isIntact {
		tx.recordError(errDamaged)
	}
}
