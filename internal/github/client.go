package github

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v93/github"

	"redline/internal/git"
)

// responseTimeout limits the wait for a response's headers. A download's body may take longer.
const responseTimeout = time.Minute

// Client calls the API of one host as one user. Its methods may be called from any goroutine.
type Client struct {
	Host Host
	// Login is the user that the token belongs to.
	Login string

	api   *gogithub.Client
	token Token
}

// NewClient returns a client once host has accepted token.
func NewClient(ctx context.Context, host Host, token Token) (*Client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = responseTimeout
	restURL, _ := host.getAPIURLs()
	api, err := gogithub.NewClient(
		gogithub.WithURLs(&restURL, &restURL),
		gogithub.WithUserAgent("Redline"),
		gogithub.WithHTTPClient(&http.Client{Transport: authTransport{base: transport, token: token}, CheckRedirect: checkRedirect}),
	)
	if err != nil {
		return nil, err
	}
	client := &Client{Host: host, api: api, token: token}
	viewer, err := runQuery[struct{ Viewer actor }](ctx, client, `query Viewer { viewer { login } }`, variables{})
	if err != nil {
		return nil, err
	}
	client.Login = viewer.Viewer.Login
	return client, nil
}

// authTransport adds the token to the client's own requests, and to no redirect, whatever its target.
type authTransport struct {
	base  http.RoundTripper
	token Token
}

func (t authTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Response == nil {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+string(t.token))
	}
	return t.base.RoundTrip(request)
}

// checkRedirect lets only downloads follow a redirect, so that no review is sent to another address.
func checkRedirect(_ *http.Request, previous []*http.Request) error {
	const maxRedirectCount = 5
	if !strings.HasSuffix(previous[0].URL.Path, artifactPathSuffix) || len(previous) > maxRedirectCount {
		return errors.New("it redirects to another address")
	}
	return nil
}

// ListGitSettings returns the settings with which git and Git LFS send the token to the client's host, and nowhere else.
func (c *Client) ListGitSettings() []git.Setting {
	prefix := "http." + string(c.Host) + "/."
	credentials := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + string(c.token)))
	return []git.Setting{
		// The empty value clears a header from a configuration file, such as that of actions/checkout.
		{Key: prefix + "extraHeader", Value: ""},
		{Key: prefix + "extraHeader", Value: "Authorization: Basic " + credentials},
		// After a redirect, git would send the header to the new host.
		{Key: prefix + "followRedirects", Value: "false"},
		// A refused token must not open a helper's login window.
		{Key: "credential." + string(c.Host) + ".helper", Value: ""},
	}
}
