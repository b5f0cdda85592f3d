package watch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"redline/capture"
	"redline/compare/decode"
	"redline/internal/filestat"
	"redline/internal/imagefile"
	"redline/internal/parallel"
)

const (
	// An incomplete file delays its batch by up to batchDelay, and is delivered as it is after writeTimeout.
	batchDelay   = 2 * time.Second
	writeTimeout = 10 * time.Second
	// retryDelay is the time until a failed scan or delivery is retried.
	retryDelay = 10 * time.Second
	// idleRescanInterval is the time between scans without events, for network drives and dropped events.
	idleRescanInterval = time.Minute
)

// Batch contains the files that were written together, or the error from scanning for them.
type Batch struct {
	Files []capture.File
	// IsInitial is true for the initial scan, whose Files may be empty. It includes incomplete files, so
	// that none is reported as missing; those are delivered again when they are complete.
	IsInitial bool
	Err       error
}

// fileState is the result of the latest scan for one file.
type fileState struct {
	stamp filestat.Stamp
	// detectedAt is when the file was first scanned with this stamp.
	detectedAt  time.Time
	isComplete  bool
	isDelivered bool
	isRemoved   bool
}

// fileStates is indexed by path.
type fileStates map[string]fileState

// ObserveCaptures calls deliver with each batch of new or modified images, until ctx is done. It calls scan
// to list the images after each change under roots. If deliver returns false, as on a full disk,
// the batch is retried.
func ObserveCaptures(ctx context.Context, roots []capture.Directory, scan func() ([]capture.File, error), deliver func(Batch) (accepted bool)) {
	ObservePaths(ctx, roots, newBatchRescan(scan, deliver))
}

func newBatchRescan(scan func() ([]capture.File, error), deliver func(Batch) (accepted bool)) RescanFunc {
	states := fileStates{}
	isInitial := true
	return func([]string) time.Duration {
		files, err := scan()
		if err != nil {
			deliver(Batch{Err: err})
			return retryDelay
		}
		states = states.refreshAll(files)
		files = slices.DeleteFunc(files, func(file capture.File) bool { return states[file.Path].isRemoved })
		readyFiles, recheckDelay := states.selectReady(files, !isInitial)
		batch := Batch{Files: readyFiles, IsInitial: isInitial}
		if isInitial {
			batch.Files = files
		}
		if (len(readyFiles) > 0 || isInitial) && !deliver(batch) {
			return retryDelay
		}
		states.markDelivered(readyFiles)
		isInitial = false
		return cmp.Or(recheckDelay, idleRescanInterval)
	}
}

// refreshAll returns the current states of files, and omits all other paths.
func (s fileStates) refreshAll(files []capture.File) fileStates {
	results := make([]fileState, len(files))
	parallel.For(len(files), func(i int) { results[i] = s.inspectFile(files[i].Path) })
	refreshed := make(fileStates, len(files))
	for i, file := range files {
		refreshed[file.Path] = results[i]
	}
	return refreshed
}

// inspectFile returns the current state of path. It reads the file only if its stamp differs from that in s.
func (s fileStates) inspectFile(path string) fileState {
	current, err := filestat.ReadStamp(path)
	if previous, found := s[path]; found && previous.stamp == current && !previous.isRemoved {
		return previous
	}
	state := fileState{stamp: current, detectedAt: time.Now(), isComplete: true}
	if err != nil {
		// A broken symbolic link is delivered, to be reported as an error. A file renamed after the scan is not.
		_, err = os.Lstat(path)
		state.isRemoved = errors.Is(err, fs.ErrNotExist)
		return state
	}
	// A file that was last written more than writeTimeout ago counts as complete.
	lastWriteTime := time.Unix(0, max(current.ChangeTime, current.ModifyTime))
	if time.Since(lastWriteTime) < writeTimeout {
		isComplete := isCompleteImage(path)
		// If the file was completed during the read, delivering it with the old stamp would deliver it twice.
		afterRead, _ := filestat.ReadStamp(path)
		state.isComplete = isComplete && afterRead == current
	}
	return state
}

// isCompleteImage reports whether the file at path is valid, or has an error that further writes cannot fix.
func isCompleteImage(path string) bool {
	data, err := imagefile.Read(path)
	if err == nil {
		_, err = decode.VerifySize(data)
	}
	return err == nil || errors.Is(err, decode.ErrLFSPointer) || errors.Is(err, decode.ErrTooLarge) || errors.Is(err, decode.ErrAnimated)
}

// selectReady returns the files to deliver now, and the delay until incomplete files should be checked
// again, or 0 if there are none. If mayDelay is true, an incomplete file delays the others by up to batchDelay.
func (s fileStates) selectReady(files []capture.File, mayDelay bool) (readyFiles []capture.File, recheckDelay time.Duration) {
	var hasActiveWrite, hasOverdueFile bool
	for _, file := range files {
		state := s[file.Path]
		if state.isDelivered {
			continue
		}
		age := time.Since(state.detectedAt)
		if !state.isComplete && age < writeTimeout {
			hasActiveWrite = hasActiveWrite || age < batchDelay
			recheckDelay = batchDelay / 2
		} else {
			hasOverdueFile = hasOverdueFile || age > batchDelay
			readyFiles = append(readyFiles, file)
		}
	}
	// hasOverdueFile prevents starvation by a tool that always has a write in progress.
	if hasActiveWrite && mayDelay && !hasOverdueFile {
		return nil, recheckDelay
	}
	return readyFiles, recheckDelay
}

func (s fileStates) markDelivered(files []capture.File) {
	for _, file := range files {
		state := s[file.Path]
		state.isDelivered = true
		s[file.Path] = state
	}
}
