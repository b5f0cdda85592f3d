package git

import (
	"os"
	"path/filepath"
	"strings"
)

// MayBeSparse reports whether the worktree has sparse-checkout patterns, without starting git.
func (r Repo) MayBeSparse() bool {
	gitDirectory := r.findGitDirectory()
	return gitDirectory != "" && fileExists(filepath.Join(gitDirectory, "info", "sparse-checkout"))
}

// ListSparseFiles splits the tracked files under paths into those that a sparse checkout omits and the rest.
func (r Repo) ListSparseFiles(paths ...string) (omitted, included []string, err error) {
	const skipWorktreeTag = "S"
	records, err := r.readRecords(append([]string{"ls-files", "-t", "-z", "--"}, paths...)...)
	for _, record := range records {
		tag, path, _ := strings.Cut(record, " ")
		if tag == skipWorktreeTag && !r.hasFile(path) {
			omitted = append(omitted, path)
		} else {
			included = append(included, path)
		}
	}
	return omitted, included, err
}

func (r runner) hasFile(path string) bool {
	_, err := os.Lstat(filepath.Join(r.Dir, path))
	return err == nil
}
