package git

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"redline/internal/testpage"
	"redline/internal/trust"
)

func TestReadingRunsNoCommandFromTheRepository(t *testing.T) {
	for _, key := range []string{"core.fsmonitor", "filter.own.clean", "filter.own.smudge", "filter.own.process", "lfs.extension.own.clean"} {
		t.Run(key, func(t *testing.T) {
			p, marker := testpage.NewProject(t), filepath.Join(t.TempDir(), "ran")
			p.WriteFile("a.png", []byte("one"))
			p.WriteFile("b.bin", []byte("one"))
			p.InitRepository()
			p.WriteFile(".gitattributes", []byte("*.png filter=own\n*.bin filter=lfs\n"))
			p.RunGit("config", "filter.lfs.clean", "git-lfs clean -- %f")
			p.RunGit("config", "filter.own.required", "true")
			p.RunGit("config", "filter.own.clean", "cat")
			p.RunGit("config", key, "touch "+filepath.ToSlash(marker))
			// Copying a directory changes its files' times, which makes git read them again.
			p.RequireNoError(os.Chtimes(filepath.Join(p.Dir, "a.png"), time.Time{}, time.Unix(1, 0)))
			p.WriteFile("b.bin", []byte("two"))

			r := Open(t.Context(), p.Dir)
			changes, err := r.ListChanges("a.png")
			p.RequireNoError(err)
			_, _ = r.HashWorkingTrees(nil) // LFS may refuse to work without its extension
			data, err := r.FileHistory().ReadFileAt("HEAD", "a.png")
			if fileExists(marker) || err != nil || len(changes) > 0 || string(data) != "one" {
				t.Fatalf("ran: %v; got %v, %q, %v", fileExists(marker), changes, data, err)
			}
		})
	}
}

func TestReadingContactsNoServerThatTheProjectNames(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was contacted") }))
	defer server.Close()
	p := testpage.NewProject(t)
	p.WriteFile(".lfsconfig", []byte("[lfs]\nurl = "+server.URL+"\n"))
	p.InitRepository()
	p.RunGit("lfs", "install", "--local")
	p.RunGit("lfs", "track", "*.png")
	p.WriteFile("a.png", []byte("one"))
	p.RunGit("add", "-A")
	p.RunGit("commit", "-qm", "Add an image")
	r := Open(t.Context(), p.Dir)
	if data, err := r.FileHistory().ReadFileAt("HEAD", "a.png"); err != nil || string(data) != "one" {
		t.Fatalf("got %q, %v", data, err)
	}
	p.RequireNoError(os.RemoveAll(filepath.Join(p.Dir, ".git", "lfs", "objects")))
	if data, err := r.FileHistory().ReadFileAt("HEAD", "a.png"); err == nil {
		t.Fatalf("got %q", data)
	}
}

// newIncompleteClone returns a clone that has not downloaded the first of a.png's two versions.
func newIncompleteClone(t *testing.T, lfs bool) testpage.Project {
	origin, clone := testpage.NewProject(t), testpage.NewProject(t)
	origin.WriteFile("README", nil)
	origin.InitRepository()
	origin.RunGit("config", "uploadpack.allowFilter", "true")
	if lfs {
		origin.RunGit("lfs", "install", "--local")
		origin.RunGit("lfs", "track", "*.png")
	}
	for _, version := range []string{"one", "two"} {
		origin.WriteFile("a.png", []byte(version))
		origin.RunGit("add", "-A")
		origin.RunGit("commit", "-qm", version)
	}
	address := "file://" + filepath.ToSlash(origin.Dir)
	if lfs {
		clone.RunGit("clone", "-q", address, ".")
		clone.RunGit("lfs", "install", "--local")
	} else {
		clone.RunGit("clone", "-q", "--filter=blob:none", address, ".")
	}
	return clone
}

// isolateTrust keeps grants out of the user's configuration directory.
func isolateTrust(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestAnOldVersionIsDownloadedOnlyAfterTrust(t *testing.T) {
	isolateTrust(t)
	for _, lfs := range []bool{true, false} {
		p := newIncompleteClone(t, lfs)
		var reported error
		r := Open(t.Context(), p.Dir)
		r.OnMissingVersion = func(cause error) { reported = cause }
		if entries, err := r.FileHistory().ListFileCommits("a.png"); err != nil || len(entries) != 2 {
			t.Fatalf("with LFS %v, the log is %v, %v", lfs, entries, err)
		}
		if data, err := r.FileHistory().ReadFileAt("HEAD~", "a.png"); !errors.Is(err, ErrRemoteNotTrusted) || !errors.Is(reported, ErrRemoteNotTrusted) {
			t.Fatalf("with LFS %v and no trust, got %q, %v; reported %v", lfs, data, err, reported)
		}
		p.RequireNoError(trust.GrantRequests(r.Dir, r.Remotes().ListDownloadRequests()))
		if data, err := r.FileHistory().ReadFileAt("HEAD~", "a.png"); err != nil || string(data) != "one" {
			t.Errorf("with LFS %v, got %q, %v", lfs, data, err)
		}
	}
}

func TestTrustDoesNotCoverAnotherRemote(t *testing.T) {
	isolateTrust(t)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was contacted") }))
	defer server.Close()
	for _, lfs := range []bool{true, false} {
		for _, key := range []string{"remote.origin.url", "branch.main.remote"} {
			p := newIncompleteClone(t, lfs)
			r := Open(t.Context(), p.Dir)
			p.RequireNoError(trust.GrantRequests(r.Dir, r.Remotes().ListDownloadRequests()))
			p.RunGit("config", key, strings.Replace(server.URL, "//", "//token@", 1))
			_, _ = r.FileHistory().ListFileCommits("a.png")
			_, err := r.FileHistory().ReadFileAt("HEAD~", "a.png")
			missing := trust.ListUngranted(r.Dir, r.Remotes().ListDownloadRequests())
			if !errors.Is(err, ErrRemoteNotTrusted) || len(missing) != 1 || missing[0].Target != server.URL {
				t.Errorf("with LFS %v and %s, got %v and requests %v", lfs, key, err, missing)
			}
		}
	}
}

func TestADownloadRunsNoCommandFromTheRepository(t *testing.T) {
	for _, test := range []struct {
		lfs bool
		// command is the setting that names one, and the other makes git use it.
		command, key, value string
	}{
		{true, "lfs.customtransfer.own.path", "lfs.standalonetransferagent", "own"},
		{true, "core.sshCommand", "remote.origin.url", "ssh://localhost/project"},
		{false, "core.sshCommand", "remote.origin.url", "ssh://localhost/project"},
		{false, "remote.origin.uploadpack", "user.name", "Ann"},
	} {
		t.Run(test.command, func(t *testing.T) {
			p, script := newIncompleteClone(t, test.lfs), filepath.Join(t.TempDir(), "script")
			p.RequireNoError(os.WriteFile(script, []byte("#!/bin/sh\ntouch \"$0.ran\"\nexit 1\n"), 0o755))
			p.RunGit("config", test.command, script)
			p.RunGit("config", test.key, test.value)
			hasRun := func() bool { return fileExists(script + ".ran") }

			r := Open(t.Context(), p.Dir)
			isolateTrust(t)
			p.RequireNoError(trust.GrantRequests(r.Dir, r.Remotes().ListDownloadRequests()))
			p.RequireNoError(os.Chtimes(filepath.Join(p.Dir, "a.png"), time.Time{}, time.Unix(1, 0)))
			if changes, err := r.ListChanges("."); err != nil || len(changes) > 0 || hasRun() {
				t.Fatalf("ran: %v; got %v, %v", hasRun(), changes, err)
			}
			_, _ = r.FileHistory().ListFileCommits("a.png")
			if data, err := r.FileHistory().ReadFileAt("HEAD~", "a.png"); err == nil || hasRun() {
				t.Fatalf("ran: %v; got %q", hasRun(), data)
			}
			_ = exec.Command("git", "-C", p.Dir, "cat-file", "--filters", "HEAD~:a.png").Run()
			if !hasRun() {
				t.Fatal("git itself does not run it either, so the test is vacuous")
			}
		})
	}
}
