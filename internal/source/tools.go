package source

import (
	"slices"

	"redline/capture"
	"redline/capture/layout"
	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/filestat"
	"redline/internal/imagefile"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// FindTools searches the project for other tools' screenshots, and records where their baselines are.
func FindTools(p *project.Project, settings config.Config) (layout.SearchResult, error) {
	return findToolsWithResults(p, settings, "")
}

// findToolsWithResults is FindTools with the captures of resultsDirectory, an unpacked Playwright
// output directory, in place of the project's own.
func findToolsWithResults(p *project.Project, settings config.Config, resultsDirectory string) (layout.SearchResult, error) {
	options := layout.Options{CustomLayouts: settings.Layouts, CustomLayoutsOnly: settings.CustomLayoutsOnly, ResultsDirectory: resultsDirectory}
	for _, directory := range slices.Concat(settings.Captures, settings.ReferenceDirectories(), []string{settings.Baselines}) {
		options.ExcludedPaths = append(options.ExcludedPaths, p.Store.Abs(directory))
	}
	options.WasComparedWith = func(file capture.File, baselinePath string) bool { return wasComparedWith(p.Store, file, baselinePath) }
	tools := layout.Find(p.Root, options)
	// A rejection would otherwise keep failing the check after the code was fixed.
	tools.Captures = slices.DeleteFunc(tools.Captures, func(file capture.File) bool {
		return file.Unverified && isRejectedFile(p.Store, file.Shot, file.Path)
	})
	return tools, recordExternalBaselines(p.Store, tools, settings.CustomLayoutsOnly)
}

func recordExternalBaselines(projectStore *store.Store, tools layout.SearchResult, isExhaustive bool) error {
	changes := map[shot.Name]record.ExternalBaseline{}
	err := projectStore.View(func(tx *store.Tx) {
		known := tx.ListExternalBaselines()
		for name, external := range known {
			if tools.Baselines[external.Path] != nil {
				continue
			}
			// Only a capture reveals some baselines, so a record stays while its file exists or a capture is queued.
			if isExhaustive || !projectStore.IsRegularFile(external.Path) && !hasQueuedCapture(tx, name) {
				changes[name] = record.ExternalBaseline{}
			}
		}
		for path, tool := range tools.Baselines {
			name := layout.ShotNameFromPath(path)
			if external := (record.ExternalBaseline{Tool: tool.Tool, Path: path}); known[name] != external {
				changes[name] = external
			}
		}
	})
	if err != nil || len(changes) == 0 {
		return err
	}
	return projectStore.Update(func(tx *store.Tx) {
		for name, external := range changes {
			tx.PutExternalBaseline(name, external)
		}
	})
}

func hasQueuedCapture(tx *store.Tx, name shot.Name) bool {
	return slices.ContainsFunc(record.BaselineScopes, func(scope record.Scope) bool {
		entry, _ := tx.Queue(scope).GetEntry(name)
		return entry.CaptureHash != ""
	})
}

// wasComparedWith reports whether an earlier check found a capture current, against the bytes that
// baselinePath has now.
func wasComparedWith(projectStore *store.Store, file capture.File, baselinePath string) bool {
	var items []queue.Item
	err := projectStore.View(func(tx *store.Tx) { items = queue.FindItems(tx, record.ScopeCaptures, []shot.Name{file.Shot}) })
	fileStamp, _ := filestat.ReadStamp(file.Path)
	if err != nil || len(items) == 0 || items[0].Unverified || items[0].Entry.CaptureModTime != fileStamp.ModifyTime {
		return false
	}
	data, err := imagefile.Read(projectStore.Abs(baselinePath))
	return err == nil && record.HashBytes(data) == items[0].Entry.ExpectedBaseline
}

// isRejectedFile reports whether a shot's seal rejects the pixels of the file at path. An unreadable file is not rejected.
func isRejectedFile(projectStore *store.Store, name shot.Name, path string) bool {
	seal := baseline.PeekSeal(projectStore, name)
	if len(seal.Rejections) == 0 {
		return false
	}
	data, _ := imagefile.Read(projectStore.Abs(path))
	pixels, err := compare.File{Name: path, Data: data}.HashPixels()
	return err == nil && seal.FindRejection(pixels) != nil
}

// listUnapprovedBaselines returns, as their own captures, other tools' baselines that nobody has
// reviewed or that somebody rejected. Their tests pass, so the tools leave no capture of them.
func listUnapprovedBaselines(request Request, captured []capture.File, tools layout.SearchResult) ([]capture.File, error) {
	if len(tools.Baselines) == 0 {
		return nil, nil
	}
	queued, err := request.Queues.LoadItemsByShot(record.ScopeCaptures)
	hasCapture := map[shot.Name]bool{}
	for _, file := range captured {
		hasCapture[file.Shot] = true
	}
	projectStore := request.Project.Store
	var files []capture.File
	for path, tool := range tools.Baselines {
		name := layout.ShotNameFromPath(path)
		awaitsReview := queued[name] != nil && queued[name].AwaitsFirstReview()
		if tool.FailuresOnly && !hasCapture[name] && (awaitsReview || isRejectedFile(projectStore, name, path)) {
			files = append(files, capture.File{Shot: name, Path: projectStore.Abs(path), Tool: tool.Tool, Partial: true, SavedAsBaseline: awaitsReview})
		}
	}
	return files, err
}

// FindOutdatedFailures returns the queued failures whose tests may have run again: those whose captures
// are deleted or outdated, and, with Unverified set, those that are no longer known to be current.
func FindOutdatedFailures(p *project.Project, queues *queue.Reader, tools layout.SearchResult) (withdrawn, unverified []queue.Item, err error) {
	queued, err := queues.LoadItemsByShot(record.ScopeCaptures)
	filesByShot := map[shot.Name]capture.File{}
	for _, file := range tools.Captures {
		filesByShot[file.Shot] = file
	}
	for _, item := range queued {
		if !item.ToolFailed || item.AwaitsFirstReview() {
			continue
		}
		file, isListed := filesByShot[item.Shot]
		mayBeOutdated := !item.Approved && layout.KeepsOldFailures(item.Tool)
		if !p.Store.IsRegularFile(item.Capture.Path) || mayBeOutdated && !isListed {
			withdrawn = append(withdrawn, *item)
		} else if mayBeOutdated && file.Unverified && !item.Unverified {
			item.Unverified = true
			unverified = append(unverified, *item)
		}
	}
	return withdrawn, unverified, err
}
