package report

import (
	"path"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/store"
)

// NewRunDocument is format.NewRunDocument with the paths of the files that WriteRun writes for report.
// Each starts with directory, which is slash-separated and may be empty.
func NewRunDocument(projectStore *store.Store, report queue.Report, directory string) record.RunDocument {
	document := format.NewRunDocument(report)
	for i, item := range report.Results {
		result := &document.Results[i]
		result.Files = listResultFiles(item, directory)
		replaceMissingPath(projectStore, &result.Baseline, result.Files.Baseline)
		replaceMissingPath(projectStore, &result.Capture, result.Files.Capture)
		for index := range listCroppedRegions(item) {
			crop := newRegionCrop(item, index)
			result.Regions[index].Files = record.RegionFiles{
				Before:   path.Join(directory, crop.beforePath()),
				After:    path.Join(directory, crop.afterPath()),
				Combined: path.Join(directory, getDiffDirectory(item.Shot), compare.FormatCropFileName(index)),
			}
		}
	}
	return document
}

func listResultFiles(item queue.Item, directory string) record.ResultFiles {
	getCopyPath := func(stored record.Image) string {
		if stored.Hash == "" {
			return ""
		}
		return path.Join(directory, stored.ReportPath())
	}
	baseline, capture := getIncludedImages(item)
	if item.Status == compare.Identical {
		baseline = capture // it has the same pixels
	}
	files := record.ResultFiles{Baseline: getCopyPath(baseline), Capture: getCopyPath(capture)}
	if hasDiff(item) {
		files.Diff = path.Join(directory, getDiffDirectory(item.Shot), compare.DiffFileName)
	}
	return files
}

// replaceMissingPath names the report's copy of an image that is no file of the project, such as the
// browser's capture or an image that a branch deleted.
func replaceMissingPath(projectStore *store.Store, stored *record.Image, copyPath string) {
	if copyPath != "" && !projectStore.IsRegularFile(stored.Path) {
		stored.Path = copyPath
	}
}
