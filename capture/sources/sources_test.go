package sources

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"redline/internal/testpage"
)

func TestWhichFilesCountAsSources(t *testing.T) {
	tracked := map[string]bool{
		"theme.json": true, "build/tokens.json": true, "icons/logo.png": true, "docs/Demo.vue": true,
		"README.md": false, "docs/figure.png": false, "redline.yaml": false, ".redline/seals/a.json": false,
		"test/goldens/a.png": false, "excluded.go": false,
	}
	untracked := map[string]bool{
		"new.go": true, "src/strings.json": true,
		"ignored.ts": false, "junit.xml": false, "check.json": false, "coverage/sorter.js": false, "src/report/summary.json": false,
	}
	p := testpage.NewProject(t)
	for file := range tracked {
		p.WriteFile(file, nil)
	}
	p.InitRepository()
	p.WriteFile(".gitignore", []byte("ignored.ts\n"))
	p.WriteFile("src/report/redline-report.txt", nil)
	modificationTime := time.Now().Truncate(time.Second)
	for _, files := range []map[string]bool{tracked, untracked} {
		for file, expected := range files {
			modificationTime = modificationTime.Add(time.Hour)
			p.WriteFile(file, nil)
			p.RequireNoError(os.Chtimes(filepath.Join(p.Dir, file), time.Time{}, modificationTime))
			latest := FindLatestModification(p.Dir, func(file string) bool { return file == "excluded.go" })
			if isSource := latest == modificationTime.UnixNano(); isSource != expected {
				t.Errorf("%s: isSource is %v, expected %v", file, isSource, expected)
			}
		}
	}
}

func TestDeletingATrackedFileIsAModification(t *testing.T) {
	p := testpage.NewProject(t)
	p.WriteFile("src/a.css", nil)
	p.InitRepository()
	p.RequireNoError(os.Remove(filepath.Join(p.Dir, "src", "a.css")))
	expected := time.Now().Add(time.Hour).Truncate(time.Second)
	p.RequireNoError(os.Chtimes(filepath.Join(p.Dir, "src"), time.Time{}, expected))
	if actual := FindLatestModification(p.Dir, func(string) bool { return false }); actual != expected.UnixNano() {
		t.Errorf("got %v, expected %v", time.Unix(0, actual), expected)
	}
}
