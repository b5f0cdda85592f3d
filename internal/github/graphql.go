package github

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// variables holds every parameter of this package's operations. Each sets only those that it declares.
type variables struct {
	Owner  string `json:"owner,omitempty"`
	Name   string `json:"name,omitempty"`
	Number int    `json:"number,omitempty"`
	Cursor string `json:"cursor,omitempty"`
	Search string `json:"search,omitempty"`
	Author string `json:"author,omitempty"`
	ID     string `json:"id,omitempty"`
	Commit string `json:"commit,omitempty"`
	Path   string `json:"path,omitempty"`
	Body   string `json:"body,omitempty"`
	Event  Event  `json:"event,omitempty"`
}

func (a Address) toVariables() variables {
	return variables{Owner: a.Repository.Owner, Name: a.Repository.Name, Number: a.Number}
}

// queryError is an element of a GraphQL response's errors, which come with the status 200.
type queryError struct {
	Type, Message string
	rateResetTime time.Time
}

func (e queryError) Error() string { return e.Message }

// runQuery sends one GraphQL operation, and decodes its data.
func runQuery[Data any](ctx context.Context, c *Client, query string, values variables) (Data, error) {
	var reply struct {
		Data   Data
		Errors []queryError
	}
	_, endpoint := c.Host.getAPIURLs()
	request, err := c.api.NewRequest(ctx, http.MethodPost, endpoint, struct {
		Query     string    `json:"query"`
		Variables variables `json:"variables"`
	}{query, values})
	if err != nil {
		return reply.Data, err
	}
	response, err := c.api.Do(request, &reply)
	if err == nil && len(reply.Errors) > 0 {
		reply.Errors[0].rateResetTime = response.Rate.Reset.Time
		err = reply.Errors[0]
	}
	return reply.Data, c.translateError(ctx, err)
}

// runMutation is runQuery for an operation whose data is not needed.
func runMutation(ctx context.Context, c *Client, mutation string, values variables) error {
	_, err := runQuery[struct{}](ctx, c, mutation, values)
	return err
}

// connection is one page of a list.
type connection[Node any] struct {
	Nodes    []Node
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

const pageInfoFields = `pageInfo { hasNextPage endCursor }`

// maxPageCount ends a list whose server never does.
const maxPageCount = 400

// listNodes returns the nodes of every page. query declares $cursor.
func listNodes[Data, Node any](ctx context.Context, c *Client, query string, values variables, selectPage func(Data) connection[Node]) ([]Node, error) {
	var nodes []Node
	for range maxPageCount {
		data, err := runQuery[Data](ctx, c, query, values)
		if err != nil {
			return nil, err
		}
		page := selectPage(data)
		nodes = append(nodes, page.Nodes...)
		if !page.PageInfo.HasNextPage {
			return nodes, nil
		}
		values.Cursor = page.PageInfo.EndCursor
	}
	return nil, errors.New(c.Host.Name() + " sent a list of more than 400 pages")
}

// pullRequestData is the data of a query on one pull request.
type pullRequestData[Fields any] struct {
	Repository struct{ PullRequest Fields }
}

// listPullRequestNodes is listNodes for one list of a pull request. selection gives that list the alias page.
func listPullRequestNodes[Node any](ctx context.Context, c *Client, operation, selection string, address Address) ([]Node, error) {
	type data = pullRequestData[struct{ Page connection[Node] }]
	query := `query ` + operation + `($owner: String!, $name: String!, $number: Int!, $cursor: String) {
		repository(owner: $owner, name: $name) { pullRequest(number: $number) { ` + selection + ` } } }`
	return listNodes(ctx, c, query, address.toVariables(), func(reply data) connection[Node] { return reply.Repository.PullRequest.Page })
}

type actor struct{ Login string }
