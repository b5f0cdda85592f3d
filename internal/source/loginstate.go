package source

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"redline/internal/git"
)

// ignoreLoginState keeps the profile's saved login, which holds a live session, out of git. The path
// state is relative to root.
func ignoreLoginState(ctx context.Context, root, state string) error {
	if state == "" {
		return nil
	}
	// For a symbolic link, it is the target that holds the session.
	path, pathErr := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(state)))
	root, rootErr := filepath.EvalSymlinks(root)
	relativePath, relativeErr := filepath.Rel(root, path)
	if errors.Join(pathErr, rootErr, relativeErr) != nil || !filepath.IsLocal(relativePath) {
		return nil //nolint:nilerr // the browser reports a missing file, and nothing is written outside the project
	}
	err := git.EnsureIgnored(ctx, path)
	switch {
	case errors.Is(err, git.ErrTracked):
		return fmt.Errorf("the login state %[1]s holds a session, and %[2]w; run `git rm --cached %[1]s`, and sign that session out if it was pushed",
			filepath.ToSlash(relativePath), err)
	case err != nil:
		return fmt.Errorf("the login state %s cannot be added to .gitignore: %w", state, err)
	}
	return nil
}
