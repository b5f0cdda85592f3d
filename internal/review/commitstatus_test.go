package review

import (
	"testing"

	"redline/internal/testpage"
)

func TestCommitStatusFollowsTheRemainingFiles(t *testing.T) {
	project := testpage.NewProject(t)
	project.WriteFile("redline.yaml", []byte("seals: optional\n"))
	project.InitRepository()
	service, err := Open(project.Dir)
	project.RequireNoError(err)
	var status CommitStatus
	expectChanges := func(description string, expected bool) {
		t.Helper()
		status, err = service.Repository.LoadCommitStatus(t.Context(), status)
		if err != nil || status.HasChanges != expected {
			t.Fatalf("%s: got %+v and %v, expected HasChanges to be %v", description, status, err, expected)
		}
	}
	commitFile := func(path string) {
		project.RunGit("add", path)
		project.RunGit("commit", "--quiet", "--message", path)
	}
	expectChanges("at the start", false)
	project.WriteFile("baselines/a.png", page{Rows: 1}.PNG())
	project.WriteFile("baselines/b.png", page{Rows: 1}.PNG())
	expectChanges("with two new baselines", true)
	expectChanges("with the same files", true)
	commitFile(status.changedPath)
	expectChanges("with one committed", true)
	commitFile(status.changedPath)
	expectChanges("with both committed", false)
}
