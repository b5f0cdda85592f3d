package source

import (
	"cmp"
	"slices"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// revisions is an image before and after a branch or a release. Either side may be zero.
type revisions struct{ before, after record.Capture }

// Path returns the image's latest path.
func (r revisions) Path() string { return cmp.Or(r.after.Path, r.before.Path) }

// recoverRevisions returns the images of a stored result.
func recoverRevisions(result record.Result) revisions {
	before := record.Capture{Image: result.Baseline, Err: result.RecoverImageError(result.Baseline)}
	return revisions{before: before, after: result.RecoverCapture()}
}

// buildRevisionBatch returns the batch of some images. A shot is named by its path, with the extension
// only where two would otherwise share a name.
func buildRevisionBatch(snapshot *project.Snapshot, run record.Run, images []revisions) Batch {
	slices.SortFunc(images, func(a, b revisions) int { return cmp.Compare(a.Path(), b.Path()) })
	nameCounts := map[shot.Name]int{}
	for _, image := range images {
		nameCounts[shot.FromPath(image.Path())]++
		nameCounts[shot.Name(image.Path())]++
	}
	batch := Batch{Snapshot: snapshot, Run: run, Pairs: make([]Pair, len(images))}
	for i, image := range images {
		name := shot.FromPath(image.Path())
		if nameCounts[name] > 1 {
			name = shot.Name(image.Path())
		}
		batch.Pairs[i] = newRevisionPair(snapshot, run.Reference(), name, image)
	}
	return batch
}

func newRevisionPair(snapshot *project.Snapshot, kind record.ReferenceKind, name shot.Name, image revisions) Pair {
	settings, err := snapshot.Config.ResolveSettings(name)
	settings.References = "" // an added image is new, whichever design export it resembles
	if kind == record.ReferenceFirstCapture {
		image.after.Instability = record.Reason{} // the comparison decides that
	}
	seal := baseline.PeekSealMasks(snapshot.Store, name)
	settings.Ignore = seal.ResolveMasks(settings.Ignore)
	reference := baseline.State{Shot: name, Image: image.before.Image, Seal: seal, Settings: settings, Err: cmp.Or(image.before.Err, err)}
	pair := NewPair(reference, image.after)
	pair.FinishResult = func(result *record.Result) {
		result.Reference = kind
		if kind != record.ReferenceCommitted { // a capture never has its baseline's path
			result.RenamedFrom = findOldName(name, image)
		}
		if !result.NeedsReview() {
			return
		}
		if kind == record.ReferenceFirstCapture {
			result.Status = compare.Unstable
			result.Verdict = compare.VerdictError
			result.Reason = explainDifference(snapshot.Store, *result)
		} else if approval := queue.LoadPairReview(snapshot.Store, *result).Approval; approval != nil {
			result.Verdict = compare.VerdictPass
			result.Reason = record.Reason{Code: record.ReasonApprovedEarlier, By: approval.By}
		}
	}
	return pair
}

// findOldName returns the name that a renamed image had, or "".
func findOldName(name shot.Name, image revisions) shot.Name {
	oldPath := image.before.Path
	switch {
	case oldPath == "" || oldPath == image.Path():
		return ""
	case shot.FromPath(oldPath) == name:
		return shot.Name(oldPath) // only the extension changed
	}
	return shot.FromPath(oldPath)
}
