package playwright

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"redline/capture/archive"
	"redline/internal/shot"
)

// The limits on what one archive's reports may expand to. Many attachments can refer to one file.
const (
	maxExtractedBytes = 4 << 30
	maxExtractedFiles = 200_000
)

// ErrNoResults is returned by Extract for an archive that holds no output of Playwright.
var ErrNoResults = errors.New("no Playwright results")

// Extract writes the failed snapshots in source to destination, in the layout of a test-results
// directory. source holds such a directory, HTML reports or blob reports.
func Extract(source *archive.Archive, destination *os.Root) error {
	if slices.ContainsFunc(source.Files, IsActualImage) {
		// Videos and traces are most of the bytes, and are not needed.
		return source.Extract(destination, func(file string) bool {
			return shot.IsImage(file) || path.Ext(file) == ".json" || path.Ext(file) == ".md"
		})
	}
	e := &extractor{destination: destination}
	for _, extractFile := range []func(*archive.Archive, string) error{e.extractHTMLReport, e.extractBlobReport} {
		for _, file := range source.Files {
			if err := extractFile(source, file); err != nil {
				return err
			}
		}
		if e.reportCount > 0 {
			return e.writeJSONReport()
		}
	}
	return ErrNoResults
}

// MayHoldResults reports, from file names alone, whether Extract can find anything in source.
func MayHoldResults(source *archive.Archive) bool {
	return slices.ContainsFunc(source.Files, func(file string) bool {
		name := path.Base(file)
		return IsActualImage(name) || name == HTMLReportFile || name == blobEventsFile || path.Ext(name) == ".zip"
	})
}

// IsReportDirectory reports whether directory is an HTML report or holds blob reports.
func IsReportDirectory(directory string) bool {
	entries, _ := os.ReadDir(directory)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") })
	zipCount := 0
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.Type().IsRegular():
		case name == blobEventsFile:
			return true
		case name == HTMLReportFile:
			page, _ := os.ReadFile(filepath.Join(directory, name))
			return len(findEmbeddedZip(page)) > 0
		case path.Ext(name) == ".zip":
			zipCount++
		}
	}
	return zipCount > 0 && zipCount == len(entries)
}

// extractor converts reports to a test-results directory with a JSON report.
type extractor struct {
	destination *os.Root
	specs       []jsonSpec
	reportCount int
	fileCount   int
	byteCount   int64
}

// extractHTMLReport does nothing unless file is the page of an HTML report.
func (e *extractor) extractHTMLReport(source *archive.Archive, file string) error {
	if path.Base(file) != HTMLReportFile {
		return nil
	}
	page, err := source.Read(file)
	if err != nil {
		return err
	}
	encoded := findEmbeddedZip(page)
	if len(encoded) == 0 {
		return nil
	}
	tests, err := parseHTMLReport(source.Name(file), encoded)
	if err != nil {
		return err
	}
	return e.extractTests(source, path.Dir(file), tests)
}

// extractBlobReport does nothing unless file is a blob report's zip file or event log.
func (e *extractor) extractBlobReport(source *archive.Archive, file string) error {
	if path.Ext(file) == ".zip" {
		nested, err := source.OpenNested(file)
		if err != nil {
			return err
		}
		defer func() { _ = nested.Close() }()
		if !slices.Contains(nested.Files, blobEventsFile) {
			return nil
		}
		return e.extractBlobReport(nested, blobEventsFile)
	}
	if path.Base(file) != blobEventsFile {
		return nil
	}
	events, err := source.Read(file)
	if err != nil {
		return err
	}
	tests, err := parseBlobEvents(events)
	if err != nil {
		return fmt.Errorf("%s: invalid blob report: %w", source.Name(file), err)
	}
	return e.extractTests(source, path.Dir(file), tests)
}

// extractTests writes the attempts of tests, whose attachment paths are relative to directory in source.
func (e *extractor) extractTests(source *archive.Archive, directory string, tests []testCase) error {
	e.reportCount++
	readAttachment := func(file string) ([]byte, error) { return source.Read(path.Join(directory, file)) }
	for _, test := range tests {
		converted := jsonTest{Status: test.Outcome}
		testName := makeTestName(test, len(e.specs)+1)
		for retry, result := range test.Results {
			attemptName := testName
			if retry > 0 {
				attemptName += fmt.Sprint("-retry", retry)
			}
			written, err := e.extractAttempt(result, attemptName, readAttachment)
			if err != nil {
				return fmt.Errorf("cannot extract the snapshots of %q from %s: %w", test.Location.File, source.Path, err)
			} else if len(written) > 0 {
				converted.Results = append(converted.Results, attempt{Attachments: written})
			}
		}
		if len(converted.Results) > 0 {
			e.specs = append(e.specs, jsonSpec{File: test.Location.File, Tests: []jsonTest{converted}})
		}
	}
	return nil
}

// makeTestName returns a unique directory name that, like Playwright's, starts with the spec and ends
// with the project.
func makeTestName(test testCase, number int) string {
	spec, _, _ := strings.Cut(path.Base(toSlash(test.Location.File)), ".")
	name := fmt.Sprintf("%s-test%d", spec, number)
	if test.ProjectName != "" {
		name += "-" + test.ProjectName
	}
	return SanitizeName(name)
}

// extractAttempt writes an attempt's snapshots into directory, and returns their actual images.
func (e *extractor) extractAttempt(result attempt, directory string, readAttachment func(string) ([]byte, error)) ([]attachment, error) {
	var written []attachment
	for _, actual := range result.Attachments {
		if !IsActualImage(actual.Name) || actual.Path == "" {
			continue
		}
		name := toSlash(actual.Name)
		if !filepath.IsLocal(name) {
			name = SanitizeName(strings.TrimSuffix(path.Base(name), path.Ext(name))) + path.Ext(name)
		}
		var actualData []byte
		for _, kind := range []string{"actual", "expected", "previous"} {
			file := result.findAttachment(replaceKind(actual.Name, kind))
			if file == "" {
				continue
			}
			data, err := readAttachment(file)
			if err != nil {
				return nil, err
			}
			if kind == "actual" {
				actualData = data
			} else if bytes.Equal(data, actualData) {
				continue // Playwright attaches the capture as the expected image of a missing baseline
			}
			if err := e.writeFile(path.Join(directory, replaceKind(name, kind)), data); err != nil {
				return nil, err
			}
		}
		written = append(written, attachment{Name: name, Path: path.Join(directory, name)})
	}
	if len(written) == 0 {
		return nil, nil
	}
	var messages []byte
	for _, failure := range result.Errors {
		messages = fmt.Appendln(messages, failure.Message)
	}
	return written, e.writeFile(path.Join(directory, ErrorContextFile), messages)
}

func (e *extractor) writeJSONReport() error {
	data, err := json.Marshal(jsonReport{Suites: []jsonSuite{{Specs: e.specs}}})
	if err != nil {
		return err
	}
	return e.writeFile("report.json", data)
}

func (e *extractor) writeFile(file string, data []byte) error {
	e.fileCount++
	e.byteCount += int64(len(data))
	if e.fileCount > maxExtractedFiles || e.byteCount > maxExtractedBytes {
		return fmt.Errorf("the attachments exceed the limit of %d files or %d GB", maxExtractedFiles, maxExtractedBytes>>30)
	}
	if err := e.destination.MkdirAll(path.Dir(file), 0o777); err != nil {
		return err
	}
	return e.destination.WriteFile(file, data, 0o666)
}
