// Package release runs a checkout of a site with the project's own up and down commands.
package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"
)

const (
	// upTimeout allows for installing and building, and downTimeout for stopping containers.
	upTimeout, downTimeout = 20 * time.Minute, 2 * time.Minute
	// detachedStartTimeout is how long a server has to answer once the command that detached it has ended.
	detachedStartTimeout = 2 * time.Minute
	// portReleaseTimeout is how long a stopped server may keep its port.
	portReleaseTimeout = 10 * time.Second
	pollInterval       = 50 * time.Millisecond
)

// Site is a checkout, and how to run it.
type Site struct {
	Dir string
	// Up may keep running or end. With no Address it only builds, and is waited for. Either command may be "".
	Up, Down string
	Address  *url.URL
}

// RunWith starts the site, calls work once it responds, and always stops it afterwards.
func (s Site) RunWith(ctx context.Context, work func() error) (err error) {
	// Another server at that address would be captured instead of the checkout.
	if s.isListening() {
		return fmt.Errorf("something already answers at %s; stop it, so that each release can have that address", s.Address.Host)
	}
	up, err := startProcess("up", s.Up, s.Dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.stopSite(up)) }()
	if err := s.waitUntilReady(ctx, up); err != nil {
		return err
	}
	return work()
}

func (s Site) waitUntilReady(ctx context.Context, up *process) error {
	ctx, cancel := context.WithTimeoutCause(ctx, upTimeout, errUpTimeout)
	defer cancel()
	var detachedTimeout <-chan time.Time
	for exited := up.exited; s.Address == nil || !s.isResponding(ctx); {
		select {
		case <-exited:
			if up.err != nil {
				return up.newError("failed: " + up.err.Error())
			}
			if s.Address == nil {
				return nil
			}
			exited = nil
			detachedTimeout = time.After(detachedStartTimeout)
		case <-detachedTimeout:
			return up.newError("ended, and nothing answers at " + s.Address.Host)
		case <-ctx.Done():
			if errors.Is(context.Cause(ctx), errUpTimeout) {
				return up.newError(fmt.Sprintf("did not have the site ready in %.0f minutes", upTimeout.Minutes()))
			}
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	return nil
}

var errUpTimeout = errors.New("the up command timed out")

// isResponding waits for HTTP, because a container's port opens before the server in it has started.
func (s Site) isResponding(ctx context.Context) bool {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.Address.String(), nil) // the address is parsed already
	request.Close = true
	client := http.Client{Timeout: time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	_ = response.Body.Close()
	return response.StatusCode < http.StatusBadGateway
}

func (s Site) isListening() bool {
	if s.Address == nil {
		return false
	}
	connection, err := net.DialTimeout("tcp", net.JoinHostPort(s.Address.Hostname(), cmp.Or(s.Address.Port(), s.Address.Scheme)), time.Second)
	if err == nil {
		_ = connection.Close()
	}
	return err == nil
}

// stopSite takes no context, because it must also run after Ctrl-C.
func (s Site) stopSite(up *process) error {
	down, err := startProcess("down", s.Down, s.Dir)
	if err == nil {
		select {
		case <-down.exited:
			if down.err != nil {
				err = down.newError("failed: " + down.err.Error())
			}
		case <-time.After(downTimeout):
			err = down.newError(fmt.Sprintf("did not end in %.0f minutes", downTimeout.Minutes()))
		}
		down.killTree()
	}
	up.killTree()
	for deadline := time.Now().Add(portReleaseTimeout); err == nil && s.isListening(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return fmt.Errorf("the site still answers at %s; it needs a down command that stops it", s.Address.Host)
		}
	}
	return err
}
