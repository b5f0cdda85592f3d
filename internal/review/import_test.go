package review

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"redline/capture"
	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/format"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/source"
	"redline/internal/testpage"
	"redline/store"
)

// pipeline is a project on CI with its last report, and a local checkout of it with no captures.
type pipeline struct {
	ci, local fixture
	report    queue.Report
	artifacts testpage.Project
}

func newEmptyPipeline(t *testing.T) pipeline {
	return pipeline{ci: newFixture(t), local: newFixture(t), artifacts: testpage.NewProject(t)}
}

// newPipeline returns a pipeline whose report has two changed shots, and one each that is identical, new, removed and unreadable.
func newPipeline(t *testing.T) pipeline {
	p := newEmptyPipeline(t)
	for _, name := range []string{"same", "cart", "shop/価格", "removed", "truncated"} {
		p.local.WriteFile("baselines/"+name+".png", page{}.PNG())
	}
	options := decision.InitOptions{Directories: decision.Directories{Captures: "captures", Baselines: "baselines"}}
	p.local.requireApplied(p.local.service.Decisions.InitProject(t.Context(), options))
	p.local.InitRepository()
	p.ci.RunGit("clone", "--quiet", p.local.Dir, ".")
	for name, captured := range map[string]page{"same": {}, "cart": {Price: "$78.00"}, "shop/価格": {Price: "$11.00"}, "added": {Banner: 40}} {
		p.ci.WriteFile("captures/"+name+".png", captured.PNG())
	}
	p.ci.WriteFile("captures/truncated.png", page{}.PNG()[:200])
	p.report = p.ci.checkCaptures()
	return p
}

// writeReport writes the whole report to a directory of the artifacts, and returns its absolute path.
func (p pipeline) writeReport(directory string) string { return p.writeShard(directory, 0, 0) }

// writeShard is writeReport for shard index of count.
func (p pipeline) writeShard(directory string, index, count int) string {
	shard := record.Shard{Index: index, Count: count}
	report := p.report
	report.Results = nil
	for i, item := range p.report.Results {
		if !shard.IsWhole() && i%count != index-1 {
			continue
		}
		report.Results = append(report.Results, item)
		if item.Capture.Hash != "" {
			p.artifacts.WriteFile(directory+"/"+item.Capture.ReportPath(), p.ci.ReadFile(item.Capture.Path))
		}
	}
	summary := record.Summary{Format: 1, Shard: shard, RunDocument: format.NewRunDocument(report)}
	p.artifacts.WriteFile(directory+"/summary.json", record.EncodeIndented(summary))
	return filepath.Join(p.artifacts.Dir, directory)
}

func (p pipeline) replaceInSummary(directory, oldText, newText string) {
	path := directory + "/summary.json"
	p.artifacts.WriteFile(path, bytes.ReplaceAll(p.artifacts.ReadFile(path), []byte(oldText), []byte(newText)))
}

func (p pipeline) zipDirectory(directory string) string {
	archivePath := filepath.Join(p.artifacts.Dir, directory+".zip")
	writeZip(p.artifacts, directory, archivePath)
	return archivePath
}

func (p pipeline) importReport() queue.Report {
	p.local.Helper()
	return p.local.importPaths(p.writeReport("report"))
}

// expectSameResults fails the test unless imported has the results of CI's report.
func (p pipeline) expectSameResults(imported queue.Report) {
	p.local.Helper()
	encodeResults := func(report queue.Report) []byte {
		var results []record.Result
		for _, item := range report.Results {
			results = append(results, item.Result)
		}
		return record.EncodeIndented(results)
	}
	if actual, expected := encodeResults(imported), encodeResults(p.report); !bytes.Equal(actual, expected) {
		p.local.Fatalf("got %s, expected %s", actual, expected)
	}
}

func TestImportOfEveryReportFormReproducesTheRun(t *testing.T) {
	const shardCount = 7 // more than there are shots, so one shard is empty
	p := newPipeline(t)
	var shardPaths []string
	for index := 1; index <= shardCount; index++ {
		shardPaths = append(shardPaths, p.writeShard(fmt.Sprint("shards/", index), index, shardCount))
	}
	for _, paths := range [][]string{
		{p.writeReport("parent/report")},
		{p.zipDirectory("parent/report")},
		{p.zipDirectory("parent")},
		shardPaths,
		{p.zipDirectory("shards")},
		append([]string{p.zipDirectory("shards/1")}, shardPaths[1:]...),
	} {
		imported := p.local.importPaths(paths...)
		p.expectSameResults(imported)
		if imported.Run.Partial || imported.Run.Source != record.SourceImport || len(p.local.loadItems()) != 6 {
			t.Fatalf("%v: got %+v, expected a complete import of 6 shots", paths, imported.Run)
		}
	}
}

func TestApprovingImportedCapturesMakesCIPass(t *testing.T) {
	p := newPipeline(t)
	p.ci.WriteFile("captures/truncated.png", page{}.PNG())
	p.report = p.ci.checkCaptures()
	// Local captures must not affect the approval.
	p.local.WriteFile("captures/removed.png", page{}.PNG())
	p.local.WriteFile("captures/cart.png", page{Price: "$99.00"}.PNG())
	p.importReport()
	files, err := capture.ScanAll([]capture.Directory{{Path: filepath.Join(p.local.Dir, "captures")}})
	p.local.RequireNoError(err)
	if !(source.Files{Files: files}).IsKnown(p.local.service.Project.Store) {
		t.Fatal("opening the app would deactivate the imported queue")
	}

	p.local.approveItems(p.local.loadItems(), decision.ApprovalOptions{Bulk: true, Removed: true})
	p.local.commitAll()
	p.ci.RunGit("pull", "--quiet")
	if report := p.ci.checkCaptures(); report.Run.Counts[compare.Identical] != 5 || report.Verdict != compare.VerdictPass {
		t.Fatalf("got %+v, expected 5 identical shots", report.Run)
	}
}

func TestInvalidImportStoresNoRun(t *testing.T) {
	p := newPipeline(t)
	first := p.writeShard("first", 1, 2)
	second := p.writeShard("second", 2, 2)
	editCount := 0
	editSecondShard := func(oldText, newText string) string {
		editCount++
		directory := fmt.Sprint("edited", editCount)
		path := p.writeShard(directory, 2, 2)
		p.replaceInSummary(directory, oldText, newText)
		return path
	}
	imagePath := "/images/" + string(record.HashBytes(page{}.PNG())) + ".png"
	altered := p.writeReport("altered")
	p.artifacts.WriteFile("altered"+imagePath, page{Banner: 9}.PNG())
	incomplete := p.writeReport("incomplete")
	p.artifacts.RequireNoError(os.Remove(incomplete + imagePath))
	p.artifacts.WriteFile("coverage/summary.json", []byte(`{"lines": 80}`))
	p.artifacts.WriteFile("truncated.zip", []byte("PK"))

	for expectedMessage, paths := range map[string][]string{
		"missing shard 2/2":            {first},
		"10/500, 11/500, and 489 more": {p.writeShard("many", 1, 500)},
		"both shard 1/2":               {first, second, first},
		"not a shard":                  {first, second, p.writeReport("whole")},
		"their shard counts":           {first, p.writeShard("third", 2, 3)},
		"their commits":                {first, editSecondShard(p.report.Run.Commit, "abc")},
		"their platforms":              {first, editSecondShard(project.Platform, "plan9/386")},
		"no shard 5/2":                 {first, editSecondShard(`"index": 2`, `"index": 5`)},
		"is also in":                   {editSecondShard(`"index": 2`, `"index": 1`), second},
		"newer Redline":                {first, editSecondShard(`"format": 1`, `"format": 2`)},
		"is not a shot name":           {first, editSecondShard(`"shot": "`, `"shot": "../`)},
		"is not a SHA-256":             {first, editSecondShard(`"sha256": "`, `"sha256": "../`)},
		"cannot be the baseline":       {first, editSecondShard(`"shot": "`, `"tool": "Fyne", "target": "../a.png", "shot": "`)},
		"not named as an image":        {first, editSecondShard(`.png"`, `.sh"`)},
		"summary.json: it is damaged":  {first, editSecondShard("}", "")},
		"its bytes are not":            {altered},
		".png: it is missing":          {incomplete},
		"holds no summary.json":        {filepath.Join(p.artifacts.Dir, "coverage")},
		"or a valid zip":               {filepath.Join(p.artifacts.Dir, "truncated.zip")},
	} {
		_, err := p.local.service.Runs.CheckSource(t.Context(), source.Import{Paths: paths}, RunOptions{})
		p.local.expectErrorContaining(err, expectedMessage)
	}
	if runs := p.local.listRuns(); len(runs) > 0 {
		t.Fatalf("got %+v, expected no run", runs)
	}
}

func TestOtherBranchOrPlatformNeedsConfirmation(t *testing.T) {
	p := newPipeline(t)
	f := p.local
	head := p.report.Run.Commit
	expectMismatches := func(name string, err error, expected ...decision.MismatchKind) {
		t.Helper()
		var actual []decision.MismatchKind
		if unconfirmed, isUnconfirmed := errors.AsType[*decision.UnconfirmedError](err); isUnconfirmed {
			for _, mismatch := range unconfirmed.Mismatches {
				actual = append(actual, mismatch.Kind)
			}
		}
		if !slices.Equal(actual, expected) {
			t.Fatalf("%s: got mismatches %v and error %v, expected %v", name, actual, err, expected)
		}
		f.expectImage("baselines/cart.png", page{})
	}
	type kinds = []decision.MismatchKind
	for name, test := range map[string]struct {
		branch, commit, platform string
		expected                 kinds
	}{
		"later commit":           {"main", "abc", project.Platform, nil},
		"other architecture":     {"main", head, project.Platform + "x", nil},
		"same commit, detached":  {"", head, project.Platform, nil},
		"other commit, detached": {"", "abc", project.Platform, kinds{decision.MismatchBranch}},
		"other branch":           {"sale", head, project.Platform, kinds{decision.MismatchBranch}},
		"other system":           {"main", head, "plan9/386", kinds{decision.MismatchPlatform}},
		"both":                   {"sale", head, "plan9/386", kinds{decision.MismatchBranch, decision.MismatchPlatform}},
	} {
		p.report.Run.Branch = test.branch
		p.report.Run.Commit = test.commit
		p.report.Run.Platform = test.platform
		p.importReport()
		items := []queue.Item{f.loadItem("cart")}
		needsConfirmation := len(test.expected) > 0
		if needsConfirmation {
			_, err := f.service.Decisions.ApproveItems(t.Context(), items, approveByName)
			expectMismatches(name, err, test.expected...)
		}
		f.approveItems(items, decision.ApprovalOptions{Confirmed: needsConfirmation})
		seal, err := baseline.ParseSeal(f.ReadFile(baseline.SealPath("cart")))
		f.RequireNoError(err)
		if seal.Approval.Platform != test.platform {
			t.Fatalf("%s: the seal has %+v, expected platform %s", name, seal.Approval, test.platform)
		}
		f.undoDecision()
	}

	p.report.Run.Branch = "main"
	p.report.Run.Platform = "plan9/386"
	p.importReport()
	f.approveShot("added") // it replaces no baseline, so it needs no confirmation
	f.WriteFile("captures/added.png", page{Banner: 40, ButtonColor: testpage.ColorFromHex(0x2060E0)}.PNG())
	f.checkCaptures()
	_, err := f.service.Decisions.ApproveChanges(t.Context(), f.loadItems(), selectChange(f.loadItems(), f.loadItem("added").Regions[0]), decision.ApprovalOptions{})
	expectMismatches("local capture over CI's baseline", err, decision.MismatchPlatform)
}

func TestZippedTestResultsArePartialRun(t *testing.T) {
	const baselinePath = "tests/cart.spec.ts-snapshots/cart-chromium-linux.png"
	p := newEmptyPipeline(t)
	changed := page{Price: "$78.00"}
	p.local.WriteFile("playwright.config.ts", []byte("export default { testDir: './tests' }\n"))
	p.local.WriteFile("tests/cart.spec.ts", nil)
	p.local.WriteFile(baselinePath, page{}.PNG())
	for _, suffix := range []string{"", "-retry1"} {
		directory := "artifact/test-results/cart-shows-the-total-chromium" + suffix
		p.artifacts.WriteFile(directory+"/cart-expected.png", page{}.PNG())
		p.artifacts.WriteFile(directory+"/cart-actual.png", changed.PNG())
	}
	imported := p.local.importPaths(p.zipDirectory("artifact"))
	if len(imported.Results) != 1 || !imported.Run.Partial || imported.Run.Platform != "" {
		t.Fatalf("got %+v, expected a partial run of one shot with no platform", imported)
	}
	if scratchPaths, _ := filepath.Glob(filepath.Join(p.local.Dir, store.LocalDir, "import-*")); len(scratchPaths) > 0 {
		t.Fatalf("the import did not remove %v", scratchPaths)
	}
	p.local.approveItems(p.local.loadItems(), approveByName)
	p.local.expectImage(baselinePath, changed)
}

func TestImportedToolCaptureIsApprovedAtToolBaselinePath(t *testing.T) {
	p := newEmptyPipeline(t)
	changed := page{Price: "$78.00"}
	p.local.WriteFile("ui/testdata/cart.png", page{}.PNG())
	p.ci.WriteFile("ui/testdata/cart.png", page{}.PNG())
	p.ci.WriteFile("ui/testdata/failed/cart.png", changed.PNG())
	p.ci.WriteFile("ui/testdata/failed/added.png", changed.PNG())
	p.report = p.ci.checkCaptures()
	p.expectSameResults(p.importReport())
	p.importReport()
	// This check finds no captures, and must keep the imported baseline paths.
	_, _ = p.local.service.Runs.CheckSource(t.Context(), source.Directories{}, RunOptions{})
	p.local.approveItems(p.local.loadItems(), approveInBulk)
	p.local.expectImage("ui/testdata/cart.png", changed)
	p.local.expectImage("ui/testdata/added.png", changed)
}

func TestInvalidShotNameFailsOnlyThatShot(t *testing.T) {
	p := newPipeline(t)
	for _, name := range []string{`back\\slash`, `bell\u0007`, `.hidden`} {
		reportPath := p.writeReport("report")
		p.replaceInSummary("report", `"shot": "added"`, `"shot": "`+name+`"`)
		counts := p.local.importPaths(reportPath).Run.Counts
		if counts[compare.Errored] != p.report.Run.Counts[compare.Errored]+1 || counts[compare.Changed] != 2 {
			t.Errorf("%s: got %v, expected one more error than %v", name, counts, p.report.Run.Counts)
		}
	}
}

func TestImportedCypressRunOfOneSpecRemovesNothing(t *testing.T) {
	const directory = "cypress-image-diff-screenshots/"
	p := newEmptyPipeline(t)
	for _, file := range []string{"baseline/cart.cy-top.png", "baseline/home.cy-top.png"} {
		p.ci.WriteFile(directory+file, page{}.PNG())
		p.local.WriteFile(directory+file, page{}.PNG())
	}
	p.ci.WriteFile(directory+"comparison/cart.cy-top.png", page{}.PNG())
	p.ci.WriteFile("captures/own.png", page{}.PNG())
	p.report = p.ci.checkCaptures()
	for _, run := range []record.Run{p.report.Run, p.importReport().Run} {
		if run.Counts[compare.Removed] != 0 {
			t.Errorf("the %s run has %v, expected no removal", run.Source, run.Counts)
		}
	}
}
