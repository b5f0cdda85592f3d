package decision

import (
	"errors"
	"os"
	"path/filepath"

	"redline/capture/site"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

const starterConfig = `# Redline's settings. Commit this file, the baselines and .redline/seals.

# Where screenshots land, and where the approved ones are kept.
captures: captures
baselines: baselines

# A baseline that changes without a decision is stale, and fails the check.
seals: required
`

const starterToolConfig = `# Redline's settings. It finds your test tools' screenshots by itself.

# With "required", a baseline that a tool updates without a review is stale, and fails the check.
seals: optional
`

// Directories says where a project's images are, relative to its root. An empty field keeps the current setting.
type Directories struct{ Captures, Baselines string }

// InitOptions configure the set-up of a project.
type InitOptions struct {
	Directories Directories
	// HasOtherTools leaves seals optional, since required ones would become stale whenever another
	// tool updated its own baselines.
	HasOtherTools bool
	// Site, if set, is written as the site profile.
	Site *site.Profile
	// Author, if set, replaces the user as the approver.
	Author string
}

// PlanInit writes redline.yaml, and seals the baselines that have no seal. It also creates the capture directory.
func (p *Planner) PlanInit(options InitOptions) (*Plan, error) {
	configText, err := p.buildInitialConfig(options)
	if err != nil {
		return nil, err
	}
	plan := newPlan(record.ActionInit, record.InitNote)
	wereSealsRequired := p.snapshot.Config.Seals == config.SealsRequired
	if !wereSealsRequired || options.Directories != (Directories{}) || options.Site != nil {
		plan.addSharedStep(p.newConfigChange(configText))
	}

	snapshot, err := p.snapshot.WithConfigText(configText, nil)
	if err != nil {
		return nil, err
	}
	if options.Author != "" {
		snapshot.UserName = func() string { return options.Author }
	}
	captureDirectory := snapshot.Config.Captures[0]
	if filepath.IsLocal(captureDirectory) && !options.HasOtherTools && options.Site == nil {
		if err := os.MkdirAll(snapshot.Store.Abs(captureDirectory), 0o777); err != nil {
			return nil, err
		}
	}
	baselines, err := baseline.LoadSet(snapshot)
	if err != nil {
		return nil, err
	}
	areUnsealedStale := wereSealsRequired && options.Directories.Baselines == ""
	return plan, NewPlanner(baselines, p.scanCaptures).planInitialSeals(plan, areUnsealedStale)
}

func (p *Planner) buildInitialConfig(options InitOptions) ([]byte, error) {
	configText := p.snapshot.ConfigText
	if configText == nil && options.HasOtherTools {
		configText = []byte(starterToolConfig)
	} else if configText == nil {
		configText = []byte(starterConfig)
	}
	return config.ApplyEdit(configText, func(editor *config.Editor) error {
		setDirectory := func(key config.Key, directory string) {
			if directory != "" {
				editor.SetValue("", key, p.snapshot.Store.Rel(p.snapshot.Store.Abs(directory)))
			}
		}
		setDirectory("captures", options.Directories.Captures)
		setDirectory("baselines", options.Directories.Baselines)
		if !options.HasOtherTools {
			editor.SetValue("", "seals", string(config.SealsRequired))
		}
		if options.Site != nil {
			editor.SetSite(*options.Site)
		}
		return nil
	})
}

func (p *Planner) planInitialSeals(plan *Plan, areUnsealedStale bool) error {
	states, err := p.baselines.LoadAllStates()
	if err != nil {
		return err
	}
	var unsealed []shot.Name
	for _, state := range states {
		if state.Seal.Hash == "" && !state.Sealless {
			unsealed = append(unsealed, state.Shot)
		}
	}
	return p.planShots(plan, queue.NewEmptyItems(unsealed...), func(t target) ([]record.Step, error) {
		if err := errors.Join(t.state.Err, t.state.CheckResealable()); err != nil {
			return nil, err
		}
		if areUnsealedStale {
			return nil, errors.New("seals were required already, so its baseline is stale; approve it by name")
		}
		return p.planReplacement(t.state, t.state.Image, p.newApproval(plan.Note))
	})
}
