package github

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
)

// UpsertComment replaces the text of the user's comment on pull that has key, or adds that comment.
func (c *Client) UpsertComment(ctx context.Context, pull PullRequest, key, text string) error {
	const selection = `page: comments(first: 100, after: $cursor) { ` + pageInfoFields + ` nodes { id body viewerDidAuthor } }`
	const updateMutation = `mutation UpdateComment($id: ID!, $body: String!) { updateIssueComment(input: {id: $id, body: $body}) { clientMutationId } }`
	const addMutation = `mutation AddComment($id: ID!, $body: String!) { addComment(input: {subjectId: $id, body: $body}) { clientMutationId } }`
	type node struct {
		ID, Body        string
		ViewerDidAuthor bool
	}
	comments, err := listPullRequestNodes[node](ctx, c, "Comments", selection, pull.Address)
	if err != nil {
		return err
	}
	digest := sha256.Sum256([]byte(key))
	marker := fmt.Sprintf("<!-- redline report %x -->", digest[:6])
	body := marker + "\n" + text
	for _, comment := range comments {
		if comment.ViewerDidAuthor && strings.HasPrefix(comment.Body, marker) {
			return runMutation(ctx, c, updateMutation, variables{ID: comment.ID, Body: body})
		}
	}
	return runMutation(ctx, c, addMutation, variables{ID: pull.nodeID, Body: body})
}
