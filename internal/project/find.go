package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"redline/capture/layout"
	"redline/internal/config"
	"redline/store"
)

// maxSearchedDirectories keeps a search of a whole home directory quick.
const maxSearchedDirectories = 5000

// ErrNoProject is returned by FindRoot for a directory that Redline does not recognise.
var ErrNoProject = errors.New("no Redline project is here")

// FindRoot returns the project that contains start's directory. It searches no higher than that
// directory's git repository.
func FindRoot(start *Project) (*Project, error) {
	for directory := start.Root; ; directory = filepath.Dir(directory) {
		if isProjectRoot(directory, directory == start.Root) {
			return Open(directory)
		}
		isRepositoryRoot := hasEntry(directory, ".git")
		if isRepositoryRoot && hasToolScreenshots(directory) {
			return Open(directory)
		}
		if isRepositoryRoot || directory == filepath.Dir(directory) {
			isStartSearched := isRepositoryRoot && directory == start.Root
			if !isStartSearched && hasToolScreenshots(start.Root) {
				return start, nil
			}
			return nil, fmt.Errorf("%s: %w: put screenshots in captures/, or run `redline init`", start.Root, ErrNoProject)
		}
	}
}

func isProjectRoot(directory string, isStart bool) bool {
	if hasEntry(directory, config.FileName) || hasEntry(directory, "redline.yml") || hasEntry(directory, store.Dir) {
		return true
	}
	hasCaptures := hasEntry(directory, "captures")
	hasBaselines := hasEntry(directory, "baselines")
	// One of these alone could belong to any program, so it counts only where the search starts.
	return hasCaptures && hasBaselines || isStart && (hasCaptures || hasBaselines)
}

func hasToolScreenshots(directory string) bool {
	return !layout.Find(directory, layout.Options{MaxDirectories: maxSearchedDirectories}).IsEmpty()
}

func hasEntry(directory, name string) bool {
	_, err := os.Stat(filepath.Join(directory, name))
	return err == nil
}
