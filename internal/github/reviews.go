package github

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"

	"redline/internal/git"
)

// Event is the verdict of a review.
type Event string

// The events.
const (
	EventApprove        Event = "APPROVE"
	EventComment        Event = "COMMENT"
	EventRequestChanges Event = "REQUEST_CHANGES"
)

// FileComment is a comment on a whole file of a pull request's diff.
type FileComment struct {
	// Path is from the top of the repository.
	Path string
	Body string
}

// Review is exactly what PostReview posts. NewReview creates it.
type Review struct {
	Event    Event
	Body     string
	Comments []FileComment
}

// reviewMarkerPrefix starts an HTML comment, which GitHub does not display.
const reviewMarkerPrefix = "<!-- redline review "

// NewReview ends body with a digest of the review, by which a later attempt recognises an earlier one.
func NewReview(event Event, body string, comments []FileComment) Review {
	digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", event, body, comments))
	return Review{Event: event, Body: fmt.Sprintf("%s\n%s%x -->", body, reviewMarkerPrefix, digest[:6]), Comments: comments}
}

// getReviewMarker returns the last line of body if NewReview wrote that, or "".
func getReviewMarker(body string) string {
	lastLine := body[strings.LastIndexByte(body, '\n')+1:]
	if !strings.HasPrefix(lastLine, reviewMarkerPrefix) {
		return ""
	}
	return lastLine
}

// ErrOwnDraft is returned if the user has a pending review that Redline did not start. GitHub allows only one.
var ErrOwnDraft = errors.New("you have started another review of this pull request on GitHub; submit or discard it there first")

type reviewNode struct{ ID, State, Body string }

// PostReview posts review on commit. Nobody sees any of it until the last request. It does nothing if that
// is the user's latest review already, so it is safe to call again after any failure.
func (c *Client) PostReview(ctx context.Context, pull PullRequest, commit git.Revision, review Review) error {
	latest, pending, err := c.findOwnReviews(ctx, pull)
	switch {
	case err != nil:
		return err
	case latest.State != "DISMISSED" && getReviewMarker(latest.Body) == getReviewMarker(review.Body):
		return nil
	case pending.ID != "" && getReviewMarker(pending.Body) == "":
		return ErrOwnDraft
	case pending.ID != "":
		const mutation = `mutation DeleteReview($id: ID!) { deletePullRequestReview(input: {pullRequestReviewId: $id}) { clientMutationId } }`
		if err := runMutation(ctx, c, mutation, variables{ID: pending.ID}); err != nil {
			return err
		}
	}
	id, err := c.createPendingReview(ctx, pull, commit, review)
	if err != nil {
		return err
	}
	const mutation = `mutation SubmitReview($id: ID!, $event: PullRequestReviewEvent!, $body: String!) {
		submitPullRequestReview(input: {pullRequestReviewId: $id, event: $event, body: $body}) { clientMutationId } }`
	return runMutation(ctx, c, mutation, variables{ID: id, Event: review.Event, Body: review.Body})
}

// findOwnReviews returns the user's latest submitted review and their pending one. Either may be zero.
func (c *Client) findOwnReviews(ctx context.Context, pull PullRequest) (latest, pending reviewNode, err error) {
	const query = `query OwnReviews($owner: String!, $name: String!, $number: Int!, $author: String!) {
		repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviews(author: $author, last: 100) { nodes { id state body } } } } }`
	values := pull.toVariables()
	values.Author = c.Login
	data, err := runQuery[pullRequestData[struct{ Reviews connection[reviewNode] }]](ctx, c, query, values)
	for _, node := range data.Repository.PullRequest.Reviews.Nodes {
		// A reply to a thread is a review that has only a comment.
		isReply := node.State == "COMMENTED" && node.Body == ""
		if node.State == "PENDING" {
			pending = node
		} else if !isReply {
			latest = node
		}
	}
	return latest, pending, err
}

// createPendingReview adds the comments one by one, because only that mutation can put one on a whole file.
func (c *Client) createPendingReview(ctx context.Context, pull PullRequest, commit git.Revision, review Review) (id string, err error) {
	const startMutation = `mutation StartReview($id: ID!, $commit: GitObjectID!, $body: String!) {
		addPullRequestReview(input: {pullRequestId: $id, commitOID: $commit, body: $body}) { pullRequestReview { id } } }`
	const threadMutation = `mutation AddThread($id: ID!, $path: String!, $body: String!) {
		addPullRequestReviewThread(input: {pullRequestReviewId: $id, path: $path, body: $body, subjectType: FILE}) { thread { id } } }`
	type node struct{ ID string }
	type startData struct {
		AddPullRequestReview struct{ PullRequestReview node }
	}
	type threadData struct{ AddPullRequestReviewThread struct{ Thread node } }

	started, err := runQuery[startData](ctx, c, startMutation, variables{ID: pull.nodeID, Commit: string(commit), Body: review.Body})
	if err != nil {
		return "", err
	}
	id = started.AddPullRequestReview.PullRequestReview.ID
	for _, comment := range review.Comments {
		added, err := runQuery[threadData](ctx, c, threadMutation, variables{ID: id, Path: comment.Path, Body: comment.Body})
		if err != nil {
			return "", err
		}
		if added.AddPullRequestReviewThread.Thread.ID == "" {
			return "", fmt.Errorf("%s did not accept the comment on %s, so the review was not posted", c.Host.Name(), comment.Path)
		}
	}
	return id, nil
}
