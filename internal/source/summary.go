package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"redline/capture/archive"
	"redline/capture/layout"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// report is a summary.json in an archive. An import uses its captures and not its verdicts.
type report struct {
	record.Summary
	archive   *archive.Archive
	directory string
}

// Name returns the summary's path, for an error message.
func (r report) Name() string { return r.archive.Name(path.Join(r.directory, record.SummaryFile)) }

// readReports reads every report in an archive. It skips other tools' files of the same name.
func readReports(opened *archive.Archive) ([]report, error) {
	var reports []report
	for _, file := range opened.Files {
		if path.Base(file) != record.SummaryFile {
			continue
		}
		text, err := opened.Read(file)
		if err != nil {
			return nil, err
		}
		found := report{archive: opened, directory: path.Dir(file)}
		isOwn, err := parseSummary(text, &found.Summary)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", found.Name(), err)
		}
		if isOwn {
			reports = append(reports, found)
		}
	}
	return reports, nil
}

// parseSummary reports false for a file that is valid JSON and not Redline's.
func parseSummary(text []byte, summary *record.Summary) (isOwn bool, err error) {
	var header struct {
		Format int `json:"format"`
	}
	err = json.Unmarshal(text, &header)
	if _, isForeign := errors.AsType[*json.UnmarshalTypeError](err); isForeign || err == nil && header.Format < 1 {
		return false, nil
	}
	if header.Format > record.SummaryFormat {
		return true, store.ErrNewerFormat
	}
	err = json.Unmarshal(text, summary)
	for i := 0; err == nil && i < len(summary.Results); i++ {
		err = normalizeResult(&summary.Results[i].Result)
	}
	if err != nil {
		return true, fmt.Errorf("it is damaged: %w", err)
	}
	switch summary.Run.Reference() {
	case record.ReferenceStable, record.ReferenceFirstCapture:
		return true, errors.New("it compares two captures of a site with each other, and holds nothing to approve as a baseline; open its report.html")
	case record.ReferenceMergeBase, record.ReferenceCommitted:
		return true, errors.New("it reviews a branch, and holds no captures; use `redline check --against BASE --head REF`")
	}
	return true, nil
}

// normalizeResult makes a reported result safe to use, and refuses one that Redline cannot have written.
func normalizeResult(result *record.Result) error {
	if result.Capture.Path != "" && !shot.IsImage(result.Capture.Path) {
		return fmt.Errorf("the capture %q is not named as an image", result.Capture.Path)
	}
	if result.Capture.Hash != "" && !result.Capture.Hash.IsValid() {
		return fmt.Errorf("%q is not a SHA-256", result.Capture.Hash)
	}
	// The path is only a label here, and must not name anything outside the project.
	if label := strings.ReplaceAll(result.Capture.Path, `\`, "/"); label != "" && !filepath.IsLocal(label) {
		result.Capture.Path = path.Base(label)
	}
	result.Shot = shot.NormalizeName(string(result.Shot))
	if result.Tool != "" && (!fs.ValidPath(result.ToolBaselinePath) || layout.ShotNameFromPath(result.ToolBaselinePath) != result.Shot) {
		return newBaselinePathError(*result)
	}
	if !fs.ValidPath(string(result.Shot)) {
		return result.Shot.Validate()
	}
	return nil
}

// checkReportedName returns an error if a result cannot have a baseline here. Such a name can come
// from a capture's file name, so it fails only that shot.
func checkReportedName(result record.Result) error {
	if err := result.Shot.Validate(); err != nil {
		return err
	}
	if result.Tool != "" && !layout.IsValidBaselinePath(result.ToolBaselinePath) {
		return newBaselinePathError(result)
	}
	return nil
}

func newBaselinePathError(result record.Result) error {
	return fmt.Errorf("%q cannot be the baseline of %q", result.ToolBaselinePath, result.Shot)
}
