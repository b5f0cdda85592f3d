package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"redline/capture"
)

// eventObserver turns the file system events under roots into debounced rescans.
type eventObserver struct {
	backend     backend
	roots       []capture.Directory
	watcher     *fsnotify.Watcher
	descriptors descriptorSet
	rescanTimer *time.Timer

	// These describe the events since the last rescan.
	firstEventTime   time.Time
	changedPaths     []string
	hasDroppedEvents bool
}

// observeEvents returns nil when ctx is done, or an error as soon as events cannot cover all of roots.
// Either way it has released its watches.
func (b backend) observeEvents(ctx context.Context, roots []capture.Directory, rescan RescanFunc) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer func() { _ = watcher.Close() }()
	o := eventObserver{
		backend:     b,
		roots:       roots,
		watcher:     watcher,
		descriptors: newDescriptorSet(b.descriptorBudget),
		rescanTimer: time.NewTimer(0),
	}
	defer o.rescanTimer.Stop()
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Errors: //nolint:errcheck // any error means that events were dropped
			o.hasDroppedEvents = true
			o.scheduleRescan()
		case event := <-watcher.Events:
			err = o.handleEvent(event)
		case <-o.rescanTimer.C:
			err = o.runRescan(rescan)
		}
	}
	return err
}

func (o *eventObserver) scheduleRescan() {
	if o.firstEventTime.IsZero() {
		o.firstEventTime = time.Now()
	}
	o.rescanTimer.Reset(min(debounceDelay, maxDebounceDelay-time.Since(o.firstEventTime)))
}

func (o *eventObserver) handleEvent(event fsnotify.Event) error {
	if err := o.descriptors.applyEvent(event); err != nil {
		return err
	}
	if !slices.ContainsFunc(o.roots, func(root capture.Directory) bool { return affectsRoot(event.Name, root) }) {
		return nil
	}
	o.changedPaths = append(o.changedPaths, event.Name)
	defer o.scheduleRescan()
	// A new directory is watched immediately, so that writes in it postpone the rescan.
	if event.Has(fsnotify.Create) && isDirectory(event.Name) {
		return o.watchRoots(intersectRoots(o.roots, event.Name))
	}
	return nil
}

func (o *eventObserver) runRescan(rescan RescanFunc) error {
	changedPaths := o.changedPaths
	if o.hasDroppedEvents {
		changedPaths = nil
	}
	o.firstEventTime = time.Time{}
	o.changedPaths = nil
	o.hasDroppedEvents = false
	// A watch can only be missing if a directory was created or removed.
	if changedPaths == nil || slices.ContainsFunc(changedPaths, mayBeDirectory) {
		if err := o.watchRoots(o.roots); err != nil {
			return err
		}
	}
	if delay := rescan(changedPaths); delay > 0 {
		o.rescanTimer.Reset(delay)
	}
	return nil
}

// watchRoots watches every directory under roots, and the nearest existing ancestor of each root, which
// reports the root's deletion and recreation.
func (o *eventObserver) watchRoots(roots []capture.Directory) error {
	for _, root := range roots {
		if err := o.watchNearestAncestor(root.Path); err != nil {
			return err
		}
		listing, _ := root.Scan() // a root may be a file, and the rescan reports an unreadable directory
		for _, directory := range listing.Directories {
			// The parent's watch reports a directory that was deleted after the scan.
			if err := o.watchDirectory(directory); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func (o *eventObserver) watchNearestAncestor(path string) error {
	parent := filepath.Dir(path)
	err := o.watchDirectory(parent)
	if errors.Is(err, fs.ErrNotExist) && parent != path {
		return o.watchNearestAncestor(parent)
	}
	return err
}

func (o *eventObserver) watchDirectory(directory string) error {
	if err := o.descriptors.reserveDirectory(directory); err != nil {
		return err
	}
	return o.backend.addWatch(o.watcher, directory)
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func mayBeDirectory(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.IsDir()
}
