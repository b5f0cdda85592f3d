package check

import (
	"sync"

	"redline/capture/dom"
	"redline/compare"
	"redline/internal/attribution"
	"redline/internal/baseline"
	"redline/internal/project"
	"redline/internal/record"
)

// snapshotPair is the DOM snapshots of a compared pair.
type snapshotPair struct {
	before, after dom.Snapshot
	diff          *attribution.Diff
	// decodeImages decodes the two images at most once.
	decodeImages func() (baseline.DecodedPair, error)
}

// loadSnapshots returns false unless both images of result have a DOM snapshot, and were compared at their own sizes.
func (e *Evaluator) loadSnapshots(result record.Result) (pair snapshotPair, found bool) {
	if result.Status == compare.Identical || baseline.IsScaled(result) {
		return pair, false
	}
	pair.after, found = project.LoadDOMSnapshot(e.snapshot.Store, result.Capture.Hash)
	if !found {
		return pair, false
	}
	pair.before, found = baseline.LoadDOMSnapshot(e.snapshot, result)
	if !found {
		return pair, false
	}
	pair.diff = attribution.NewDiff(pair.before, pair.after)
	pair.decodeImages = sync.OnceValues(func() (baseline.DecodedPair, error) { return baseline.DecodePair(e.snapshot.Store, result) })
	return pair, true
}

func (p snapshotPair) loadImages() (attribution.ImagePair, error) {
	decoded, err := p.decodeImages()
	return attribution.ImagePair(decoded), err
}

// refineResult applies to a compared result the seal's masks that depend on the pair, and what the DOM snapshots
// prove and name.
func (e *Evaluator) refineResult(result *record.Result, seal baseline.Seal) error {
	pair, found := e.loadSnapshots(*result)
	if !found {
		return e.applyIgnoredChanges(result, seal.IgnoredChanges)
	}
	steps := []func() error{
		func() error { return e.followElementMasks(result, pair, seal.OwnMasks()) },
		func() error { return e.applyIgnoredChanges(result, seal.IgnoredChanges) },
		func() error { return pair.applyTextChanges(result, seal.IgnoredChanges) },
		func() error { return pair.failRestyledText(result, seal.OwnMasks()) },
		func() error { return pair.acceptRedrawnText(result) },
		func() error { return pair.diff.ExplainResult(result, pair.loadImages) },
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// acceptRedrawnText removes the warning for redrawn text if the snapshots prove the same text and styles.
func (p snapshotPair) acceptRedrawnText(result *record.Result) error {
	if result.Status != compare.Redrawn || len(result.Regions) > 0 {
		return nil
	}
	images, err := p.loadImages()
	if err != nil || !p.diff.ProvesEqualContent(*result, images) {
		return err
	}
	result.RedrawnGlyphs = nil
	if len(result.Moves) > 0 {
		result.Status = compare.Moved
		return nil
	}
	result.Status = compare.Match
	result.Verdict = compare.VerdictPass
	return nil
}
