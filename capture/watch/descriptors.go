package watch

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

var errOverBudget = errors.New("the watches exceed the descriptor budget")

// descriptorSet tracks the paths that kqueue holds open: each watched directory, and each entry of one.
type descriptorSet struct {
	// budget is 0 if watches hold no descriptors, and nothing is then tracked.
	budget    int
	openPaths map[string]struct{}
}

func newDescriptorSet(budget int) descriptorSet {
	return descriptorSet{budget: budget, openPaths: map[string]struct{}{}}
}

// reserveDirectory must be called before directory is watched.
func (s descriptorSet) reserveDirectory(directory string) error {
	if s.budget == 0 {
		return nil
	}
	entries, err := os.ReadDir(directory)
	if err != nil {
		return err
	}
	s.openPaths[directory] = struct{}{}
	for _, entry := range entries {
		s.openPaths[filepath.Join(directory, entry.Name())] = struct{}{}
	}
	return s.checkBudget()
}

// applyEvent accounts for the descriptor that fsnotify opens or closes with event.
func (s descriptorSet) applyEvent(event fsnotify.Event) error {
	switch {
	case s.budget == 0:
	case event.Has(fsnotify.Create):
		s.openPaths[event.Name] = struct{}{}
	case event.Has(fsnotify.Remove | fsnotify.Rename):
		delete(s.openPaths, event.Name)
	}
	return s.checkBudget()
}

func (s descriptorSet) checkBudget() error {
	if len(s.openPaths) > s.budget {
		return errOverBudget
	}
	return nil
}
