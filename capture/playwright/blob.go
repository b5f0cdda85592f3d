package playwright

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
)

// blobEventsFile is the event log in a blob report's zip file, with one JSON object on each line.
const blobEventsFile = "report.jsonl"

type blobEvent struct {
	Method string
	Params struct {
		Project struct {
			Name   string
			Suites []blobEntry
		}
		TestID string
		Test   struct{ TestID, ExpectedStatus string }
		Result struct {
			attempt
			Status string
		}
		Attachments []attachment
	}
}

// blobEntry is a suite or a test. Older reports have Suites and Tests instead of Entries.
type blobEntry struct {
	TestID                 string
	Location               struct{ File string }
	Entries, Suites, Tests []blobEntry
}

// listTestIDs returns the IDs of the tests at any depth.
func (e blobEntry) listTestIDs() []string {
	if e.TestID != "" {
		return []string{e.TestID}
	}
	var ids []string
	for _, child := range slices.Concat(e.Entries, e.Suites, e.Tests) {
		ids = append(ids, child.listTestIDs()...)
	}
	return ids
}

// parseBlobEvents returns the tests in the content of a blobEventsFile.
func parseBlobEvents(data []byte) ([]testCase, error) {
	var tests []testCase
	indexByID := map[string]int{}
	pendingAttachments := map[string][]attachment{}
	decoder := json.NewDecoder(bytes.NewReader(data))
	for {
		var event blobEvent
		if err := decoder.Decode(&event); errors.Is(err, io.EOF) {
			return tests, nil
		} else if err != nil {
			return nil, err
		}
		switch params := event.Params; event.Method {
		case "onProject":
			for _, spec := range params.Project.Suites {
				for _, id := range spec.listTestIDs() {
					indexByID[id] = len(tests)
					tests = append(tests, testCase{ProjectName: params.Project.Name, Location: spec.Location})
				}
			}
		case "onAttach":
			pendingAttachments[params.TestID] = append(pendingAttachments[params.TestID], params.Attachments...)
		case "onTestEnd":
			id := params.Test.TestID
			index, isDeclared := indexByID[id]
			if !isDeclared {
				return nil, errors.New("onTestEnd names the undeclared test " + id)
			}
			result := params.Result.attempt
			result.Attachments = append(result.Attachments, pendingAttachments[id]...)
			delete(pendingAttachments, id)
			test := &tests[index]
			test.Results = append(test.Results, result)
			test.Outcome = OutcomeUnexpected
			if len(test.Results) > 1 && params.Result.Status == params.Test.ExpectedStatus {
				test.Outcome = OutcomeFlaky
			}
		}
	}
}
