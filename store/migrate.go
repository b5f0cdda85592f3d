package store

import (
	"errors"
	"strings"

	"redline/compare"
	"redline/internal/record"
)

// databaseFormat is the version that this code writes. Format 1 has one queue for all scopes, has no
// index of objections, and stores reasons as sentences.
const databaseFormat = 2

// ErrNewerFormat is returned for data that a later Redline wrote, which is left untouched.
var ErrNewerFormat = errors.New("it was written by a newer Redline; update Redline to use it")

var errNeedsMigration = errors.New("its format must be migrated")

// ensureFormat migrates an older database in a write transaction, and returns errNeedsMigration in any other.
func (tx *Tx) ensureFormat() error {
	format, _ := formats.get(tx, formatKey)
	switch {
	case format > databaseFormat:
		return ErrNewerFormat
	case format == databaseFormat:
		return nil
	case !tx.bolt.Writable():
		return errNeedsMigration
	case format == 1:
		tx.indexObjections()
		tx.moveImportedEntries()
	}
	formats.put(tx, formatKey, databaseFormat)
	return nil
}

// indexObjections indexes the rejected results in the queue of a format 1 database.
func (tx *Tx) indexObjections() {
	for _, entry := range tx.Queue(record.ScopeCaptures).ListEntries() {
		if result := tx.GetResult(entry.Result); result.Rejection != nil {
			tx.PutObjection(record.NewObjection(result))
		}
	}
}

// moveImportedEntries moves the imported captures of a format 1 database to their own queue.
func (tx *Tx) moveImportedEntries() {
	captureQueue := tx.Queue(record.ScopeCaptures)
	importQueue := tx.Queue(record.ScopeImport)
	adviceByShot := captureQueue.ListAdvice()
	isImported := map[record.RunID]bool{}
	for run := range tx.IterateRuns() {
		isImported[run.ID] = run.Imported
	}
	for _, name := range captureQueue.ListShots(0) {
		entry, _ := captureQueue.GetEntry(name)
		if !isImported[entry.Run] {
			continue
		}
		importQueue.PutEntry(name, entry)
		importQueue.PutAdvice(name, adviceByShot[name])
		captureQueue.DeleteEntry(name)
		captureQueue.PutAdvice(name, record.ShotAdvice{})
	}
}

// storedResult is a result of any format. Results are keyed by their bytes, so those of format 1
// cannot be rewritten, and are converted as they are read.
type storedResult struct {
	record.Result
	ReasonText   string                    `json:"reason"`
	WithoutModel *record.VerdictWithReason `json:"without_model"`
}

var storedResults = table[storedResult](results)

func (s storedResult) upgrade() record.Result {
	result := s.Result
	text := s.ReasonText
	if s.WithoutModel != nil {
		result.PixelVerdict = &record.PixelVerdict{Verdict: s.WithoutModel.Verdict}
		text = s.WithoutModel.Reason
	}
	approver, wasApprovedEarlier := strings.CutPrefix(text, "looked at by ")
	switch {
	case text == "" || result.Rejection != nil:
	case result.Status == compare.Stale:
		result.Reason = record.Reason{Code: record.ReasonStale}
	case wasApprovedEarlier && result.Reference.IsRevision():
		result.Reason = record.Reason{Code: record.ReasonApprovedEarlier, By: approver}
	default:
		result.Reason = record.NewMessageReason(text)
	}
	return result
}
