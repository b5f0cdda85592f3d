package advisor_test

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"redline/internal/check"
	"redline/internal/format"
	"redline/internal/llm"
	"redline/internal/source"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/testpage"
)

func TestAPassIsCachedAndChangesNoBaseline(t *testing.T) {
	forEachProvider(t, func(f fixture) {
		f.Setenv(llm.FieldInputPrice.Variable(), "$3")
		f.Setenv(llm.FieldOutputPrice.Variable(), "15")
		f.WritePair("priced", page{}, repriced)
		f.WritePair("twin", page{}, repriced)
		f.WritePair("same", page{}, page{})
		f.WritePair("moved", page{}, page{Padding: 4})
		f.WriteFile("captures/new.png", page{}.PNG())
		f.setAnswer(answer{Text: "**PASS:** Only a counter changed."})
		usage := f.runCheck().Run.Usage
		f.assertVerdict("priced", compare.VerdictPass, 1, "passed by the model: Only a counter changed")
		if usage.Calls != 1 || usage.InputTokens != 1000 || usage.OutputTokens != 50 || math.Abs(usage.Cost-0.00375) > 1e-9 {
			f.Fatalf("got %+v", usage)
		}
		item := f.getItem("twin")
		if item.Status != compare.Changed || !item.PassedByModel() || !item.IsUndecided() || !item.Opinion.ImageSent ||
			!bytes.Equal(f.ReadFile("baselines/twin.png"), page{}.PNG()) {
			f.Fatalf("got %+v", item)
		}
		if sent := f.Calls()[0]; len(sent.Images) != 4 || sent.Model != "test-model" || strings.Contains(sent.Text, "priced") {
			f.Fatalf("got %d images with %q", len(sent.Images), sent.Text)
		}

		f.setAnswer(answer{Text: "FAIL: The price changed."})
		if retry := f.runCheck().Run.Usage; retry != (record.ModelUsage{Cached: 1}) {
			f.Fatalf("got %+v", retry)
		}
		f.assertVerdict("priced", compare.VerdictPass, 1)
		f.Setenv(llm.FieldModel.Variable(), "another-model")
		f.runCheck()
		f.assertVerdict("priced", compare.VerdictFail, 2, "The price changed")
	})
}

func TestNothingIsSentUntilAProviderAndAModelAreSet(t *testing.T) {
	for _, unset := range []llm.Field{llm.FieldProvider, llm.FieldModel} {
		f := newFixture(t, "openai")
		f.WritePair("home", page{}, repriced)
		f.setAnswer(answer{Text: "PASS: fine"})
		f.runCheck()
		f.Setenv(unset.Variable(), "")
		f.WritePair("other", page{}, page{Price: "$1.00"})
		f.runCheck()
		f.RequireNoError(f.service.Runs.RefreshQueues(f.Context()))
		f.assertVerdict("home", compare.VerdictFail, 1)
		if item := f.getItem("home"); item.Opinion != nil || format.Reason(item.Result) != "" {
			t.Fatalf("got %+v", item)
		}
	}
}

func TestEveryFailureFailsOnPixelsAndIsNotCached(t *testing.T) {
	forEachProvider(t, func(f fixture) {
		f.WritePair("home", page{}, repriced)
		for _, c := range []struct {
			answer
			attempts       int
			expectedReason string
		}{
			{answer{Text: "PASSED: all good"}, 1, "no verdict"},
			{answer{Text: ""}, 1, "no verdict"},
			{answer{Body: "<html>Sign in to the network</html>"}, 1, "no valid answer"},
			{answer{Body: "null"}, 1, "no valid answer"},
			{answer{Body: `{"error":{"message":"Upstream failed","code":502}}`}, 1, "Upstream failed"},
			{answer{Status: 400, Text: "image input is not supported"}, 1, "400: image input is not supported"},
			{answer{Status: 400, Body: `[{"error":{"code":400,"message":"API key not valid"}}]`}, 1, "API key not valid"},
			{answer{Status: 404, Text: "no such model"}, 1, "no such model"},
			{answer{Status: 500, Text: "PASS: " + testpage.ProviderKey, RetryAfter: "0"}, 3, "500: PASS: [key]"},
			{answer{Status: 529, Text: "Overloaded", RetryAfter: "0"}, 3, "Overloaded"},
			{answer{Status: 429, Text: "Slow down", RetryAfter: "0"}, 3, "Slow down"},
			{answer{Status: 429, Text: "Come back tomorrow", RetryAfter: "86400"}, 1, "tomorrow"},
			{answer{Status: 429, Body: `{"error":{"message":"No credit","code":"insufficient_quota"}}`}, 1, "No credit"},
		} {
			before := len(f.Calls())
			f.setAnswer(c.answer)
			f.runCheck()
			f.assertVerdict("home", compare.VerdictFail, before+c.attempts, "pixels changed (", "the model was unavailable", c.expectedReason)
		}
		before := len(f.Calls())
		for key, expectedReason := range map[string]string{"sk-another-key": "401: Incorrect API key provided: [key]", "": "no key is set"} {
			f.Setenv(llm.KeyVariable, key)
			f.runCheck()
			f.assertVerdict("home", compare.VerdictFail, before, "the model was unavailable", expectedReason)
		}
		if calls, _ := llm.CountCallsThisMonth(); calls != 2 {
			f.Fatalf("%d calls were counted, and two were answered", calls)
		}
	})
}

func TestATimeoutOrUnreachableServerFailsClosed(t *testing.T) {
	forEachProvider(t, func(f fixture) {
		f.WritePair("home", page{}, repriced)
		released := make(chan struct{})
		silent := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-released }))
		f.Setenv(llm.FieldURL.Variable(), silent.URL)
		f.Setenv(llm.FieldTimeout.Variable(), "0.2")
		f.runCheck()
		close(released)
		silent.Close()
		f.assertVerdict("home", compare.VerdictFail, 0, "did not answer in 200ms")
		f.Setenv(llm.FieldTimeout.Variable(), "")
		f.runCheck()
		f.assertVerdict("home", compare.VerdictFail, 0, "the model was unavailable: cannot reach")
	})
}

func TestAMissingProgramFailsClosed(t *testing.T) {
	f := newFixture(t, "openai")
	f.Setenv("PATH", "")
	f.WritePair("home", page{}, repriced)
	f.runCheck()
	f.assertVerdict("home", compare.VerdictFail, 0, "redline-judge is neither beside")
}

func TestALocalServerNeedsNoKey(t *testing.T) {
	f := newFixture(t, "openai")
	f.AllowsNoKey = true
	f.Setenv(llm.KeyVariable, "")
	f.WritePair("home", page{}, repriced)
	f.runCheck()
	f.assertVerdict("home", compare.VerdictFail, 1, "the model fails it too: The price changed")
}

func TestOnlyTheConfiguredURLReceivesRequests(t *testing.T) {
	forEachProvider(t, func(f fixture) {
		otherServer := testpage.NewReceiver(f.TB, nil)
		for _, vendor := range []string{"ANTHROPIC_", "OPENAI_"} {
			f.Setenv(vendor+"BASE_URL", otherServer.URL)
			f.Setenv(vendor+"CUSTOM_HEADERS", "X-Extra: ambient")
			for _, name := range []string{"API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"} {
				f.Setenv(vendor+name, "ambient")
			}
		}
		f.WritePair("home", page{}, repriced)
		f.runCheck()
		f.assertVerdict("home", compare.VerdictFail, 1, "The price changed")
		if header := fmt.Sprint(f.Calls()[0].Header); strings.Contains(header, "ambient") {
			f.Fatalf("got %s", header)
		}
		moved := httptest.NewServer(http.RedirectHandler(otherServer.URL, http.StatusTemporaryRedirect))
		defer moved.Close()
		f.Setenv(llm.FieldURL.Variable(), moved.URL)
		f.runCheck()
		f.assertVerdict("home", compare.VerdictFail, 1, "follows no redirects")

		// The environment's key is for the environment's endpoint, and not for one that the app saved.
		f.RequireNoError(llm.Values{llm.FieldProvider: "anthropic", llm.FieldModel: "saved", llm.FieldURL: otherServer.URL}.Save())
		f.Setenv(llm.FieldProvider.Variable(), "")
		f.Setenv(llm.FieldURL.Variable(), "")
		f.runCheck()
		f.assertVerdict("home", compare.VerdictFail, 1, "no key is set for this address")
		if len(otherServer.Posts()) > 0 {
			f.Fatalf("got %+v", otherServer.Posts())
		}
	})
}

func (f fixture) writeFailingPairs(count int) {
	for i := range count {
		f.WritePair(fmt.Sprint("shot", i), page{}, page{Price: fmt.Sprintf("$%d.11", 100+i)})
	}
}

func countPasses(report queue.Report) (count int) { return report.Run.OpenCounts[compare.VerdictPass] }

func TestAnOutageStopsTheCalls(t *testing.T) {
	const failureLimit, concurrencyLimit = 3, 4
	f := newFixture(t, "anthropic")
	f.writeFailingPairs(40)
	f.setAnswer(answer{Status: 503, Text: "Down", RetryAfter: "0"})
	for _, item := range f.runCheck().Results {
		if item.Verdict != compare.VerdictFail || !strings.Contains(format.Reason(item.Result), "503: Down") {
			t.Fatalf("got %+v", item)
		}
	}
	if attempts := len(f.Calls()); attempts > 3*(failureLimit+concurrencyLimit) {
		t.Fatalf("%d attempts", attempts)
	}
}

func TestARateLimitedCallIsRetried(t *testing.T) {
	forEachProvider(t, func(f fixture) {
		f.WritePair("home", page{}, repriced)
		f.SetResponder(func(call) answer {
			if len(f.Calls()) == 1 {
				return answer{Status: 429, Text: "Slow down", RetryAfter: "1"}
			}
			return answer{Text: "PASS: fine"}
		})
		if usage := f.runCheck().Run.Usage; usage.Calls != 1 {
			f.Fatalf("got %+v", usage)
		}
		f.assertVerdict("home", compare.VerdictPass, 2)
	})
}

func TestTheMonthlyLimitAppliesAcrossConcurrentProjects(t *testing.T) {
	f := newFixture(t, "openai")
	f.Setenv(llm.FieldMonthlyLimit.Variable(), "5")
	var number, passed atomic.Int64
	f.SetResponder(func(call) answer {
		if number.Add(1) == 5 {
			return answer{Status: 400, Text: "Refused"} // a failed call must not count towards the limit
		}
		return answer{Text: "PASS: fine"}
	})
	var group sync.WaitGroup
	for range 3 {
		project := f.withNewProject(t)
		project.writeFailingPairs(4)
		group.Go(func() { passed.Add(int64(countPasses(project.runCheck()))) })
	}
	group.Wait()
	if calls, _ := llm.CountCallsThisMonth(); passed.Load() != 5 || calls != 5 {
		t.Fatalf("%d passed, and %d were counted", passed.Load(), calls)
	}
	f.WritePair("home", page{}, repriced)
	f.runCheck()
	f.assertVerdict("home", compare.VerdictFail, 6, "pixels changed", "limit reached (5/5)")
	f.Setenv(llm.FieldMonthlyLimit.Variable(), "6")
	f.runCheck()
	f.runCheck()
	f.assertVerdict("home", compare.VerdictPass, 7)
}

func TestDecisionsKeepAnOpinionAndMakeNoCalls(t *testing.T) {
	f := newFixture(t, "openai")
	f.WritePair("home", page{Clock: "10:00"}, page{Clock: "11:11", Price: "$78.00"})
	f.setAnswer(answer{Text: "PASS: fine"})
	f.runCheck()
	assertVerdictAfterRefresh := func(verdict compare.Verdict, substrings ...string) {
		t.Helper()
		f.RequireNoError(f.service.Runs.RefreshQueues(f.Context()))
		f.assertVerdict("home", verdict, 1, substrings...)
	}
	home := func() []queue.Item { return []queue.Item{f.getItem("home")} }
	edit := check.Edit{Settings: config.SettingsEdit{Values: config.Values{"shift": "2"}}}
	effects, err := f.service.Runs.PreviewEdit(f.Context(), home(), edit)
	f.RequireNoError(err)
	if effects[0].ChangesOutcome() {
		t.Fatalf("got %+v", effects)
	}
	f.assertApplied(f.service.Decisions.RejectItems(f.Context(), home(), decision.RejectionOptions{Note: "no"}))
	f.runCheck()
	assertVerdictAfterRefresh(compare.VerdictFail, "rejected by")
	f.assertApplied(f.service.Decisions.WithdrawRejections(f.Context(), home()))
	assertVerdictAfterRefresh(compare.VerdictPass, "passed by the model")
	for _, box := range []image.Rectangle{home()[0].Regions[0].Rect().Inset(-8), image.Rectangle{Max: home()[0].Capture.Size()}.Inset(1)} {
		f.addMask(box)
		assertVerdictAfterRefresh(compare.VerdictPass)
		f.assertApplied(f.service.Decisions.UndoDecision(f.Context()))
		assertVerdictAfterRefresh(compare.VerdictPass, "passed by the model")
	}
	f.assertApplied(f.service.Decisions.ApproveItems(f.Context(), home(), decision.ApprovalOptions{Bulk: true}))
	if !bytes.Equal(f.ReadFile("baselines/home.png"), f.ReadFile("captures/home.png")) {
		t.Fatal("a person's approval did not replace the baseline")
	}
	f.assertApplied(f.service.Decisions.UndoDecision(f.Context()))
	assertVerdictAfterRefresh(compare.VerdictPass, "passed by the model")
	f.WriteFile("baselines/home.png", page{}.PNG())
	assertVerdictAfterRefresh(compare.VerdictFail)
}

func TestAPassDoesNotCoverWhatAMaskHid(t *testing.T) {
	f := newFixture(t, "openai")
	f.WritePair("home", page{Clock: "10:00"}, page{Clock: "11:11", Price: "$78.00"})
	report, err := f.service.Runs.CheckSource(f.Context(), source.Directories{}, review.RunOptions{})
	f.RequireNoError(err)
	box := report.Results[0].Regions[1].Rect().Inset(-8)
	f.addMask(box)
	f.setAnswer(answer{Text: "PASS: fine"})
	f.runCheck()
	f.assertVerdict("home", compare.VerdictPass, 1)
	for _, whole := range f.Calls()[0].Images[:2] {
		for x := box.Min.X; x < box.Max.X; x++ {
			if r, g, _, _ := whole.At(x, (box.Min.Y+box.Max.Y)/2).RGBA(); r != 0xA0A0 || g != 0xA0A0 {
				t.Fatal("what is masked was sent")
			}
		}
	}
	f.assertApplied(f.service.Decisions.UndoDecision(f.Context()))
	f.assertVerdict("home", compare.VerdictFail, 1)
}

func TestExplainChangesNoVerdict(t *testing.T) {
	f := newFixture(t, "anthropic")
	f.Setenv(llm.FieldOpinions.Variable(), "no")
	f.WritePair("home", page{}, repriced)
	f.setAnswer(answer{Text: "PASS: Only a counter changed."})
	f.runCheck()
	f.assertVerdict("home", compare.VerdictFail, 0)
	explanation, err := f.service.Advice.ExplainItem(f.Context(), llm.Load, f.getItem("home"))
	f.RequireNoError(err)
	if explanation.Reason != "Only a counter changed." || explanation.Usage.Calls != 1 {
		t.Fatalf("got %+v", explanation)
	}
	f.RequireNoError(f.service.Runs.RefreshQueues(f.Context()))
	f.assertVerdict("home", compare.VerdictFail, 1)
	f.runCheck()
	f.assertVerdict("home", compare.VerdictFail, 1)
}

func TestAnotherToolsFailureIsNotSent(t *testing.T) {
	f := newFixture(t, "openai")
	f.setAnswer(answer{Text: "PASS: fine"})
	f.WriteFile("backstop.json", []byte("{}"))
	f.WriteFile("backstop_data/bitmaps_reference/home.png", page{}.PNG())
	f.WriteFile("backstop_data/bitmaps_test/20260101-000000/home.png", repriced.PNG())
	f.WriteFile("backstop_data/bitmaps_test/20260101-000000/failed_diff_home.png", repriced.PNG())
	if report := f.runCheck(); !report.Results[0].ToolFailed || report.Verdict != compare.VerdictFail || len(f.Calls()) > 0 {
		t.Fatalf("got %+v after %d calls", report, len(f.Calls()))
	}
}

func TestARejectedImageOfABranchIsNotSent(t *testing.T) {
	f := newFixture(t, "openai")
	f.SetResponder(testpage.NewVerdictResponder("PASS: It is fine."))
	f.WriteFile("shots/home.png", page{}.PNG())
	f.InitRepository()
	f.WriteFile("shots/home.png", repriced.PNG())
	branch, err := source.ResolveBranch(f.Context(), f.service.Project, "HEAD")
	f.RequireNoError(err)
	report, err := f.service.Runs.CheckSource(f.Context(), branch, review.RunOptions{})
	f.RequireNoError(err)
	f.assertApplied(f.service.Decisions.RejectItems(f.Context(), report.Results, decision.RejectionOptions{Note: "wrong price"}))
	report, err = f.service.Runs.CheckSource(f.Context(), branch, review.RunOptions{LoadModel: llm.Load})
	f.RequireNoError(err)
	if report.Run.Verdict != compare.VerdictFail || len(f.Calls()) > 0 {
		t.Fatalf("the run is stored as %s, after %d calls", report.Run.Verdict, len(f.Calls()))
	}
}
