// Package playwright reads Playwright Test's JSON, HTML and blob reports.
package playwright

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"
	"sync"

	"redline/internal/shot"
)

// ErrorContextFile is the file in a failed attempt's output directory that holds its error messages.
const ErrorContextFile = "error-context.md"

// Outcome is the result of a test over all its attempts.
type Outcome string

// The outcomes of a test that has a failed attempt.
const (
	OutcomeFlaky      Outcome = "flaky"
	OutcomeUnexpected Outcome = "unexpected"
)

// testCase is one test in one project. Its fields have the names that the HTML report uses.
type testCase struct {
	ProjectName string
	Location    struct{ File string }
	Outcome     Outcome
	Results     []attempt
}

// attempt is one execution of a test.
type attempt struct {
	Attachments []attachment `json:"attachments"`
	Errors      []testError  `json:"errors,omitempty"`
}

type attachment struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

type testError struct{ Message string }

// UnmarshalJSON also accepts a string, which older HTML reports use.
func (e *testError) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &e.Message) == nil {
		return nil
	}
	type plain testError
	return json.Unmarshal(data, (*plain)(e))
}

// findAttachment returns the path of the attachment called name, or "".
func (a attempt) findAttachment(name string) string {
	for _, attached := range a.Attachments {
		if attached.Name == name {
			return toSlash(attached.Path)
		}
	}
	return ""
}

// IsActualImage reports whether file is named like the capture of a failed snapshot.
func IsActualImage(file string) bool {
	return shot.IsImage(file) && strings.HasSuffix(file, "-actual"+path.Ext(file))
}

// replaceKind returns the name of the "expected" or "previous" image that accompanies actualName.
func replaceKind(actualName, kind string) string {
	extension := path.Ext(actualName)
	return strings.TrimSuffix(actualName, "actual"+extension) + kind + extension
}

var punctuation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^\pL\pN_-]+`) })

// SanitizeName replaces punctuation with dashes, as Playwright does in file names.
func SanitizeName(name string) string { return punctuation().ReplaceAllString(name, "-") }

func toSlash(file string) string { return strings.ReplaceAll(file, `\`, "/") }
