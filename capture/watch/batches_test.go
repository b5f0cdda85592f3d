package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"redline/capture"
	"redline/internal/shot"
	"redline/internal/testpage"
)

// eventTimeout is below idleRescanInterval, so that a test cannot pass without detecting a change.
const eventTimeout = idleRescanInterval / 2

var pngData = testpage.Page{Width: 40, Rows: 1}.PNG()

// fixture watches the directory of its Project.
type fixture struct {
	testpage.Project
	batches chan []shot.Name
	// scans receives a value when a scan starts, unless it already has one.
	scans chan struct{}
}

func startWatching(t *testing.T) fixture { return startWatchingWith(t, newSystemBackend()) }

// startWatchingWith watches a directory that does not exist yet. It rejects a batch that has the shot
// "rejected", unless the batch also has "accepted".
func startWatchingWith(t *testing.T, events backend) fixture {
	f := fixture{
		Project: testpage.Project{TB: t, Dir: filepath.Join(t.TempDir(), "out", "captures")},
		batches: make(chan []shot.Name, 1000),
		scans:   make(chan struct{}, 1),
	}
	roots := []capture.Directory{{Path: f.Dir}}
	scan := func() ([]capture.File, error) {
		select {
		case f.scans <- struct{}{}:
		default:
		}
		return capture.ScanAll(roots)
	}
	deliver := func(batch Batch) bool {
		var names []shot.Name
		for _, file := range batch.Files {
			names = append(names, file.Shot)
		}
		f.batches <- names
		return !slices.Contains(names, "rejected") || slices.Contains(names, "accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	var observer sync.WaitGroup
	observer.Go(func() { events.observePaths(ctx, roots, newBatchRescan(scan, deliver)) })
	t.Cleanup(func() {
		cancel()
		observer.Wait()
	})
	f.expectBatch()
	return f
}

func waitForValue[T any](t testing.TB, channel <-chan T, description string) (value T) {
	t.Helper()
	select {
	case value = <-channel:
	case <-time.After(eventTimeout):
		t.Fatalf("timed out after %v waiting for %s", eventTimeout, description)
	}
	return value
}

func (f fixture) expectBatch(expected ...shot.Name) {
	f.Helper()
	if actual := waitForValue(f, f.batches, "a batch"); !slices.Equal(actual, expected) {
		f.Fatalf("got %q, expected %q", actual, expected)
	}
}

// expectEachOnce waits for fileCount files in any number of batches.
func (f fixture) expectEachOnce(fileCount int) {
	f.Helper()
	delivered := map[shot.Name]bool{}
	for len(delivered) < fileCount {
		for _, name := range waitForValue(f, f.batches, "a batch") {
			if delivered[name] {
				f.Fatalf("%s was delivered twice", name)
			}
			delivered[name] = true
		}
	}
}

func (f fixture) renameFile(oldName, newName string) {
	f.RequireNoError(os.Rename(filepath.Join(f.Dir, oldName), filepath.Join(f.Dir, newName)))
}

func (f fixture) writeDirectly(names []string) {
	for _, name := range names {
		f.WriteFile(name, pngData)
	}
}

func (f fixture) writeByRenaming(names []string) {
	for _, name := range names {
		f.WriteFile(name+".part", pngData)
		f.renameFile(name+".part", name)
	}
}

// writeInTwoParts completes the files only after a scan has started while they were incomplete.
func (f fixture) writeInTwoParts(names []string) {
	middle := len(pngData) / 2
	for _, name := range names {
		f.WriteFile(name, pngData[:middle])
	}
	// Discard the notification of any earlier scan.
	select {
	case <-f.scans:
	default:
	}
	waitForValue(f, f.scans, "a scan")
	// The first scan has finished reading the files when the second starts.
	waitForValue(f, f.scans, "a second scan")
	for _, name := range names {
		file, err := os.OpenFile(filepath.Join(f.Dir, name), os.O_WRONLY|os.O_APPEND, 0)
		f.RequireNoError(err)
		_, err = file.Write(pngData[middle:])
		f.RequireNoError(errors.Join(err, file.Close()))
	}
}

func TestWritesInNewDirectoriesFormOneBatch(t *testing.T) {
	f := startWatching(t)
	var expected []shot.Name
	for i := range 30 {
		name := fmt.Sprintf("suite%d/deep/shot%02d", i/10, i)
		f.WriteFile(name+".png", pngData)
		expected = append(expected, shot.Name(name))
	}
	f.expectBatch(expected...)
	f.WriteFile("suite1/deep/shot10.png", pngData)
	f.expectBatch("suite1/deep/shot10")
}

func TestIncompleteFileIsDeliveredWhenComplete(t *testing.T) {
	f := startWatching(t)
	f.WriteFile("slow.png", pngData[:len(pngData)/2])
	f.WriteFile("fast.png", pngData)
	f.expectBatch("fast")
	f.WriteFile("slow.png", pngData)
	f.expectBatch("slow")
}

func TestRootCanBeDeletedAndRecreated(t *testing.T) {
	f := startWatching(t)
	for _, directory := range []string{f.Dir, filepath.Dir(f.Dir), f.Dir} {
		f.WriteFile("a/home.png", pngData)
		f.expectBatch("a/home")
		f.RequireNoError(os.RemoveAll(directory))
	}
}

func TestHiddenAndNonImageFilesAreIgnored(t *testing.T) {
	f := startWatching(t)
	f.writeDirectly([]string{".DS_Store", "._home.png", "home.png.tmp", "notes.txt", ".cache/x.png"})
	f.renameFile("home.png.tmp", "cafe\u0301 menu.PNG")
	f.expectBatch("caf\u00e9 menu")
}

func TestSymlinkCycleIsIgnored(t *testing.T) {
	f := startWatching(t)
	f.RequireNoError(os.MkdirAll(f.Dir, 0o777))
	if err := os.Symlink(f.Dir, filepath.Join(f.Dir, "cycle")); err != nil {
		t.Skipf("cannot create a symbolic link: %v", err)
	}
	f.WriteFile("home.png", pngData)
	f.expectBatch("home")
}

func TestRejectedBatchIsRetried(t *testing.T) {
	f := startWatching(t)
	f.WriteFile("rejected.png", pngData)
	f.expectBatch("rejected")
	f.WriteFile("accepted.png", pngData)
	f.expectBatch("accepted", "rejected")
}

func TestEachOfManyFilesIsDeliveredOnce(t *testing.T) {
	const fileCount = 5000
	names := make([]string, fileCount)
	for i := range names {
		names[i] = fmt.Sprintf("%d/%d.png", i%40, i)
	}
	for description, writeFiles := range map[string]func(fixture, []string){
		"directly":     fixture.writeDirectly,
		"by renaming":  fixture.writeByRenaming,
		"in two parts": fixture.writeInTwoParts,
	} {
		t.Run(description, func(t *testing.T) {
			f := startWatching(t)
			for chunk := range slices.Chunk(names, fileCount/5) {
				writeFiles(f, chunk)
			}
			f.expectEachOnce(fileCount)
			f.WriteFile("last.png", pngData)
			f.expectBatch("last")
		})
	}
}

func TestContinuousWritesDoNotStarveCompleteFiles(t *testing.T) {
	files := []capture.File{{Path: "complete"}, {Path: "incomplete"}}
	states := fileStates{
		"complete":   {isComplete: true, detectedAt: time.Now().Add(-2 * batchDelay)},
		"incomplete": {detectedAt: time.Now()},
	}
	if readyFiles, _ := states.selectReady(files, true); !slices.Equal(readyFiles, files[:1]) {
		t.Fatalf("got %v, expected %v", readyFiles, files[:1])
	}
}
