// Package store persists a project's state: a local database and image files, and the baselines
// and seals that git carries.
//
// Its invariants decide the order of its writes:
//   - An image is stored before anything refers to it, and is never changed.
//   - A file in the project is replaced whole, by renaming, and what it held is stored first.
//   - A decision is journalled before it touches a file, so after a crash it can be finished.
//   - References are deleted before what they refer to.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"redline/internal/record"
)

// Directories inside a project, with slashes.
const (
	Dir      = ".redline"
	SealsDir = Dir + "/seals"
	LocalDir = Dir + "/local"
	// PairReviewsDirectory holds the decisions about two revisions of an image. As files they are
	// journalled and undone like seals, but git ignores them.
	PairReviewsDirectory = LocalDir + "/opinions-v1"
	// CommentsDirectory holds one file for each comment, for the same reasons.
	CommentsDirectory = LocalDir + "/comments-v1"
	// DatabaseFile is written whenever a run or a decision is.
	DatabaseFile = LocalDir + "/redline.db"
)

// Store is one project's persistent state. Any number of them, in any processes, may use a project at once.
type Store struct {
	root string
	// databaseMutex keeps goroutines of one process from polling for the file lock.
	databaseMutex sync.RWMutex
	validation    validationCache
	// Warn, if set, is told of damage that the store has worked around.
	Warn func(string)
}

// New returns the store of the project at an absolute path. It touches nothing until it is used.
func New(root string) *Store { return &Store{root: root} }

// Abs returns the absolute path of a slash-separated path, taken from the project unless it is absolute.
func (s *Store) Abs(path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.root, path)
}

// Rel undoes Abs, for a path inside the project.
func (s *Store) Rel(path string) string {
	// filepath.Rel cleans both paths, which is most of the time that it takes to index the baselines.
	if rel, isInside := strings.CutPrefix(path, s.root+string(filepath.Separator)); isInside && fs.ValidPath(filepath.ToSlash(rel)) {
		return filepath.ToSlash(rel)
	}
	if rel, err := filepath.Rel(s.root, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return filepath.ToSlash(path)
}

func (s *Store) warn(format string, values ...any) {
	if s.Warn != nil {
		s.Warn(fmt.Sprintf(format, values...))
	}
}

// directoryFormat ends the name of each local directory, as in images-v1.
const directoryFormat = 1

// ensureLocalDirectory creates the local directory, which ignores itself in git. It refuses
// one that a newer Redline has used.
func (s *Store) ensureLocalDirectory() error {
	entries, err := os.ReadDir(s.Abs(LocalDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w", LocalDir, unwrapAll(err))
	}
	hasIgnoreFile := false
	for _, entry := range entries {
		_, version, _ := strings.Cut(entry.Name(), "-v")
		if format, _ := strconv.Atoi(version); format > directoryFormat && entry.IsDir() {
			return fmt.Errorf("%s/%s: %w", LocalDir, entry.Name(), ErrNewerFormat)
		}
		hasIgnoreFile = hasIgnoreFile || entry.Name() == ".gitignore"
	}
	if hasIgnoreFile {
		return nil
	}
	// No lock is held yet, so a prune may sweep the temporary file away, having written its own.
	const file = LocalDir + "/.gitignore"
	text := []byte("*\n")
	if err := s.replaceFile(file, text); err != nil && !s.HasContent(file, record.FileContent{Text: text}) {
		return err
	}
	return nil
}
