package review

import (
	"context"

	"redline/internal/advisor"
	"redline/internal/check"
	"redline/internal/llm"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// AdviceService asks the user's model about one shot. Its methods return advisor.ErrNoModel if there is none.
type AdviceService struct {
	project *project.Project
	queues  *queue.Reader
}

// Explanation is an opinion that the user asked for, and its cost.
type Explanation struct {
	record.Opinion
	Usage record.ModelUsage
}

func (s AdviceService) openAdvisor(ctx context.Context, loadModel llm.Loader, scope record.Scope) (*advisor.Advisor, *advisor.Session, error) {
	snapshot, err := s.project.LoadSnapshot(ctx, nil)
	if err != nil {
		return nil, nil, err
	}
	session, err := advisor.NewSession(ctx, s.project.Store, loadModel)
	if err == nil && !session.HasModel() {
		err = advisor.ErrNoModel
	}
	return advisor.New(snapshot, advisor.Options{Scope: scope, Session: session}), session, err
}

// ExplainItem asks about a result that changed or moved. It changes no verdict.
func (s AdviceService) ExplainItem(ctx context.Context, loadModel llm.Loader, item queue.Item) (Explanation, error) {
	modelAdvisor, session, err := s.openAdvisor(ctx, loadModel, item.Scope)
	if err != nil {
		return Explanation{}, err
	}
	opinion := modelAdvisor.RequestOpinion(item.Result)
	return Explanation{Opinion: *opinion, Usage: session.Usage()}, ctx.Err()
}

// CheckAssertions asks about the assertions of a queued shot, and evaluates that shot again.
func (s AdviceService) CheckAssertions(ctx context.Context, loadModel llm.Loader, name shot.Name) (record.ModelUsage, error) {
	var items []queue.Item
	err := s.project.Store.View(func(tx *store.Tx) { items = queue.FindItems(tx, queue.FindActiveScope(tx), []shot.Name{name}) })
	if err != nil || len(items) == 0 {
		return record.ModelUsage{}, err
	}
	scope, result := items[0].Scope, items[0].WithoutAdvice()
	modelAdvisor, session, err := s.openAdvisor(ctx, loadModel, scope)
	if err != nil {
		return record.ModelUsage{}, err
	}
	result.Assertions, result.AssertionCall = modelAdvisor.CheckAssertions(result)
	if err := ctx.Err(); err != nil {
		return record.ModelUsage{}, err
	}
	return session.Usage(), withRefresher(ctx, s.project, s.queues, func(refresher check.Refresher) error {
		if err := s.project.Store.Update(func(tx *store.Tx) { advisor.StoreAssertions(tx.Queue(scope), result) }); err != nil {
			return err
		}
		return refresher.RefreshShots(ctx, []shot.Name{name}, true)
	})
}
