package review

import (
	"context"

	"redline/internal/decision"
	"redline/internal/project"
	"redline/internal/record"
)

// CommentService reads comments. DecisionService writes them, so that undo covers them.
type CommentService struct{ project *project.Project }

// ListComments returns the comments of every review, oldest first.
func (s CommentService) ListComments() ([]record.Comment, error) {
	return s.project.Store.ListComments()
}

// SaveComment adds a comment, or replaces the one with its ID.
func (s DecisionService) SaveComment(ctx context.Context, comment record.Comment) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanComment(comment) })
}

// DeleteComment removes the comment id.
func (s DecisionService) DeleteComment(ctx context.Context, id record.CommentID) (decision.Outcome, error) {
	return s.applyDecision(ctx, func(p *decision.Planner) (*decision.Plan, error) { return p.PlanCommentDeletion(id) })
}
