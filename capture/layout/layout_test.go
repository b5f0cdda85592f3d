package layout

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"redline/internal/testpage"
)

var (
	baselinePNG = testpage.Page{Rows: 1}.PNG()
	capturePNG  = testpage.Page{Rows: 2}.PNG()
)

// findPairs returns each capture's baseline, or its error.
func findPairs(t *testing.T, files map[string][]byte) map[string]string {
	t.Helper()
	p := testpage.NewProject(t)
	t.Setenv("SNAPSHOT_ARTIFACTS", filepath.Join(p.Dir, "artifacts"))
	for file, data := range files {
		p.WriteFile(file, data)
	}
	found, got := Find(p.Dir, Options{}), map[string]string{}
	for _, c := range found.Captures {
		file := strings.TrimPrefix(filepath.ToSlash(c.Path), filepath.ToSlash(p.Dir)+"/")
		if c.Err != nil {
			got[file] = c.Err.Error()
		}
		for baseline := range found.Baselines {
			if ShotNameFromPath(baseline) == c.Shot {
				got[file] = baseline
			}
		}
	}
	return got
}

func TestEveryLayoutPairsInOneRepository(t *testing.T) {
	expected := map[string]string{
		"test-results/shop-cart-firefox/cart-actual.png":                 "tests/shop.spec.ts-snapshots/cart-firefox-darwin.png",
		"backstop_data/bitmaps_test/20270102-090000/a_0.png":             "backstop_data/bitmaps_reference/a_0.png",
		"moved/new/20270102-090000/b.png":                                "moved/old/b.png",
		"src/__image_snapshots__/__received_output__/x-1-received.png":   "src/__image_snapshots__/x-1.png",
		".vitest-attachments/src/a.test.ts/a-actual-chromium-linux.png":  "src/__screenshots__/a.test.ts/a-chromium-linux.png",
		"web/.vitest/attachments/b.test.ts/b-actual-chromium-darwin.png": "web/__screenshots__/b.test.ts/b-chromium-darwin.png",
		".lostpixel/current/[id]{x}.png":                                 ".lostpixel/baseline/[id]{x}.png",
		"ui/.loki/current/button.png":                                    "ui/.loki/reference/button.png",
		"cypress-image-diff-screenshots/comparison/c.png":                "cypress-image-diff-screenshots/baseline/c.png",
		"reg/now/deep/r.png":                                             "reg/then/deep/r.png",
		"app/test/failures/home_testImage.png":                           "app/test/goldens/dark/home.png",
		"lib/build/paparazzi/failures/debug/p.png":                       "lib/src/test/snapshots/images/p.png",
		"lib/build/outputs/roborazzi/r_actual.png":                       "lib/build/outputs/roborazzi/r.png",
		"lib/build/out/s_actual.png":                                     "lib/golden/s.png",
		"artifacts/CartTests/testCart.1.png":                             "Tests/__Snapshots__/CartTests/testCart.1.png",
		"widget/testdata/failed/button/tapped.png":                       "widget/testdata/button/tapped.png",
	}
	files := map[string][]byte{
		"moved/backstop.json":                              []byte(`{"paths": {"bitmaps_reference": "old", "bitmaps_test": "new"}}`),
		"reg/reg.json":                                     []byte(`{"actualDir": "./now", "expectedDir": "then", "diffDir": "diff"}`),
		"lib/build/results-summary.json":                   []byte(`{"results": [{"golden_file_path": "../golden/s.png", "actual_file_path": "out/s_actual.png"}]}`),
		"test-results/shop-cart-firefox/cart-expected.png": baselinePNG,
		"app/test/failures/home_masterImage.png":           append(slices.Clone(baselinePNG), 0),
		"app/test/goldens/light/home.png":                  testpage.Page{Rows: 3}.PNG(),
	}
	for _, ignored := range []string{
		"backstop_data/bitmaps_test/20270101-090000/gone.png", "backstop_data/bitmaps_test/20270102-090000/failed_diff_a_0.png",
		"lib/build/paparazzi/failures/debug/delta-p.png", "node_modules/x/testdata/failed/y.png",
	} {
		files[ignored] = capturePNG
	}
	for capture, baseline := range expected {
		files[capture], files[baseline] = capturePNG, baselinePNG
	}
	got := findPairs(t, files)
	for _, capture := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(expected))) {
		if got[capture] != expected[capture] {
			t.Errorf("%s: got %q, expected %q", capture, got[capture], expected[capture])
		}
	}
}

func TestPlaywrightReportsAmbiguousBaselines(t *testing.T) {
	const actual, linux, darwin = "test-results/a-t-webkit/x-actual.png", "e2e/a.spec.ts-snapshots/x-webkit-linux.png", "e2e/a.spec.ts-snapshots/x-webkit-darwin.png"
	files := map[string][]byte{actual: capturePNG, "test-results/a-t-webkit/x-expected.png": baselinePNG, "e2e/a.spec.ts-snapshots/x-firefox-linux.png": baselinePNG}
	if got := findPairs(t, files)[actual]; !strings.Contains(got, "has no baseline") {
		t.Errorf("with only another project's baseline: %s", got)
	}
	files[linux], files[darwin], files["e2e/b.spec.ts-snapshots/x-webkit-linux.png"] = baselinePNG, baselinePNG, baselinePNG
	if got := findPairs(t, files)[actual]; !strings.Contains(got, "could be "+darwin+" or "+linux+";") {
		t.Errorf("with two platforms: %s", got)
	}
	files["report.json"] = []byte(`{"config": {"rootDir": "/ci/e2e"}, "suites": [{"suites": [{"specs": [{"tests": [{"results": [{"attachments": [
		{"name": "x-expected.png", "path": "/ci/` + linux + `"}, {"name": "x-actual.png", "path": "/ci/` + actual + `"}]}]}]}]}]}]}`)
	if got := findPairs(t, files)[actual]; got != linux {
		t.Errorf("with the JSON report: %s", got)
	}
}

func TestIdenticalImageDoesNotReplaceAModifiedBaseline(t *testing.T) {
	for changed, identical := range map[string]string{
		"a.spec.ts-snapshots/x-webkit-linux.png": "a.spec.ts-snapshots/x-webkit-darwin.png",
		"shots/webkit/a.spec.ts/x.png":           "shots/firefox/a.spec.ts/x.png",
	} {
		p := testpage.NewProject(t)
		p.WriteFile("playwright.config.ts", nil)
		p.WriteFile(identical, baselinePNG)
		p.WriteFile("out/a-t-webkit/x-expected.png", baselinePNG)
		p.WriteFile("out/a-t-webkit/x-actual.png", capturePNG)
		p.WriteFile(changed, testpage.Page{Rows: 3}.PNG())
		p.RequireNoError(os.Chtimes(filepath.Join(p.Dir, changed), time.Time{}, time.Now().Add(time.Minute)))
		if got := Find(p.Dir, Options{}).Captures; len(got) != 1 || got[0].Err == nil {
			t.Errorf("%s: got %+v", changed, got)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("{dir...}/shots/{name}.png", "a/b/shots/c.png")
	f.Add("out/{name...}-new.png", "out/a/b-new.png")
	f.Fuzz(func(t *testing.T, pattern, file string) {
		m, err := Pattern(pattern).compile()
		if err != nil {
			return
		}
		if v := m.matchPath(file); v != nil {
			if expanded, isComplete := m.expandPath(v); !isComplete || expanded != file {
				t.Fatalf("%q became %q", file, expanded)
			}
		}
	})
}
