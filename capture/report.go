package capture

import (
	"io/fs"
	"slices"
)

// The entries of a report directory, which a scan uses to exclude the report's images.
const (
	// ReportMarker is not hidden, because CI systems omit hidden files from artifacts.
	ReportMarker = "redline-report.txt"
	ReportImages = "images"
	ReportDiffs  = "diffs"
)

// IsReport reports whether a directory with these entries contains a Redline report.
func IsReport(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ReportMarker })
}

// isReportImageDirectory reports whether name, one of entries, holds a report's images. The other
// entries are still scanned, so that a report cannot hide a capture in the same directory.
func isReportImageDirectory(name string, entries []fs.DirEntry) bool {
	return (name == ReportImages || name == ReportDiffs) && IsReport(entries)
}
