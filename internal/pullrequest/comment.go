package pullrequest

import (
	"context"
	"slices"

	"redline/internal/baseline"
	"redline/internal/git"
	"redline/internal/github"
	"redline/internal/queue"
	"redline/internal/report"
)

// UpdateComment makes the project's one comment on the pull request at address describe run.
func (s *Service) UpdateComment(ctx context.Context, address github.Address, run queue.Report) error {
	pull, err := s.client.GetPullRequest(ctx, address)
	if err != nil {
		return err
	}
	prefix := s.openGit(ctx).ReadPrefix()
	images, err := s.listChangedImages(ctx, pull, prefix)
	if err != nil {
		return err
	}
	baselines, err := baseline.OpenSet(ctx, s.reviews.Project, nil)
	if err != nil {
		return err
	}
	images = slices.DeleteFunc(images, func(change git.Change) bool {
		kind, _ := baselines.ClassifyFile(change.Path)
		return kind != baseline.FileBaseline
	})
	// Each project of a repository has its own comment.
	return s.client.UpsertComment(ctx, pull, prefix, report.RenderPullRequestComment(run, images))
}
