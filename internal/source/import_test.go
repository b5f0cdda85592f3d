package source

import (
	"path/filepath"
	"testing"

	"redline/internal/testpage"
)

func TestIsImportableExcludesProjectThatContainsReport(t *testing.T) {
	directory := testpage.NewProject(t)
	for _, path := range []string{
		"site/report/summary.json", "site/tests/a.ts",
		"shards/1/summary.json", "shards/2/summary.json", "shards/.DS_Store",
		"a.zip", "results/.last-run.json",
	} {
		directory.WriteFile(path, nil)
	}
	for path, expected := range map[string]bool{
		"site": false, "missing": false,
		"site/report": true, "shards": true, "a.zip": true, "results": true,
	} {
		if actual := IsImportable(filepath.Join(directory.Dir, path)); actual != expected {
			t.Errorf("%s: got %v, expected %v", path, actual, expected)
		}
	}
}
