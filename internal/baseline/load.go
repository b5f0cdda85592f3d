package baseline

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"redline/internal/config"
	"redline/internal/parallel"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// LoadStates reads the baselines and seals of some shots. A shot's own error is its State.Err.
func (s *Set) LoadStates(names []shot.Name) ([]State, error) {
	var paths []string
	for _, name := range names {
		paths = append(paths, s.pathsByShot[name]...)
	}
	fileCache, err := s.Snapshot.Images.LoadFileCache(paths)
	if err != nil {
		return nil, err
	}
	states := make([]State, len(names))
	parallel.For(len(names), func(i int) {
		states[i] = s.newState(names[i])
		states[i].Err = s.fillState(&states[i], fileCache)
	})
	return states, nil
}

// LoadState is LoadStates for one shot.
func (s *Set) LoadState(name shot.Name) (State, error) {
	states, err := s.LoadStates([]shot.Name{name})
	if err != nil {
		return State{}, err
	}
	return states[0], nil
}

// LoadAllStates reads every baseline, in name order.
func (s *Set) LoadAllStates() ([]State, error) {
	names, err := s.ListShots()
	if err != nil {
		return nil, err
	}
	states, err := s.LoadStates(names)
	return slices.DeleteFunc(states, State.IsAbsent), err
}

func (s *Set) newState(name shot.Name) State {
	settings := s.Snapshot.Config
	external := s.external[name]
	return State{
		Shot:               name,
		External:           external,
		Sealless:           external.Tool != "" && settings.Seals != config.SealsRequired,
		baselinesDirectory: settings.Baselines,
		store:              s.Snapshot.Store,
	}
}

func (s *Set) fillState(state *State, fileCache map[string]store.FileCacheEntry) (err error) {
	if err := state.Shot.Validate(); err != nil {
		return err
	}
	if state.Settings, err = s.Snapshot.Config.ResolveSettings(state.Shot); err != nil {
		return fmt.Errorf("%s: %w", config.FileName, err)
	}
	sealPath := SealPath(state.Shot)
	if state.sealText, err = s.Snapshot.Store.ReadText(sealPath); err != nil {
		return err
	}
	seal, sealErr := ParseSeal(state.sealText)
	state.Seal = seal
	if state.Sealless {
		state.Seal = seal.WithoutImage()
	}
	state.Settings.Ignore = seal.ResolveMasks(state.Settings.Ignore)

	var imageErr error
	switch paths := s.pathsByShot[state.Shot]; {
	case len(paths) > 1:
		return fmt.Errorf("%s are baselines of one shot; remove one", strings.Join(paths, " and "))
	case len(paths) == 1:
		imageErr = s.ingestBaseline(state, paths[0], fileCache[paths[0]])
	}

	switch {
	case errors.Is(sealErr, store.ErrNewerFormat):
		return fmt.Errorf("%s: %w", sealPath, sealErr)
	case s.Conflicts()[state.Shot] != nil:
		state.Staleness = record.StaleUnmerged
	case imageErr != nil:
		return imageErr
	case sealErr != nil:
		state.Staleness = record.StaleSeal
	case !seal.HasIntactMasks():
		state.Staleness = record.StaleMasks
	default:
		state.Staleness, err = s.findStaleness(state)
	}
	return err
}

// ingestBaseline stores the baseline file, and adds it to the shot's history if it has changed.
func (s *Set) ingestBaseline(state *State, path string, cached store.FileCacheEntry) error {
	cached.Trusted = cached.Trusted && !s.bypassStatCache
	file, err := s.Snapshot.Images.IngestFile(path, cached)
	state.Image = file.Image
	if err != nil || file.Hash == cached.Hash {
		return err
	}
	version := record.BaselineVersion{Image: file.Image, Action: record.ActionFound}
	version.At = time.Unix(0, file.Stamp.ModifyTime).UTC()
	if approval := state.Seal.Approval; approval != nil && state.Seal.Hash == file.Hash {
		version.Attribution = approval.Attribution
		version.Note = approval.Note
	}
	name := state.Shot
	s.Snapshot.Writes.DeferWrite(func(tx *store.Tx) { tx.AddVersion(name, version) })
	return nil
}

func (s *Set) findStaleness(state *State) (record.Staleness, error) {
	isSealed := state.Seal.Hash != ""
	switch {
	case !isSealed && state.Exists() && s.Snapshot.Config.Seals == config.SealsRequired:
		return record.StaleUnsealed, nil
	case !isSealed:
		return "", nil
	case !state.Exists():
		return record.StaleMissing, nil
	}
	if state.Hash != state.Seal.Hash {
		pixels, err := s.Snapshot.Images.HashPixels(state.Image)
		if err != nil || pixels != state.Seal.Pixels {
			return record.StalePixels, err
		}
	}
	if s.SharedSeals.HasUnsealedEdit(state.Shot) {
		return record.StaleSharedMasks, nil
	}
	if state.Settings.Pin == config.PinHead {
		return s.findSourceStaleness(state.Seal)
	}
	return "", nil
}

func (s *Set) findSourceStaleness(seal Seal) (record.Staleness, error) {
	digest, err := s.committedSources()
	if err != nil {
		return "", fmt.Errorf("pin: head needs git: %w", err)
	}
	// An approval is valid for the working tree, which HEAD does not hold until the next commit.
	head, _ := s.Snapshot.Head()
	isUncommitted := seal.Approval != nil && seal.Approval.Commit == head && len(seal.Sources) > 0
	if isUncommitted || slices.Contains(seal.Sources, string(digest)) {
		return "", nil
	}
	return record.StaleSources, nil
}
