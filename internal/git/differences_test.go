package git

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"redline/internal/testpage"
)

func TestDifferencesGivesEachOldFile(t *testing.T) {
	p := testpage.NewProject(t)
	for _, name := range []string{"deleted", "edited", "unstaged", "same", "excluded"} {
		p.WriteFile("sub/"+name, []byte(name))
	}
	p.RequireNoError(os.Symlink("same", filepath.Join(p.Dir, "sub", "link")))
	p.InitRepository()
	p.RunGit("rm", "-q", "sub/deleted", "sub/link")
	p.RunGit("rm", "-q", "--cached", "sub/unstaged")
	for _, name := range []string{"edited", "link", "staged", "untracked", "excluded"} {
		p.WriteFile("sub/"+name, []byte("new"))
	}
	p.RunGit("add", "sub/staged")

	r := Open(t.Context(), filepath.Join(p.Dir, "sub"))
	differences, err := r.ListDifferences("HEAD", func(path string) bool { return path != "excluded" })
	p.RequireNoError(err)
	reader := NewBlobReader()
	defer reader.Close()
	actual := map[string]string{}
	for _, difference := range differences {
		var data []byte
		if difference.Old.ID != "" {
			data, err = reader.ReadBlob(difference.Old, 100)
			p.RequireNoError(err)
		}
		actual[difference.Path] = string(data)
	}
	expected := map[string]string{"deleted": "deleted", "edited": "edited", "unstaged": "unstaged", "link": "", "staged": "", "untracked": ""}
	if !maps.Equal(actual, expected) {
		t.Fatalf("got %v, expected %v", actual, expected)
	}
}
