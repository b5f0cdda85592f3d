// Package baseline reads a project's baselines, seals and masks from their files, and describes the
// file changes that replace them. It writes none of them itself.
package baseline

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"redline/capture"
	"redline/internal/config"
	"redline/internal/git"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// Set is an index of a project's baselines, for one operation.
type Set struct {
	Snapshot    *project.Snapshot
	SharedSeals SharedSeals
	// bypassStatCache makes LoadStates read every file, even if its size and time are unchanged.
	bypassStatCache bool

	// pathsByShot has more than one path for a shot only by mistake.
	pathsByShot map[shot.Name][]string
	external    map[shot.Name]record.ExternalBaseline

	// Conflicts returns each shot's baseline or seal files that git has left unmerged. Some may not exist.
	Conflicts        func() map[shot.Name][]string
	committedSources func() (git.Digest, error)
	upcomingSources  func() ([]git.Digest, error)
}

// LoadSet indexes the baselines. The caller holds the project lock until it has loaded their states.
func LoadSet(snapshot *project.Snapshot) (*Set, error) {
	set := &Set{Snapshot: snapshot, pathsByShot: map[shot.Name][]string{}}
	set.Conflicts = sync.OnceValue(set.findConflicts)
	set.committedSources = sync.OnceValues(func() (git.Digest, error) {
		return snapshot.Git.HashHeadTree(set.listNonSourcePaths())
	})
	set.upcomingSources = sync.OnceValues(func() ([]git.Digest, error) {
		return snapshot.Git.HashWorkingTrees(set.listNonSourcePaths())
	})

	listing, err := capture.Directory{Path: snapshot.Store.Abs(snapshot.Config.Baselines)}.Scan()
	if err != nil {
		return nil, err
	}
	for _, file := range listing.Files {
		set.pathsByShot[file.Shot] = append(set.pathsByShot[file.Shot], snapshot.Store.Rel(file.Path))
	}
	if err := snapshot.Store.View(func(tx *store.Tx) { set.external = tx.ListExternalBaselines() }); err != nil {
		return nil, err
	}
	for name, external := range set.external {
		if snapshot.Store.IsRegularFile(external.Path) {
			set.pathsByShot[name] = append(set.pathsByShot[name], external.Path)
		}
	}
	set.SharedSeals, err = loadSharedSeals(snapshot)
	return set, err
}

// OpenSet loads a snapshot of the project, and indexes its baselines. It takes no lock.
func OpenSet(ctx context.Context, p *project.Project, overrides config.Values) (*Set, error) {
	snapshot, err := p.LoadSnapshot(ctx, overrides)
	if err != nil {
		return nil, err
	}
	return LoadSet(snapshot)
}

// WithReadLock calls read with the project's baselines, while no decision can change them.
func WithReadLock[T any](ctx context.Context, p *project.Project, overrides config.Values, read func(*Set) (T, error)) (T, error) {
	var value T
	err := p.Store.WithReadLock(func() error {
		set, err := OpenSet(ctx, p, overrides)
		if err != nil {
			return err
		}
		value, err = read(set)
		return err
	})
	return value, err
}

// listNonSourcePaths lists what Redline itself reads and writes, which pin: head ignores.
func (s *Set) listNonSourcePaths() []string {
	settings := s.Snapshot.Config
	paths := append([]string{settings.Baselines, store.Dir, config.FileName}, settings.Captures...)
	for _, external := range s.external {
		paths = append(paths, external.Path)
	}
	return paths
}

// HasBaseline reports whether a shot has a baseline file.
func (s *Set) HasBaseline(name shot.Name) bool { return s.pathsByShot[name] != nil }

// FindTool returns the tool that a shot belongs to, or "" for Redline's own.
func (s *Set) FindTool(name shot.Name) string { return s.external[name].Tool }

// ListShots returns, in order, every shot that has a baseline or a seal.
func (s *Set) ListShots() ([]shot.Name, error) {
	names := slices.Collect(maps.Keys(s.pathsByShot))
	seals := os.DirFS(s.Snapshot.Store.Abs(store.SealsDir))
	err := fs.WalkDir(seals, ".", func(file string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		stem, isSeal := strings.CutSuffix(file, ".json")
		name := shot.NormalizeName(stem)
		if isSeal && !entry.IsDir() && name.Validate() == nil && !s.HasBaseline(name) {
			names = append(names, name)
		}
		return nil
	})
	slices.Sort(names)
	return names, err
}
