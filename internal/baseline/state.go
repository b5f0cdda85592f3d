package baseline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// State is a shot's baseline and seal as they are on disk. Either may be missing.
type State struct {
	Shot shot.Name
	record.Image
	Seal Seal
	// Settings.Ignore holds the seal's own masks, and then the shared ones.
	Settings config.Settings
	// External is set for another tool's baseline.
	External record.ExternalBaseline
	// Sealless is set if the baseline goes without a seal, so that its tool's own update command
	// cannot make it stale.
	Sealless bool
	// Err is why the baseline cannot be read, and Staleness why it cannot be trusted.
	Err       error
	Staleness record.Staleness

	sealText           []byte
	baselinesDirectory string
	store              *store.Store
}

// Exists reports whether the shot has a baseline file.
func (s State) Exists() bool { return s.Path != "" }

// IsAbsent reports whether the shot has no baseline, and no error or staleness to report either.
func (s State) IsAbsent() bool { return !s.Exists() && s.Staleness == "" && s.Err == nil }

// HasSealFile reports whether the shot has a seal file, even a damaged one.
func (s State) HasSealFile() bool { return s.sealText != nil }

// DescribeStaleness says how a baseline differs from its seal, and names the file.
func DescribeStaleness(staleness record.Staleness, name shot.Name, baselinePath string) string {
	switch staleness {
	case record.StalePixels:
		return baselinePath + " was changed outside Redline"
	case record.StaleMissing:
		return "the baseline was deleted, but not its seal, " + SealPath(name)
	case record.StaleUnsealed:
		return baselinePath + " has no seal, and seals are required"
	case record.StaleSeal:
		return SealPath(name) + " is damaged"
	case record.StaleMasks:
		return "the ignore regions in " + SealPath(name) + " were edited by hand, or merged from a branch that drew them on another baseline"
	case record.StaleSharedMasks:
		return "its ignore regions in " + config.FileName + " were changed outside Redline"
	case record.StaleSources:
		return "the committed sources differ from those that " + baselinePath + " was approved on"
	case record.StaleUnmerged:
		return "git left the baseline or its seal unmerged"
	}
	return ""
}

// CheckCurrent returns an error if the baseline is unreadable or stale.
func (s State) CheckCurrent() error {
	if s.Err != nil || s.Staleness == "" {
		return s.Err
	}
	return errors.New(DescribeStaleness(s.Staleness, s.Shot, s.Path))
}

// CheckMerged returns an error if git has left the baseline or its seal unmerged.
func (s State) CheckMerged() error {
	if s.Staleness == record.StaleUnmerged {
		return errors.New("git left it unmerged; choose a side in the app, or with `redline baselines resolve`")
	}
	return nil
}

// CheckReplaceable returns an error if the shot's files could not be restored after being replaced.
func (s State) CheckReplaceable() error {
	if s.Err != nil && (s.Hash == "" || errors.Is(s.Err, store.ErrNewerFormat)) {
		return s.Err
	}
	return nil
}

// CheckResealable also refuses a seal that was edited by hand, because rewriting it would make the
// edit look like a decision.
func (s State) CheckResealable() error {
	if s.Staleness == record.StaleMasks || s.Staleness == record.StaleSeal {
		return fmt.Errorf("%s; approve or restore the baseline first", DescribeStaleness(s.Staleness, s.Shot, s.Path))
	}
	return cmp.Or(s.CheckMerged(), s.CheckReplaceable())
}

// FindTargetPath returns the path at which an image from sourcePath becomes this shot's baseline.
// That is the current baseline's path, unless the file type differs.
func (s State) FindTargetPath(sourcePath string) string {
	if s.External.Path != "" {
		return s.External.Path
	}
	extension := strings.ToLower(path.Ext(sourcePath))
	if s.Exists() && strings.ToLower(path.Ext(s.Path)) == extension {
		return s.Path
	}
	return s.baselinesDirectory + "/" + string(s.Shot) + extension
}

// PlanReseal returns the step that rewrites only the shot's seal.
func (s State) PlanReseal(seal Seal) record.Step {
	step := record.Step{Shot: s.Shot}
	if text := seal.Text(); !bytes.Equal(text, s.sealText) {
		step.Changes = []record.FileChange{{
			Path:   SealPath(s.Shot),
			Before: record.FileContent{Text: s.sealText},
			After:  record.FileContent{Text: text},
		}}
	}
	return step
}

// PlanRewrite returns the step that gives the shot a baseline and a seal. An image with no hash removes the baseline.
func (s State) PlanRewrite(image record.Image, seal Seal) record.Step {
	step := s.PlanReseal(seal)
	step.Changes = append(step.Changes, s.planDOMSnapshot(image)...)
	step.Before = s.Image
	step.After = image
	if image.Hash != "" {
		step.After.Path = s.FindTargetPath(image.Path)
	}
	before := record.FileContent{Image: s.Hash}
	after := record.FileContent{Image: image.Hash}
	if s.Path == step.After.Path {
		if s.Hash != image.Hash {
			step.Changes = append(step.Changes, record.FileChange{Path: s.Path, Before: before, After: after})
		}
		return step
	}
	if s.Exists() {
		step.Changes = append(step.Changes, record.FileChange{Path: s.Path, Before: before})
	}
	if image.Hash != "" {
		step.Changes = append(step.Changes, record.FileChange{Path: step.After.Path, After: after})
	}
	return step
}

// PlanRemoval returns the step that removes the shot's baseline and seal.
func (s State) PlanRemoval() record.Step { return s.PlanRewrite(record.Image{}, Seal{}) }
