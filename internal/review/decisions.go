package review

import (
	"context"
	"sync"

	"redline/capture"
	"redline/internal/baseline"
	"redline/internal/check"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/store"
)

// DecisionService makes decisions. Each method applies one plan of a decision.Planner, which documents its rules.
type DecisionService struct {
	project *project.Project
	queues  *queue.Reader
}

type planFunc = func(*decision.Planner) (*decision.Plan, error)

// applyDecision plans and applies a decision under the project's write lock, and then refreshes the queues.
func (s DecisionService) applyDecision(ctx context.Context, makePlan planFunc) (outcome decision.Outcome, err error) {
	refreshIndexIfPinned(ctx, s.project)
	err = s.project.Store.WithWriteLock(func(locked store.Locked) error {
		baselines, err := baseline.OpenSet(ctx, s.project, nil)
		if err != nil {
			return err
		}
		planner := decision.NewPlanner(baselines, sync.OnceValue(func() map[shot.Name]*capture.File {
			return source.IndexCaptures(s.project, baselines.Snapshot.Config)
		}))
		plan, err := makePlan(planner)
		if err != nil {
			return err
		}
		if outcome, err = planner.ApplyPlan(ctx, locked, plan); err != nil {
			return err
		}
		// The files are written, so git and the queues must follow even if ctx ends now.
		return s.refreshAfter(context.WithoutCancel(ctx), plan)
	})
	return outcome, err
}

func (s DecisionService) refreshAfter(ctx context.Context, plan *decision.Plan) error {
	isResolution, err := decision.StageResolution(s.project.OpenGit(ctx), plan.Decision)
	if err != nil {
		return err
	}
	refresher := check.NewRefresher(ctx, s.project, s.queues)
	if err := refresher.RefreshAfterDecision(ctx, plan.Decision, plan.Outdated); err != nil || !isResolution {
		return err
	}
	return refresher.RefreshAll(ctx)
}

// ApproveItems may return a *decision.UnconfirmedError.
func (s DecisionService) ApproveItems(ctx context.Context, items []queue.Item, options decision.ApprovalOptions) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanApproval(items, options) })
}

// ApproveChanges approves some changes of items, as one decision. It may return a *decision.UnconfirmedError.
func (s DecisionService) ApproveChanges(ctx context.Context, items []queue.Item, changes record.ChangeSet, options decision.ApprovalOptions) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) {
		return p.PlanChangeApproval(items, changes, options)
	})
}

// RejectItems fails the items' captures.
func (s DecisionService) RejectItems(ctx context.Context, items []queue.Item, options decision.RejectionOptions) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanRejection(items, options) })
}

// WithdrawRejections withdraws the items' rejections.
func (s DecisionService) WithdrawRejections(ctx context.Context, items []queue.Item) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanWithdrawal(items) })
}

// WithdrawChanges withdraws the rejections of some changes of items.
func (s DecisionService) WithdrawChanges(ctx context.Context, items []queue.Item, changes record.ChangeSet) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanChangeWithdrawal(items, changes) })
}

// ResetBaselines removes some shots' baselines and seals.
func (s DecisionService) ResetBaselines(ctx context.Context, names []shot.Name) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanReset(names) })
}

// ResetVariant removes every baseline of a variant.
func (s DecisionService) ResetVariant(ctx context.Context, variant shot.Variant) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanVariantReset(variant) })
}

// PromoteVariant copies one variant's baselines to another.
func (s DecisionService) PromoteVariant(ctx context.Context, from, to shot.Variant) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanPromotion(from, to) })
}

// RestoreVersion makes an earlier version a shot's baseline.
func (s DecisionService) RestoreVersion(ctx context.Context, name shot.Name, version baseline.Version) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanRestore(name, version) })
}

// RestoreSealed reverses whatever made a shot's baseline stale.
func (s DecisionService) RestoreSealed(ctx context.Context, name shot.Name) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanSealedRestore(name) })
}

// ResolveConflict keeps one side of a shot's merge conflict, and stages it in git.
func (s DecisionService) ResolveConflict(ctx context.Context, name shot.Name, side baseline.Side) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanResolution(name, side) })
}

// EditMask adds, changes or removes an ignore region.
func (s DecisionService) EditMask(ctx context.Context, edit baseline.MaskEdit) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanMaskEdit(edit) })
}

// SaveSettings writes an edit to redline.yaml.
func (s DecisionService) SaveSettings(ctx context.Context, edit config.SettingsEdit) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanConfigEdit(edit.EditConfig) })
}

// SaveAssertions replaces the statements under a pattern that covers the shot name. It calls no model.
func (s DecisionService) SaveAssertions(ctx context.Context, name shot.Name, assertions config.Assertions) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanAssertionsEdit(name, assertions) })
}

// SaveDefaultSite writes a site to redline.yaml, unless that names one already.
func (s DecisionService) SaveDefaultSite(ctx context.Context, target source.Target) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) {
		return p.PlanDefaultSite(target.URL, target.Directory)
	})
}

// UndoDecision reverses the last decision.
func (s DecisionService) UndoDecision(ctx context.Context) (decision.Outcome, error) {
	return s.applyDecision(ctx, (*decision.Planner).PlanUndo)
}

// RedoDecision reverses the last undo.
func (s DecisionService) RedoDecision(ctx context.Context) (decision.Outcome, error) {
	return s.applyDecision(ctx, (*decision.Planner).PlanRedo)
}

// SkipUndo takes the last decision off the undo stack without reversing it.
func (s DecisionService) SkipUndo(ctx context.Context) (decision.Outcome, error) {
	return s.applyDecision(ctx, (*decision.Planner).PlanUndoSkip)
}

// PeekStacks returns the decisions that an undo and a redo would reverse. An ID of 0 means none.
func (s DecisionService) PeekStacks() (undo, redo record.Decision, err error) {
	err = s.project.Store.View(func(tx *store.Tx) {
		undo = tx.PeekUndo()
		redo = tx.PeekRedo()
	})
	return undo, redo, err
}

// ListDecisions returns up to limit decisions, newest first; all if limit is 0.
func (s DecisionService) ListDecisions(limit int) (decisions []record.Decision, err error) {
	err = s.project.Store.View(func(tx *store.Tx) { decisions = tx.ListDecisions(limit) })
	return decisions, err
}
