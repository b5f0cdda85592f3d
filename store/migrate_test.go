package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
)

// format1Database holds raw JSON records by table and key, with the field names that the first release wrote.
type format1Database map[string]map[string]string

func (d format1Database) put(tableName, key, encoded string) {
	if d[tableName] == nil {
		d[tableName] = map[string]string{}
	}
	d[tableName][key] = encoded
}

func (d format1Database) intern(tableName, encoded string) record.Key {
	key := record.HashBytes([]byte(encoded))[:record.KeyLength]
	d.put(tableName, string(key), encoded)
	return record.Key(key)
}

// addRun adds a run with extra JSON fields and no results.
func (d format1Database) addRun(fields string) {
	id := record.RunID(len(d["runs"]) + 1)
	d.put("runs", encodeID(id), fmt.Sprintf(`{"id":%d,%s,"verdict":"fail","open":{"fail":9}}`, id, fields))
	d.put("manifests", encodeID(id), `[]`)
}

// enqueue adds a failed result and its queue entry, each with extra JSON fields that start with a comma.
func (d format1Database) enqueue(name string, run record.RunID, resultFields, entryFields string) record.Key {
	key := d.intern("results", fmt.Sprintf(`{"shot":%q,"status":"changed","verdict":"fail"%s}`, name, resultFields))
	d.put("queue", name, fmt.Sprintf(`{"result":%q,"run":%d,"run_verdict":"fail"%s}`, key, run, entryFields))
	return key
}

// write creates the database file of s without using the store's code.
func (d format1Database) write(t *testing.T, s *Store) {
	requireNoError(t, os.MkdirAll(s.Abs(LocalDir), 0o777))
	db, err := bbolt.Open(s.Abs(DatabaseFile), 0o666, nil)
	requireNoError(t, err)
	requireNoError(t, db.Update(func(tx *bbolt.Tx) error {
		for tableName, records := range d {
			bucket, err := tx.CreateBucket([]byte(tableName))
			requireNoError(t, err)
			requireNoError(t, bucket.SetSequence(uint64(len(records))))
			for key, encoded := range records {
				requireNoError(t, bucket.Put([]byte(key), []byte(encoded)))
			}
		}
		return nil
	}))
	requireNoError(t, db.Close())
}

const (
	localRunID record.RunID = iota + 1
	importRunID
)

// newFormat1Database returns a database whose one queue has the shots local and imported.
func newFormat1Database() format1Database {
	d := format1Database{"format": {"database": "1"}}
	d.addRun(`"source":"check"`)
	d.addRun(`"source":"import","imported":true`)
	d.enqueue("local", localRunID, "", "")
	d.enqueue("imported", importRunID, "", "")
	return d
}

func newFormat1Store(t *testing.T, d format1Database) *Store {
	s := New(t.TempDir())
	d.write(t, s)
	return s
}

func assertQueuedShots(t *testing.T, s *Store, scope record.Scope, expected ...shot.Name) {
	t.Helper()
	var actual []shot.Name
	requireNoError(t, s.View(func(tx *Tx) { actual = tx.Queue(scope).ListShots(0) }))
	if !slices.Equal(actual, expected) {
		t.Errorf("the %s queue has %q, expected %q", scope, actual, expected)
	}
}

func assertMigrated(t *testing.T, s *Store) {
	t.Helper()
	assertQueuedShots(t, s, record.ScopeCaptures, "local")
	assertQueuedShots(t, s, record.ScopeImport, "imported")
}

func TestMigrationMovesImportedEntriesWithTheirState(t *testing.T) {
	d := newFormat1Database()
	hash := record.HashBytes(nil)
	const entryFields = `,"approved":7,"accepted":["a45f"],"seen":%[1]q,"written":5,"expected":%[1]q,"leftover":true,"trail":["ab"]`
	expectedEntries := map[shot.Name]record.QueueEntry{}
	for name, run := range map[string]record.RunID{"local": localRunID, "imported": importRunID} {
		expectedEntries[shot.Name(name)] = record.QueueEntry{
			Result:           d.enqueue(name, run, "", fmt.Sprintf(entryFields, hash)),
			Run:              run,
			RunVerdict:       compare.VerdictFail,
			Approval:         7,
			AcceptedChanges:  []compare.Signature{"a45f"},
			CaptureHash:      hash,
			CaptureModTime:   5,
			ExpectedBaseline: hash,
			CaptureOutdated:  true,
			RecentResultKeys: []record.Key{"ab"},
		}
		d.put("advised", name, fmt.Sprintf(`{"capture":%q,"opinion":{"verdict":"pass","reason":%q}}`, hash, name))
	}
	d.enqueue("conflict", 0, "", "") // an unmerged baseline is queued without a run
	s := newFormat1Store(t, d)

	assertQueuedShots(t, s, record.ScopeCaptures, "conflict", "local")
	assertQueuedShots(t, s, record.ScopeImport, "imported")
	requireNoError(t, s.View(func(tx *Tx) {
		for scope, name := range map[record.Scope]shot.Name{record.ScopeCaptures: "local", record.ScopeImport: "imported"} {
			if entry, _ := tx.Queue(scope).GetEntry(name); !reflect.DeepEqual(entry, expectedEntries[name]) {
				t.Errorf("the entry of %s is %+v, expected %+v", name, entry, expectedEntries[name])
			}
			advice := tx.Queue(scope).ListAdvice()
			if opinion := advice[name].Opinion; len(advice) != 1 || opinion == nil || opinion.Reason != string(name) {
				t.Errorf("the %s queue has the advice %+v, expected only that of %s", scope, advice, name)
			}
		}
	}))
}

func TestMigrationIndexesQueuedRejections(t *testing.T) {
	d := newFormat1Database()
	const fields = `,"regions":[{"signature":"a45f"}],"reason":"rejected by Ada: Red","rejection":{"pixels":"p1:0","by":"Ada","note":"Red"}`
	d.enqueue("local", localRunID, fields, "")
	d.enqueue("imported", importRunID, fields, "")
	d.enqueue("undecided", localRunID, "", "")
	rejection := record.Rejection{Pixels: "p1:0", Attribution: record.Attribution{By: "Ada"}, Note: "Red"}
	expected := []record.Objection{
		{Shot: "local", Rejection: rejection, Changes: []compare.Signature{"a45f"}},
		{Shot: "imported", Rejection: rejection, Changes: []compare.Signature{"a45f"}},
	}
	requireNoError(t, newFormat1Store(t, d).View(func(tx *Tx) {
		if actual := tx.ListObjections(); !reflect.DeepEqual(actual, expected) {
			t.Errorf("the objections are %+v, expected %+v", actual, expected)
		}
	}))
}

func TestAFormat1ReasonIsConvertedWhenRead(t *testing.T) {
	for name, test := range map[string]struct {
		fields               string
		expectedReason       record.Reason
		expectedPixelVerdict compare.Verdict
	}{
		"none": {fields: `"verdict":"fail"`},
		"error": {
			fields:         `"status":"error","reason":"a.png: truncated"`,
			expectedReason: record.NewMessageReason("a.png: truncated"),
		},
		"stale": {
			fields:         `"status":"stale","stale":"pixels","reason":"a.png was changed outside Redline"`,
			expectedReason: record.Reason{Code: record.ReasonStale},
		},
		"rejected": {fields: `"reason":"rejected by Ada","rejection":{"by":"Ada"}`},
		"approved earlier": {
			fields:         `"reference":"merge-base","reason":"looked at by Ada"`,
			expectedReason: record.Reason{Code: record.ReasonApprovedEarlier, By: "Ada"},
		},
		"error that resembles an approval": {
			fields:         `"status":"error","reason":"looked at by me.png: truncated"`,
			expectedReason: record.NewMessageReason("looked at by me.png: truncated"),
		},
		"passed by the model": {
			fields:               `"verdict":"pass","reason":"passed by the model: A date","without_model":{"verdict":"fail"}`,
			expectedPixelVerdict: compare.VerdictFail,
		},
		"approved earlier with a failed assertion": {
			fields: `"reference":"stable","reason":"looked at by Ada; the assertion failed",` +
				`"without_model":{"verdict":"pass","reason":"looked at by Ada"}`,
			expectedReason:       record.Reason{Code: record.ReasonApprovedEarlier, By: "Ada"},
			expectedPixelVerdict: compare.VerdictPass,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newFormat1Database()
			key := d.intern("results", `{"shot":"a",`+test.fields+`}`)
			var converted, rewritten record.Result
			requireNoError(t, newFormat1Store(t, d).Update(func(tx *Tx) {
				converted = tx.GetResult(key)
				rewritten = tx.GetResult(tx.AddResult(converted))
			}))
			var pixelVerdict compare.Verdict
			if converted.PixelVerdict != nil {
				pixelVerdict = converted.PixelVerdict.Verdict
			}
			if !reflect.DeepEqual(converted.Reason, test.expectedReason) || pixelVerdict != test.expectedPixelVerdict {
				t.Errorf("the reason is %+v and the pixel verdict %q, expected %+v and %q",
					converted.Reason, pixelVerdict, test.expectedReason, test.expectedPixelVerdict)
			}
			if !reflect.DeepEqual(rewritten, converted) {
				t.Errorf("in format 2 the result is %+v, expected %+v", rewritten, converted)
			}
		})
	}
}

func TestAFailedTransactionRollsBackItsMigration(t *testing.T) {
	s := newFormat1Store(t, newFormat1Database())
	before := readDatabaseFile(t, s)
	errWrite := errors.New("write failed")
	if err := s.Update(func(tx *Tx) { tx.recordError(errWrite) }); !errors.Is(err, errWrite) {
		t.Fatalf("Update returned %v, expected %v", err, errWrite)
	}
	if !bytes.Equal(before, readDatabaseFile(t, s)) {
		t.Error("the database was modified")
	}
	assertMigrated(t, s)
}

func TestMigrationRunsOnce(t *testing.T) {
	s := newFormat1Store(t, newFormat1Database())
	// A second migration would move this entry.
	requireNoError(t, s.Update(func(tx *Tx) {
		entry, _ := tx.Queue(record.ScopeImport).GetEntry("imported")
		tx.Queue(record.ScopeCaptures).PutEntry("marker", entry)
	}))
	before := readDatabaseFile(t, s)
	reopened := New(s.root)
	assertQueuedShots(t, reopened, record.ScopeCaptures, "local", "marker")
	if !bytes.Equal(before, readDatabaseFile(t, s)) {
		t.Error("reading a migrated database modified it")
	}
	requireNoError(t, reopened.Update(func(*Tx) {}))
	assertQueuedShots(t, reopened, record.ScopeCaptures, "local", "marker")
}

func TestEveryReaderMigratesAFormat1Database(t *testing.T) {
	for name, read := range map[string]func(*Store) error{
		"View":         func(s *Store) error { return s.View(func(*Tx) {}) },
		"WithReadLock": func(s *Store) error { return s.WithReadLock(func() error { return nil }) },
		"PlanPrune": func(s *Store) error {
			_, err := s.PlanPrune(Retention{}, "baselines")
			return err
		},
		"VerifyRecords": func(s *Store) error {
			_, err := s.VerifyRecords(nil)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newFormat1Store(t, newFormat1Database())
			s.Warn = func(warning string) { t.Error(warning) }
			before := readDatabaseFile(t, s)
			requireNoError(t, read(s))
			if bytes.Equal(before, readDatabaseFile(t, s)) {
				t.Error("the database was not migrated")
			}
			assertMigrated(t, s)
		})
	}
}

func TestAReadOnlyFormat1DatabaseIsReportedAndKept(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("file permissions do not apply to root")
	}
	s := newFormat1Store(t, newFormat1Database())
	requireNoError(t, os.Chmod(s.Abs(DatabaseFile), 0o444))
	err := s.View(func(*Tx) {})
	if !errors.Is(err, os.ErrPermission) || !strings.Contains(err.Error(), "cannot migrate") {
		t.Errorf("View returned %v, expected a permission error that mentions the migration", err)
	}
	requireNoError(t, os.Chmod(s.Abs(DatabaseFile), 0o666))
	assertMigrated(t, s)
}

// childProjectVariable names the project that a child process of the test below opens.
const childProjectVariable = "REDLINE_TEST_MIGRATION_PROJECT"

func TestConcurrentProcessesMigrateOnceAndLoseNoWrite(t *testing.T) {
	if root := os.Getenv(childProjectVariable); root != "" {
		_, _ = io.ReadAll(os.Stdin) // the parent closes it once every child has started
		s := New(root)
		assertMigrated(t, s)
		addRun(t, s, time.Time{})
		return
	}
	const processCount = 6
	s := newFormat1Store(t, newFormat1Database())
	barrierReader, barrierWriter, err := os.Pipe()
	requireNoError(t, err)
	children := make([]*exec.Cmd, processCount)
	outputs := make([]bytes.Buffer, processCount)
	for i := range children {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), childProjectVariable+"="+s.root)
		child.Stdin = barrierReader
		child.Stdout = &outputs[i]
		requireNoError(t, child.Start())
		children[i] = child
	}
	requireNoError(t, errors.Join(barrierWriter.Close(), barrierReader.Close()))
	for i, child := range children {
		if err := child.Wait(); err != nil {
			t.Errorf("process %d: %v\n%s", i, err, &outputs[i])
		}
	}
	assertMigrated(t, s)
	if ids := listRunIDs(t, s); len(ids) != int(importRunID)+processCount {
		t.Errorf("the run IDs are %v, expected 2 old ones and %d new ones", ids, processCount)
	}
}

func TestAnInterruptedFormat1ApprovalIsFinishedInTheImportQueue(t *testing.T) {
	d := newFormat1Database()
	key := d.enqueue("imported", importRunID, "", "")
	const entry = `{"decision":{"action":"approve"},"steps":[{"shot":"imported","result":%q,"run":%d,"run_verdict":"fail",` +
		`"settles":true,"changes":[{"path":"seal.json","after":{"text":%s}}]}]}`
	encodedText, err := json.Marshal([]byte("new"))
	requireNoError(t, err)
	d.put("journal", "pending", fmt.Sprintf(entry, key, importRunID, encodedText))
	s := newFormat1Store(t, d)

	requireNoError(t, s.WithReadLock(func() error { return nil }))
	if !s.HasContent("seal.json", newTextContent("new")) {
		t.Error("the decision's file was not written")
	}
	assertMigrated(t, s)
	requireNoError(t, s.View(func(tx *Tx) {
		queued, _ := tx.Queue(record.ScopeImport).GetEntry("imported")
		if runApproval := tx.ListRunApprovals(importRunID)["imported"]; queued.Approval != 1 || runApproval != 1 {
			t.Errorf("the approval is %d in the queue and %d in the run, expected decision 1", queued.Approval, runApproval)
		}
	}))
}

func TestPruneAfterMigrationKeepsTheImagesOfBothQueues(t *testing.T) {
	s := New(t.TempDir())
	d := newFormat1Database()
	var reachable []record.Image
	for name, run := range map[string]record.RunID{"local": localRunID, "imported": importRunID} {
		capture := putBackdatedImage(t, s, name+" capture")
		baseline := putBackdatedImage(t, s, name+" baseline")
		d.enqueue(name, run, fmt.Sprintf(`,"capture":{"sha256":%q},"baseline":{"sha256":%q}`, capture.Hash, baseline.Hash), "")
		reachable = append(reachable, capture, baseline)
	}
	putBackdatedImage(t, s, "unreferenced")
	d.write(t, s)

	if result := pruneAndVerify(t, s, Retention{}); result.Images != 1 || result.RemovedRunCount() != 0 {
		t.Errorf("Prune returned %+v, expected it to remove 1 image and no run", result)
	}
	for _, image := range reachable {
		if !s.HasImage(image.Hash) {
			t.Errorf("the %s was removed", image.Path)
		}
	}
	assertMigrated(t, s)
}
