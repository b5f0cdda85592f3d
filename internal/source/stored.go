package source

import (
	"cmp"
	"context"
	"slices"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// StoredRun is the captures of an earlier run, paired with the references that they had then. ID 0 is the newest run.
type StoredRun struct{ ID record.RunID }

// LoadBatch implements Source.
func (s StoredRun) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	old, err := queue.LoadReport(request.Project.Store, s.ID)
	if err != nil {
		return Batch{}, err
	}
	return baseline.WithReadLock(ctx, request.Project, request.Overrides, func(baselines *baseline.Set) (Batch, error) {
		batch := Batch{Snapshot: baselines.Snapshot, Run: old.Run, FallbackAdvice: map[shot.Name]record.ShotAdvice{}}
		batch.Run.At = baselines.Snapshot.NewAttribution().At
		batch.Run.Source = record.SourceRecheck
		batch.Run.Usage = record.ModelUsage{}
		slices.SortFunc(old.Results, func(a, b queue.Item) int { return cmp.Compare(a.Shot, b.Shot) })
		batch.Pairs, err = PairItems(baselines, old.Results)
		for i := range batch.Pairs {
			result := old.Results[i].Result
			batch.FallbackAdvice[result.Shot] = result.ShotAdvice()
			if old.Run.Scope().HasBaselines() {
				rewindBaseline(&batch.Pairs[i], result)
			}
		}
		return batch, err
	})
}

// rewindBaseline replaces a pair's current baseline with the one that result had.
func rewindBaseline(pair *Pair, result record.Result) {
	if result.Status == compare.New || result.Status == compare.Stale || result.RecoverImageError(result.Baseline) != nil {
		pair.Result = new(result.WithoutAdvice())
		return
	}
	reference := &pair.Reference
	if reference.Hash != result.BaselineHash() {
		reference.Settings.Ignore = result.EffectiveSettings().Ignore // the current masks were drawn on another image
	}
	reference.Image = result.Baseline
	if result.Reference == record.ReferenceDesignExport {
		reference.Image = record.Image{}
	}
	reference.Seal.Approval = result.Approval
	reference.Staleness = ""
	reference.Err = nil
}

// PairItems pairs the captures of some items, of one scope, with their current baselines and settings.
// The caller holds the project lock.
func PairItems(baselines *baseline.Set, items []queue.Item) ([]Pair, error) {
	pairs := make([]Pair, len(items))
	if len(items) > 0 && !items[0].Scope.HasBaselines() {
		for i, item := range items {
			pairs[i] = newRevisionPair(baselines.Snapshot, item.Reference, item.Shot, recoverRevisions(item.Result))
		}
		return pairs, nil
	}
	states, err := baselines.LoadStates(queue.ListShots(items))
	if err != nil {
		return nil, err
	}
	for i, state := range states {
		pairs[i] = NewPair(state, items[i].RecoverCapture())
	}
	return pairs, nil
}
