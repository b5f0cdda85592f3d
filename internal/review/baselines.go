package review

import (
	"context"
	"errors"
	"sync/atomic"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/store"
)

// BaselineService reads baselines, their history and their masks.
type BaselineService struct {
	project *project.Project
	// maskHistory caches the history until the next run.
	maskHistory *atomic.Pointer[baseline.MaskHistory]
}

// ListBaselines describes every baseline, in name order.
func (s BaselineService) ListBaselines(ctx context.Context) ([]baseline.Info, error) {
	return baseline.WithReadLock(ctx, s.project, nil, func(baselines *baseline.Set) ([]baseline.Info, error) {
		states, err := baselines.LoadAllStates()
		infos := make([]baseline.Info, len(states))
		for i, state := range states {
			infos[i] = state.Info()
		}
		return infos, errors.Join(err, baselines.Snapshot.Writes.FlushWrites())
	})
}

// FindToolBaselines searches the project for other tools' baselines, as a check does, so that ListBaselines includes them.
func (s BaselineService) FindToolBaselines() error {
	settings, err := s.project.LoadConfig()
	if err == nil {
		_, err = source.FindTools(s.project, settings)
	}
	return err
}

// readState calls read with one shot's baseline, under the project's read lock.
func readState[T any](ctx context.Context, p *project.Project, name shot.Name, read func(*baseline.Set, baseline.State) (T, error)) (T, error) {
	return baseline.WithReadLock(ctx, p, nil, func(baselines *baseline.Set) (value T, err error) {
		state, err := baselines.LoadState(name)
		if err != nil {
			return value, err
		}
		return read(baselines, state)
	})
}

// LoadHistory returns a baseline's versions, from this machine's decisions and from git.
func (s BaselineService) LoadHistory(ctx context.Context, name shot.Name) (baseline.History, error) {
	return readState(ctx, s.project, name, (*baseline.Set).LoadHistory)
}

// FindSealedVersion returns the version that a baseline's seal was made for. Its Number is 0 if neither
// this machine nor git has it.
func (s BaselineService) FindSealedVersion(ctx context.Context, name shot.Name) (baseline.Version, error) {
	return readState(ctx, s.project, name, func(baselines *baseline.Set, state baseline.State) (baseline.Version, error) {
		if state.Seal.Hash == "" {
			return baseline.Version{}, nil
		}
		history, err := baselines.LoadHistory(state)
		return history.FindVersion(state.Seal.Hash), err
	})
}

// LoadConflict returns our side and their side of a baseline that git left unmerged.
func (s BaselineService) LoadConflict(ctx context.Context, name shot.Name) ([2]baseline.Candidate, error) {
	return readState(ctx, s.project, name, func(baselines *baseline.Set, state baseline.State) (sides [2]baseline.Candidate, err error) {
		for i, side := range []baseline.Side{baseline.Ours, baseline.Theirs} {
			if sides[i], err = baselines.LoadCandidate(state, side); err != nil {
				return sides, err
			}
		}
		return sides, nil
	})
}

// ListMasks returns the ignore regions that apply to a shot, its own first.
func (s BaselineService) ListMasks(name shot.Name) ([]baseline.Mask, error) {
	return baseline.ListMasks(s.project, name)
}

// LoadMaskHistory returns what the masks covered in recent runs.
func (s BaselineService) LoadMaskHistory() (*baseline.MaskHistory, error) {
	var newest []record.Run
	if err := s.project.Store.View(func(tx *store.Tx) { newest = tx.ListRuns(1) }); err != nil {
		return nil, err
	}
	if cached := s.maskHistory.Load(); cached != nil && len(newest) > 0 && cached.NewestRun == newest[0].ID {
		return cached, nil
	}
	history, err := baseline.LoadMaskHistory(s.project.Store)
	if err == nil {
		s.maskHistory.Store(history)
	}
	return history, err
}

// NewExactMask returns the mask that ignores only the change that result has in box of its baseline.
func (s BaselineService) NewExactMask(result record.Result, box compare.Mask) (baseline.Mask, error) {
	return baseline.NewExactMask(s.project.Store, result, box)
}

// FindDesignExport returns a shot's image in its references directory, or the zero Image.
func (s BaselineService) FindDesignExport(ctx context.Context, name shot.Name) (record.Image, error) {
	snapshot, err := s.project.LoadSnapshot(ctx, nil)
	if err != nil {
		return record.Image{}, err
	}
	settings, err := snapshot.Config.ResolveSettings(name)
	if err != nil {
		return record.Image{}, err
	}
	return baseline.NewDesignExports(snapshot).FindExport(name, settings.References)
}
