package browser

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"redline/internal/record"
)

// The limits of the problems that are recorded with a screenshot.
const (
	maxProblemCount  = 20
	maxProblemLength = 300
)

// resourceFailure is a resource that the page could not use.
type resourceFailure struct {
	kind    record.ProblemKind
	address string
}

// documentProblems is what page/problems.js has seen in one document.
type documentProblems struct{ Errors, BrokenImages []string }

// recordFailure ignores what does not affect the site's own pixels: other origins' scripts, and all that their frames load.
func (n *networkTracker) recordFailure(r playwright.Request) {
	kind := record.ProblemKind(r.ResourceType())
	isOwn := strings.HasPrefix(r.URL(), n.origin+"/")
	isInMainFrame := r.Frame() != nil && r.Frame().ParentFrame() == nil
	isVisual := kind == record.ProblemImage || kind == record.ProblemFont || kind == record.ProblemStyleSheet
	if isVisual && (isOwn || isInMainFrame) || kind == record.ProblemScript && isOwn {
		n.failures = append(n.failures, resourceFailure{kind, r.URL()})
	}
}

func (n *networkTracker) recordRequestFailure(r playwright.Request) {
	// A page cancels a request by changing an element's source. Each engine has its own message for that.
	message := strings.ToLower(fmt.Sprint(r.Failure()))
	isCancelled := strings.Contains(message, "abort") || strings.Contains(message, "cancel")
	// Chromium itself cancels a style sheet that has the wrong media type, and reports no response.
	if !isCancelled || r.ResourceType() == string(record.ProblemStyleSheet) {
		n.recordFailure(r)
	}
}

func (n *networkTracker) recordResponseFailure(r playwright.Response, mediaType string) {
	// A single-page app's server answers with its index page for a missing file.
	isFallbackPage := r.Status() == http.StatusOK && mediaType == "text/html" && r.Request().ResourceType() == string(record.ProblemStyleSheet)
	if r.Status() >= http.StatusBadRequest || isFallbackPage {
		n.recordFailure(r.Request())
	}
}

// recordFontFailure reads Chromium's console message, which is the only report that names a damaged font's URL.
func (n *networkTracker) recordFontFailure(message string) {
	if address, isFailure := strings.CutPrefix(message, "Failed to decode downloaded font: "); isFailure {
		n.failures = append(n.failures, resourceFailure{record.ProblemFont, address})
	}
}

func (n *networkTracker) listFailures() []resourceFailure {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return slices.Clone(n.failures)
}

// listProblems returns the page's problems in a stable order, with secrets masked.
func (t *tab) listProblems(document documentProblems) (problems []record.PageProblem) {
	addProblem := func(kind record.ProblemKind, detail string) {
		detail = strings.ReplaceAll(t.secrets.Mask(detail), formatOrigin(t.base)+"/", "/")
		problems = append(problems, record.PageProblem{Kind: kind, Detail: truncateRunes(detail, maxProblemLength)})
	}
	for _, message := range document.Errors {
		addProblem(record.ProblemException, strings.Join(strings.Fields(t.secrets.Mask(message)), " "))
	}
	for _, address := range document.BrokenImages {
		addProblem(record.ProblemImage, formatResourceURL(address))
	}
	for _, failure := range t.network.listFailures() {
		addProblem(failure.kind, formatResourceURL(failure.address))
	}
	slices.SortFunc(problems, func(a, b record.PageProblem) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Detail, b.Detail))
	})
	problems = slices.Compact(problems)
	return problems[:min(len(problems), maxProblemCount)]
}

// formatResourceURL drops the credentials and the query, which may hold a token, and the content of a data URL.
func formatResourceURL(text string) string {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		scheme, _, _ := strings.Cut(text, ":")
		return scheme + ":"
	}
	return formatOrigin(address) + address.EscapedPath()
}
