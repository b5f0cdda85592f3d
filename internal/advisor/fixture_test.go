package advisor_test

import (
	"encoding/json"
	"image"
	"slices"
	"strings"
	"testing"

	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/format"
	"redline/internal/llm"
	"redline/internal/record"
	"redline/internal/source"

	"redline/capture/browser"
	"redline/capture/site"
	"redline/compare"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/internal/testpage"
)

type (
	page   = testpage.Page
	call   = testpage.Call
	answer = testpage.Response
)

var repriced = page{Price: "$78.00"}

// fixture is a project, a user with settings of their own, and a model that the environment points at.
type fixture struct {
	testpage.Project
	*testpage.Provider
	service *review.Service
}

func newFixture(t *testing.T, provider string) fixture {
	f := fixture{Provider: testpage.UseProvider(t, provider)}
	return f.withNewProject(t)
}

// withNewProject returns a second project of the same user.
func (f fixture) withNewProject(t testing.TB) fixture {
	f.Project = testpage.NewProject(t)
	var err error
	f.service, err = review.Open(f.Dir)
	f.RequireNoError(err)
	return f
}

func forEachProvider(t *testing.T, test func(fixture)) {
	for _, provider := range []string{"anthropic", "openai"} {
		t.Run(provider, func(t *testing.T) { test(newFixture(t, provider)) })
	}
}

func (f fixture) setAnswer(a answer) { f.SetResponder(func(call) answer { return a }) }

func (f fixture) runCheck() queue.Report {
	f.Helper()
	report, err := f.service.Runs.CheckSource(f.Context(), source.Directories{}, review.RunOptions{LoadModel: llm.Load})
	f.RequireNoError(err)
	return report
}

func (f fixture) getItem(name shot.Name) queue.Item {
	items, err := f.service.Queue.LoadItems(f.Context())
	f.RequireNoError(err)
	return items[slices.Index(queue.ListShots(items), name)]
}

func (f fixture) assertApplied(outcome decision.Outcome, err error) {
	f.Helper()
	f.RequireNoError(err)
	if outcome.Decision.ID == 0 || len(outcome.Skipped) > 0 {
		f.Fatalf("got %+v", outcome)
	}
}

// assertVerdict checks a shot's effective verdict, substrings of its reason, and the number of calls so far.
func (f fixture) assertVerdict(name shot.Name, verdict compare.Verdict, calls int, substrings ...string) {
	f.Helper()
	item := f.getItem(name)
	reason := format.Reason(item.Result)
	missing := slices.ContainsFunc(substrings, func(text string) bool { return !strings.Contains(reason, text) })
	if item.EffectiveVerdict() != verdict || missing || len(f.Calls()) != calls {
		f.Fatalf("%s is %s after %d calls, because %q; expected %s after %d, with %q",
			name, item.EffectiveVerdict(), len(f.Calls()), reason, verdict, calls, substrings)
	}
}

// putPageContent stores the page record that Redline's browser would have stored for an image.
func (f fixture) putPageContent(img page, content site.Content) {
	encoded, err := json.Marshal(content)
	f.RequireNoError(err)
	f.RequireNoError(f.service.Project.Store.PutPage(record.HashBytes(img.PNG()), encoded))
}

// addMask gives the shot home an ignore region of its own.
func (f fixture) addMask(box image.Rectangle) {
	f.Helper()
	mask := baseline.Mask{SharedMask: config.SharedMask{Box: compare.MaskFromRect(box)}}
	f.assertApplied(f.service.Decisions.EditMask(f.Context(), baseline.MaskEdit{Shot: "home", Add: &mask}))
}

func newBrowserSource(target source.Target) source.Site {
	return source.Site{Target: target, BrowserOptions: source.BrowserOptions{Browser: browser.Playwright{}}}
}
