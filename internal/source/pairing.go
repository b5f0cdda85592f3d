package source

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"redline/capture"
	"redline/internal/baseline"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// captureSet is captures that are to be compared with the project's baselines.
type captureSet struct {
	source record.RunSource
	files  []capture.File
	// isSite is set if the browser took the captures.
	isSite bool
	// stored holds the captures that are in the store already. It is nil if files are on disk.
	stored map[captureID]record.Capture
	// isUncertain, if set, reports whether a shot may exist although it has no capture.
	isUncertain func(shot.Name) bool
}

// captureID identifies one capture. A tool's retries give a shot several.
type captureID struct {
	shot shot.Name
	path string
}

func newStoredCaptureSet(source record.RunSource) *captureSet {
	return &captureSet{source: source, stored: map[captureID]record.Capture{}}
}

func (c *captureSet) addStored(file capture.File, stored record.Capture) {
	c.files = append(c.files, file)
	c.stored[captureID{file.Shot, file.Path}] = stored
}

// pairWithBaselines returns the batch of the captures and, in a complete run, of the baselines that have none.
func (c *captureSet) pairWithBaselines(ctx context.Context, request Request) (Batch, error) {
	// Only the baselines are read under the lock. Comparing takes longer, and works on stored copies.
	return baseline.WithReadLock(ctx, request.Project, request.Overrides, func(baselines *baseline.Set) (Batch, error) {
		snapshot := baselines.Snapshot
		run := snapshot.NewRun(c.source)
		run.Shard = request.Shard
		run.Variants = request.Variants
		filesByShot, err := c.groupFiles(snapshot.Store, run)
		if err != nil {
			return Batch{}, err
		}
		names := slices.Collect(maps.Keys(filesByShot))
		loader := captureLoader{set: c, snapshot: snapshot, nameChecker: baselines.NewNameChecker(names)}
		if !request.Partial {
			var missing []shot.Name
			kinds := newKindResolver(request, snapshot, c.isSite)
			if missing, run.UncheckedVariants, err = findMissingShots(baselines, filesByShot, run, kinds); err != nil {
				return Batch{}, err
			}
			names = append(names, missing...)
		}
		names = slices.DeleteFunc(names, func(name shot.Name) bool { return !run.Shard.ContainsShot(name) })
		slices.Sort(names)
		states, err := baselines.LoadStates(names)
		if err == nil {
			loader.fileCache, err = snapshot.Images.LoadFileCache(listPaths(slices.Concat(slices.Collect(maps.Values(filesByShot))...)))
		}

		batch := Batch{Snapshot: snapshot, Run: run, Pairs: make([]Pair, 0, len(states)), Exhaustive: !request.Partial}
		for _, state := range states {
			switch files := filesByShot[state.Shot]; {
			case files != nil:
				batch.Pairs = append(batch.Pairs, Pair{Reference: state, LoadCapture: func() record.Capture { return loader.loadCapture(files) }})
			case state.IsAbsent():
			case c.isUncertain != nil && c.isUncertain(state.Shot):
				batch.Exhaustive = false
			default:
				batch.Pairs = append(batch.Pairs, NewPair(state, record.Capture{}))
			}
		}
		hasCompleteSource := slices.ContainsFunc(c.files, func(file capture.File) bool { return !file.Partial })
		batch.Run.Partial = !batch.Exhaustive || !hasCompleteSource
		return batch, err
	})
}

// groupFiles returns the files of the run's variants by shot, with paths relative to the project.
func (c *captureSet) groupFiles(projectStore *store.Store, run record.Run) (map[shot.Name][]capture.File, error) {
	filesByShot := map[shot.Name][]capture.File{}
	for _, file := range c.files {
		file.Path = projectStore.Rel(file.Path)
		isRepeated := slices.ContainsFunc(filesByShot[file.Shot], func(other capture.File) bool { return other.Path == file.Path })
		if !isRepeated && run.IncludesVariant(file.Shot.Variant()) {
			filesByShot[file.Shot] = append(filesByShot[file.Shot], file)
		}
	}
	if len(filesByShot) == 0 && len(c.files) > 0 {
		return nil, newNoVariantError(run.Variants)
	}
	return filesByShot, nil
}

func newNoVariantError(variants []shot.Variant) error {
	return fmt.Errorf("%w of the variant %q", ErrNoCaptures, variants[0].Label())
}

// findMissingShots returns the shots whose captures are expected and missing, and the labels of the
// variants that have no capture at all.
func findMissingShots(baselines *baseline.Set, filesByShot map[shot.Name][]capture.File, run record.Run, kinds kindResolver) ([]shot.Name, []string, error) {
	hasAnyCapture := map[shot.Variant]bool{}
	hasOwnCapture := map[shot.Variant]bool{}
	isCompleteTool := map[string]bool{}
	for name, files := range filesByShot {
		hasAnyCapture[name.Variant()] = true
		for _, file := range files {
			if file.Tool == "" {
				hasOwnCapture[name.Variant()] = true
			} else if !file.Partial {
				isCompleteTool[file.Tool] = true
			}
		}
	}
	var uncheckedVariants []string
	for _, variant := range run.Variants {
		if !hasAnyCapture[variant] {
			uncheckedVariants = append(uncheckedVariants, variant.Label())
		}
	}
	known, err := baselines.ListShots()
	var missing []shot.Name
	for _, name := range known {
		variant := name.Variant()
		switch tool := baselines.FindTool(name); {
		case !run.IncludesVariant(variant) || filesByShot[name] != nil:
		case tool == "" && kinds.isOtherKind(name):
		case isCompleteTool[tool], tool == "" && hasOwnCapture[variant]:
			missing = append(missing, name)
		case tool == "" && baselines.HasBaseline(name) && !slices.Contains(uncheckedVariants, variant.Label()):
			uncheckedVariants = append(uncheckedVariants, variant.Label())
		}
	}
	return missing, uncheckedVariants, err
}

func listPaths(files []capture.File) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return paths
}
