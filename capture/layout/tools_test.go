package layout

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"redline/internal/shot"
	"redline/internal/testpage"
)

// file is a test input. Its content defaults to capturePNG for an image.
type file struct{ path, content string }

func baselineFile(path string) file { return file{path, string(baselinePNG)} }

// scenario lists files from oldest to newest, and the expected result of describeCaptures.
type scenario struct {
	files    []file
	expected string
}

func writeInOrder(t *testing.T, files []file) testpage.Project {
	t.Helper()
	t.Setenv("SNAPSHOT_ARTIFACTS", "")
	p := testpage.NewProject(t)
	start := time.Now().Add(-time.Hour)
	for i, f := range files {
		if f.content == "" && shot.IsImage(f.path) {
			f.content = string(capturePNG)
		}
		p.WriteFile(f.path, []byte(f.content))
		p.RequireNoError(os.Chtimes(filepath.Join(p.Dir, f.path), time.Time{}, start.Add(time.Duration(i)*time.Second)))
	}
	return p
}

// describeCaptures returns each capture's baseline and flags, or "passed" for a passing run with none.
func describeCaptures(found SearchResult) string {
	if found.Passed && len(found.Captures) == 0 {
		return "passed"
	}
	var descriptions []string
	for _, c := range found.Captures {
		description := "error"
		for baseline := range found.Baselines {
			if c.Err == nil && ShotNameFromPath(baseline) == c.Shot {
				description = baseline
			}
		}
		flags := map[string]bool{" unverified": c.Unverified, " flaky": c.Flaky, " complete": !c.Partial}
		for _, flag := range slices.Sorted(maps.Keys(flags)) {
			if flags[flag] {
				description += flag
			}
		}
		descriptions = append(descriptions, description)
	}
	return strings.Join(descriptions, ", ")
}

func runScenarios(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, func(t *testing.T) {
			if actual := describeCaptures(Find(writeInOrder(t, s.files).Dir, Options{})); actual != s.expected {
				t.Errorf("got %q, expected %q", actual, s.expected)
			}
		})
	}
}

func TestFailureImageMustBeNewerThanBaselineAndSources(t *testing.T) {
	for baselinePath, failurePath := range map[string]string{
		"src/__screenshots__/a.test.ts/a-chromium-linux.png": ".vitest-attachments/src/a.test.ts/a-actual-chromium-linux.png",
		"app/build/outputs/roborazzi/a.png":                  "app/build/outputs/roborazzi/a_actual.png",
		"app/src/test/snapshots/images/a.png":                "app/build/paparazzi/failures/a.png",
		"test/goldens/a.png":                                 "test/failures/a_testImage.png",
		"ui/testdata/a.png":                                  "ui/testdata/failed/a.png",
	} {
		baseline := baselineFile(baselinePath)
		failure := file{path: failurePath}
		source := file{path: "src/button.css"}
		runScenarios(t, map[string]scenario{
			"new failure":     {[]file{source, baseline, failure, {path: "README.md"}, {path: "junit.xml"}}, baselinePath},
			"reverted source": {[]file{baseline, failure, source}, baselinePath + " unverified"},
			"newer baseline":  {[]file{source, failure, baseline}, baselinePath + " unverified"},
			"approved":        {[]file{failure, {path: baselinePath}, source}, baselinePath},
		})
	}
}

func TestToolRecordsIdentifyOutdatedImages(t *testing.T) {
	vitestBaseline := baselineFile("web/__screenshots__/a.test.ts/a-chromium-linux.png")
	vitestFailure := file{path: "web/.vitest/attachments/a.test.ts/a-actual-chromium-linux.png"}
	makeCache := func(results string) file {
		return file{"web/node_modules/.vite/vitest/da39/results.json", `{"results": [` + results + `]}`}
	}
	const passed = `["chromium:a.test.ts", {"failed": false}]`
	golden := baselineFile("app/src/test/images/a.png")
	actual := file{path: "app/build/outputs/roborazzi/a_actual.png"}
	makeSummary := func(result string) file {
		return file{"app/build/test-results/roborazzi/results-summary.json", `{"results": [{` + result + `}]}`}
	}
	const goldenField = `"golden_file_path": "../../../src/test/images/a.png"`
	changed := makeSummary(goldenField + `, "actual_file_path": "../../outputs/roborazzi/a_actual.png"`)
	master := baselineFile("test/failures/a_masterImage.png")
	testImage := file{path: "test/failures/a_testImage.png"}
	runScenarios(t, map[string]scenario{
		"Vitest passed":         {[]file{vitestBaseline, vitestFailure, makeCache(passed)}, "passed"},
		"Vitest passed earlier": {[]file{vitestBaseline, makeCache(passed), vitestFailure}, vitestBaseline.path},
		"Vitest failed in one project": {
			[]file{vitestBaseline, vitestFailure, makeCache(passed + `, ["firefox:a.test.ts", {"failed": true}]`)},
			vitestBaseline.path,
		},
		"Roborazzi unchanged": {[]file{golden, actual, makeSummary(goldenField)}, "passed"},
		"Roborazzi changed":   {[]file{golden, actual, changed, {path: "app/src/Other.kt"}}, golden.path},
		"Roborazzi unlisted": {
			[]file{actual, makeSummary(`"golden_file_path": "b.png"`)},
			"app/build/outputs/roborazzi/a.png unverified",
		},
		"Flutter baseline replaced": {[]file{master, testImage, {"test/a.png", string(testpage.Page{Rows: 3}.PNG())}}, "passed"},
		"Flutter baseline restored": {[]file{master, testImage, baselineFile("test/a.png")}, "test/a.png"},
	})
}

func TestCustomDirectoriesAndNames(t *testing.T) {
	const standard = "src/__screenshots__/a.test.ts/forms/api-reference-chromium-linux.png"
	const attachment = "/src/a.test.ts/forms/api-reference-"
	custom := strings.Replace(standard, "__screenshots__", "shots", 1)
	actual := file{path: ".vitest-attachments" + attachment + "actual-chromium-linux.png"}
	diff := file{path: ".vitest-attachments" + attachment + "diff-chromium-linux.png"}
	reference := file{path: ".vitest-attachments" + attachment + "reference-chromium-linux.png"}
	config := file{"vitest.config.ts", `screenshotDirectory: 'shots', attachmentsDir: '.out'`}
	otherTest := baselineFile("lib/" + strings.TrimPrefix(standard, "src/"))
	jestBaseline := baselineFile("src/__image_snapshots__/a.png")
	jestDiff := file{path: "src/__image_snapshots__/__diff_output__/a-diff.png"}
	runScenarios(t, map[string]scenario{
		"Vitest name with slashes":    {[]file{otherTest, baselineFile(standard), actual, diff}, standard},
		"Vitest screenshotDirectory":  {[]file{config, otherTest, baselineFile(standard), baselineFile(custom), actual}, custom},
		"Vitest hidden attachments":   {[]file{config, baselineFile(custom), {path: ".out" + attachment + "actual-chromium-linux.png"}}, custom},
		"Vitest computed attachments": {[]file{{path: "src/a.test.ts"}, baselineFile(standard), {path: "tmp/vt" + attachment + "actual-chromium-linux.png"}}, standard},
		"Vitest missing baseline":     {[]file{otherTest, actual, reference}, standard},
		"Vitest missing with sibling": {[]file{config, baselineFile("src/shots/a.test.ts/b-chromium-linux.png"), reference}, custom},
		"Vitest unknown directory":    {[]file{config, reference}, "error"},
		"Vitest no longer missing":    {[]file{reference, baselineFile(standard)}, "passed"},
		"Jest customSnapshotsDir":     {[]file{baselineFile("s/a.png"), {path: "s/__received_output__/a-received.png"}}, "s/a.png"},
		"Jest customReceivedDir":      {[]file{jestBaseline, jestDiff, {path: "out/a-received.png"}}, jestBaseline.path},
		"Jest without a capture":      {[]file{jestBaseline, jestDiff}, "error"},
		"Jest unrelated name":         {[]file{jestBaseline, {path: "icons/a-received.png"}}, "passed"},
	})
}

func TestPassingRuns(t *testing.T) {
	playwrightBaseline := baselineFile("a.spec.ts-snapshots/a-linux.png")
	swiftBaseline := baselineFile("Tests/__Snapshots__/PassingRunTests/a.png")
	runScenarios(t, map[string]scenario{
		"Playwright did not run": {[]file{playwrightBaseline}, ""},
		"Playwright failed":      {[]file{swiftBaseline, {"test-results/.last-run.json", `{"status": "failed"}`}}, ""},
		"Swift":                  {[]file{playwrightBaseline, swiftBaseline}, "passed"},
		"Fyne":                   {[]file{{"go.mod", "require fyne.io/fyne/v2 v2.7.1"}, {path: "ui/testdata/a.png"}}, "passed"},
		"Go without Fyne":        {[]file{{"go.mod", "module a"}, {path: "ui/testdata/a.png"}}, ""},
		"Flutter":                {[]file{{"pubspec.yaml", "flutter_test:"}, {path: "test/goldens/a.png"}}, "passed"},
	})
}

func TestCypressRunIsCompleteOnlyIfEverySpecRan(t *testing.T) {
	const baselines = "cypress-image-diff-screenshots/baseline/"
	files := []file{
		{path: baselines + "cart.cy-top.png"},
		{path: baselines + "cart.cy-removed.png"},
		{path: "cypress-image-diff-screenshots/comparison/cart.cy-top.png"},
	}
	runScenarios(t, map[string]scenario{
		"every spec": {files, baselines + "cart.cy-top.png complete"},
		"one spec":   {append(files, file{path: baselines + "home.cy-top.png"}), baselines + "cart.cy-top.png"},
	})
}

func TestSwiftFailuresInTheTemporaryDirectory(t *testing.T) {
	baseline := baselineFile("Tests/__Snapshots__/CartTests/testCart.1.png")
	p := writeInOrder(t, []file{baseline})
	temporary := testpage.NewProject(t)
	t.Setenv("TMPDIR", temporary.Dir)
	t.Setenv("TMP", temporary.Dir)
	for _, name := range []string{"CartTests/testCart.1.png", "CartTests/other.png", "OtherTests/testCart.1.png"} {
		temporary.WriteFile(name, capturePNG)
	}
	found := Find(p.Dir, Options{})
	if describeCaptures(found) != baseline.path || !slices.Equal(found.OutputDirectories, []string{filepath.ToSlash(temporary.Dir) + "/CartTests"}) {
		t.Errorf("got %q and the outputs %q", describeCaptures(found), found.OutputDirectories)
	}
}

func TestPlaywrightFlakes(t *testing.T) {
	const baseline = "a.spec.ts-snapshots/x-linux.png"
	makeFiles := func(others ...file) []file {
		return append([]file{
			baselineFile(baseline),
			baselineFile("test-results/a-t/x-expected.png"),
			{path: "test-results/a-t/x-actual.png"},
		}, others...)
	}
	makeRecord := func(ids string) file {
		return file{"test-results/.last-run.json", `{"status": "failed", "failedTests": [` + ids + `]}`}
	}
	otherRetry := file{path: "test-results/a-other-retry1/error-context.md"}
	// Playwright 1.66 gave this test the ID below.
	otherFailure := file{"test-results/sub-shop-grp-new-one-wide-one/error-context.md", "- Name: sub/shop.spec.js >> grp >> new one\n"}
	const otherID = `"a33f00887563b94c25de-3c60179dd27a2b72c796"`
	runScenarios(t, map[string]scenario{
		"no retries":            {makeFiles(), baseline},
		"retry left a trace":    {makeFiles(file{path: "test-results/a-t-retry1/trace.zip"}), baseline + " flaky"},
		"another test retried":  {makeFiles(otherRetry, makeRecord(`"b"`)), baseline + " flaky"},
		"both tests failed":     {makeFiles(otherRetry, makeRecord(`"a", "b"`)), baseline},
		"no record":             {makeFiles(otherRetry), baseline + " flaky"},
		"configured retries":    {makeFiles(file{"playwright.config.ts", "export default { retries: 2 }"}), baseline + " flaky"},
		"retries only on CI":    {makeFiles(file{"playwright.config.ts", "retries: process.env.CI ? 2 : 0"}), baseline},
		"retries in a comment":  {makeFiles(file{"playwright.config.ts", "// retries: 2"}), baseline},
		"identified by test ID": {makeFiles(file{"playwright.config.ts", "name: 'wide one'"}, otherFailure, makeRecord(otherID)), baseline + " flaky"},
		"previous frame":        {makeFiles(file{path: "test-results/a-t/x-previous.png"}), baseline + ", " + baseline},
	})
}

func TestPlaywrightWebPBesideAnOldPNG(t *testing.T) {
	runScenarios(t, map[string]scenario{"both formats": {[]file{
		baselineFile("a.spec.ts-snapshots/x-linux.png"),
		{"a.spec.ts-snapshots/x-linux.webp", "old"},
		{"test-results/a-t/x-expected.webp", "old"},
		{"test-results/a-t/x-actual.webp", "new"},
	}, "a.spec.ts-snapshots/x-linux.webp"}})
}

func TestFirstBaselineForThePlatformOfCI(t *testing.T) {
	const directory = "e2e/home.spec.ts-snapshots/"
	makeContext := func(path string) []file {
		return []file{{"ci/home-t-webkit/error-context.md", "Error: A snapshot doesn't exist at " + path + ", writing actual.\n"}}
	}
	for name, s := range map[string]scenario{
		"named in the error": {makeContext(`D:\a\app\e2e\home.spec.ts-snapshots\top-webkit-win32.png`), directory + "top-webkit-win32.png"},
		"custom template":    {makeContext("/work/app/e2e/shots/linux/top.png"), "e2e/shots/linux/top.png"},
		"unknown spec":       {makeContext("/work/e2e/gone.spec.ts-snapshots/top-webkit-linux.png"), "error"},
		"inferred":           {[]file{{path: directory + "top-webkit-darwin.png"}}, directory + "top-webkit-linux.png"},
		"another spec":       {[]file{baselineFile("e2e/cart.spec.ts-snapshots/top-webkit-darwin.png")}, "error"},
		"exists by now":      {[]file{baselineFile(directory + "top-webkit-linux.png")}, "error"},
	} {
		p := writeInOrder(t, append(s.files, file{path: "e2e/home.spec.ts"}, file{path: "ci/home-t-webkit/top-actual.png"}))
		results := filepath.Join(p.Dir, "ci")
		if actual := describeCaptures(Find(p.Dir, Options{ResultsDirectory: results, ExcludedPaths: []string{results}})); actual != s.expected {
			t.Errorf("%s: got %q, expected %q", name, actual, s.expected)
		}
	}
}
