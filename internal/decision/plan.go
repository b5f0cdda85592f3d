// Package decision plans and applies what reviewers decide. A plan is a list of file changes, which
// the store's journal applies as a whole.
package decision

import (
	"context"
	"errors"
	"slices"

	"redline/capture"
	"redline/internal/baseline"
	"redline/internal/parallel"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// maxNoteLength, in characters, keeps a seal readable in code review.
const maxNoteLength = 4000

// Skip is a shot that a decision left unchanged.
type Skip struct {
	Shot shot.Name
	// Err is often a Refusal or an Objection.
	Err error
	// Result holds the parameters of a Refusal.
	Result record.Result
}

// Plan is a decision that has not been applied yet.
type Plan struct {
	record.Decision
	Skipped []Skip
	// Outdated lists shots to evaluate again although no step changes them.
	Outdated []shot.Name
}

func newPlan(action record.Action, note string) *Plan {
	return &Plan{Decision: record.Decision{Action: action, Note: note, Shots: []shot.Name{}}}
}

// addSharedStep adds changes to files that belong to no single shot.
func (p *Plan) addSharedStep(changes ...record.FileChange) {
	if len(changes) > 0 {
		p.Steps = append(p.Steps, record.Step{Changes: changes})
	}
}

// Outcome is what a decision did. Decision.ID is 0 if there was nothing to do.
type Outcome struct {
	Decision record.Decision
	Skipped  []Skip
	// SharedMasksMoved names the shots on which an approval moved a shared mask with its content.
	SharedMasksMoved []shot.Name
	// MasksDropped names the shots on which an approval removed a mask with its content.
	MasksDropped []shot.Name
}

// Planner plans one decision. The caller holds the project's write lock until the plan is applied.
type Planner struct {
	baselines *baseline.Set
	snapshot  *project.Snapshot
	// scanCaptures returns the captures that are on disk now.
	scanCaptures func() map[shot.Name]*capture.File
}

// NewPlanner returns a planner. It calls scanCaptures from any goroutine, and only if a decision depends on them.
func NewPlanner(baselines *baseline.Set, scanCaptures func() map[shot.Name]*capture.File) *Planner {
	return &Planner{baselines: baselines, snapshot: baselines.Snapshot, scanCaptures: scanCaptures}
}

// ApplyPlan writes a plan's files and records it as a decision. It does nothing once ctx has ended,
// because the plan may then rest on a git command that was cancelled.
func (p *Planner) ApplyPlan(ctx context.Context, locked store.Locked, plan *Plan) (Outcome, error) {
	if err := CheckNoteLength(plan.Note); err != nil {
		return Outcome{}, err
	}
	plan.Attribution = p.snapshot.NewAttribution()
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	if len(plan.Steps) > 0 || plan.Reverses != 0 {
		if err := locked.ApplyDecision(&plan.Decision, p.snapshot.Writes); err != nil {
			return Outcome{}, err
		}
	}
	outcome := Outcome{Decision: plan.Decision, Skipped: plan.Skipped}
	if plan.Action == record.ActionApprove || plan.Action == record.ActionUpdate {
		outcome.SharedMasksMoved, outcome.MasksDropped = baseline.ListMaskEffects(plan.Steps)
	}
	return outcome, nil
}

// target is an item to decide on. state is zero in a scope without baselines.
type target struct {
	queue.Item
	state baseline.State
	// run is the run that the item's capture came from. It is set only for an approval.
	run *record.Run
}

// stepPlanner plans one shot's part of a decision. Its error is the reason to skip the shot.
type stepPlanner func(target) ([]record.Step, error)

// planShots adds to plan the steps for some items.
func (p *Planner) planShots(plan *Plan, items []queue.Item, planSteps stepPlanner) error {
	targets, err := p.selectLedger(items).loadTargets(items)
	if err != nil {
		return err
	}
	steps := make([][]record.Step, len(targets))
	skipReasons := make([]error, len(targets))
	parallel.For(len(targets), func(i int) { steps[i], skipReasons[i] = planSteps(targets[i]) })

	hasStep := map[shot.Name]bool{}
	var sealed, acceptedStale []shot.Name
	for i, target := range targets {
		if errors.Is(skipReasons[i], RefusalBaselineChanged) {
			plan.Outdated = append(plan.Outdated, target.Shot)
		}
		if skipReasons[i] != nil {
			plan.Skipped = append(plan.Skipped, Skip{Shot: target.Shot, Err: skipReasons[i], Result: target.Result})
			continue
		}
		for _, step := range steps[i] {
			if !hasStep[step.Shot] {
				hasStep[step.Shot] = true
				plan.Steps = append(plan.Steps, step)
			}
			if step.After.Hash == "" {
				continue
			}
			sealed = append(sealed, step.Shot)
			if target.state.Staleness != "" && plan.Action == record.ActionApprove {
				acceptedStale = append(acceptedStale, step.Shot)
			}
		}
	}
	// A rename includes a removed shot that was itself skipped.
	plan.Skipped = slices.DeleteFunc(plan.Skipped, func(skip Skip) bool { return hasStep[skip.Shot] })
	return p.planSharedSeals(plan, sealed, acceptedStale)
}

// planSharedSeals seals the shared masks of the baselines in sealed. A mask that also covers an
// already sealed baseline hides part of that, so it needs the approval of a stale shot.
func (p *Planner) planSharedSeals(plan *Plan, sealed, acceptedStale []shot.Name) error {
	sharedSeals := p.baselines.SharedSeals
	changes := sharedSeals.PlanSealing(sealed...)
	if len(changes) == 0 {
		return nil
	}
	states, err := p.baselines.LoadAllStates()
	if err != nil {
		return err
	}
	var alreadySealed []shot.Name
	for _, state := range states {
		if state.Seal.Hash != "" {
			alreadySealed = append(alreadySealed, state.Shot)
		}
	}
	restricted := sharedSeals.PlanSealing(alreadySealed...)
	allowed := sharedSeals.PlanSealing(acceptedStale...)
	plan.addSharedStep(slices.DeleteFunc(changes, func(change record.FileChange) bool {
		hasSamePath := func(other record.FileChange) bool { return other.Path == change.Path }
		return slices.ContainsFunc(restricted, hasSamePath) && !slices.ContainsFunc(allowed, hasSamePath)
	})...)
	return nil
}

// newApproval attributes an approval to the current user, commit and platform.
func (p *Planner) newApproval(note string) *record.Approval {
	commit, _ := p.snapshot.Head()
	return &record.Approval{Attribution: p.snapshot.NewAttribution(), Note: note, Commit: commit, Platform: project.Platform}
}

// planReplacement is Set.PlanReplacement as a stepPlanner's result.
func (p *Planner) planReplacement(state baseline.State, image record.Image, approval *record.Approval) ([]record.Step, error) {
	step, err := p.baselines.PlanReplacement(state, image, approval)
	return []record.Step{step}, err
}

// linkToResult returns step as a decision about an item's result.
func linkToResult(step record.Step, item queue.Item, approvesResult bool) record.Step {
	step.Result = item.Key()
	step.Run = item.RunID()
	step.Imported = item.Scope == record.ScopeImport
	step.ApprovesResult = approvesResult
	// A failed assertion keeps the result open in its run.
	if item.AssertionsPassed() {
		step.RunVerdict = item.Entry.RunVerdict
	}
	if item.CaptureOutdated {
		step.ExpectedBaseline = new(item.Entry.ExpectedBaseline)
	}
	return step
}

// withPixelVerdicts returns a copy of items with the verdicts that decisions are about.
func withPixelVerdicts(items []queue.Item) []queue.Item {
	converted := make([]queue.Item, len(items))
	for i, item := range items {
		converted[i] = item.WithPixelVerdict()
	}
	return converted
}
