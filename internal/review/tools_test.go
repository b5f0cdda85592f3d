package review

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	fynetest "fyne.io/fyne/v2/test"

	"redline/compare"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/source"
	"redline/internal/testpage"
)

// The prices that the tools' pages show in their baselines, and in their failing captures.
const (
	baselinePrice = "29"
	changedPrice  = "79"
)

// approveToolFailures expects runTests to fail three snapshots, only the third once two are approved,
// and none once all are.
func (f fixture) approveToolFailures(runTests func(price string) (passed bool)) {
	f.Helper()
	listFailures := func() []queue.Item {
		if runTests(changedPrice) {
			f.Fatal("the tool passed, expected a failure")
		}
		return slices.DeleteFunc(f.checkCaptures().Results, func(item queue.Item) bool { return !item.IsUndecided() })
	}
	failures := listFailures()
	isUnexpected := func(item queue.Item) bool { return !item.IsChangedOrMoved() || !item.ToolFailed }
	if len(failures) != 3 || slices.ContainsFunc(failures, isUnexpected) {
		f.Fatalf("got %+v, expected three changed shots that the tool failed", failures)
	}
	f.approveItems(failures[:2], approveByName)
	remaining := listFailures()
	if len(remaining) != 1 || remaining[0].Shot != failures[2].Shot {
		f.Fatalf("got %+v, expected only %s", remaining, failures[2].Shot)
	}
	f.approveItems(remaining, approveByName)
	if !runTests(changedPrice) {
		f.Fatal("the tool fails after every approval")
	}
}

func (f fixture) runTool(price, program string, arguments ...string) (passed bool) {
	const loggedByteCount = 600
	f.Helper()
	chromiumPath, _ := exec.LookPath("chromium")
	command := exec.Command(program, arguments...)
	command.Dir = f.Dir
	command.Env = append(os.Environ(), "PRICE="+price, "CHROMIUM="+chromiumPath)
	output, err := command.CombinedOutput()
	f.Logf("%s", output[max(0, len(output)-loggedByteCount):])
	return err == nil
}

// rescanTools does what a watcher does when a tool's output directory changes.
func (f fixture) rescanTools() {
	f.Helper()
	settings, err := f.service.Project.LoadConfig()
	f.RequireNoError(err)
	_, err = watcher{runs: f.service.Runs, settings: settings}.scanWithTools(f.Context())
	f.RequireNoError(err)
}

// newNpmFixture copies a project from testdata, and returns a function that runs program in it.
func newNpmFixture(t *testing.T, projectName, program string) (fixture, func(price, arguments string) (passed bool)) {
	t.Helper()
	modulesDirectory := os.Getenv("NODE_MODULES")
	if modulesDirectory == "" {
		t.Skip("NODE_MODULES is not set; `make test-tools` installs the tools and runs this test")
	}
	f := newFixture(t)
	f.RequireNoError(os.CopyFS(f.Dir, os.DirFS(filepath.Join("testdata", projectName))))
	// Linking each package keeps the tools' caches in this project.
	packages, err := os.ReadDir(modulesDirectory)
	f.RequireNoError(err)
	f.RequireNoError(os.Mkdir(filepath.Join(f.Dir, "node_modules"), 0o777))
	for _, entry := range packages {
		f.RequireNoError(os.Symlink(filepath.Join(modulesDirectory, entry.Name()), filepath.Join(f.Dir, "node_modules", entry.Name())))
	}
	return f, func(price, arguments string) bool {
		return f.runTool(price, filepath.Join(modulesDirectory, ".bin", program), strings.Fields(arguments)...)
	}
}

func TestRealToolsFromNpm(t *testing.T) {
	for tool, arguments := range map[string]struct{ record, check string }{
		"playwright": {"test --update-snapshots", "test"},
		"jest":       {"--updateSnapshot", "--ci"},
		"backstop":   {"reference --config backstop.config.js", "test --config backstop.config.js"},
		"vitest":     {"run --update", "run"},
	} {
		t.Run(tool, func(t *testing.T) {
			f, runTool := newNpmFixture(t, tool, tool)
			runTool(baselinePrice, arguments.record)
			f.approveToolFailures(func(price string) bool { return runTool(price, arguments.check) })
			f.expectCheckVerdict(compare.VerdictPass)
		})
	}
}

func TestRealToolVitestOutdatedFailuresAreIgnored(t *testing.T) {
	f, runVitest := newNpmFixture(t, "vitest", "vitest")
	t.Setenv("CI", "true") // Vitest then writes no missing baseline
	runVitest(baselinePrice, "run")
	f.checkAndApprove(approveInBulk)
	if runVitest(changedPrice, "run") {
		t.Fatal("expected the changed price to fail")
	}
	f.expectCheckVerdict(compare.VerdictFail)
	if !runVitest(baselinePrice, "run") {
		t.Fatal("Vitest did not accept the approved baselines")
	}
	f.rescanTools()
	f.expectQueuedShots()
	f.expectCheckVerdict(compare.VerdictPass)
}

func TestRealToolPlaywrightReports(t *testing.T) {
	ci, runPlaywright := newNpmFixture(t, "playwright-reports", "playwright")
	copyTests := func(from, to fixture) {
		to.removePath("tests")
		to.RequireNoError(os.CopyFS(filepath.Join(to.Dir, "tests"), os.DirFS(filepath.Join(from.Dir, "tests"))))
	}
	runPlaywright(baselinePrice, "test --update-snapshots")
	baselinePaths, _ := filepath.Glob(filepath.Join(ci.Dir, "tests/shop.spec.js-snapshots/missing-*"))
	ci.RequireNoError(os.Remove(baselinePaths[0]))
	committed := newFixture(t)
	copyTests(ci, committed)
	runPlaywright(changedPrice, "test")

	expected := []compare.Status{compare.Changed, compare.Changed, compare.New, compare.Unstable}
	var local fixture
	for _, artifact := range []string{"test-results", "playwright-report", "blob-report", "blob-report/report.zip"} {
		local = newFixture(t)
		copyTests(committed, local)
		artifactPath := filepath.Join(ci.Dir, artifact)
		var statuses []compare.Status
		for _, item := range local.importPaths(artifactPath).Results {
			statuses = append(statuses, item.Status)
		}
		slices.Sort(statuses)
		if !slices.Equal(statuses, expected) {
			t.Fatalf("%s: got %v, expected %v", artifact, statuses, expected)
		}
		if !source.IsImportable(artifactPath) {
			t.Fatalf("%s is not recognised as importable", artifact)
		}
	}
	_, err := local.service.Decisions.ApproveItems(t.Context(), local.loadItems(), approveInBulk)
	local.RequireNoError(err)
	copyTests(local, ci)
	if !runPlaywright(changedPrice, "test") {
		t.Fatal("Playwright did not accept the approved baselines")
	}
}

// TestRealToolFyne runs itself as the tool: with PRICE set, it asserts three Fyne snapshots.
func TestRealToolFyne(t *testing.T) {
	names := []string{"basket.png", "shop/checkout.png", "цена.png"}
	if price := os.Getenv("PRICE"); price != "" {
		for _, name := range names {
			fynetest.AssertImageMatches(t, name, page{Price: price}.Draw())
		}
		return
	}
	f := newFixture(t)
	for _, name := range names {
		f.WriteFile("testdata/"+name, page{Price: baselinePrice}.PNG())
	}
	testBinary, err := os.Executable()
	f.RequireNoError(err)
	f.approveToolFailures(func(price string) bool { return f.runTool(price, testBinary, "-test.run", "^TestRealToolFyne$") })
}

func TestFailureIsDequeuedWhenItsCaptureIsDeleted(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"fixed", "broken"} {
		f.WriteFile("testdata/"+name+".png", page{}.PNG())
		f.WriteFile("testdata/failed/"+name+".png", page{Rows: 2}.PNG())
	}
	f.checkCaptures()
	f.removePath("testdata/failed/fixed.png")
	f.rescanTools()
	f.expectQueuedShots("testdata/broken")
}

// newFailedFyneFixture returns a project whose one test has just failed.
func newFailedFyneFixture(t *testing.T) fixture {
	f := newFixture(t)
	f.WriteFile("go.mod", []byte("require fyne.io/fyne/v2 v2.7.1"))
	f.WriteFile("testdata/cart.png", page{}.PNG())
	f.WriteFile("testdata/failed/cart.png", page{Price: "$78.00"}.PNG())
	f.setFileAge("go.mod", time.Hour)
	f.setFileAge("testdata/cart.png", time.Hour)
	f.setFileAge("testdata/failed/cart.png", time.Minute)
	f.expectCheckVerdict(compare.VerdictFail)
	return f
}

// editSourceCode makes Fyne's earlier failure images unverified.
func (f fixture) editSourceCode() { f.WriteFile("cart.go", nil) }

func TestUnverifiedFailureIsWarningThatNeedsApprovalByName(t *testing.T) {
	f := newFailedFyneFixture(t)
	f.editSourceCode()
	f.rescanTools()
	if item := f.loadItem("testdata/cart"); item.Verdict != compare.VerdictWarn || item.Reason.Code != record.ReasonUnverified {
		t.Fatalf("got %+v, expected an unverified warning", item.Result)
	}
	p := pipeline{ci: f, local: newFixture(t), report: f.checkCaptures(), artifacts: testpage.NewProject(t)}
	p.local.WriteFile("testdata/cart.png", page{}.PNG())
	p.importReport()
	for _, checkout := range []fixture{p.ci, p.local} {
		checkout.expectBulkRefusal(decision.RefusalUnverified)
		if verdict := queue.FindWorstVerdict(checkout.loadItems()); verdict != compare.VerdictWarn {
			t.Fatalf("got verdict %s, expected warn", verdict)
		}
		checkout.approveShot("testdata/cart")
		checkout.expectImage("testdata/cart.png", page{Price: "$78.00"})
	}
}

func TestFailureStaysCurrentAfterUndo(t *testing.T) {
	f := newFailedFyneFixture(t)
	f.approveItems(f.loadItems(), approveInBulk)
	f.undoDecision()
	f.expectCheckVerdict(compare.VerdictFail)
}

func TestRejectedFailurePassesOnceCodeIsReverted(t *testing.T) {
	f := newFailedFyneFixture(t)
	f.rejectItems(f.loadItems(), decision.RejectionOptions{Note: "wrong price"})
	f.editSourceCode()
	f.expectCheckVerdict(compare.VerdictPass)
}

func TestUnverifiedFailureDoesNotHideMissingCaptures(t *testing.T) {
	for _, baselinePath := range []string{"baselines/home.png", ".loki/reference/home.png"} {
		f := newFailedFyneFixture(t)
		f.editSourceCode()
		f.WriteFile(baselinePath, page{}.PNG())
		if _, err := f.service.Runs.CheckSource(t.Context(), source.Directories{}, RunOptions{}); !errors.Is(err, source.ErrNoCaptures) {
			t.Errorf("%s: got %v, expected %v", baselinePath, err, source.ErrNoCaptures)
		}
	}
}
