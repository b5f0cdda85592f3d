package git

import (
	"errors"
	"strings"
	"testing"

	"redline/internal/testpage"
)

func TestEachSideOfARenameConflictIsItsOwnText(t *testing.T) {
	common := strings.Repeat("a line that neither side changes\n", 20)
	p := testpage.NewProject(t)
	p.WriteFile("base", []byte(common+"base\n"))
	p.InitRepository()
	for _, branch := range []string{"theirs", "ours"} {
		p.RunGit("switch", "-qc", branch, "main")
		p.RunGit("mv", "base", branch)
		p.WriteFile(branch, []byte(common+branch+"\n"))
		p.RunGit("commit", "-qam", "Rename")
	}
	p.RunGit("merge", "theirs")
	for side, name := range map[Revision]string{Ours: "ours", Theirs: "theirs"} {
		if data, err := Open(t.Context(), p.Dir).FileHistory().ReadFileAt(side, name); err != nil || string(data) != common+name+"\n" {
			t.Errorf("%s is %q, %v", name, data, err)
		}
	}
}

func TestAnUntrustedPartialCloneListsCommitsWithoutDownloading(t *testing.T) {
	isolateTrust(t)
	origin := testpage.NewProject(t)
	origin.WriteFile("old", []byte("the first file"))
	origin.InitRepository()
	origin.RunGit("config", "uploadpack.allowFilter", "true")
	origin.RunGit("mv", "old", "new")
	origin.WriteFile("new", []byte("the first file, edited"))
	origin.RunGit("commit", "-qam", "Rename")
	clone := testpage.NewProject(t)
	clone.RunGit("clone", "-q", "--filter=blob:none", "file://"+origin.Dir, ".")

	var reported error
	repo := Open(t.Context(), clone.Dir)
	repo.OnMissingVersion = func(cause error) { reported = cause }
	entries, err := repo.FileHistory().ListFileCommits("new")
	if err != nil || len(entries) != 1 || !errors.Is(reported, ErrRemoteNotTrusted) {
		t.Fatalf("got %v, %v; reported %v", entries, err, reported)
	}
}
