package playwright

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"redline/capture/archive"
	"redline/internal/testpage"
)

const (
	attachmentsJSON = `[{"name": "a/hat-expected.webp", "path": "data/1"}, {"name": "a/hat-actual.webp", "path": "data/2"},
		{"name": "new-expected.png", "path": "data/2"}, {"name": "new-actual.png", "path": "data/2"}]`
	specJSON = `{"fileName": "sub/shop.spec.js", "tests": [{"projectName": "wide one", "outcome": "flaky",
		"results": [{"attachments": ` + attachmentsJSON + `, "errors": ["no snapshot"]}, {}]}]}`
	eventsJSON = `{"method": "onProject", "params": {"project": {"name": "wide one", "suites": [
			{"location": {"file": "sub/shop.spec.js"}, "entries": [{"entries": [{"testId": "t"}]}]}]}}}
		{"method": "onAttach", "params": {"testId": "t", "attachments": ` + attachmentsJSON + `}}
		{"method": "onTestEnd", "params": {"test": {"testId": "t", "expectedStatus": "passed"},
			"result": {"status": "failed", "errors": [{"message": "no snapshot"}]}}}
		{"method": "onTestEnd", "params": {"test": {"testId": "t", "expectedStatus": "passed"}, "result": {"status": "passed"}}}`
)

func makeZip(files map[string]string) string {
	var buffer bytes.Buffer
	writer := zip.NewWriter(&buffer)
	for name, content := range files {
		entry, _ := writer.Create(name) // writing to memory cannot fail
		_, _ = entry.Write([]byte(content))
	}
	_ = writer.Close()
	return buffer.String()
}

func makeHTMLReport(spec string) map[string]string {
	embedded := makeZip(map[string]string{"report.json": `{"files": [{"fileId": "f"}]}`, "f.json": spec})
	page := `<script>get("playwrightReportBase64")</script><template id="playwrightReportBase64">data:application/zip;base64,` +
		base64.StdEncoding.EncodeToString([]byte(embedded)) + "</template>"
	return map[string]string{"index.html": page, "data/1": "old", "data/2": "new"}
}

func makeBlobReport(events string) map[string]string {
	return map[string]string{"report.jsonl": events, "data/1": "old", "data/2": "new"}
}

func extractZip(t *testing.T, files map[string]string) (testpage.Project, error) {
	t.Helper()
	p := testpage.NewProject(t)
	source, err := archive.OpenBytes("artifact.zip", []byte(makeZip(files)))
	p.RequireNoError(err)
	destination, err := os.OpenRoot(p.Dir)
	p.RequireNoError(err)
	defer func() { _ = destination.Close() }()
	return p, Extract(source, destination)
}

func TestReportsBecomeTestResults(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"HTML":        makeHTMLReport(specJSON),
		"blob":        makeBlobReport(eventsJSON),
		"nested blob": {"blob-report/report-1.zip": makeZip(makeBlobReport(eventsJSON))},
	} {
		p, err := extractZip(t, files)
		p.RequireNoError(err)
		const directory = "shop-test1-wide-one/"
		for file, expected := range map[string]string{
			"a/hat-expected.webp": "old",
			"a/hat-actual.webp":   "new",
			"new-actual.png":      "new",
			"new-expected.png":    "",
			ErrorContextFile:      "no snapshot\n",
		} {
			if actual := string(p.ReadFile(directory + file)); actual != expected {
				t.Errorf("%s: %s has %q, expected %q", name, file, actual, expected)
			}
		}
		expected := Snapshot{ActualPath: directory + "new-actual.png", SpecFile: "sub/shop.spec.js", Outcome: OutcomeFlaky}
		if snapshots := ReadJSONReport(filepath.Join(p.Dir, "report.json")); !slices.Contains(snapshots, expected) {
			t.Errorf("%s: got %+v", name, snapshots)
		}
	}
}

func TestInvalidReportsNameTheCause(t *testing.T) {
	for expected, files := range map[string]map[string]string{
		"index.html/f.json: invalid JSON":   makeHTMLReport("{"),
		"data/3: it is missing":             makeHTMLReport(strings.ReplaceAll(specJSON, "data/2", "data/3")),
		"report.jsonl: invalid blob report": makeBlobReport(eventsJSON[:len(eventsJSON)-5]),
		"not valid base64":                  {"index.html": "playwrightReportBase64 data:application/zip;base64,!"},
		ErrNoResults.Error():                {"index.html": "<p>"},
	} {
		if _, err := extractZip(t, files); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}

func TestIsReportDirectory(t *testing.T) {
	p := testpage.NewProject(t)
	p.WriteFile("html/index.html", []byte(makeHTMLReport(specJSON)["index.html"]))
	for _, file := range []string{"blobs/report-1.zip", "blobs/.DS_Store", "site/index.html", "project/a.zip", "project/a.go"} {
		p.WriteFile(file, nil)
	}
	for directory, expected := range map[string]bool{"html": true, "blobs": true, "site": false, "project": false} {
		if IsReportDirectory(filepath.Join(p.Dir, directory)) != expected {
			t.Errorf("%s: expected %v", directory, expected)
		}
	}
}

func FuzzExtract(f *testing.F) {
	f.Add(specJSON)
	f.Add(eventsJSON)
	f.Fuzz(func(t *testing.T, text string) {
		for _, files := range []map[string]string{makeHTMLReport(text), makeBlobReport(text)} {
			p, err := extractZip(t, files)
			if err != nil {
				continue
			}
			for _, snapshot := range ReadJSONReport(filepath.Join(p.Dir, "report.json")) {
				if !filepath.IsLocal(snapshot.ActualPath) {
					t.Fatalf("%q is outside the destination", snapshot.ActualPath)
				}
			}
		}
	})
}
