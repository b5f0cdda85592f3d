// Package github is the adapter for GitHub and GitHub Enterprise: pull requests, their reviews, and the
// artifacts of GitHub Actions.
package github

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// Host is the origin of a server's web pages, such as "https://github.com".
type Host string

// PublicHost is github.com.
const PublicHost Host = "https://github.com"

// ParseHost accepts a host name or any URL on that host. Only a loopback address keeps the scheme http.
func ParseHost(text string) (Host, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	parsed, err := url.Parse(strings.ToLower(text))
	if err != nil || parsed.Hostname() == "" {
		return "", errors.New("the address has no host name")
	}
	ip, _ := netip.ParseAddr(parsed.Hostname())
	switch {
	case parsed.Hostname() == "www.github.com", parsed.Hostname() == "ssh.github.com":
		return PublicHost, nil
	case parsed.Scheme == "http" && ip.IsLoopback():
		return Host("http://" + parsed.Host), nil
	case parsed.Scheme == "https":
		return Host("https://" + strings.TrimSuffix(parsed.Host, ":443")), nil
	}
	// The port of another protocol is not that of the API.
	return Host("https://" + strings.TrimSuffix(parsed.Host, ":"+parsed.Port())), nil
}

// Name returns the host without its scheme.
func (h Host) Name() string {
	_, name, _ := strings.Cut(string(h), "://")
	return name
}

// getAPIURLs returns the base of the REST API, and the GraphQL endpoint. They have the same origin.
func (h Host) getAPIURLs() (restURL, graphqlURL string) {
	if h == PublicHost || strings.HasSuffix(string(h), ".ghe.com") {
		return "https://api." + h.Name() + "/", "https://api." + h.Name() + "/graphql"
	}
	return string(h) + "/api/v3/", string(h) + "/api/graphql"
}

// Repository identifies a repository on a host.
type Repository struct {
	Host        Host
	Owner, Name string
}

// NewRepository returns the repository whose fullName is OWNER/NAME.
func NewRepository(host Host, fullName string) (Repository, error) {
	owner, name, _ := strings.Cut(fullName, "/")
	if !isValidName(owner) || !isValidName(name) {
		return Repository{}, fmt.Errorf("%q is not a repository's OWNER/NAME", fullName)
	}
	return Repository{Host: host, Owner: owner, Name: name}, nil
}

func isValidName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	return strings.Trim(name, ".") != "" && strings.Trim(name, allowed) == ""
}

// ParseRemoteURL reads the URL of a git remote: HTTPS, SSH, or USER@HOST:PATH.
func ParseRemoteURL(remote string) (Repository, error) {
	if authority, path, isSCP := strings.Cut(remote, ":"); isSCP && !strings.HasPrefix(path, "//") && !isDriveLetter(authority) {
		remote = "ssh://" + authority + "/" + path
	}
	host, path, err := splitURL(remote)
	if err != nil {
		return Repository{}, err
	}
	return NewRepository(host, strings.TrimSuffix(path, ".git"))
}

func isDriveLetter(text string) bool { return len(text) == 1 }

// splitURL returns path without its outer slashes. Its errors omit address, which may hold a password.
func splitURL(address string) (host Host, path string, err error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return "", "", errors.New("the address is not a URL")
	}
	host, err = ParseHost(address)
	return host, strings.Trim(parsed.Path, "/"), err
}

// FullName returns OWNER/NAME.
func (r Repository) FullName() string { return r.Owner + "/" + r.Name }

// URL returns the address of the repository's page.
func (r Repository) URL() string { return string(r.Host) + "/" + r.FullName() }

// CloneURL returns the address for git.
func (r Repository) CloneURL() string { return r.URL() + ".git" }

// Equal ignores case, as GitHub does.
func (r Repository) Equal(other Repository) bool { return strings.EqualFold(r.URL(), other.URL()) }

// Address identifies a pull request.
type Address struct {
	Repository Repository
	Number     int
}

// ParseAddress reads the URL of a pull request, or of any of its tabs.
func ParseAddress(text string) (Address, error) {
	errInvalid := errors.New("that is not the address of a pull request, such as https://github.com/acme/shop/pull/12")
	host, path, err := splitURL(strings.TrimSpace(text))
	segments := strings.Split(path, "/")
	if err != nil || len(segments) < 4 || segments[2] != "pull" {
		return Address{}, errInvalid
	}
	repository, nameErr := NewRepository(host, segments[0]+"/"+segments[1])
	number, numberErr := strconv.ParseInt(segments[3], 10, 32)
	if nameErr != nil || numberErr != nil || number < 1 {
		return Address{}, errInvalid
	}
	return Address{Repository: repository, Number: int(number)}, nil
}

// URL returns the address of the pull request's page.
func (a Address) URL() string { return fmt.Sprintf("%s/pull/%d", a.Repository.URL(), a.Number) }
