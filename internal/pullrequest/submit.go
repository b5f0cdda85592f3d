package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"redline/internal/git"
	"redline/internal/github"
)

// Submit pushes the submission's commit, and then posts its review, so that the push does not dismiss an
// approval. After a failure it may be called again, and repeats neither. It may return git.ErrPushDenied.
func (s *Service) Submit(ctx context.Context, submission Submission, event github.Event) error {
	pull, err := s.getUnmovedPullRequest(ctx, submission.PullRequest.Address, submission.reviewedCommit)
	if err != nil {
		return err
	}
	commit := submission.commit.ID
	if commit == "" {
		return s.client.PostReview(ctx, pull, pull.HeadCommit, submission.RenderReview(event))
	}
	if pull.HeadCommit != commit {
		if err := s.pushCommit(ctx, pull, submission); err != nil {
			return err
		}
	}
	err = s.waitForHead(ctx, pull, commit)
	if err == nil {
		err = s.client.PostReview(ctx, pull, commit, submission.RenderReview(event))
	}
	if err != nil {
		return fmt.Errorf("the baselines were pushed, but the review may not have been posted: %w", err)
	}
	return nil
}

func (s *Service) pushCommit(ctx context.Context, pull github.PullRequest, submission Submission) error {
	repo := s.openGit(ctx)
	// The ref comes first, because a push can succeed and its reply be lost.
	if err := repo.UpdateRef(getPushedRefName(pull.Address, submission.reviewedCommit), submission.commit.ID); err != nil {
		return err
	}
	err := repo.PushCommit(pull.HeadRepository.CloneURL(), pull.HeadBranch, submission.commit)
	if errors.Is(err, git.ErrNotFastForward) {
		return ErrBranchMoved
	}
	return err
}

// waitForHead waits until GitHub has added a pushed commit to the pull request, which it does in the background.
func (s *Service) waitForHead(ctx context.Context, pull github.PullRequest, commit git.Revision) error {
	const pollInterval, timeout = 500 * time.Millisecond, 30 * time.Second
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errors.New("the pull request does not show the new commit yet; try again"))
	defer cancel()
	for {
		current, err := s.client.GetPullRequest(ctx, pull.Address)
		switch {
		case err != nil || current.HeadCommit == commit:
			return err
		case current.HeadCommit != pull.HeadCommit:
			return errors.New("the branch has changed again; open the pull request again")
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pollInterval):
		}
	}
}
