package git

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"redline/internal/shot"
	"redline/internal/testpage"
)

// importRandomHistory makes commits on random branches, some of which merge another branch.
func importRandomHistory(p testpage.Project, random *rand.Rand) {
	const commitCount = 60
	names := []string{"refs/heads/main", "refs/heads/main", "refs/heads/-option", "refs/heads/a", "refs/remotes/fork/a"}
	for i := range 8 {
		names = append(names, fmt.Sprint("refs/remotes/origin/b", i))
	}
	var script strings.Builder
	tips := map[string]int{}
	for mark := 1; mark <= commitCount; mark++ {
		name := names[random.IntN(len(names))]
		if mark == 1 {
			name = names[0]
		}
		fmt.Fprintf(&script, "commit %s\nmark :%d\ncommitter Designer <a@example.com> %d +0000\ndata 6\n<b>%%s\n", name, mark, 1e9+mark)
		if mark > 1 && tips[name] == 0 {
			fmt.Fprintf(&script, "from :%d\n", 1+random.IntN(mark-1))
		} else if other := tips[names[random.IntN(3)]]; other != 0 && other != tips[name] && random.IntN(3) == 0 {
			fmt.Fprintf(&script, "merge :%d\n", other)
		}
		extension := []string{"png", "txt"}[random.IntN(2)]
		fmt.Fprintf(&script, "M 100644 inline :%d.%s\ndata 3\n%03d\n", random.IntN(5), extension, mark)
		tips[name] = mark
	}
	p.RunGit("init", "--quiet", "--initial-branch=main")
	_, err := Open(p.Context(), p.Dir).runCommand(script.String(), "fast-import", "--quiet")
	p.RequireNoError(err)
}

func TestBranchCandidatesAgreeWithGitDiff(t *testing.T) {
	for seed := range uint64(4) {
		p := testpage.NewProject(t)
		importRandomHistory(p, rand.New(rand.NewPCG(seed, 0)))
		expected := map[string]int{}
		for name := range strings.FieldsSeq(p.RunGit("for-each-ref", "--format=%(refname)")) {
			if count := strings.Count(p.RunGit("diff", "--name-only", "--no-renames", "main..."+name), ".png"); count > 0 {
				expected[name] = count
			}
		}
		repo := Open(t.Context(), p.Dir)
		branches, err := repo.ListBranchCandidates(Revision(repo.resolveCommit("main")), shot.IsImage)
		p.RequireNoError(err)
		actual := map[string]int{}
		for _, branch := range branches {
			actual[branch.Head.FullName] = branch.FileCount
			if branch.Title != "<b>%s" || branch.Author != "Designer" || branch.At.After(branches[0].At) {
				t.Errorf("seed %d: got %+v", seed, branch)
			}
		}
		if len(expected) == 0 || !maps.Equal(actual, expected) {
			t.Errorf("seed %d: got %v, expected %v", seed, actual, expected)
		}
	}
}

func TestCommitCandidatesCountARenameOnceAndOmitOtherFiles(t *testing.T) {
	p := testpage.NewProject(t)
	p.WriteFile("app/old.png", []byte("one"))
	p.InitRepository()
	p.RunGit("mv", "app/old.png", "app/new.png")
	p.WriteFile("outside.png", []byte("two"))
	p.RunGit("add", "--all")
	p.RunGit("commit", "--quiet", "--message", "Rename")
	p.RunGit("commit", "--quiet", "--allow-empty", "--message", "Change nothing")

	commits, err := Open(t.Context(), p.Dir+"/app").ListCommitCandidates([]Revision{"HEAD"}, shot.IsImage)
	if err != nil || len(commits) != 1 || commits[0].Title != "Rename" || commits[0].FileCount != 1 {
		t.Fatalf("got %+v, %v", commits, err)
	}
}
