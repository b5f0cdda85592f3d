package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"redline/capture"
	"redline/internal/baseline"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// captureLoader turns a shot's files into its capture.
type captureLoader struct {
	set         *captureSet
	snapshot    *project.Snapshot
	nameChecker baseline.NameChecker
	fileCache   map[string]store.FileCacheEntry
}

// loadCapture stores the first of a shot's files. Only a tool's retries may give a shot several.
func (l *captureLoader) loadCapture(files []capture.File) record.Capture {
	first := files[0]
	loaded := record.Capture{Err: cmp.Or(first.Err, l.checkFiles(files))}
	if loaded.Err == nil {
		loaded = l.readFile(first)
	}
	loaded.Path = first.Path
	loaded.ToolFailed = first.Failed
	loaded.Unverified = first.Unverified
	loaded.SavedByTool = first.SavedAsBaseline && !l.wasReviewed(first.Shot, loaded)
	if first.Flaky {
		loaded.Instability = record.Reason{Code: record.ReasonPassedOnRetry}
	}
	for _, file := range files[1:] {
		retry := l.readFile(file)
		if retry.Err == nil && loaded.Err == nil && !l.snapshot.Images.HaveSamePixels(retry.Hash, loaded.Hash) {
			loaded.Instability = record.Reason{Code: record.ReasonRetriesDiffer, Detail: file.Path}
		}
	}
	return loaded
}

func (l *captureLoader) checkFiles(files []capture.File) error {
	if len(files) > 1 && slices.ContainsFunc(files, func(file capture.File) bool { return file.Tool == "" }) {
		return fmt.Errorf("%s are captures of one shot; remove or rename one", strings.Join(listPaths(files), " and "))
	}
	return l.nameChecker.CheckName(files[0].Shot, files[0].Path)
}

func (l *captureLoader) readFile(file capture.File) record.Capture {
	if l.set.stored != nil {
		return l.set.stored[captureID{file.Shot, file.Path}]
	}
	entry, err := l.snapshot.Images.IngestFile(file.Path, l.fileCache[file.Path])
	return record.Capture{Image: entry.Image, ModTime: entry.Stamp.ModifyTime, Err: err}
}

// wasReviewed reports whether a capture has been approved since it was written.
func (l *captureLoader) wasReviewed(name shot.Name, loaded record.Capture) (wasReviewed bool) {
	// Storing the run reports a database that cannot be read.
	_ = l.snapshot.Store.View(func(tx *store.Tx) {
		for _, scope := range record.BaselineScopes {
			entry, isQueued := tx.Queue(scope).GetEntry(name)
			if isQueued && entry.CaptureHash == loaded.Hash && entry.CaptureModTime == loaded.ModTime {
				wasReviewed = wasReviewed || entry.Approval != 0 || !tx.GetResult(entry.Result).SavedByTool
			}
		}
	})
	return wasReviewed
}

// storeCapture stores a capture's bytes. An image that cannot be decoded is only that shot's error.
func storeCapture(projectStore *store.Store, data []byte) (record.Capture, error) {
	image, err := projectStore.PutVerifiedImage("", data)
	if !projectStore.HasImage(image.Hash) {
		return record.Capture{}, err
	}
	return record.Capture{Image: image, Err: err}, nil
}

// withPath returns a stored capture under the path that it had where it was taken.
func withPath(stored record.Capture, path string) record.Capture {
	stored.Path = path
	if stored.Err != nil {
		stored.Err = fmt.Errorf("%s: %w", path, stored.Err)
	}
	return stored
}
