package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"redline/capture"
	"redline/capture/archive"
	"redline/capture/dom"
	"redline/capture/layout"
	"redline/compare"
	"redline/internal/config"
	"redline/internal/parallel"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// reportImage is an image file in a report. Many shots can share one, which is read once.
type reportImage struct {
	archive *archive.Archive
	path    string
	hash    record.Hash
}

// reportedCapture is a result that has a capture. Its image is zero if that could not be read.
type reportedCapture struct {
	*record.ResultDocument
	image reportImage
}

// importReports stores the captures of one run's reports.
func importReports(ctx context.Context, request Request, reports []report) (imported, error) {
	if err := checkShards(reports); err != nil {
		return imported{}, err
	}
	settings, err := request.Project.LoadConfig()
	if err != nil {
		return imported{}, err
	}
	captures, err := listReportedCaptures(reports)
	if err != nil {
		return imported{}, err
	}
	storedImages, err := storeReportImages(ctx, request, captures)
	if err != nil {
		return imported{}, err
	}

	loaded := imported{
		captures:  newStoredCaptureSet(record.SourceImport),
		run:       mergeShardRuns(reports),
		baselines: map[shot.Name]record.Hash{},
		advice:    map[shot.Name]record.ShotAdvice{},
	}
	loaded.captures.isSite = loaded.run.Source == record.SourceCapture || slices.ContainsFunc(captures, func(reported reportedCapture) bool {
		return reported.CaptureKind() == record.CaptureFromSite
	})
	for _, shard := range reports {
		for i := range shard.Results {
			loaded.baselines[shard.Results[i].Shot] = shard.Results[i].BaselineHash()
		}
	}
	isPartialTool := findPartialTools(slices.Concat(settings.Layouts, layout.ListBuiltIn()), reports)
	for _, reported := range captures {
		loaded.advice[reported.Shot] = reported.ShotAdvice()
		loaded.captures.addStored(capture.File{
			Shot:       reported.Shot,
			Path:       reported.Capture.Path,
			Tool:       reported.Tool,
			Failed:     reported.ToolFailed,
			Unverified: reported.Unverified,
			Partial:    isPartialTool[reported.Tool],
			Err:        checkReportedName(reported.Result),
		}, reported.buildCapture(storedImages, loaded.run))
	}
	return loaded, recordReportedBaselines(request.Project, settings, captures)
}

func (r reportedCapture) buildCapture(storedImages map[reportImage]record.Capture, run record.Run) record.Capture {
	stored := withPath(storedImages[r.image], r.Capture.Path)
	if r.Capture.Hash == "" {
		stored.Err = errors.New(cmp.Or(r.ReasonText, r.Capture.Path+": it could not be read"))
	}
	if !run.At.IsZero() {
		// A report that is imported twice holds the same captures, not new ones.
		stored.ModTime = run.At.UnixNano()
	}
	stored.SecretsAbsent = r.SecretsAbsent
	stored.Page = r.Page
	if r.Status == compare.Unstable {
		stored.Instability = record.NewMessageReason(cmp.Or(r.ReasonText, "its captures differed from each other"))
	}
	return stored
}

// mergeShardRuns returns the run that some shards are parts of.
func mergeShardRuns(reports []report) record.Run {
	run := reports[0].Run
	for _, shard := range reports[1:] {
		run.Usage = run.Usage.Add(shard.Run.Usage)
		run.Partial = run.Partial || shard.Run.Partial
		if shard.Run.At.After(run.At) {
			run.At = shard.Run.At
		}
	}
	return run
}

// listReportedCaptures omits the results with no capture: whether a shot is removed depends on the baselines here.
func listReportedCaptures(reports []report) ([]reportedCapture, error) {
	var captures []reportedCapture
	reportNames := map[shot.Name]string{}
	for _, shard := range reports {
		for i := range shard.Results {
			reported := reportedCapture{ResultDocument: &shard.Results[i]}
			if reported.Capture.Path == "" {
				continue
			}
			if other, isRepeated := reportNames[reported.Shot]; isRepeated {
				return nil, fmt.Errorf("%s: %q is also in %s", shard.Name(), reported.Shot, other)
			}
			reportNames[reported.Shot] = shard.Name()
			if reported.Capture.Hash != "" {
				imagePath := path.Join(shard.directory, reported.Capture.ReportPath())
				reported.image = reportImage{archive: shard.archive, path: imagePath, hash: reported.Capture.Hash}
			}
			captures = append(captures, reported)
		}
	}
	return captures, nil
}

func storeReportImages(ctx context.Context, request Request, captures []reportedCapture) (map[reportImage]record.Capture, error) {
	storedImages := map[reportImage]record.Capture{}
	var images []reportImage
	for _, reported := range captures {
		if _, isListed := storedImages[reported.image]; !isListed && reported.image.hash != "" {
			storedImages[reported.image] = record.Capture{}
			images = append(images, reported.image)
		}
	}
	stored := make([]record.Capture, len(images))
	countDone := request.Progress.NewCounter(len(images))
	err := parallel.ForEachUntilError(ctx, len(images), func(i int) (err error) {
		defer countDone()
		stored[i], err = images[i].storeIn(request.Project.Store)
		return err
	})
	for i, image := range images {
		storedImages[image] = stored[i]
	}
	return storedImages, err
}

func (m reportImage) storeIn(projectStore *store.Store) (record.Capture, error) {
	data, err := m.archive.Read(m.path)
	if err != nil {
		return record.Capture{}, err
	}
	if record.HashBytes(data) != m.hash {
		return record.Capture{}, fmt.Errorf("%s: it is damaged: its bytes are not those that the report names", m.archive.Name(m.path))
	}
	stored, err := storeCapture(projectStore, data)
	if snapshot, readErr := m.archive.Read(dom.GetSidecarPath(m.path)); readErr == nil {
		project.ImportDOMSnapshot(projectStore, m.hash, snapshot, compare.File{Data: data}.HashPixels)
	}
	return stored, err
}

// findPartialTools returns the tools whose baselines are not removals if the reports have no capture of them.
func findPartialTools(layouts []layout.Layout, reports []report) map[string]bool {
	hasRemoval := map[string]bool{}
	for _, shard := range reports {
		for i := range shard.Results {
			if result := &shard.Results[i]; result.Capture.Path == "" {
				hasRemoval[result.Tool] = true
			}
		}
	}
	isPartial := map[string]bool{}
	for _, tool := range layouts {
		isPartial[tool.Tool] = isPartial[tool.Tool] || tool.FailuresOnly || tool.ClearsCaptures && !hasRemoval[tool.Tool]
	}
	return isPartial
}

// recordReportedBaselines records where other tools read their baselines. Only a capture reveals some
// of those, and the captures are on the other machine.
func recordReportedBaselines(p *project.Project, settings config.Config, captures []reportedCapture) error {
	if _, err := FindTools(p, settings); err != nil {
		return err
	}
	return p.Store.Update(func(tx *store.Tx) {
		known := tx.ListExternalBaselines()
		for _, reported := range captures {
			if reported.Tool != "" && known[reported.Shot].Tool == "" && checkReportedName(reported.Result) == nil {
				tx.PutExternalBaseline(reported.Shot, record.ExternalBaseline{Tool: reported.Tool, Path: reported.ToolBaselinePath})
			}
		}
	})
}
