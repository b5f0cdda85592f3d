package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// AddTemporaryWorktree writes a commit into a temporary worktree, and returns the directory that corresponds to r.Dir.
func (r Repo) AddTemporaryWorktree(commit Revision) (dir string, remove func() error, err error) {
	parent, err := os.MkdirTemp("", "redline-")
	if err != nil {
		return "", nil, err
	}
	// Tools such as Docker Compose derive a project name from the directory's, so it must differ from the user's checkout.
	top := filepath.Join(parent, filepath.Base(parent))
	remove = func() error {
		// Removing the files first keeps git from refusing a worktree that has submodules.
		err := os.RemoveAll(parent)
		cleanup := Open(context.WithoutCancel(r.ctx), r.Dir)
		_, _ = cleanup.runCommand("", "worktree", "remove", "--force", "--force", top) // it fails if the worktree was never added
		return err
	}
	if _, err := r.withDownloads().runCommand("", "worktree", "add", "--quiet", "--detach", top, string(commit)); err != nil {
		return "", nil, errors.Join(err, remove())
	}
	return filepath.Join(top, r.ReadPrefix()), remove, nil
}
