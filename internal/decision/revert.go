package decision

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"redline/compare/decode"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/git"
	"redline/internal/imagefile"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/store"
)

// mergeBase describes the commit that a run compared with.
type mergeBase struct {
	// submodules are those of the commit and of the index.
	submodules git.SubmodulePaths
	// seals holds, by path, the commit's seals of the items to restore.
	seals map[string][]byte
}

// reverter puts the files of one branch run back as its merge base has them.
type reverter struct {
	snapshot      *project.Snapshot
	loadMergeBase func() (mergeBase, error)
}

func newReverter(snapshot *project.Snapshot, items []queue.Item) *reverter {
	return &reverter{snapshot: snapshot, loadMergeBase: sync.OnceValues(func() (mergeBase, error) {
		var run record.Run
		if err := snapshot.Store.View(func(tx *store.Tx) { run, _ = tx.GetRun(items[0].RunID()) }); err != nil || run.ID == 0 {
			return mergeBase{}, cmp.Or(err, errors.New("its run is no longer stored; check the branch again"))
		}
		commit := git.Revision(run.Against.Base)
		submodules, err := snapshot.Git.ListSubmodulePaths(commit)
		if err != nil {
			return mergeBase{}, err
		}
		var sealPaths []string
		for i := range items {
			sealPaths = append(sealPaths, listSealPaths(snapshot.Config, items[i].Result)...)
		}
		seals, err := snapshot.Git.FileHistory().ReadFilesAt(commit, sealPaths)
		return mergeBase{submodules: submodules, seals: seals}, err
	})}
}

// listSealPaths returns the seals of those of a result's images that are Redline's own baselines.
func listSealPaths(settings config.Config, result record.Result) []string {
	var sealPaths []string
	for _, path := range []string{result.Baseline.Path, result.Capture.Path} {
		if kind, name := baseline.ClassifyOwnFile(settings, path); kind == baseline.FileBaseline {
			sealPaths = append(sealPaths, baseline.SealPath(name))
		}
	}
	return slices.Compact(sealPaths)
}

// checkOutsideSubmodules refuses to restore a file in a submodule. The next check would pass, while
// the commit that the branch records for the submodule would still have the rejected image.
func (b mergeBase) checkOutsideSubmodules(paths ...string) error {
	for _, path := range paths {
		if submodule := b.submodules.FindContaining(path); submodule != "" {
			return fmt.Errorf("%s is in the submodule %s, which Redline does not change; "+
				"reject it without restoring, and revert it there with git", path, submodule)
		}
	}
	return nil
}

// planRevert returns the changes that restore an item's image and seals.
func (r *reverter) planRevert(item queue.Item) ([]record.FileChange, error) {
	base, err := r.loadMergeBase()
	if err != nil {
		return nil, err
	}
	if err := base.checkOutsideSubmodules(item.Baseline.Path, item.Capture.Path); err != nil {
		return nil, err
	}
	if queue.IsRestored(r.snapshot.Store, item) {
		return nil, errors.New("it is restored already")
	}
	imageChanges, err := r.planImageRevert(item.Result)
	if err != nil {
		return nil, err
	}
	sealChanges, err := r.planSealRevert(item.Result, base)
	return slices.Concat(imageChanges, sealChanges), err
}

// planImageRevert overwrites only what was reviewed.
func (r *reverter) planImageRevert(result record.Result) ([]record.FileChange, error) {
	var changes []record.FileChange
	if result.Capture.Path != "" {
		current, err := r.storeReviewedFile(result.Capture)
		if err != nil {
			return nil, err
		}
		changes = append(changes, record.FileChange{Path: result.Capture.Path, Before: current})
	}
	oldImage := record.FileContent{Image: result.Baseline.Hash}
	switch oldPath := result.Baseline.Path; {
	case oldPath == "":
	case oldPath == result.Capture.Path:
		changes[0].After = oldImage
	case !r.snapshot.Store.HasContent(oldPath, record.FileContent{}):
		return nil, newChangedSinceError(oldPath)
	default:
		changes = append(changes, record.FileChange{Path: oldPath, After: oldImage})
	}
	return changes, nil
}

// storeReviewedFile stores the file on disk, if that is still the reviewed image. It may be an LFS
// pointer to the image, and an undo must restore that pointer.
func (r *reverter) storeReviewedFile(reviewed record.Image) (record.FileContent, error) {
	data, err := imagefile.Read(r.snapshot.Store.Abs(reviewed.Path))
	resolved, _ := r.snapshot.Git.ResolveLFSFile(reviewed.Path, data, decode.MaxBytes)
	if err != nil || record.HashBytes(resolved) != reviewed.Hash {
		return record.FileContent{}, newChangedSinceError(reviewed.Path)
	}
	hash, err := r.snapshot.Store.PutImage(data)
	return record.FileContent{Image: hash}, err
}

func newChangedSinceError(path string) error {
	return fmt.Errorf("%s has changed since it was compared; check the branch again", path)
}

// planSealRevert restores the seals of an image that is one of Redline's own baselines, which would
// otherwise become stale.
func (r *reverter) planSealRevert(result record.Result, base mergeBase) ([]record.FileChange, error) {
	sealPaths := listSealPaths(r.snapshot.Config, result)
	if err := base.checkOutsideSubmodules(sealPaths...); err != nil {
		return nil, err
	}
	var changes []record.FileChange
	for _, path := range sealPaths {
		change := record.FileChange{Path: path, After: record.FileContent{Text: base.seals[path]}}
		var err error
		if change.Before.Text, err = r.snapshot.Store.ReadText(path); err != nil {
			return nil, err
		}
		if !r.snapshot.Store.HasContent(path, change.After) {
			changes = append(changes, change)
		}
	}
	return changes, nil
}
