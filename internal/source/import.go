package source

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"redline/capture/archive"
	"redline/capture/playwright"
	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// Import is another machine's captures: report directories or their zips, or Playwright's results.
// It yields no batch unless they are all present and intact.
type Import struct{ Paths []string }

// LoadBatch implements Source.
func (m Import) LoadBatch(ctx context.Context, request Request) (Batch, error) {
	var reports []report
	var testResults []*archive.Archive
	for _, path := range m.Paths {
		if isReportIndex(path) {
			path = filepath.Dir(path)
		}
		opened, err := archive.Open(path)
		if err != nil {
			return Batch{}, err
		}
		defer func() { _ = opened.Close() }()
		found, err := readReports(opened)
		switch {
		case err != nil:
			return Batch{}, err
		case len(found) > 0:
			reports = append(reports, found...)
		case playwright.MayHoldResults(opened):
			testResults = append(testResults, opened)
		default:
			return Batch{}, newUnrecognizedError(opened)
		}
	}

	var loaded imported
	var err error
	switch {
	case len(reports) > 0 && len(testResults) > 0:
		err = fmt.Errorf("%s is Playwright's and %s is Redline's; import one at a time", testResults[0].Path, reports[0].archive.Path)
	case len(reports) > 0:
		loaded, err = importReports(ctx, request, reports)
	default:
		loaded, err = importTestResults(ctx, request.Project, testResults)
	}
	if err != nil {
		return Batch{}, err
	}
	if len(loaded.captures.files) == 0 {
		return Batch{}, fmt.Errorf("%w in %s", ErrNoCaptures, strings.Join(m.Paths, " or "))
	}
	return loaded.buildBatch(ctx, request)
}

// imported is the content of an import, with its images stored.
type imported struct {
	captures *captureSet
	// run says where and when the captures were taken, as far as that is known.
	run record.Run
	// baselines and advice are nil for anything but a report.
	baselines map[shot.Name]record.Hash
	advice    map[shot.Name]record.ShotAdvice
}

func (m imported) buildBatch(ctx context.Context, request Request) (Batch, error) {
	request.Partial = request.Partial || m.run.Partial
	if request.Variants == nil {
		request.Variants = m.run.Variants
	}
	batch, err := m.captures.pairWithBaselines(ctx, request)
	batch.Run.Imported = true
	batch.Run.Branch = m.run.Branch
	batch.Run.Commit = m.run.Commit
	batch.Run.Platform = m.run.Platform
	batch.Run.Note = m.run.Note
	batch.Run.Usage = m.run.Usage
	batch.ReportedBaselines = m.baselines
	batch.Advice = m.advice
	return batch, err
}

// isReportIndex reports whether path is the main file of a report, which stands for its directory.
func isReportIndex(path string) bool {
	name := filepath.Base(path)
	return name == record.SummaryFile || name == playwright.HTMLReportFile && playwright.IsReportDirectory(filepath.Dir(path))
}

func newUnrecognizedError(opened *archive.Archive) error {
	return fmt.Errorf("%s: it holds no %s from `redline check --report`, "+
		"and no *-actual.png, HTML report or blob report from Playwright", opened.Path, record.SummaryFile)
}

// IsImportable reports, without reading any file, whether path is for an Import and not a project to open.
func IsImportable(path string) bool {
	hasEntry := func(name string) bool {
		_, err := os.Stat(filepath.Join(path, name))
		return err == nil
	}
	entries, err := os.ReadDir(path)
	switch {
	case err != nil:
		return strings.EqualFold(filepath.Ext(path), ".zip") || isReportIndex(path)
	case slices.ContainsFunc([]string{".git", store.Dir, config.FileName, "captures", "baselines"}, hasEntry):
		return false
	case hasEntry(record.SummaryFile) || hasEntry(".last-run.json") || filepath.Base(path) == "test-results" || playwright.IsReportDirectory(path):
		return true
	}
	// A directory of shards holds nothing else, whereas a project may have a report among its directories.
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") })
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return !hasEntry(filepath.Join(entry.Name(), record.SummaryFile))
	})
}
