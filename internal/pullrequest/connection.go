package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"redline/internal/github"
	"redline/internal/review"
	"redline/internal/trust"
)

// ErrNotConnected is returned until the user has connected the project to a host.
var ErrNotConnected = errors.New("this project is not connected to")

// Connector contacts only the hosts that the user has connected one project to. Its methods may be called
// from any goroutine.
type Connector struct {
	reviews *review.Service
	// unsavedClient has a pasted token that the keychain did not take.
	unsavedClient atomic.Pointer[github.Client]
}

// NewConnector contacts nothing.
func NewConnector(reviews *review.Service) *Connector { return &Connector{reviews: reviews} }

func listTrustRequests(host github.Host) []trust.Request {
	return []trust.Request{{Action: "Review pull requests on", Target: string(host)}}
}

// OpenService looks for a token afresh, since the last one may have expired.
func (c *Connector) OpenService(ctx context.Context, host github.Host) (*Service, error) {
	if len(trust.ListUngranted(c.reviews.Project.Root, listTrustRequests(host))) > 0 {
		return nil, fmt.Errorf("%w %s", ErrNotConnected, host.Name())
	}
	if client := c.unsavedClient.Load(); client != nil && client.Host == host {
		return NewService(c.reviews, client), nil
	}
	client, err := github.Connect(ctx, host)
	if err != nil {
		return nil, err
	}
	return NewService(c.reviews, client), nil
}

// Connect checks pastedToken or, for "", looks for one, and then lets OpenService contact host. With a
// keychainErr, pastedToken lasts only as long as c.
func (c *Connector) Connect(ctx context.Context, host github.Host, pastedToken string) (keychainErr, err error) {
	c.unsavedClient.Store(nil)
	if pastedToken == "" {
		_, err = github.Connect(ctx, host)
	} else {
		keychainErr, err = c.keepToken(ctx, host, pastedToken)
	}
	if err != nil {
		return nil, err
	}
	return keychainErr, trust.GrantRequests(c.reviews.Project.Root, listTrustRequests(host))
}

func (c *Connector) keepToken(ctx context.Context, host github.Host, token string) (keychainErr, err error) {
	client, err := github.ConnectWithToken(ctx, host, token)
	if err != nil {
		return nil, err
	}
	if keychainErr = client.SaveToken(ctx); keychainErr != nil {
		c.unsavedClient.Store(client)
	}
	return keychainErr, nil
}

// Disconnect reverses Connect, and deletes the host's pasted token.
func (c *Connector) Disconnect(ctx context.Context, host github.Host) error {
	c.unsavedClient.Store(nil)
	return errors.Join(trust.RevokeRequests(c.reviews.Project.Root, listTrustRequests(host)), github.DeleteSavedToken(ctx, host))
}

// NeedsToken reports whether err would end if the user pasted a token.
func NeedsToken(err error) bool {
	return errors.Is(err, github.ErrNoToken) || errors.Is(err, github.ErrTokenRefused)
}

// NeedsConnection reports whether err would end if the user connected.
func NeedsConnection(err error) bool { return errors.Is(err, ErrNotConnected) || NeedsToken(err) }

// FindProject returns the first of directories whose project has a remote for repository. It contacts nothing.
func FindProject(ctx context.Context, directories []string, repository github.Repository) (*review.Service, error) {
	for _, directory := range directories {
		reviews, err := review.Open(directory)
		if err != nil {
			continue // a recent project may have been deleted
		}
		if repositories, _ := ListRepositories(ctx, reviews.Project); slices.ContainsFunc(repositories, repository.Equal) {
			return reviews, nil
		}
	}
	return nil, fmt.Errorf("no recent project is a copy of %s; open its folder, or clone %s", repository.FullName(), repository.CloneURL())
}
