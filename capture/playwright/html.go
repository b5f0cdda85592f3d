package playwright

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"

	"redline/capture/archive"
)

// HTMLReportFile is the page of an HTML report, which embeds the results as a base64 zip file.
const HTMLReportFile = "index.html"

// findEmbeddedZip returns the base64 text of the results in page, or nil if page is not a report.
func findEmbeddedZip(page []byte) []byte {
	// The page's script also contains the identifier, before the data.
	index := bytes.LastIndex(page, []byte("playwrightReportBase64"))
	if index < 0 {
		return nil
	}
	_, encoded, _ := bytes.Cut(page[index:], []byte("data:application/zip;base64,"))
	if end := bytes.IndexAny(encoded, `<"`); end >= 0 {
		encoded = encoded[:end]
	}
	return encoded
}

// parseHTMLReport returns the tests in the base64 zip file of the page pageName.
func parseHTMLReport(pageName string, encoded []byte) ([]testCase, error) {
	data, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return nil, fmt.Errorf("%s: the embedded report is not valid base64: %w", pageName, err)
	}
	embedded, err := archive.OpenBytes(pageName, data)
	if err != nil {
		return nil, err
	}
	var index struct{ Files []struct{ FileID string } }
	if err := readJSON(embedded, "report.json", &index); err != nil {
		return nil, err
	}
	var tests []testCase
	isRead := map[string]bool{}
	for _, file := range index.Files {
		if isRead[file.FileID] {
			continue
		}
		isRead[file.FileID] = true
		// Only the file for each spec has the error messages.
		var spec struct {
			FileName string
			Tests    []testCase
		}
		if err := readJSON(embedded, file.FileID+".json", &spec); err != nil {
			return nil, err
		}
		for _, test := range spec.Tests {
			test.Location.File = spec.FileName // a helper in another file may declare the test
			tests = append(tests, test)
		}
	}
	return tests, nil
}

func readJSON[T any](source *archive.Archive, file string, value *T) error {
	data, err := source.Read(file)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: invalid JSON: %w", source.Name(file), err)
	}
	return nil
}
