package git

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"redline/internal/testpage"
)

func TestCloningAndFetchingReportProgressAndRunNoHook(t *testing.T) {
	upstream, marker := testpage.NewProject(t), filepath.Join(t.TempDir(), "ran")
	for _, name := range []string{"post-checkout", "reference-transaction"} {
		upstream.WriteFile("hooks/"+name, []byte("#!/bin/sh\ntouch "+filepath.ToSlash(marker)+"\n"))
		upstream.RequireNoError(os.Chmod(filepath.Join(upstream.Dir, "hooks", name), 0o755))
	}
	upstream.InitRepository()
	upstream.RunGit("branch", "deleted")
	hasDownloaded := false
	request := CloneRequest{
		URL: "file://" + filepath.ToSlash(upstream.Dir), ParentDirectory: t.TempDir(), Settings: []Setting{{"core.hooksPath", "hooks"}},
		OnProgress: func(report TransferProgress) { hasDownloaded = hasDownloaded || report.IsDownload() },
	}
	directory, err := Clone(t.Context(), request)
	upstream.RequireNoError(err)
	if again, err := Clone(t.Context(), request); again != directory || err != nil || !hasDownloaded {
		t.Fatalf("cloning again gave %q, %v; download reported: %v", again, err, hasDownloaded)
	}

	clone := testpage.Project{TB: t, Dir: directory}
	clone.RunGit("config", "core.hooksPath", "hooks")
	clone.RunGit("config", "remote.origin.fetch", "+refs/heads/*:refs/heads/*")
	upstream.RunGit("branch", "--delete", "deleted")
	upstream.RunGit("switch", "--quiet", "--create", "added")
	upstream.RunGit("commit", "--quiet", "--allow-empty", "--message", "Next")
	hasDownloaded = false
	clone.RequireNoError(Open(t.Context(), directory).FetchBranches(request.OnProgress))
	refs := strings.Fields(clone.RunGit("for-each-ref", "--format=%(refname:lstrip=2)"))
	if !slices.Equal(refs, []string{"main", "origin/HEAD", "origin/added", "origin/main"}) || !hasDownloaded || fileExists(marker) {
		t.Fatalf("got the refs %v; download reported: %v; hook ran: %v", refs, hasDownloaded, fileExists(marker))
	}
}

func TestAFailedCloneLeavesNothingAndDeletesNothing(t *testing.T) {
	p := testpage.NewProject(t)
	p.WriteFile("existing/notes.txt", []byte("notes"))
	addresses := []string{"", "--upload-pack=touch ran", "ext::touch ran", "missing", "missing/..", "missing/existing.git"}
	for _, address := range addresses {
		_, err := Clone(t.Context(), CloneRequest{URL: address, ParentDirectory: p.Dir})
		if entries, _ := os.ReadDir(p.Dir); err == nil || len(entries) != 1 || p.ReadFile("existing/notes.txt") == nil {
			t.Errorf("%q: got %v, and the files %v", address, err, entries)
		}
	}
}

func TestATransferIsCancelledWhileTheServerIsSilent(t *testing.T) {
	p := testpage.NewProject(t)
	p.InitRepository()
	transfers := map[string]func(ctx context.Context, url string) error{
		"clone": func(ctx context.Context, url string) error {
			_, err := Clone(ctx, CloneRequest{URL: url, ParentDirectory: p.Dir})
			return err
		},
		"fetch": func(ctx context.Context, url string) error {
			return Open(ctx, p.Dir).Fetch(FetchRequest{Remote: url, Refspecs: []string{"main"}})
		},
	}
	for name, transfer := range transfers {
		ctx, cancel := context.WithCancel(t.Context())
		finished := make(chan struct{})
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			cancel()
			<-finished
		}))
		err := transfer(ctx, server.URL+"/app.git")
		close(finished)
		server.Close()
		if !errors.Is(err, context.Canceled) || fileExists(filepath.Join(p.Dir, "app")) {
			t.Errorf("%s: got %v, expected a cancellation that leaves no directory", name, err)
		}
	}
}

func FuzzTransferOutput(f *testing.F) {
	f.Add("remote: Counting objects:  50% (1/2)\rReceiving objects: 100% (2/2), 1 KiB, done.\nfatal: early EOF\n", 7)
	f.Fuzz(func(t *testing.T, text string, splitIndex int) {
		splitIndex = min(max(splitIndex, 0), len(text))
		output := transferOutput{onProgress: func(report TransferProgress) {
			if report.Done < 0 || report.Done > report.Total {
				t.Errorf("got %+v", report)
			}
		}}
		_, _ = output.Write([]byte(text[:splitIndex]))
		_, _ = output.Write([]byte(text[splitIndex:]))
		if length := output.messages.Len() + len(output.partialLine); length > 2*maxTransferMessageBytes+1 {
			t.Errorf("%d bytes were kept", length)
		}
	})
}
