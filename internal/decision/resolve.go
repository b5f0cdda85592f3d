package decision

import (
	"errors"
	"slices"

	"redline/internal/baseline"
	"redline/internal/git"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// PlanResolution resolves a merge conflict on a baseline with one side's image and seal.
func (p *Planner) PlanResolution(name shot.Name, side baseline.Side) (*Plan, error) {
	plan := newPlan(record.ActionResolve, "kept "+string(side))
	return plan, p.planShots(plan, queue.NewEmptyItems(name), func(t target) ([]record.Step, error) {
		state := t.state
		chosen, err := p.baselines.LoadCandidate(state, side)
		if err = errors.Join(err, state.CheckReplaceable()); err != nil {
			return nil, err
		}
		if chosen.Hash == "" {
			chosen.Seal = baseline.Seal{}
		}
		step := state.PlanRewrite(chosen.Image, chosen.Seal)
		if chosen.Seal.Hash != chosen.Hash {
			state.Seal = chosen.Seal
			step, err = p.baselines.PlanReplacement(state, chosen.Image, p.newApproval(plan.Note))
		}
		files := slices.Concat(p.baselines.Conflicts()[name], []string{step.Before.Path, step.After.Path, baseline.SealPath(name)})
		if path := baseline.DOMSnapshotPath(name); p.snapshot.Store.IsRegularFile(path) || step.FindChange(path).Path != "" {
			files = append(files, path)
		}
		head, _ := p.snapshot.Head()
		step.Conflict = &record.Conflict{Head: head, Files: slices.DeleteFunc(files, func(path string) bool { return path == "" })}
		return []record.Step{step}, err
	})
}

// StageResolution tells git of an applied resolution, or of its undo or redo. It reports false for any other decision.
func StageResolution(repo git.Repo, applied record.Decision) (isResolution bool, err error) {
	if len(applied.Steps) == 0 || applied.Steps[0].Conflict == nil {
		return false, nil
	}
	files := slices.Clone(applied.Steps[0].Conflict.Files)
	if applied.Action == record.ActionUndo {
		// The files that are in conflict again must stay so.
		unmerged := repo.Conflicts().ListUnmergedFiles()
		files = slices.DeleteFunc(files, func(path string) bool { return unmerged[path] })
	}
	return true, repo.StageFiles(files)
}

// reopenConflict makes sure that git has the conflict which a step is undone into, or redone out of.
// It runs before the files are written, so that a crash in between leaves a conflict to resolve.
func (p *Planner) reopenConflict(step record.Step, action record.Action) error {
	if step.Conflict == nil {
		return nil
	}
	switch head, _ := p.snapshot.Head(); {
	case step.Conflict.Head != head:
		return git.ErrConflictGone
	case p.baselines.Conflicts()[step.Shot] != nil:
		return nil
	case action == record.ActionRedo:
		return git.ErrConflictGone
	}
	return p.snapshot.Git.Conflicts().RestoreConflicts(step.Conflict.Files)
}
