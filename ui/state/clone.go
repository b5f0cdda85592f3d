package state

import (
	"context"
	"os"
	"path/filepath"

	"redline/internal/git"
)

// SuggestCloneDirectory returns the directory that clones are made in unless the user chooses another.
func SuggestCloneDirectory() string {
	home, _ := os.UserHomeDir() // without one, cloning asks for a full path
	return filepath.Join(home, "Redline")
}

// CloneRepository clones url into parentDirectory as the App's Operation, calls onDone, and opens the clone.
func (a *App) CloneRepository(url, parentDirectory string, onDone func(error)) {
	runOperation(&a.Operation, "Connecting", func(ctx context.Context, reporter operationReporter) (string, error) {
		return git.Clone(ctx, git.CloneRequest{URL: url, ParentDirectory: parentDirectory, OnProgress: reporter.newTransferCallback()})
	}, func(directory string, err error) {
		onDone(err)
		if err == nil {
			a.OpenProject(directory, "")
		}
	})
}
