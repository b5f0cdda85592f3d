package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"redline/capture"
	"redline/capture/layout"
	"redline/internal/config"
	"redline/internal/filestat"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// Directories is the captures in the project's capture directories, and those of other tools.
type Directories struct{}

// LoadBatch implements Source.
func (Directories) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	settings, err := request.Project.LoadConfig()
	if err != nil {
		return Batch{}, err
	}
	files, tools, err := ScanCaptures(request.Project, settings)
	if err != nil {
		return Batch{}, err
	}
	unapproved, err := listUnapprovedBaselines(request, files, tools)
	if err != nil {
		return Batch{}, err
	}
	files = append(files, unapproved...)
	hasCurrentCapture := slices.ContainsFunc(files, func(file capture.File) bool { return !file.Unverified })
	if !hasCurrentCapture && (len(files) == 0 && !tools.Passed || expectsCaptures(request.Project, settings, tools)) {
		return Batch{}, newNoCapturesError(settings, tools)
	}

	batch, err := Files{Files: files, Source: record.SourceCheck}.LoadBatch(ctx, request)
	if len(files) == 0 && tools.HasPlaywrightRun {
		batch.Note = "There is nothing to review: Playwright's last run passed."
	} else if len(files) == 0 {
		batch.Note = "There is nothing to review: no test left a current failure image."
	}
	return batch, err
}

// Files is some capture files on disk, such as those that a watcher has found.
type Files struct {
	Files  []capture.File
	Source record.RunSource
}

// LoadBatch implements Source.
func (f Files) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	captures := captureSet{source: f.Source, files: f.Files}
	return captures.pairWithBaselines(ctx, request)
}

// IsKnown reports whether checking the files would tell the user nothing new: each has been evaluated as
// it is now, or the newest run is an import from after they were written.
func (f Files) IsKnown(projectStore *store.Store) bool {
	areEvaluated, predateImport := true, false
	err := projectStore.View(func(tx *store.Tx) {
		var importTime int64
		if newest := tx.ListRuns(1); len(newest) > 0 && newest[0].Imported {
			predateImport = true
			importTime = newest[0].At.UnixNano()
		}
		for _, file := range f.Files {
			current, _ := filestat.ReadStamp(file.Path)
			_, isQueued := tx.Queue(record.ScopeCaptures).GetEntry(file.Shot)
			areEvaluated = areEvaluated && isQueued && tx.GetFileCacheEntry(projectStore.Rel(file.Path)).Stamp == current
			predateImport = predateImport && current.ModifyTime <= importTime
		}
	})
	return err == nil && (areEvaluated || predateImport)
}

// ScanCaptures lists every capture: those in the capture directories, and those of other tools.
func ScanCaptures(p *project.Project, settings config.Config) ([]capture.File, layout.SearchResult, error) {
	files, err := capture.ScanAll(p.ListCaptureDirectories(settings))
	if err != nil {
		return nil, layout.SearchResult{}, err
	}
	tools, err := FindTools(p, settings)
	return append(files, tools.Captures...), tools, err
}

// IndexCaptures returns ScanCaptures' files by shot. It omits what cannot be read, which a check reports.
func IndexCaptures(p *project.Project, settings config.Config) map[shot.Name]*capture.File {
	files, _, _ := ScanCaptures(p, settings)
	filesByShot := make(map[shot.Name]*capture.File, len(files))
	for i := range files {
		filesByShot[files[i].Shot] = &files[i]
	}
	return filesByShot
}

// expectsCaptures reports whether the project has a source that writes captures even when it passes.
func expectsCaptures(p *project.Project, settings config.Config, tools layout.SearchResult) bool {
	if slices.ContainsFunc(tools.Layouts(), func(tool *layout.Layout) bool { return !tool.FailuresOnly }) {
		return true
	}
	ownBaselines, err := capture.Directory{Path: p.Store.Abs(settings.Baselines)}.Scan()
	return err != nil || len(ownBaselines.Files) > 0
}

// newNoCapturesError says where captures were expected.
func newNoCapturesError(settings config.Config, tools layout.SearchResult) error {
	var origins []string
	for _, tool := range tools.Layouts() {
		if !tools.Passed || !tool.FailuresOnly {
			origins = append(origins, "from "+tool.Tool)
		}
	}
	slices.Sort(origins)
	switch {
	case len(origins) > 0:
		return fmt.Errorf("%w %s", ErrNoCaptures, strings.Join(slices.Compact(origins), " or "))
	case settings.Site.URL != "" || settings.Site.Directory != "":
		return fmt.Errorf("%w in %s/, since this project's shots come from its site; press Capture in the app, or run `redline capture`",
			ErrNoCaptures, strings.Join(settings.Captures, "/ or "))
	}
	return fmt.Errorf("%w in %s/", ErrNoCaptures, strings.Join(slices.Concat(settings.Captures, tools.OutputDirectories), "/ or "))
}
