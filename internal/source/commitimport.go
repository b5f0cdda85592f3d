package source

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"redline/internal/baseline"
	"redline/internal/parallel"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/store"
)

// CommitImport is the captures in CI's reports that differ from the baselines of a commit which is not checked
// out. That commit's own settings and masks apply. Decisions on its run write no baseline.
type CommitImport struct {
	Import
	// Copy is a project with the commit's settings, seals and images. The batch does not refer to it.
	Copy           *project.Project
	Review         record.Review
	Branch, Commit string
}

var errOtherBaseline = errors.New("CI compared it with a baseline that this branch does not have; merge the base branch into this one")

// LoadBatch implements Source.
func (c CommitImport) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	snapshot, err := request.Project.LoadSnapshot(ctx, request.Overrides)
	if err != nil {
		return Batch{}, err
	}
	copied, err := c.Import.LoadBatch(ctx, Request{Project: c.Copy, Queues: queue.NewReader(c.Copy), Progress: request.Progress})
	if err != nil {
		return Batch{}, err
	}
	batch := Batch{Snapshot: snapshot, Run: copied.Run, Advice: copied.Advice}
	batch.Run.Imported = false
	batch.Run.Review = c.Review
	batch.Run.Branch = c.Branch
	batch.Run.Commit = c.Commit
	pairs := make([]Pair, len(copied.Pairs))
	err = parallel.ForEachUntilError(ctx, len(pairs), func(i int) (err error) {
		pairs[i], err = transferPair(copied, copied.Pairs[i], snapshot)
		return err
	})
	batch.Pairs = slices.DeleteFunc(pairs, func(pair Pair) bool { return pair.LoadCapture == nil })
	return batch, err
}

// transferPair returns a pair of the batch copied for the project of snapshot, or the zero Pair if it needs no review.
func transferPair(copied Batch, original Pair, snapshot *project.Snapshot) (Pair, error) {
	state := original.Reference
	image := revisions{before: record.Capture{Image: state.Image, Err: state.Err}, after: original.LoadCapture()}
	isReliable := image.after.Err == nil && image.after.Instability.Code == "" && len(image.after.Page.Problems) == 0
	reportedHash := copied.ReportedBaselines[state.Shot]
	switch {
	case state.Staleness != "" && state.Hash == image.after.Hash && state.Exists():
		// Nobody has approved these pixels, so they are reviewed as new.
		image.before = record.Capture{}
	case isReliable && state.Staleness == "" && reportedHash == image.after.Hash:
		return Pair{}, nil
	case copied.ReportedBaselines != nil && reportedHash != state.Hash && state.Staleness == "":
		// A pull request's workflow checks out its merge with the base branch, unless it names the head.
		image.before.Err = cmp.Or(image.before.Err, errOtherBaseline)
	}
	// The store has the snapshot of the baseline only once it has been loaded.
	baseline.LoadDOMSnapshot(copied.Snapshot, record.Result{Shot: state.Shot, Baseline: state.Image})
	for _, hash := range []record.Hash{image.before.Hash, image.after.Hash} {
		if err := copyImage(copied.Snapshot.Store, snapshot.Store, hash); err != nil {
			return Pair{}, err
		}
	}
	pair := newRevisionPair(snapshot, record.ReferenceCommitted, state.Shot, image)
	pair.Reference.Settings = state.Settings
	pair.Reference.Settings.References = ""
	pair.Reference.Seal = baseline.PeekSealMasks(copied.Snapshot.Store, state.Shot)
	if state.Staleness == "" {
		pair.Reference.Seal.Approval = state.Seal.Approval // it lists the page's accepted problems
	}
	return pair, nil
}

// copyImage copies a stored image with its DOM snapshot. An empty hash is no image.
func copyImage(from, to *store.Store, hash record.Hash) error {
	if hash == "" {
		return nil
	}
	data, err := from.GetImage(hash)
	if err == nil {
		_, err = to.PutImage(data)
	}
	if encoded := project.ReadDOMSnapshotFile(from, hash); err == nil && encoded != nil {
		err = to.PutPage(hash, encoded)
	}
	return err
}
