package review

import (
	"context"

	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/project"
	"redline/internal/trust"
)

// RepositoryService works with the project's git repository. Outside one, its methods return git.ErrNoRepository.
type RepositoryService struct{ project *project.Project }

// LoadPendingCommit returns the baselines, seals and settings that have changed since the last commit.
func (s RepositoryService) LoadPendingCommit(ctx context.Context) (baseline.PendingCommit, error) {
	// With a stale index git hashes every file, so it runs after the lock is released. CommitPending
	// detects a decision that was made meanwhile.
	baselines, err := baseline.WithReadLock(ctx, s.project, nil, func(set *baseline.Set) (*baseline.Set, error) { return set, nil })
	if err != nil {
		return baseline.PendingCommit{}, err
	}
	return baselines.LoadPendingCommit()
}

// CommitPending commits those files.
func (s RepositoryService) CommitPending(ctx context.Context, pending baseline.PendingCommit) error {
	s.project.OpenGit(ctx).RefreshIndex()
	// The read lock lets a hook run a check, and keeps a decision from being half committed.
	return s.project.Store.WithReadLock(func() error {
		baselines, err := baseline.OpenSet(ctx, s.project, nil)
		if err != nil {
			return err
		}
		return baselines.CommitPending(pending)
	})
}

// refreshIndexIfPinned precedes a decision's write lock, under which pin: head has git read the working tree.
func refreshIndexIfPinned(ctx context.Context, p *project.Project) {
	// The decision reports invalid settings.
	projectConfig, _ := p.LoadConfig()
	if settings, _ := projectConfig.ResolveSettings(""); settings.Pin == config.PinHead {
		p.OpenGit(ctx).RefreshIndex()
	}
}

// InitRepository makes the project's root a git repository.
func (s RepositoryService) InitRepository(ctx context.Context) error {
	return s.project.OpenGit(ctx).Init()
}

// FindMainBranch returns the branch that work is probably merged into, or "".
func (s RepositoryService) FindMainBranch(ctx context.Context) (string, error) {
	repo := s.project.OpenGit(ctx)
	if _, err := repo.FindTopLevel(); err != nil {
		return "", err
	}
	return repo.FindMainBranch(), nil
}

// ListDownloadRequests returns what the user must trust before old baselines are downloaded.
func (s RepositoryService) ListDownloadRequests(ctx context.Context) []trust.Request {
	return s.project.OpenGit(ctx).Remotes().ListDownloadRequests()
}

// ReadCommitTitle returns the subject line of commit, or "" if the repository lacks it.
func (s RepositoryService) ReadCommitTitle(ctx context.Context, commit string) string {
	return s.project.OpenGit(ctx).ReadCommitTitle(commit)
}
