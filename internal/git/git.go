// Package git runs the user's own git, so that their hooks, signing and LFS work.
package git

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
)

// ErrNoRepository is returned outside a git repository.
var ErrNoRepository = errors.New("this project is not in a git repository")

// Repo is a directory that may be in a git repository. Paths are relative to it, with slashes.
type Repo struct {
	runner
	// OnMissingVersion, if set, receives the cause when FileHistory cannot read an old version.
	OnMissingVersion func(cause error)
}

// Open returns the Repo at directory. Its commands are interrupted when ctx ends.
func Open(ctx context.Context, directory string) Repo {
	return Repo{runner: runner{Dir: directory, ctx: ctx}}
}

// openParentDirectory returns the Repo at the directory of file, which may be in a submodule.
func (r Repo) openParentDirectory(file string) Repo {
	return Open(r.ctx, filepath.Dir(filepath.Join(r.Dir, file)))
}

// Init makes Dir a repository.
func (r Repo) Init() error {
	_, err := r.runCommand("", "init", "--quiet")
	return err
}

// ReadHead returns the current commit and branch. Either is "" where there is none.
func (r Repo) ReadHead() (commit, branch string) {
	commit, branch, _ = strings.Cut(r.readLine("rev-parse", "HEAD", "--abbrev-ref", "HEAD"), "\n")
	if branch == "HEAD" || commit == "" {
		branch = r.readLine("branch", "--show-current") // empty when detached, and a name before the first commit
	}
	return commit, branch
}

// Revision is a commit, or one side of a conflict.
type Revision string
