// Package watch detects new and modified captures. File system events only trigger a rescan, because
// they are not recursive, can be dropped, and do not indicate whether a file is complete.
package watch

import (
	"context"
	"time"

	"github.com/fsnotify/fsnotify"

	"redline/capture"
)

const (
	// debounceDelay is the time without events after which a rescan starts.
	debounceDelay = 150 * time.Millisecond
	// maxDebounceDelay limits how long continuous events can postpone a rescan.
	maxDebounceDelay = 30 * time.Second
)

// RescanFunc handles a change. changedPaths is nil if any path may have changed. If nextDelay is
// positive, the function is called again after that duration even if nothing changes.
type RescanFunc func(changedPaths []string) (nextDelay time.Duration)

// backend describes the operating system's file events.
type backend struct {
	// descriptorBudget is the number of descriptors that one observer may hold, or 0 if watches hold none.
	descriptorBudget int
	addWatch         func(watcher *fsnotify.Watcher, directory string) error
}

func newSystemBackend() backend {
	return backend{descriptorBudget: getDescriptorBudget(), addWatch: (*fsnotify.Watcher).Add}
}

// ObservePaths calls rescan once at the start, and then whenever a path at or under roots may have changed,
// until ctx is done. The roots need not exist. It uses file system events while it can, and then polls.
func ObservePaths(ctx context.Context, roots []capture.Directory, rescan RescanFunc) {
	newSystemBackend().observePaths(ctx, roots, rescan)
}

func (b backend) observePaths(ctx context.Context, roots []capture.Directory, rescan RescanFunc) {
	if err := b.observeEvents(ctx, roots, rescan); err != nil {
		pollPaths(ctx, roots, rescan)
	}
}
