package decision

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"redline/internal/git"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// The errors for an empty stack.
var (
	ErrNothingToUndo = errors.New("there is nothing to undo")
	ErrNothingToRedo = errors.New("there is nothing to redo")
)

// PlanUndo reverses the last decision, for each shot whose files still hold what it wrote. If none
// do, the plan is empty and the decision stays on the stack.
func (p *Planner) PlanUndo() (*Plan, error) { return p.planReversal(record.ActionUndo) }

// PlanRedo reverses the last undo in the same way.
func (p *Planner) PlanRedo() (*Plan, error) { return p.planReversal(record.ActionRedo) }

// PlanUndoSkip takes the last decision off the undo stack without reversing it.
func (p *Planner) PlanUndoSkip() (*Plan, error) {
	plan, _, err := p.startReversal(record.ActionUndo)
	return plan, err
}

// startReversal returns a plan with no steps, and the steps of the decision at the top of the action's stack.
func (p *Planner) startReversal(action record.Action) (*Plan, []record.Step, error) {
	peekStack, errEmpty := (*store.Tx).PeekUndo, ErrNothingToUndo
	if action == record.ActionRedo {
		peekStack, errEmpty = (*store.Tx).PeekRedo, ErrNothingToRedo
	}
	var last record.Decision
	err := p.snapshot.Store.View(func(tx *store.Tx) {
		last = peekStack(tx)
		last.Steps = tx.ListSteps(last.ID)
	})
	if err != nil || last.ID == 0 {
		return nil, nil, cmp.Or(err, errEmpty)
	}
	plan := newPlan(action, "")
	plan.Reverses = last.ID
	plan.Original = last.OriginalAction()
	return plan, last.Steps, nil
}

func (p *Planner) planReversal(action record.Action) (*Plan, error) {
	plan, steps, err := p.startReversal(action)
	if err != nil {
		return nil, err
	}
	for _, step := range steps {
		if path := p.findChangedFile(step); path != "" {
			plan.Skipped = append(plan.Skipped, Skip{Shot: cmp.Or(step.Shot, shot.Name(path)), Err: fmt.Errorf("%s has changed since", path)})
			continue
		}
		switch err := p.reopenConflict(step, action); {
		case errors.Is(err, git.ErrConflictGone):
			plan.Skipped = append(plan.Skipped, Skip{Shot: step.Shot, Err: err})
		case err != nil:
			return nil, err
		default:
			plan.Steps = append(plan.Steps, step.Reversed())
		}
	}
	// Except in a mask edit, a shared step only supports the shots' steps, and is not reversed alone.
	hasShot := func(step record.Step) bool { return step.Shot != "" }
	if plan.Original != record.ActionMask && slices.ContainsFunc(steps, hasShot) && !slices.ContainsFunc(plan.Steps, hasShot) {
		plan.Steps = nil
	}
	if len(plan.Steps) == 0 {
		plan.Reverses = 0
	}
	return plan, nil
}

// findChangedFile returns a file that no longer holds what a step wrote, or "".
func (p *Planner) findChangedFile(step record.Step) string {
	for _, change := range step.Changes {
		if !p.snapshot.Store.HasContent(change.Path, change.After) {
			return change.Path
		}
	}
	// A seal must not be restored beside a baseline that it was not made for.
	if step.After.Hash != "" && !p.snapshot.Store.HasContent(step.After.Path, record.FileContent{Image: step.After.Hash}) {
		return step.After.Path
	}
	return ""
}
