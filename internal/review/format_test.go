package review

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"go.etcd.io/bbolt"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/cause"
	"redline/internal/decision"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/testpage"
	"redline/store"
)

var formatOutputPath = flag.String("write-format", "", "write a project in the current format to this zip file")

// projectContents is everything that can be read from a project.
type projectContents struct {
	Verification Verification
	Queue        []record.ResultDocument
	Runs         []record.RunDocument
	Decisions    []record.Decision `json:"Log"`
	Undo, Redo   record.Decision
	Baselines    []baseline.Info
	Histories    map[shot.Name]baseline.History
	Page         string
	Answer       []record.Finding
	Advice       map[shot.Name]record.ShotAdvice `json:"Advised"`
}

// Each archived project has these files, which hold what is expected of it.
const (
	contentsFile = "contents.json"
	// initialBaselineFile holds the baseline of home before any decision.
	initialBaselineFile = "first.bin"
)

func (f fixture) verifyProject() Verification {
	f.Helper()
	verification, err := f.service.Storage.VerifyProject(f.Context(), nil)
	f.RequireNoError(err)
	return verification
}

func (f fixture) peekUndo() record.Decision {
	f.Helper()
	undo, _, err := f.service.Decisions.PeekStacks()
	f.RequireNoError(err)
	return undo
}

func (f fixture) encodeContents() []byte {
	contents := projectContents{Verification: f.verifyProject(), Histories: map[shot.Name]baseline.History{}}
	for _, run := range f.listRuns() {
		contents.Runs = append(contents.Runs, format.NewRunDocument(f.loadReport(run.ID)))
	}
	var err error
	contents.Decisions, err = f.service.Decisions.ListDecisions(0)
	f.RequireNoError(err)
	contents.Undo, contents.Redo, err = f.service.Decisions.PeekStacks()
	f.RequireNoError(err)
	contents.Baselines, err = f.service.Baselines.ListBaselines(f.Context())
	f.RequireNoError(err)
	for _, item := range f.loadItems() {
		contents.Queue = append(contents.Queue, format.NewResultDocument(item, cause.NewIndex([]queue.Item{item})))
	}
	for _, info := range contents.Baselines {
		contents.Histories[info.Shot], err = f.service.Baselines.LoadHistory(f.Context(), info.Shot)
		f.RequireNoError(err)
	}
	projectStore := f.service.Project.Store
	pageContent, err := projectStore.GetPage(f.loadItem("home").Capture.Hash)
	f.RequireNoError(err)
	contents.Page = string(pageContent)
	f.RequireNoError(projectStore.View(func(tx *store.Tx) {
		contents.Answer = tx.GetAnswer(record.ComputeKey("question"))
		contents.Advice = tx.Queue(record.ScopeCaptures).ListAdvice()
	}))
	return record.EncodeIndented(contents)
}

func extractFixture(t *testing.T, archivePath string) fixture {
	f := newFixture(t)
	archive, err := zip.OpenReader(archivePath)
	f.RequireNoError(err)
	defer func() { _ = archive.Close() }()
	f.RequireNoError(os.CopyFS(f.Dir, archive))
	return f
}

// findMismatch returns the path of a JSON value in expected that differs in actual, or "". It ignores extra fields in actual.
func findMismatch(expected, actual any, path string) string {
	switch expected := expected.(type) {
	case map[string]any:
		actual, _ := actual.(map[string]any)
		for key, value := range expected {
			if mismatch := findMismatch(value, actual[key], path+"."+key); mismatch != "" {
				return mismatch
			}
		}
	case []any:
		actual, _ := actual.([]any)
		if len(actual) != len(expected) {
			return path
		}
		for i, value := range expected {
			if mismatch := findMismatch(value, actual[i], fmt.Sprint(path, ".", i)); mismatch != "" {
				return mismatch
			}
		}
	default:
		if !reflect.DeepEqual(expected, actual) {
			return path
		}
	}
	return ""
}

func TestEveryStoredFormatOpensWithoutLoss(t *testing.T) {
	if *formatOutputPath != "" {
		writeProjectArchive(t, *formatOutputPath)
	}
	archivePaths, _ := filepath.Glob("testdata/format-*.zip")
	if len(archivePaths) == 0 {
		t.Fatal("testdata has no format-*.zip")
	}
	for _, archivePath := range archivePaths {
		t.Run(filepath.Base(archivePath), func(t *testing.T) {
			f := extractFixture(t, archivePath)
			var expected, actual any
			f.RequireNoError(json.Unmarshal(f.ReadFile(contentsFile), &expected))
			f.RequireNoError(json.Unmarshal(f.encodeContents(), &actual))
			if mismatch := findMismatch(expected, actual, ""); mismatch != "" {
				t.Fatalf("%s differs from %s", mismatch, contentsFile)
			}

			f.pruneAllRuns()
			for f.peekUndo().ID != 0 {
				f.undoDecision()
			}
			if faults := f.verifyProject().Faults; len(faults) > 0 {
				t.Errorf("undoing every decision left the faults %+v", faults)
			}
			if !bytes.Equal(f.ReadFile("baselines/home.png"), f.ReadFile(initialBaselineFile)) {
				t.Error("undoing every decision did not restore the initial baseline")
			}
			if f.ReadFile(baseline.SealPath("home")) != nil {
				t.Error("undoing every decision did not remove the seal")
			}
		})
	}
}

// writeProjectArchive archives a project that has every kind of record and file.
func writeProjectArchive(t *testing.T, archivePath string) {
	f := newFixture(t)
	f.addSampleRunsAndDecisions()
	f.addSampleAdvice()
	f.addInterruptedUndo()
	// Opening the project completes that undo, so the contents are read from a copy.
	writeZip(f.Project, ".", archivePath)
	f.WriteFile(contentsFile, extractFixture(t, archivePath).encodeContents())
	writeZip(f.Project, ".", archivePath)
}

// writeZip archives a directory of project.
func writeZip(project testpage.Project, directory, archivePath string) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	project.RequireNoError(archive.AddFS(os.DirFS(filepath.Join(project.Dir, directory))))
	project.RequireNoError(archive.Close())
	project.RequireNoError(os.WriteFile(archivePath, buffer.Bytes(), 0o666))
}

func (f fixture) addSampleRunsAndDecisions() {
	newPage := func(banner int) page { return page{Width: 24, Rows: 1, Banner: banner} }
	f.WritePair("home", newPage(0), newPage(30))
	f.WritePair("shop/café@phone", newPage(0), newPage(40))
	f.WritePair("same", newPage(0), newPage(0))
	f.WriteFile("baselines/gone.png", newPage(40).PNG())
	f.WriteFile("src/__image_snapshots__/card-snap.png", newPage(0).PNG())
	f.WriteFile(initialBaselineFile, f.ReadFile("baselines/home.png"))
	f.initProject()
	f.InitRepository()
	p := pipeline{report: f.checkCaptures(), ci: f, artifacts: testpage.NewProject(f.TB)}
	f.importPaths(p.writeReport("report"))
	for _, banner := range []int{50, 60} {
		f.WriteFile("captures/shop/café@phone.png", newPage(banner).PNG())
		f.checkCaptures()
	}
	home := f.loadItem("home")
	f.RequireNoError(f.service.Project.Store.PutPage(home.Capture.Hash, []byte(`{"title": "Orders"}`)))
	f.approveItems([]queue.Item{home}, decision.ApprovalOptions{Note: "A banner"})
	rejection := decision.RejectionOptions{Note: "Too long", Pin: &compare.Box{Width: 9, Height: 9}}
	f.rejectItems([]queue.Item{f.loadItem("shop/café@phone")}, rejection)
	f.addMask("same", newOwnMask(image.Rect(0, 0, 9, 9)))
	sharedMask := newSharedMask(image.Rect(9, 9, 18, 18))
	sharedMask.Shots = "same"
	f.addMask("", sharedMask)
	f.rejectItems(f.checkBranch("main").Results, decision.RejectionOptions{Note: "Too tall"})
	f.resetBaseline("gone")
	f.undoDecision()
	f.removePath(".git")
	_, err := f.service.Baselines.ListBaselines(f.Context())
	f.RequireNoError(err)
}

func (f fixture) addSampleAdvice() {
	finding := record.Finding{Verdict: record.ModelFail, Reason: "A banner was added"}
	item := f.loadItem("home")
	item.Opinion = &record.Opinion{Finding: finding}
	f.RequireNoError(f.service.Project.Store.Update(func(tx *store.Tx) {
		tx.PutAnswer(record.ComputeKey("question"), []record.Finding{finding})
		for _, scope := range record.BaselineScopes {
			tx.Queue(scope).PutAdvice(item.Shot, item.ShotAdvice())
		}
	}))
}

// addInterruptedUndo leaves an undo in the journal, as a crash would. It requires every table to have a record then.
func (f fixture) addInterruptedUndo() {
	projectStore := f.service.Project.Store
	last := f.peekUndo()
	var steps []record.Step
	f.RequireNoError(projectStore.View(func(tx *store.Tx) { steps = []record.Step{tx.ListSteps(last.ID)[0].Reversed()} }))
	undo := record.Decision{Action: record.ActionUndo, Attribution: last.Attribution, Reverses: last.ID, Original: last.Action}
	journalEntry := record.EncodeIndented(map[string]any{"decision": undo, "steps": steps})

	database, err := bbolt.Open(projectStore.Abs(store.DatabaseFile), 0, nil)
	f.RequireNoError(err)
	f.RequireNoError(database.Update(func(tx *bbolt.Tx) error {
		f.RequireNoError(tx.Bucket([]byte("journal")).Put([]byte("pending"), journalEntry))
		return tx.ForEach(func(name []byte, bucket *bbolt.Bucket) error {
			if key, _ := bucket.Cursor().First(); key == nil {
				return fmt.Errorf("the table %s is empty", name)
			}
			return nil
		})
	}))
	f.RequireNoError(database.Close())
}
