package watch

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"redline/capture"
	"redline/internal/filestat"
)

const (
	// The time between polls is pollCostFactor times the duration of one, which bounds the CPU use while idle.
	pollCostFactor  = 40
	minPollInterval = 4 * debounceDelay
	maxPollInterval = 10 * time.Second
	// activePollDivisor shortens the interval while files are being written.
	activePollDivisor = 4
)

// poller finds changes by comparing the stamps of the files under roots. It holds no descriptors.
type poller struct {
	roots    []capture.Directory
	stamps   map[string]filestat.Stamp
	interval time.Duration
}

// pollPaths is ObservePaths without file system events.
func pollPaths(ctx context.Context, roots []capture.Directory, rescan RescanFunc) {
	p := poller{roots: roots}
	p.pollChanges()
	var changedPaths []string
	for ctx.Err() == nil {
		changedPaths = p.waitForChanges(ctx, rescan(changedPaths))
	}
}

// waitForChanges returns the changed paths once a poll finds no further change. It returns nil if
// nothing has changed within timeout, which applies only if it is positive.
func (p *poller) waitForChanges(ctx context.Context, timeout time.Duration) []string {
	var changedPaths []string
	for start := time.Now(); len(changedPaths) == 0; changedPaths = p.pollChanges() {
		if timeout > 0 && time.Since(start) >= timeout || !sleepUnlessDone(ctx, p.interval) {
			return nil
		}
	}
	for start := time.Now(); time.Since(start) < maxDebounceDelay && sleepUnlessDone(ctx, p.interval/activePollDivisor); {
		laterPaths := p.pollChanges()
		if len(laterPaths) == 0 {
			break
		}
		changedPaths = append(changedPaths, laterPaths...)
	}
	return changedPaths
}

// pollChanges returns the files that were created, modified or removed since its last call.
func (p *poller) pollChanges() (changedPaths []string) {
	start := time.Now()
	stamps := make(map[string]filestat.Stamp, len(p.stamps))
	for _, root := range p.roots {
		for _, path := range listFiles(root) {
			stamps[path], _ = filestat.ReadStamp(path) // a missing file has the zero stamp
			if stamps[path] != p.stamps[path] {
				changedPaths = append(changedPaths, path)
			}
		}
	}
	for path := range p.stamps {
		if _, exists := stamps[path]; !exists {
			changedPaths = append(changedPaths, path)
		}
	}
	p.stamps = stamps
	p.interval = min(max(pollCostFactor*time.Since(start), minPollInterval), maxPollInterval)
	return changedPaths
}

// listFiles returns the files of any type under root, or root itself if it is a file.
func listFiles(root capture.Directory) (paths []string) {
	if !mayBeDirectory(root.Path) {
		return []string{root.Path}
	}
	listing, _ := root.Scan() // the rescan reports an unreadable directory
	for _, directory := range listing.Directories {
		entries, _ := os.ReadDir(directory)
		for _, entry := range entries {
			path := filepath.Join(directory, entry.Name())
			if !entry.IsDir() && affectsRoot(path, root) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// sleepUnlessDone returns false as soon as ctx is done.
func sleepUnlessDone(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
