//go:build !windows

package release

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain lets an up command run the test binary as a file server for its working directory.
func TestMain(m *testing.M) {
	if address := os.Getenv("SERVE_AT"); address != "" {
		panic(http.ListenAndServe(address, http.FileServer(http.Dir("."))))
	}
	os.Exit(m.Run())
}

// newSite returns a site whose up command can call the shell function "serve".
func newSite(t *testing.T, up string) Site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_ = listener.Close()
	t.Setenv("SERVER", os.Args[0])
	address := &url.URL{Scheme: "http", Host: listener.Addr().String()}
	return Site{Dir: t.TempDir(), Address: address, Down: "touch stopped", Up: `serve() { SERVE_AT=` + address.Host + ` "$SERVER"; }; ` + up}
}

func assertStopped(t *testing.T, s Site) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(s.Dir, "stopped")); err != nil || s.isListening() {
		t.Errorf("down did not run (%v), or the server is still there", err)
	}
}

func TestASiteRespondsOnlyWhileTheCallbackRuns(t *testing.T) {
	for _, up := range []string{"sleep 0.1 && serve", "serve &"} {
		s := newSite(t, up)
		workErr := errors.New("the work failed")
		err := s.RunWith(t.Context(), func() error {
			if !s.isResponding(t.Context()) {
				t.Errorf("%s: the site does not answer", up)
			}
			return workErr
		})
		if !errors.Is(err, workErr) {
			t.Errorf("%s: got %v", up, err)
		}
		assertStopped(t, s)
	}
}

func TestAFailedBuildGivesItsLastLines(t *testing.T) {
	s := newSite(t, "seq 5000; echo no such module >&2; exit 7")
	err := s.RunWith(t.Context(), func() error { return errors.New("the work ran") })
	if text := err.Error(); !strings.HasPrefix(text, "the up command failed: exit status 7\n4987\n") || !strings.HasSuffix(text, "\nno such module") {
		t.Errorf("got %v", err)
	}
	assertStopped(t, s)
}

func TestABuildWithNoAddressIsWaitedFor(t *testing.T) {
	s := Site{Dir: t.TempDir(), Up: "sleep 0.2; mkdir dist"}
	if err := s.RunWith(t.Context(), func() error { return os.Remove(filepath.Join(s.Dir, "dist")) }); err != nil {
		t.Error(err)
	}
}

func TestCancellingStopsABuild(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := newSite(t, "sleep 600")
	if err := s.RunWith(ctx, func() error { return errors.New("the work ran") }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	assertStopped(t, s)
}

func TestAnAddressInUseIsRefused(t *testing.T) {
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	s := newSite(t, "touch started")
	s.Address.Host = other.Listener.Addr().String()
	err := s.RunWith(t.Context(), func() error { return nil })
	if files, _ := os.ReadDir(s.Dir); err == nil || !strings.Contains(err.Error(), "already answers") || len(files) > 0 {
		t.Errorf("got %v, and the commands left %v", err, files)
	}
}
