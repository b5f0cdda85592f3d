package decision

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/record"
)

// PlanMaskEdit adds, changes or removes an ignore region.
func (p *Planner) PlanMaskEdit(edit baseline.MaskEdit) (*Plan, error) {
	if edit.Add != nil {
		if err := config.CheckMaskName(edit.Add.Name); err != nil {
			return nil, err
		}
	}
	plan := newPlan(record.ActionMask, edit.String())
	edit = edit.WithDeclaredBox()
	if err := p.planSharedMaskEdit(plan, edit); err != nil {
		return nil, err
	}
	editsOwnMask := edit.Add.IsOwn() || edit.Remove.IsOwn()
	if editsOwnMask {
		if err := p.planOwnMaskEdit(plan, edit); err != nil {
			return nil, err
		}
	}
	if !edit.Add.IsShared() && !edit.Remove.IsShared() {
		return plan, nil
	}
	// Other shots' seals may override the shared mask.
	states, err := p.baselines.LoadAllStates()
	for _, state := range states {
		isPlanned := editsOwnMask && state.Shot == edit.Shot
		if !isPlanned && len(state.Seal.SharedMasks) > 0 && state.CheckResealable() == nil {
			err = errors.Join(err, planSealEdit(plan, state, edit))
		}
	}
	return plan, err
}

func (p *Planner) planOwnMaskEdit(plan *Plan, edit baseline.MaskEdit) error {
	state, err := p.baselines.LoadState(edit.Shot)
	if err = errors.Join(err, state.CheckResealable()); err != nil {
		return err
	}
	if edit.Add.IsOwn() && state.Width > 0 && edit.Add.Box.Rect(state.Size()).Empty() {
		return fmt.Errorf("%v is outside %s, which is %dx%d", edit.Add.Box, state.Path, state.Width, state.Height)
	}
	return planSealEdit(plan, state, edit)
}

func planSealEdit(plan *Plan, state baseline.State, edit baseline.MaskEdit) error {
	seal, err := edit.EditSeal(state.Shot, state.Seal)
	if err == nil && !bytes.Equal(seal.Text(), state.Seal.Text()) {
		plan.Steps = append(plan.Steps, state.PlanReseal(seal))
	}
	return err
}

func (p *Planner) planSharedMaskEdit(plan *Plan, edit baseline.MaskEdit) error {
	if edit.Add.IsShared() && slices.ContainsFunc(p.snapshot.Config.Masks, edit.Add.SharedMask.Equal) {
		if edit.IsRename() || edit.Remove == nil && edit.Add.Name != "" {
			return p.planSharedMaskRename(plan, edit.Add)
		}
		edit.Add = nil
	}
	if !edit.Add.IsShared() && !edit.Remove.IsShared() {
		return nil
	}
	configText, err := config.ApplyEdit(p.snapshot.ConfigText, edit.EditConfig)
	changes := []record.FileChange{p.newConfigChange(configText)}
	if edit.Remove.IsShared() {
		changes = append(changes, p.baselines.SharedSeals.PlanRemoval(edit.Remove.SharedMask))
	}
	if edit.Add.IsShared() {
		changes = append(changes, p.baselines.SharedSeals.PlanAddition(edit.Add.SharedMask))
	}
	plan.addSharedStep(changes...)
	return err
}

// planSharedMaskRename gives an existing mask of redline.yaml the name of mask. It changes no seal.
func (p *Planner) planSharedMaskRename(plan *Plan, mask *baseline.Mask) error {
	masks := p.snapshot.Config.Masks
	if masks[slices.IndexFunc(masks, mask.SharedMask.Equal)].Name == mask.Name {
		return nil
	}
	configText, err := config.ApplyEdit(p.snapshot.ConfigText, baseline.MaskEdit{Remove: mask, Add: mask}.EditConfig)
	plan.addSharedStep(p.newConfigChange(configText))
	return err
}
