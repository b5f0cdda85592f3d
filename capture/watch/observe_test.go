package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"redline/capture"
	"redline/internal/testpage"
)

// newFailingBackend returns a backend that cannot add a watch, like inotify at its limit.
func newFailingBackend() backend {
	return backend{addWatch: func(*fsnotify.Watcher, string) error { return syscall.ENOSPC }}
}

func listImageNames(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("%03d.png", i))
	}
	return names
}

func TestEventsStopWhenDescriptorsExceedTheBudget(t *testing.T) {
	const budget = 20
	for description, filesExistAtStart := range map[string]bool{"at the start": true, "while watching": false} {
		t.Run(description, func(t *testing.T) {
			f := fixture{Project: testpage.NewProject(t)}
			f.WriteFile("captures/first.png", pngData)
			f.Dir = filepath.Join(f.Dir, "captures")
			writeFiles := sync.OnceFunc(func() { f.writeDirectly(listImageNames(budget)) })
			if filesExistAtStart {
				writeFiles()
			}
			kqueue := backend{descriptorBudget: budget, addWatch: func(watcher *fsnotify.Watcher, directory string) error {
				if entries, _ := os.ReadDir(directory); len(entries) > budget {
					t.Errorf("%s was watched with %d entries, expected at most %d", directory, len(entries), budget)
				}
				return watcher.Add(directory)
			}}
			ctx, cancel := context.WithTimeout(t.Context(), eventTimeout)
			defer cancel()
			err := kqueue.observeEvents(ctx, []capture.Directory{{Path: f.Dir}}, func([]string) time.Duration {
				writeFiles()
				return 0
			})
			if !errors.Is(err, errOverBudget) {
				t.Fatalf("got %v, expected %v", err, errOverBudget)
			}
		})
	}
}

func TestRemovedFilesReleaseTheirDescriptors(t *testing.T) {
	descriptors := newDescriptorSet(1)
	for i, operation := range []fsnotify.Op{fsnotify.Remove, fsnotify.Rename, fsnotify.Remove} {
		for _, event := range []fsnotify.Event{{Name: fmt.Sprint(i), Op: fsnotify.Create}, {Name: fmt.Sprint(i), Op: operation}} {
			if err := descriptors.applyEvent(event); err != nil {
				t.Fatalf("%v: %v", event, err)
			}
		}
	}
}

func TestCapturesAreDeliveredOnceAfterEventsStop(t *testing.T) {
	smallBudget := newSystemBackend()
	smallBudget.descriptorBudget = 20
	for description, events := range map[string]backend{"over budget": smallBudget, "failed watch": newFailingBackend()} {
		t.Run(description, func(t *testing.T) {
			t.Parallel()
			f := startWatchingWith(t, events)
			names := listImageNames(50)
			f.writeByRenaming(names)
			f.expectEachOnce(len(names))
			f.RequireNoError(os.RemoveAll(f.Dir))
			f.WriteFile("new/home.png", pngData)
			f.expectBatch("new/home")
		})
	}
}

func TestPollerReportsExactlyTheChangedFiles(t *testing.T) {
	project := testpage.NewProject(t)
	toAbsolute := func(name string) string { return filepath.Join(project.Dir, name) }
	writeFiles := func(content string, names ...string) {
		for _, name := range names {
			project.WriteFile(name, []byte(content))
		}
	}
	writeFiles("1", "seals/a/same.json", "seals/a/modified.json", "seals/b/removed.json")
	p := poller{roots: []capture.Directory{
		{Path: toAbsolute("seals"), ExcludedPaths: []string{toAbsolute("seals/excluded")}},
		{Path: toAbsolute("redline.yaml")},
	}}
	p.pollChanges()
	writeFiles("22", "redline.yaml", "seals/a/modified.json", "seals/c/created.json", "seals/.hidden", "seals/excluded/x", "outside")
	project.RequireNoError(os.RemoveAll(toAbsolute("seals/b")))

	var expected []string
	for _, name := range []string{"redline.yaml", "seals/a/modified.json", "seals/b/removed.json", "seals/c/created.json"} {
		expected = append(expected, toAbsolute(name))
	}
	if actual := slices.Sorted(slices.Values(p.pollChanges())); !slices.Equal(actual, expected) {
		t.Fatalf("got %q, expected %q", actual, expected)
	}
	if actual := p.waitForChanges(t.Context(), time.Nanosecond); actual != nil {
		t.Fatalf("got %q after the timeout, expected nil", actual)
	}
}
