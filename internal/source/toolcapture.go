package source

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"path/filepath"

	"redline/capture/dom"
	"redline/capture/layout"
	"redline/capture/stylesheet"
	"redline/internal/baseline"
	"redline/internal/imagefile"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/secret"
	"redline/internal/shot"
	"redline/store"
)

// ToolCapture is one screenshot for which a running test asks a verdict.
type ToolCapture struct {
	// Tool names the test runner, as its layout does.
	Tool string
	// The paths are absolute.
	BaselinePath, CapturePath string
	// IsBaselineCopy is set if BaselinePath is a temporary copy. The shot is then that of Tool's one baseline with its pixels.
	IsBaselineCopy bool
	// DescriptionPath, if set, is a JSON file with the dom.Description of the capture.
	DescriptionPath string
	// MaxDiffPixels and MaxDiffRatio are the test's own allowance, if it has one. With both, the lower applies.
	MaxDiffPixels *int
	MaxDiffRatio  *float64
}

// LoadBatch implements Source. The batch has one pair.
func (c ToolCapture) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	projectStore := request.Project.Store
	capture, err := storeCaptureFile(projectStore, c.CapturePath)
	if err != nil {
		return Batch{}, err
	}
	candidates, err := c.registerBaselines(request)
	if err != nil {
		return Batch{}, err
	}
	return baseline.WithReadLock(ctx, request.Project, request.Overrides, func(baselines *baseline.Set) (Batch, error) {
		reference, err := c.loadReference(baselines, candidates)
		if err != nil {
			return Batch{}, err
		}
		if err := c.storeDOMSnapshot(baselines.Snapshot, capture.Image); err != nil {
			return Batch{}, fmt.Errorf("%s: %w", c.DescriptionPath, err)
		}
		if percentage := c.computeAllowedPercentage(capture.Image); percentage > 0 {
			reference.Settings.FailPct = &percentage
			reference.Settings.WarnPct = nil
		}
		return Batch{Snapshot: baselines.Snapshot, Pairs: []Pair{NewPair(reference, capture)}}, nil
	})
}

func (c ToolCapture) storeDOMSnapshot(snapshot *project.Snapshot, capture record.Image) error {
	if c.DescriptionPath == "" {
		return nil
	}
	text, err := imagefile.Read(c.DescriptionPath)
	if err != nil {
		return err
	}
	part := dom.Part{Target: image.Rectangle{Max: capture.Size()}}
	if err := json.Unmarshal(text, &part.Description); err != nil {
		return err
	}
	secrets := secret.NewSet(snapshot.Config.SecretNames())
	built, err := dom.Build([]dom.Part{part}, secrets)
	if err != nil {
		return err
	}
	built.AddRules(part.Description, stylesheet.NewOfflineLocator(snapshot.Root), secrets)
	return snapshot.Images.StoreDOMSnapshot(capture, built)
}

// findProjectPath returns the baseline's path relative to the project, or "" if it is outside or a copy.
func (c ToolCapture) findProjectPath(projectStore *store.Store) string {
	directory, err := filepath.EvalSymlinks(filepath.Dir(c.BaselinePath))
	path := projectStore.Rel(filepath.Join(directory, filepath.Base(c.BaselinePath)))
	if err != nil || c.IsBaselineCopy || !layout.IsValidBaselinePath(path) {
		return ""
	}
	return path
}

// registerBaselines records the baselines that the capture may belong to, and returns their shots.
func (c ToolCapture) registerBaselines(request Request) (names []shot.Name, err error) {
	projectStore := request.Project.Store
	if path := c.findProjectPath(projectStore); path != "" {
		found := layout.SearchResult{Baselines: map[string]*layout.Layout{path: {Tool: c.Tool}}}
		return []shot.Name{layout.ShotNameFromPath(path)}, recordExternalBaselines(projectStore, found, false)
	}
	settings, err := request.Project.LoadConfig()
	if err != nil {
		return nil, err
	}
	tools, err := FindTools(request.Project, settings)
	for path, tool := range tools.Baselines {
		if tool.Tool == c.Tool {
			names = append(names, layout.ShotNameFromPath(path))
		}
	}
	return names, err
}

// loadReference falls back to the project's settings, without a seal, if no single candidate is the baseline.
func (c ToolCapture) loadReference(baselines *baseline.Set, candidates []shot.Name) (baseline.State, error) {
	snapshot := baselines.Snapshot
	stored, err := storeCaptureFile(snapshot.Store, c.BaselinePath)
	if err != nil {
		return baseline.State{}, err
	}
	states, err := baselines.LoadStates(candidates)
	if err != nil {
		return baseline.State{}, err
	}
	if c.findProjectPath(snapshot.Store) != "" {
		return states[0], nil
	}
	var matches []baseline.State
	for _, state := range states {
		if state.Size() == stored.Size() && snapshot.Images.HaveSamePixels(state.Hash, stored.Hash) {
			matches = append(matches, state)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	settings, err := snapshot.Config.ResolveSettings("")
	return baseline.State{Image: stored.Image, Settings: settings}, err
}

// computeAllowedPercentage returns the test's allowance as a value of fail_pct, or 0 if it has none.
func (c ToolCapture) computeAllowedPercentage(capture record.Image) float64 {
	if c.MaxDiffPixels == nil && c.MaxDiffRatio == nil {
		return 0
	}
	ratio := 1.0
	if c.MaxDiffPixels != nil {
		ratio = min(ratio, float64(*c.MaxDiffPixels)/float64(capture.Width*capture.Height))
	}
	if c.MaxDiffRatio != nil {
		ratio = min(ratio, *c.MaxDiffRatio)
	}
	return 100 * ratio
}

func storeCaptureFile(projectStore *store.Store, path string) (record.Capture, error) {
	data, err := imagefile.Read(path)
	if err != nil {
		return record.Capture{}, fmt.Errorf("%s: %w", path, err)
	}
	stored, err := storeCapture(projectStore, data)
	if err != nil {
		return stored, err
	}
	stored = withPath(stored, path)
	return stored, stored.Err
}
