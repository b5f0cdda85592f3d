package git

import (
	"errors"
	"os"
	"strings"
)

// The sides of a conflict.
const (
	Ours   Revision = ":2"
	Theirs Revision = ":3"
)

// Conflicts reads and edits the state of a merge, rebase or cherry-pick.
type Conflicts struct{ repo Repo }

// Conflicts returns the repository's conflicts.
func (r Repo) Conflicts() Conflicts { return Conflicts{r} }

// ListUnmergedFiles returns the files that a merge left in conflict.
func (c Conflicts) ListUnmergedFiles() map[string]bool {
	records, _ := c.repo.readRecords("ls-files", "--unmerged", "-z")
	paths := map[string]bool{}
	for _, record := range records {
		_, path, _ := strings.Cut(record, "\t")
		paths[path] = true
	}
	return paths
}

// IsMerging reports whether a merge is in progress.
func (c Conflicts) IsMerging() bool { return c.repo.resolveCommit("MERGE_HEAD") != "" }

// IsCherryPicking reports whether a cherry-pick is in progress.
func (c Conflicts) IsCherryPicking() bool { return c.repo.resolveCommit("CHERRY_PICK_HEAD") != "" }

// ReadRebaseState returns the branch that is being rebased, and the commit that it goes onto. Outside a rebase both are "".
func (c Conflicts) ReadRebaseState() (branch string, onto Revision) {
	gitDirectory := c.repo.resolveGitPath("--git-dir")
	for _, dir := range []string{gitDirectory + "/rebase-merge", gitDirectory + "/rebase-apply"} {
		if commit, err := os.ReadFile(dir + "/onto"); err == nil {
			name, _ := os.ReadFile(dir + "/head-name")
			return strings.TrimPrefix(strings.TrimSpace(string(name)), "refs/heads/"), Revision(strings.TrimSpace(string(commit)))
		}
	}
	return "", ""
}

// findConflictCommit returns the commit that one side of a conflict comes from, or "".
func (c Conflicts) findConflictCommit(side Revision) Revision {
	refs := []string{"HEAD"}
	if side == Theirs {
		refs = []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"}
	}
	for _, ref := range refs {
		if commit := c.repo.resolveCommit(ref); commit != "" {
			return Revision(commit)
		}
	}
	return ""
}

// FindConflictBranch names the branch that one side of a conflict comes from, or returns "". In a rebase, git
// calls the user's own branch theirs.
func (c Conflicts) FindConflictBranch(side Revision) string {
	getName := func(commit Revision) string {
		return c.repo.readLine("name-rev", "--name-only", "--no-undefined", c.repo.resolveCommit(string(commit)))
	}
	switch branch, onto := c.ReadRebaseState(); {
	case onto != "" && side == Ours:
		return getName(onto)
	case onto != "":
		return branch
	case side == Ours:
		return c.repo.readLine("branch", "--show-current")
	}
	return getName("MERGE_HEAD")
}

// StageFiles records files as they are now, which also marks their conflicts resolved.
func (r Repo) StageFiles(paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	_, err := r.runCommand(strings.Join(paths, "\x00")+"\x00", "update-index", "--add", "--remove", "-z", "--stdin")
	return err
}

// ErrConflictGone is returned for a conflict that has no resolve-undo record in the index.
var ErrConflictGone = errors.New("its merge has been finished or abandoned since")

// RestoreConflicts restores in the index the conflicts that StageFiles resolved. It does not change the working tree.
func (c Conflicts) RestoreConflicts(paths []string) error {
	sides, err := c.repo.readRecords(append([]string{"ls-files", "--resolve-undo", "--full-name", "-z", "--"}, paths...)...)
	if err != nil {
		return err
	}
	if len(sides) == 0 {
		return ErrConflictGone
	}
	// Mode 0 removes the resolved entry, which must precede adding the conflict stages.
	var removals strings.Builder
	for _, side := range sides {
		_, rest, _ := strings.Cut(side, " ")
		removals.WriteString("0 " + rest + "\x00")
	}
	_, err = c.repo.runCommand(removals.String()+strings.Join(sides, "\x00")+"\x00", "update-index", "-z", "--index-info")
	return err
}
