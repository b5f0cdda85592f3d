package state

import (
	"context"
	"errors"

	"redline/internal/advisor"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/format"
	"redline/internal/llm"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/ui/task"
)

// Advisor sends on-demand requests to the language model: explanations and assertion checks.
type Advisor struct {
	session     *Session
	queue       *Queue
	list        *ShotList
	runs        *Runs
	decisions   *Decisions
	llmSettings *LLMSettings

	// explanations holds nil for a pending request.
	explanations      map[record.Key]*review.Explanation
	pendingAssertions map[shot.Name]bool
}

func newAdvisor(session *Session, queue *Queue, list *ShotList, runs *Runs, decisions *Decisions, llmSettings *LLMSettings) Advisor {
	return Advisor{
		session: session, queue: queue, list: list, runs: runs, decisions: decisions, llmSettings: llmSettings,
		explanations:      map[record.Key]*review.Explanation{},
		pendingAssertions: map[shot.Name]bool{},
	}
}

// FindExplanation returns the reply to ExplainCurrentShot for item, if any, and whether one is pending.
func (a *Advisor) FindExplanation(item queue.Item) (explanation *review.Explanation, pending bool) {
	explanation, requested := a.explanations[item.Key()]
	return explanation, requested && explanation == nil
}

// CanExplain reports whether the current shot has a change on which the model has given no verdict.
func (a *Advisor) CanExplain() bool {
	return a.list.currentItemSatisfies(func(item queue.Item) bool {
		explanation, pending := a.FindExplanation(item)
		hasOpinion := item.Opinion != nil && item.Opinion.Verdict.IsDecided()
		hasExplanation := explanation != nil && explanation.Verdict.IsDecided()
		return item.IsChangedOrMoved() && !pending && !hasOpinion && !hasExplanation
	})
}

// ExplainCurrentShot asks the model about the current shot. It changes no verdict.
func (a *Advisor) ExplainCurrentShot() {
	item, _ := a.list.CurrentItem()
	service := a.session.service
	a.explanations[item.Key()] = nil
	a.session.emitChange(ChangeShot)
	task.Run(a.session.scope, func(ctx context.Context) (review.Explanation, error) {
		return service.Advice.ExplainItem(ctx, llm.Load, item)
	}, func(explanation review.Explanation, err error) {
		if err != nil {
			delete(a.explanations, item.Key())
			a.session.toasts.ShowError(err)
		} else {
			a.explanations[item.Key()] = &explanation
		}
		a.session.emitChange(ChangeShot)
	})
}

// CanEditAssertions reports whether the current shot is a latest result that has a capture.
func (a *Advisor) CanEditAssertions() bool {
	return a.queue.RunID == 0 && a.list.currentItemSatisfies(func(item queue.Item) bool { return item.Capture.Path != "" })
}

// IsCheckingAssertions reports whether CheckAssertions is pending for name.
func (a *Advisor) IsCheckingAssertions(name shot.Name) bool { return a.pendingAssertions[name] }

// SaveAssertions writes assertions and, if a model is configured, checks them on the shot name.
func (a *Advisor) SaveAssertions(name shot.Name, assertions config.Assertions) {
	a.decisions.submitRequest(decisionRequest{
		write: func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
			return service.SaveAssertions(ctx, name, assertions)
		},
		onRecorded: func(decision.Outcome) {
			if a.llmSettings.IsEnabled() {
				a.CheckAssertions(name)
			}
		},
	})
}

// CheckAssertions has the model check the assertions of the shot name. It does not block decisions.
func (a *Advisor) CheckAssertions(name shot.Name) {
	service := a.session.service
	a.pendingAssertions[name] = true
	a.session.emitChange(ChangeShot)
	task.Run(a.session.scope, func(ctx context.Context) (record.ModelUsage, error) {
		return service.Advice.CheckAssertions(ctx, llm.Load, name)
	}, func(usage record.ModelUsage, err error) {
		delete(a.pendingAssertions, name)
		if err != nil && !errors.Is(err, advisor.ErrNoModel) {
			a.session.toasts.ShowError(err)
		} else if usage.Calls > 0 {
			a.session.toasts.ShowMessage("Checked the assertions of " + a.session.Labels.Label(name) + ": " + format.ModelUsage(usage) + ".")
		}
		a.session.emitChange(ChangeShot)
		a.runs.reloadQueue()
	})
}
