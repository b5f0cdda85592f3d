package decision

import (
	"cmp"
	"errors"
	"fmt"

	"redline/internal/baseline"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// PlanRestore makes an earlier version a shot's baseline again.
func (p *Planner) PlanRestore(name shot.Name, version baseline.Version) (*Plan, error) {
	plan := newPlan(record.ActionRestore, fmt.Sprintf("restored version %d", version.Number))
	return plan, p.planShots(plan, queue.NewEmptyItems(name), func(t target) (steps []record.Step, err error) {
		state := t.state
		if err := errors.Join(state.CheckReplaceable(), state.CheckMerged()); err != nil {
			return nil, err
		}
		// A version that only git has may have been pruned since it was listed.
		if !p.snapshot.Store.HasImage(version.Hash) {
			p.baselines.LoadCommittedVersions(name, cmp.Or(state.Path, version.Path))
		}
		if state.Seal, err = p.baselines.RestoreMasks(state, version.Image); err != nil {
			return nil, err
		}
		return p.planReplacement(state, version.Image, p.newApproval(plan.Note))
	})
}

// PlanSealedRestore reverses whatever made a baseline stale: it restores the sealed image, or the
// committed seal if that is what was edited.
func (p *Planner) PlanSealedRestore(name shot.Name) (*Plan, error) {
	plan := newPlan(record.ActionRestore, "restored as sealed")
	return plan, p.planShots(plan, queue.NewEmptyItems(name), func(t target) ([]record.Step, error) {
		if err := errors.Join(t.state.CheckReplaceable(), t.state.CheckMerged()); err != nil {
			return nil, err
		}
		seal, err := p.findTrustedSeal(t.state)
		if err != nil {
			return nil, err
		}
		history, err := p.baselines.LoadHistory(t.state)
		version := history.FindVersion(seal.Hash)
		if version.Number == 0 {
			return nil, cmp.Or(err, errors.New("neither this machine nor git has the image that was sealed"))
		}
		return []record.Step{t.state.PlanRewrite(version.Image, seal)}, nil
	})
}

// findTrustedSeal returns the seal to which a stale or unreadable baseline is restored.
func (p *Planner) findTrustedSeal(state baseline.State) (baseline.Seal, error) {
	isImageIntact := state.Staleness != record.StalePixels && state.Staleness != record.StaleMissing && state.Err == nil
	switch {
	case state.Staleness == record.StaleMasks || state.Staleness == record.StaleSeal:
		text, _ := p.snapshot.Git.FileHistory().ReadFileAt("HEAD", baseline.SealPath(state.Shot))
		seal, _ := baseline.ParseSeal(text)
		if seal.Hash == "" || !seal.HasIntactMasks() {
			return seal, errors.New("git has no good copy of its seal")
		}
		return seal, nil
	case state.Seal.Hash == "":
		return state.Seal, errors.New("it has no seal; name a version to restore")
	case isImageIntact:
		return state.Seal, errors.New("it has the pixels that were sealed")
	}
	return state.Seal, nil
}
