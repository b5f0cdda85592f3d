// Package project locates a project, and gives each operation an immutable snapshot of its settings.
package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"redline/internal/config"
	"redline/internal/git"
	"redline/store"
)

// Project is a directory with captures and baselines. Its methods may be called from any goroutine.
type Project struct {
	// Root is absolute, and has no symbolic links.
	Root  string
	Store *store.Store

	onMissingVersion func(cause error)
}

// Open returns the project whose root is directory, whatever that contains.
func Open(directory string) (*Project, error) {
	root, err := filepath.Abs(directory)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: there is no such directory", directory)
	} else if err != nil {
		return nil, err
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s: this is not a directory", directory)
	}
	return &Project{Root: root, Store: store.New(root)}, nil
}

// Name returns the name of the root directory.
func (p *Project) Name() string { return filepath.Base(p.Root) }

// SetWarningHandler sets the function that receives problems which Redline has worked around. Call it
// before any other method.
func (p *Project) SetWarningHandler(handleWarning func(string)) {
	p.Store.Warn = handleWarning
	// A history has many versions that are missing for one cause.
	var reported sync.Map
	p.onMissingVersion = func(cause error) {
		if _, isRepeated := reported.LoadOrStore(cause.Error(), true); !isRepeated {
			handleWarning("An old version of a baseline is left out: " + cause.Error())
		}
	}
}

// OpenGit returns the project's repository, whose commands end with ctx.
func (p *Project) OpenGit(ctx context.Context) git.Repo {
	repo := git.Open(ctx, p.Root)
	repo.OnMissingVersion = p.onMissingVersion
	return repo
}

// LoadConfig reads the project's settings.
func (p *Project) LoadConfig() (config.Config, error) {
	settings, err := config.Load(p.Root)
	settings.Baselines = findDiskSpelling(p.Root, settings.Baselines)
	return settings, err
}
