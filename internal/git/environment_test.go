package git

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"redline/internal/testpage"
)

func TestATemporaryWorktreeIsIndependentOfAHook(t *testing.T) {
	p := testpage.NewProject(t)
	p.WriteFile("web/page", []byte("committed"))
	p.InitRepository()
	p.WriteFile("web/page", []byte("staged"))
	p.RunGit("add", "web")
	indexBefore := string(p.ReadFile(".git/index"))

	indexFile := filepath.Join(p.Dir, ".git", "index")
	t.Setenv("GIT_DIR", filepath.Dir(indexFile))
	t.Setenv("GIT_INDEX_FILE", indexFile)
	defer func(previous string) { inheritedIndexFile = previous }(inheritedIndexFile)
	inheritedIndexFile = indexFile

	directory, remove, err := Open(t.Context(), filepath.Join(p.Dir, "web")).AddTemporaryWorktree("HEAD")
	p.RequireNoError(err)
	defer func() { p.RequireNoError(remove()) }()
	if string(p.ReadFile(".git/index")) != indexBefore {
		t.Error("the hook's index was overwritten")
	}

	UnsetRepositoryVariables()
	output, err := exec.Command("git", "-C", directory, "show", ":./page").CombinedOutput()
	if err != nil || strings.TrimSpace(string(output)) != "committed" {
		t.Errorf("a child process reads %q, %v; expected the committed file", output, err)
	}
}
