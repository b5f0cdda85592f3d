// Package pullrequest reviews a project's pull requests on GitHub. It sequences the API, git and review.Service,
// and never changes the project's working tree.
package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"redline/internal/git"
	"redline/internal/github"
	"redline/internal/project"
	"redline/internal/review"
	"redline/internal/shot"
)

// Service is one project's pull requests on one host. Its methods may be called from any goroutine.
type Service struct {
	reviews *review.Service
	client  *github.Client
}

// NewService returns the pull requests of the project of reviews, as client's user sees them.
func NewService(reviews *review.Service, client *github.Client) *Service {
	return &Service{reviews: reviews, client: client}
}

// ErrNoRemote is returned for a project whose remotes cannot be on GitHub.
var ErrNoRemote = errors.New("this project has no git remote on GitHub")

// ListRepositories returns the repositories that the project's remotes name, without contacting any. The
// first is the most likely to have the pull requests.
func ListRepositories(ctx context.Context, p *project.Project) ([]github.Repository, error) {
	remotes := p.OpenGit(ctx).Remotes()
	var repositories []github.Repository
	for _, name := range slices.Concat([]string{"upstream", "origin"}, remotes.ListNames()) {
		repository, err := github.ParseRemoteURL(remotes.ReadURL(name))
		if err == nil && !slices.ContainsFunc(repositories, repository.Equal) {
			repositories = append(repositories, repository)
		}
	}
	if len(repositories) == 0 {
		return nil, ErrNoRemote
	}
	return repositories, nil
}

// openGit returns the project's repository, whose transfers have the token.
func (s *Service) openGit(ctx context.Context) git.Repo {
	return s.reviews.Project.OpenGit(ctx).WithSettings(s.client.ListGitSettings()...)
}

// getRefName returns one of the refs that keep a pull request's commits. They are neither branches nor tags.
func getRefName(address github.Address, name string) string {
	return fmt.Sprintf("refs/redline/pull/%d/%s", address.Number, name)
}

// fetchCommits downloads the base and the head of pull, and reviewedCommit, which may be in neither's history.
func (s *Service) fetchCommits(ctx context.Context, pull github.PullRequest, reviewedCommit git.Revision, onProgress func(git.TransferProgress)) error {
	commitsByName := map[string]git.Revision{"base": pull.BaseCommit, "head": pull.HeadCommit, "reviewed": reviewedCommit}
	request := git.FetchRequest{Remote: pull.Repository.CloneURL(), OnProgress: onProgress}
	for _, name := range slices.Sorted(maps.Keys(commitsByName)) {
		request.Refspecs = append(request.Refspecs, fmt.Sprintf("+%s:%s", commitsByName[name], getRefName(pull.Address, name)))
	}
	if err := s.openGit(ctx).Fetch(request); err != nil {
		return fmt.Errorf("cannot fetch pull request #%d: %w", pull.Number, err)
	}
	return nil
}

// listChangedImages returns the project's images that pull changes, with paths relative to the project.
func (s *Service) listChangedImages(ctx context.Context, pull github.PullRequest, projectPrefix string) ([]git.Change, error) {
	changes, err := s.listChangedFiles(ctx, pull)
	var images []git.Change
	for _, change := range changes {
		if path, isInProject := strings.CutPrefix(change.Path, projectPrefix); isInProject && shot.IsImage(path) {
			images = append(images, git.Change{Path: path, Kind: change.Kind})
		}
	}
	return images, err
}

// listChangedFiles asks git if the API would omit some files.
func (s *Service) listChangedFiles(ctx context.Context, pull github.PullRequest) ([]git.Change, error) {
	if pull.FileCount < github.MaxListedFiles {
		return s.client.ListFiles(ctx, pull)
	}
	if err := s.fetchCommits(ctx, pull, pull.HeadCommit, nil); err != nil {
		return nil, err
	}
	changes, err := s.openGit(ctx).ListBranchChanges(pull.BaseCommit, pull.HeadCommit)
	if err != nil {
		return nil, fmt.Errorf("pull request #%d has more files than GitHub lists, and git needs a clone with its history to list them: %w", pull.Number, err)
	}
	return changes, nil
}
