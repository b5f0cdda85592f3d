package git

import (
	"slices"
	"strings"
)

// ChangeKind is what happened to a file since the last commit.
type ChangeKind string

// The kinds of change.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified"
	Deleted  ChangeKind = "deleted"
)

// Change is a file that differs from the last commit.
type Change struct {
	Path string     `json:"path"`
	Kind ChangeKind `json:"kind"`
}

// readStatus returns "XY PATH" records, with paths from the top of the repository. untrackedMode is
// the value of --untracked-files.
func (r Repo) readStatus(untrackedMode string, paths ...string) ([]string, error) {
	args := []string{"status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=dirty", "--untracked-files=" + untrackedMode, "--"}
	return r.readRecords(append(args, paths...)...)
}

// ListChanges lists what differs from the last commit at or under paths.
func (r Repo) ListChanges(paths ...string) ([]Change, error) {
	records, err := r.readStatus("all", paths...)
	prefix := r.ReadPrefix()
	var changes []Change
	for _, record := range records {
		change := Change{Path: strings.TrimPrefix(record[3:], prefix), Kind: Modified}
		switch status := record[:2]; {
		case status == "AD":
			continue // added to the index, then deleted
		case strings.Contains(status, "D"):
			change.Kind = Deleted
		case strings.ContainsAny(status, "A?"):
			change.Kind = Added
		}
		changes = append(changes, change)
	}
	return changes, err
}

// RefreshIndex records the current times of unchanged files, as `git status` does, so that later commands
// need not hash them again. It runs no hook, and does nothing if the index cannot be written.
func (r Repo) RefreshIndex() {
	_, _ = r.withSettings(withoutHooks).runCommand("", "update-index", "-q", "--ignore-submodules", "--unmerged", "--refresh")
}

func (r runner) runWithPaths(paths []string, args ...string) error {
	_, err := r.runCommand(strings.Join(paths, "\x00"), append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
	return err
}

// CommitMerge commits a merge with all that is staged, and these changes too.
func (r Repo) CommitMerge(message string, changes []Change) error {
	if len(r.Conflicts().ListUnmergedFiles()) > 0 {
		return errUnmergedFiles
	}
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	if err := r.StageFiles(paths); err != nil {
		return err
	}
	_, err := r.withDownloads().runCommand("", "commit", "--quiet", "--message", message)
	return err
}

// Commit commits these changes alone, and leaves whatever else is staged as it was.
func (r Repo) Commit(message string, changes []Change) error {
	var all, added []string
	untracked, err := r.readRecords("ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return err
	}
	slices.Sort(untracked)
	for _, change := range changes {
		all = append(all, change.Path)
		if _, isNew := slices.BinarySearch(untracked, change.Path); isNew {
			added = append(added, change.Path)
		}
	}
	if len(added) > 0 {
		if err := r.runWithPaths(added, "add", "--intent-to-add"); err != nil {
			return err
		}
	}
	err = r.withDownloads().runWithPaths(all, "commit", "--quiet", "--only", "--message", message)
	if err != nil && len(added) > 0 {
		_ = r.runWithPaths(added, "rm", "--cached", "--quiet", "--force") // the commit's error is the one to report
	}
	return err
}
