package review

import (
	"context"
	"errors"
	"path"
	"reflect"
	"slices"
	"sync"
	"time"

	"redline/capture"
	"redline/capture/layout"
	"redline/capture/watch"
	"redline/internal/baseline"
	"redline/internal/check"
	"redline/internal/config"
	"redline/internal/filestat"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
	"redline/store"
)

// WatchOptions configure WatchProject. Its callbacks are called from other goroutines.
type WatchOptions struct {
	RunOptions
	// Resume makes the first run a complete check, and skips it if the queue already has those captures.
	Resume bool
	// OnRun is called with each run, and OnError with each error. Watching continues after both.
	OnRun   func(queue.Report)
	OnError func(error)
	// OnChange, if set, is called when a queue may have changed for any reason: a pull, an edit to the
	// settings, or another process.
	OnChange func()
}

// WatchProject evaluates captures as they arrive, until ctx ends.
func (s RunService) WatchProject(ctx context.Context, options WatchOptions) {
	s.queues.EnableCache()
	settings, err := s.project.LoadConfig()
	if err != nil {
		options.OnError(err)
	}
	for ctx.Err() == nil {
		current := watcher{runs: s, options: options, settings: settings}
		settings = current.watchUntilReconfigured(ctx)
	}
}

// watcher watches the directories of one version of the settings.
type watcher struct {
	runs     RunService
	options  WatchOptions
	settings config.Config
}

// watchUntilReconfigured returns the settings once they name other directories.
func (w watcher) watchUntilReconfigured(ctx context.Context) config.Config {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var group sync.WaitGroup
	p := w.runs.project
	tools, _ := source.FindTools(p, w.settings) // the first check reports an error
	nextSettings := w.settings

	group.Go(func() { w.watchCaptures(ctx, tools) })
	group.Go(func() {
		w.watchPaths(ctx, w.listBaselinePaths(tools), func(changedPaths []string) {
			if current, err := p.LoadConfig(); err == nil && !w.hasSameDirectories(current) {
				nextSettings = current
				cancel()
			} else if w.options.OnChange != nil {
				w.refreshPaths(ctx, changedPaths)
			}
		})
	})
	if w.options.OnChange != nil {
		group.Go(func() { w.watchDatabase(ctx) })
	}
	group.Wait()
	return nextSettings
}

func (w watcher) hasSameDirectories(other config.Config) bool {
	p := w.runs.project
	return other.Baselines == w.settings.Baselines &&
		other.CustomLayoutsOnly == w.settings.CustomLayoutsOnly &&
		reflect.DeepEqual(other.Layouts, w.settings.Layouts) &&
		reflect.DeepEqual(p.ListCaptureDirectories(other), p.ListCaptureDirectories(w.settings))
}

// listBaselinePaths returns the files and directories that verdicts depend on, besides the captures.
func (w watcher) listBaselinePaths(tools layout.SearchResult) []string {
	paths := []string{w.settings.Baselines, store.SealsDir, baseline.SharedSealsDirectory, config.FileName}
	for file := range tools.Baselines {
		paths = append(paths, path.Dir(file))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (w watcher) watchPaths(ctx context.Context, paths []string, onChange func(changedPaths []string)) {
	var directories []capture.Directory
	for _, path := range paths {
		if path != "" {
			directories = append(directories, capture.Directory{Path: w.runs.project.Store.Abs(path)})
		}
	}
	watch.ObservePaths(ctx, directories, func(changedPaths []string) time.Duration {
		onChange(changedPaths)
		return 0
	})
}

func (w watcher) watchDatabase(ctx context.Context) {
	var previous *filestat.Stamp
	w.watchPaths(ctx, []string{store.DatabaseFile}, func([]string) {
		current, _ := filestat.ReadStamp(w.runs.project.Store.Abs(store.DatabaseFile))
		if previous == nil || current != *previous {
			previous = &current
			w.options.OnChange()
		}
	})
}

// refreshPaths refreshes the shots whose baselines or seals are at changedPaths or, if those may
// concern other shots too, every shot.
func (w watcher) refreshPaths(ctx context.Context, changedPaths []string) {
	var names []shot.Name
	for _, changedPath := range changedPaths {
		_, name := baseline.ClassifyOwnFile(w.settings, w.runs.project.Store.Rel(changedPath))
		names = append(names, name)
	}
	slices.Sort(names)
	err := withRefresher(ctx, w.runs.project, w.runs.queues, func(refresher check.Refresher) error {
		if len(names) == 0 || slices.Contains(names, "") {
			return refresher.RefreshAll(ctx)
		}
		return refresher.RefreshShots(ctx, slices.Compact(names), false)
	})
	if err != nil && ctx.Err() == nil {
		w.options.OnError(err)
	}
}

func (w watcher) watchCaptures(ctx context.Context, tools layout.SearchResult) {
	p := w.runs.project
	captureDirectories := p.ListCaptureDirectories(w.settings)
	watched := slices.Clone(captureDirectories)
	scanFiles := func() ([]capture.File, error) { return capture.ScanAll(captureDirectories) }
	if !tools.IsEmpty() || len(w.settings.Layouts) > 0 {
		for _, directory := range tools.OutputDirectories {
			watched = append(watched, capture.Directory{Path: p.Store.Abs(directory)})
		}
		scanFiles = func() ([]capture.File, error) { return w.scanWithTools(ctx) }
	}
	var reportedMessage string
	watch.ObserveCaptures(ctx, watched, scanFiles, func(batch watch.Batch) (isHandled bool) {
		// A batch that fails is retried, and each error is reported once.
		err := w.checkBatch(ctx, batch)
		if err == nil {
			reportedMessage = ""
		} else if ctx.Err() == nil && err.Error() != reportedMessage {
			reportedMessage = err.Error()
			w.options.OnError(err)
		}
		return err == nil
	})
}

// scanWithTools lists the captures, and updates the queued failures whose tests have run again.
func (w watcher) scanWithTools(ctx context.Context) ([]capture.File, error) {
	p, queues := w.runs.project, w.runs.queues
	files, tools, err := source.ScanCaptures(p, w.settings)
	if err != nil {
		return files, err
	}
	withdrawn, unverified, err := source.FindOutdatedFailures(p, queues, tools)
	if err != nil || len(withdrawn)+len(unverified) == 0 {
		return files, err
	}
	return files, withRefresher(ctx, p, queues, func(refresher check.Refresher) error {
		err := p.Store.Update(func(tx *store.Tx) {
			for _, item := range withdrawn {
				queue.RemoveItem(tx, item)
			}
		})
		return errors.Join(err, refresher.RefreshItems(ctx, unverified, false))
	})
}

func (w watcher) checkBatch(ctx context.Context, batch watch.Batch) error {
	options := w.options.RunOptions
	files := source.Files{Files: batch.Files, Source: record.SourceWatch}
	isResuming := batch.IsInitial && w.options.Resume
	options.Partial = !isResuming
	if isResuming {
		files.Source = record.SourceCheck
		if files.IsKnown(w.runs.project.Store) {
			return nil
		}
	}
	if len(batch.Files) == 0 {
		return batch.Err
	}
	report, err := w.runs.CheckSource(ctx, files, options)
	if err == nil {
		w.options.OnRun(report)
	}
	return err
}
