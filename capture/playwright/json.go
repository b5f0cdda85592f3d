package playwright

import (
	"bufio"
	"bytes"
	"encoding/json"
	"os"
	"path"
	"strings"
)

// Snapshot is a failed comparison in a JSON report. Its paths are those of the machine that ran the tests.
type Snapshot struct {
	ActualPath, BaselinePath string
	// BaselineSuffix is BaselinePath below the directory that it shares with the tests' root.
	BaselineSuffix string
	SpecFile       string
	Outcome        Outcome
}

type jsonReport struct {
	Config struct {
		RootDir string `json:"rootDir"`
	} `json:"config"`
	Suites []jsonSuite `json:"suites"`
}

type jsonSuite struct {
	Suites []jsonSuite `json:"suites,omitempty"`
	Specs  []jsonSpec  `json:"specs"`
}

type jsonSpec struct {
	File  string     `json:"file"`
	Tests []jsonTest `json:"tests"`
}

type jsonTest struct {
	Status  Outcome   `json:"status"`
	Results []attempt `json:"results"`
}

// ReadJSONReport returns the snapshots in the JSON reporter's output, or nil for any other file.
func ReadJSONReport(file string) []Snapshot {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	opened, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer func() { _ = opened.Close() }()
	// Testing the header avoids parsing lock files and other large JSON files.
	reader := bufio.NewReader(opened)
	header, _ := reader.Peek(reader.Size())
	var report jsonReport
	if !bytes.Contains(header, []byte(`"rootDir"`)) || json.NewDecoder(reader).Decode(&report) != nil {
		return nil
	}
	return jsonSuite{Suites: report.Suites}.listSnapshots(toSlash(report.Config.RootDir))
}

func (s jsonSuite) listSnapshots(rootDirectory string) []Snapshot {
	var snapshots []Snapshot
	for _, child := range s.Suites {
		snapshots = append(snapshots, child.listSnapshots(rootDirectory)...)
	}
	for _, spec := range s.Specs {
		for _, test := range spec.Tests {
			snapshots = append(snapshots, test.listSnapshots(rootDirectory, toSlash(spec.File))...)
		}
	}
	return snapshots
}

func (t jsonTest) listSnapshots(rootDirectory, specFile string) []Snapshot {
	var snapshots []Snapshot
	for _, result := range t.Results {
		for _, actual := range result.Attachments {
			if !IsActualImage(actual.Name) {
				continue
			}
			baseline := result.findAttachment(replaceKind(actual.Name, "expected"))
			snapshots = append(snapshots, Snapshot{
				ActualPath:     toSlash(actual.Path),
				BaselinePath:   baseline,
				BaselineSuffix: trimCommonDirectory(baseline, rootDirectory),
				SpecFile:       specFile,
				Outcome:        t.Status,
			})
		}
	}
	return snapshots
}

// trimCommonDirectory removes from file the deepest ancestor that it shares with directory.
func trimCommonDirectory(file, directory string) string {
	for !strings.HasPrefix(file, directory+"/") && directory != path.Dir(directory) {
		directory = path.Dir(directory)
	}
	return strings.TrimPrefix(file, directory+"/")
}
