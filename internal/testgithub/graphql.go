package testgithub

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"redline/internal/github"
)

// operation is a GraphQL request. The server answers by its name, and validateExchanges checks that the
// answer has exactly the selected fields.
type operation struct {
	name      string
	Query     string
	Variables struct {
		Owner, Name, Cursor, ID, Commit, Path, Body string
		Number                                      int
		Event                                       github.Event
	}
}

func parseOperation(body []byte) (parsed operation) {
	_ = json.Unmarshal(body, &parsed) // no operation has the empty name
	if words := strings.FieldsFunc(parsed.Query, func(r rune) bool { return r == ' ' || r == '(' }); len(words) > 1 {
		parsed.name = words[1]
	}
	return parsed
}

var errNotFound = errors.New("could not resolve to a node")

func (s *Server) serveGraphQL(writer http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	parsed := parseOperation(body)
	resolve := s.resolveQuery
	if strings.HasPrefix(parsed.Query, "mutation") {
		resolve = s.resolveMutation
	}
	data, err := resolve(parsed)
	switch {
	case errors.Is(err, errNotFound):
		writeJSON(writer, http.StatusOK, object{"errors": []object{{"type": "NOT_FOUND", "message": err.Error()}}})
	case err != nil:
		writeJSON(writer, http.StatusOK, object{"errors": []object{{"type": "UNPROCESSABLE", "message": err.Error()}}})
	default:
		writeJSON(writer, http.StatusOK, object{"data": data})
	}
}

// selectPage returns the connection with the pageSize elements at cursor.
func selectPage[T any](elements []T, cursor string, pageSize int, describe func(T) object) object {
	start, _ := strconv.Atoi(cursor)
	end := min(start+pageSize, len(elements))
	nodes := []object{}
	for _, element := range elements[start:end] {
		nodes = append(nodes, describe(element))
	}
	return object{"nodes": nodes, "pageInfo": object{"hasNextPage": end < len(elements), "endCursor": strconv.Itoa(end)}}
}

func (s *Server) resolveQuery(query operation) (object, error) {
	values := query.Variables
	open := slices.DeleteFunc(slices.Clone(s.pulls), func(pull *PullRequest) bool { return pull.IsClosed })
	slices.Reverse(open)
	switch {
	case query.name == "Viewer":
		return object{"viewer": object{"login": Login}}, nil
	case query.name == "RequestedReviews":
		requested := slices.DeleteFunc(open, func(pull *PullRequest) bool { return !pull.AwaitsUser })
		return object{"search": selectPage(requested, values.Cursor, 100, func(pull *PullRequest) object { return object{"number": pull.Number} })}, nil
	case values.Owner+"/"+values.Name != RepositoryName || values.Number > len(s.pulls):
		return nil, errNotFound
	case query.name == "OpenPullRequests":
		return object{"repository": object{"pullRequests": selectPage(open, values.Cursor, 25, s.describePullRequest)}}, nil
	}
	fields, err := s.resolvePullRequestQuery(query, s.pulls[values.Number-1])
	return object{"repository": object{"pullRequest": fields}}, err
}

func (s *Server) resolvePullRequestQuery(query operation, pull *PullRequest) (object, error) {
	cursor := query.Variables.Cursor
	switch query.name {
	case "PullRequest":
		return s.describePullRequest(pull), nil
	case "Files":
		return object{"page": selectPage(s.listVisibleFiles(pull), cursor, 100, func(file object) object { return file })}, nil
	case "Comments":
		return object{"page": selectPage(pull.Comments, cursor, 100, func(comment *Comment) object {
			return object{"id": comment.ID, "body": comment.Body, "viewerDidAuthor": comment.IsOwn}
		})}, nil
	case "OwnReviews":
		page := selectPage(pull.Reviews, "", 100, func(review *Review) object {
			return object{"id": review.ID, "state": review.State, "body": review.Body}
		})
		return object{"reviews": object{"nodes": page["nodes"]}}, nil
	}
	return nil, fmt.Errorf("there is no query %q", query.name)
}

var emptyPayload = object{"clientMutationId": nil}

func (s *Server) resolveMutation(mutation operation) (object, error) {
	values := mutation.Variables
	if len([]rune(values.Body)) > 65_536 {
		return nil, errors.New("the body is too long")
	}
	for _, pull := range s.pulls {
		if pull.getNodeID() == values.ID {
			return s.mutatePullRequest(mutation, pull)
		}
		if pending := pull.findPendingReview(); pending != nil && pending.ID == values.ID {
			return s.mutateReview(mutation, pull, pending)
		}
		for _, comment := range pull.Comments {
			if comment.ID == values.ID && comment.IsOwn && mutation.name == "UpdateComment" {
				comment.Body = values.Body
				return object{"updateIssueComment": emptyPayload}, nil
			}
		}
	}
	return nil, errNotFound
}

func (s *Server) mutatePullRequest(mutation operation, pull *PullRequest) (object, error) {
	values := mutation.Variables
	id := fmt.Sprint("N_", s.allocateID())
	switch {
	case mutation.name == "AddComment":
		pull.Comments = append(pull.Comments, &Comment{ID: id, Body: values.Body, IsOwn: true})
		return object{"addComment": emptyPayload}, nil
	case pull.findPendingReview() != nil:
		return nil, errors.New("a user can have only one pending review")
	}
	pull.Reviews = append(pull.Reviews, &Review{ID: id, State: "PENDING", Commit: values.Commit, Review: github.Review{Body: values.Body}})
	return object{"addPullRequestReview": object{"pullRequestReview": object{"id": id}}}, nil
}

func (s *Server) mutateReview(mutation operation, pull *PullRequest, pending *Review) (object, error) {
	values := mutation.Variables
	switch mutation.name {
	case "DeleteReview":
		pull.Reviews = slices.DeleteFunc(pull.Reviews, func(review *Review) bool { return review == pending })
		return object{"deletePullRequestReview": emptyPayload}, nil
	case "AddThread":
		if !slices.ContainsFunc(s.listVisibleFiles(pull), func(file object) bool { return file["path"] == values.Path }) {
			return nil, fmt.Errorf("%s is not in the diff", values.Path)
		}
		pending.Comments = append(pending.Comments, github.FileComment{Path: values.Path, Body: values.Body})
		return object{"addPullRequestReviewThread": object{"thread": object{"id": fmt.Sprint("N_", s.allocateID())}}}, nil
	}
	if pull.IsOwn && values.Event != github.EventComment {
		return nil, errors.New("an author can only comment")
	}
	states := map[github.Event]string{github.EventApprove: "APPROVED", github.EventComment: "COMMENTED", github.EventRequestChanges: "CHANGES_REQUESTED"}
	pending.State = states[values.Event]
	pending.Event = values.Event
	pending.Body = values.Body
	return object{"submitPullRequestReview": emptyPayload}, nil
}
