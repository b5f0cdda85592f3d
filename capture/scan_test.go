package capture

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"redline/internal/shot"
	"redline/internal/testpage"
)

func TestLinkedDirectoryIsScannedOnce(t *testing.T) {
	p := testpage.NewProject(t)
	for _, file := range []string{"captures/a/1.png", "captures/b/2.png", "captures/golden/3.png", "shared/4.png", "5.png"} {
		p.WriteFile(file, nil)
	}
	for link, target := range map[string]string{
		"captures/a/b":        "../b",
		"captures/b/a":        "../a",
		"captures/up":         "..",
		"captures/self.png":   "self.png",
		"captures/alias":      "golden",
		"captures/shared":     "../shared",
		"shared/back":         "../captures",
		"captures/linked.png": "../5.png",
		"captures/broken.png": "nowhere",
		"top":                 "captures",
	} {
		p.RequireNoError(os.Symlink(target, filepath.Join(p.Dir, link)))
	}
	for _, root := range []string{"captures", "top"} {
		listing, err := Directory{Path: filepath.Join(p.Dir, root), ExcludedPaths: []string{filepath.Join(p.Dir, "captures/golden")}}.Scan()
		var names []shot.Name
		for _, file := range listing.Files {
			names = append(names, file.Shot)
		}
		expected := []shot.Name{"a/1", "b/2", "broken", "linked", "shared/4"}
		if err != nil || !slices.Equal(names, expected) {
			t.Errorf("%s has %q, %v", root, names, err)
		}
	}
}
