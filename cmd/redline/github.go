package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"redline/internal/github"
	"redline/internal/pullrequest"
	"redline/internal/queue"
	"redline/internal/review"
)

// commentTimeout keeps a server that stalls from holding up a job.
const commentTimeout = 5 * time.Minute

// updatePullRequestComment posts run on the pull request target, a number or a URL, or for "" on that of the
// workflow. It returns the pull request's URL, or "" if the workflow runs for none.
func updatePullRequestComment(ctx context.Context, service *review.Service, target string, run queue.Report) (string, error) {
	if target == "" {
		ref := os.Getenv("GITHUB_REF")
		rest, isPullRequest := strings.CutPrefix(ref, "refs/pull/")
		if ref == "" {
			return "", errors.New("outside GitHub Actions, --github needs --pull-request")
		} else if !isPullRequest {
			return "", nil
		}
		target, _, _ = strings.Cut(rest, "/")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, commentTimeout, fmt.Errorf("GitHub did not finish within %v", commentTimeout))
	defer cancel()
	address, err := resolvePullRequest(ctx, service, target)
	if err != nil {
		return "", err
	}
	client, err := github.Connect(ctx, address.Repository.Host)
	if errors.Is(err, github.ErrNoToken) {
		return "", fmt.Errorf("%w; set GITHUB_TOKEN, or run `gh auth login`", err)
	} else if err != nil {
		return "", err
	}
	err = pullrequest.NewService(service, client).UpdateComment(ctx, address, run)
	if errors.Is(err, github.ErrForbidden) {
		err = fmt.Errorf("%w; the job needs the permission `pull-requests: write`, which one for a fork never has", err)
	}
	return address.URL(), err
}

// resolvePullRequest looks a number up in the workflow's repository, or else in that of the git remote.
func resolvePullRequest(ctx context.Context, service *review.Service, target string) (github.Address, error) {
	if _, err := strconv.Atoi(target); err != nil {
		return github.ParseAddress(target)
	}
	repositoryURL := os.Getenv("GITHUB_SERVER_URL") + "/" + os.Getenv("GITHUB_REPOSITORY")
	if os.Getenv("GITHUB_REPOSITORY") == "" {
		repositories, err := pullrequest.ListRepositories(ctx, service.Project)
		if err != nil {
			return github.Address{}, err
		}
		repositoryURL = repositories[0].URL()
	}
	return github.ParseAddress(repositoryURL + "/pull/" + target)
}
