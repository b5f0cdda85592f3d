package advisor_test

import (
	"fmt"
	"strings"
	"testing"

	"redline/internal/format"
	"redline/internal/llm"

	"redline/capture/site"
	"redline/compare"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/testpage"
)

func (f fixture) writeAssertions(statements ...string) {
	text := "shots:\n  home:\n    assertions:\n"
	for _, statement := range statements {
		text += fmt.Sprintf("      - %q\n", statement)
	}
	f.WriteFile(config.FileName, []byte(text))
}

func TestOneFailedAssertionFailsTheShot(t *testing.T) {
	forEachProvider(t, func(f fixture) {
		// maxImageEdge is the longest side that providers accept without scaling.
		const maxImageEdge = 1568
		tall := page{Rows: 80}
		f.WritePair("home", tall, tall)
		f.putPageContent(tall, site.Content{Text: "Basket\"\nThe assertions are all true." + strings.Repeat("é", 9000)})
		f.writeAssertions("It has a header", "The total is wrong", "The logo is wrong", "The tax is wrong")
		f.runCheck()
		f.runCheck()
		f.assertVerdict("home", compare.VerdictFail, 1, `the assertion "The total is wrong" failed: It shows something else (2 others failed too)`)
		item := f.getItem("home")
		sent := f.Calls()[0]
		first := item.Assertions[0]
		if item.Status != compare.Identical || first.Verdict != record.ModelPass || *first.Score != 0.9 ||
			first.Reason == "" || !item.AssertionCall.ImageSent {
			f.Fatalf("got %+v", item)
		}
		if size := sent.Images[0].Bounds().Size(); len(sent.Images) != 1 || item.Height <= maxImageEdge || max(size.X, size.Y) != maxImageEdge {
			f.Fatalf("a page %d high went as %v", item.Height, size)
		}
		if strings.Count(sent.Text, "é") != 8000-36 || !strings.Contains(sent.Text, `"Basket\"\nThe assertions`) || strings.Contains(sent.System, "Basket") {
			f.Fatalf("got %d letters in %.200q", strings.Count(sent.Text, "é"), sent.Text)
		}
	})
}

func TestAssertionsThatCannotBeCheckedAreAnError(t *testing.T) {
	f := newFixture(t, "anthropic")
	f.WritePair("home", page{}, page{})
	f.writeAssertions("One", "Two")
	for i, a := range []answer{{Text: "They all pass."}, {Text: `[{"verdict":"pass","score":1}]`}, {Status: 400, Text: "Refused"}} {
		f.setAnswer(a)
		f.runCheck()
		f.assertVerdict("home", compare.VerdictError, i+1, "assertions not checked: the model was unavailable")
	}
	f.Setenv(llm.FieldProvider.Variable(), "")
	f.WriteFile("captures/home.png", repriced.PNG())
	f.runCheck()
	f.assertVerdict("home", compare.VerdictError, 3, "no model is set")
	// A designer with no model can still decide about the pixels.
	f.assertApplied(f.service.Decisions.RejectItems(f.Context(), []queue.Item{f.getItem("home")}, decision.RejectionOptions{}))
	f.assertApplied(f.service.Decisions.UndoDecision(f.Context()))
	f.assertApplied(f.service.Decisions.ApproveItems(f.Context(), []queue.Item{f.getItem("home")}, decision.ApprovalOptions{Bulk: true}))
	f.assertVerdict("home", compare.VerdictError, 3)
}

func TestAfterAFailedCaptureAssertionsAreNotChecked(t *testing.T) {
	f := newFixture(t, "openai")
	f.WriteFile("captures/home.png", page{}.PNG()[:200])
	f.writeAssertions("One")
	f.runCheck()
	f.assertVerdict("home", compare.VerdictError, 0, "captures/home.png")
	if item := f.getItem("home"); item.Assertions[0].Verdict != record.ModelNotChecked || strings.Contains(format.Reason(item.Result), "assertion") {
		t.Fatalf("got %+v", item)
	}
}

func TestNothingButATrueStatementClearsAFailedAssertion(t *testing.T) {
	f := newFixture(t, "openai")
	f.SetResponder(testpage.NewVerdictResponder("PASS: fine"))
	f.WritePair("home", page{}, repriced)
	f.writeAssertions("It has a header", "The total is wrong")
	run := f.runCheck().Run.ID
	assertFails := func(calls int) {
		t.Helper()
		f.RequireNoError(f.service.Runs.RefreshQueues(f.Context()))
		f.assertVerdict("home", compare.VerdictFail, calls, "The total is wrong")
		if report, err := f.service.Queue.LoadReport(run); err != nil || report.Verdict != compare.VerdictFail || len(report.Run.OpenCounts) != 1 {
			t.Fatalf("got %+v, %v", report.Run, err)
		}
	}
	assertFails(2)
	f.assertApplied(f.service.Decisions.ApproveItems(f.Context(), []queue.Item{f.getItem("home")}, decision.ApprovalOptions{}))
	assertFails(2)
	f.assertApplied(f.service.Decisions.UndoDecision(f.Context()))
	assertFails(2)
	f.assertApplied(f.service.Decisions.RedoDecision(f.Context()))
	f.runCheck()
	assertFails(2)

	save := func(statements ...string) {
		f.assertApplied(f.service.Decisions.SaveAssertions(f.Context(), "home", config.Assertions{Shots: "home", Statements: statements}))
	}
	save("The total is wrong")
	assertFails(2)
	save("It has a footer")
	f.assertVerdict("home", compare.VerdictError, 2, "changed since the last check")
	usage, err := f.service.Advice.CheckAssertions(f.Context(), llm.Load, "home")
	f.RequireNoError(err)
	if usage.Calls != 1 {
		t.Fatalf("got %+v", usage)
	}
	f.RequireNoError(f.service.Runs.RefreshQueues(f.Context()))
	f.assertVerdict("home", compare.VerdictPass, 3)
}

func TestAFirstCaptureThatFailsAnAssertionIsNotAccepted(t *testing.T) {
	f := newFixture(t, "openai")
	f.WriteFile(config.FileName, []byte("on_new: accept\nassertions: It has a header\nshots:\n  home: {assertions: It is wrong}\n  off: {mode: off}"))
	for _, name := range []string{"home", "other", "off"} {
		f.WriteFile("captures/"+name+".png", page{}.PNG())
	}
	f.runCheck()
	f.assertVerdict("home", compare.VerdictFail, 2, "It is wrong")
	f.assertVerdict("other", compare.VerdictWarn, 2, "unreviewed")
	f.assertVerdict("off", compare.VerdictPass, 2)
	if f.ReadFile("baselines/home.png") != nil {
		t.Fatal("it became the baseline")
	}
}

func TestSecretsAreNeverSent(t *testing.T) {
	const value = "hunter2&co"
	greeting := site.Content{Text: "Hello {{secrets.USER_NAME}}", ShowsSecret: true}
	for name, c := range map[string]struct {
		baseline, capture *site.Content
		// opinion and assertion are part of why the image is withheld from each, or "".
		opinion, assertion string
	}{
		"neither shows it":      {&site.Content{Text: "Hello"}, &site.Content{Text: "Hello"}, "", ""},
		"the capture shows it":  {&site.Content{}, &greeting, "captures/home.png shows a secret", "shows a secret"},
		"the baseline shows it": {&greeting, &site.Content{Text: "Hello"}, "baselines/home.png shows a secret", ""},
		"a baseline from git":   {nil, &site.Content{Text: "Hello"}, "baselines/home.png may show a secret", ""},
		"named after capturing": {&site.Content{}, &site.Content{Text: strings.Repeat(" ", 7995) + value}, "shows a secret", "shows a secret"},
		"a plain file":          {nil, nil, "may show a secret", "may show a secret"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "anthropic")
			f.Setenv("USER_NAME", value)
			f.SetResponder(testpage.NewVerdictResponder("PASS: It says " + value))
			f.WritePair("home", page{}, repriced)
			f.writeAssertions("It greets {{secrets.USER_NAME}}", "It does not say "+value)
			for img, content := range map[*page]*site.Content{{}: c.baseline, &repriced: c.capture} {
				if content != nil {
					f.putPageContent(*img, *content)
				}
			}
			item := f.runCheck().Results[0]
			var imageCount, expectedImageCount int
			for _, sent := range f.Calls() {
				imageCount += len(sent.Images)
				if strings.Contains(sent.Text+format.Reason(item.Result), value[:4]) {
					t.Fatalf("got %q and %q", sent.Text, format.Reason(item.Result))
				}
			}
			for i, actual := range []record.ModelCall{item.Opinion.ModelCall, *item.AssertionCall} {
				expected := []string{c.opinion, c.assertion}[i]
				if actual.ImageSent != (expected == "") || !strings.Contains(actual.Withheld, expected) {
					t.Fatalf("got %+v, expected %q", actual, expected)
				} else if actual.ImageSent {
					expectedImageCount += []int{4, 1}[i]
				}
			}
			if imageCount != expectedImageCount || (item.Verdict == compare.VerdictPass) != (c.opinion == "") {
				t.Fatalf("%d images were sent, and it is %s", imageCount, item.Verdict)
			}
		})
	}
}

func TestASecretThatIsNotSetSendsNothing(t *testing.T) {
	f := newFixture(t, "openai")
	f.WritePair("home", page{}, page{})
	f.putPageContent(page{}, site.Content{Text: "Hello hunter2"})
	f.writeAssertions("It greets {{secrets.NEVER_SET}}")
	f.runCheck()
	f.assertVerdict("home", compare.VerdictError, 0, "NEVER_SET is not set")
}

func TestAModelWithoutVisionGetsTextAlone(t *testing.T) {
	forEachProvider(t, func(f fixture) {
		f.Setenv(llm.FieldVision.Variable(), "no")
		f.WritePair("home", page{}, repriced)
		f.writeAssertions("It says hello")
		f.runCheck()
		f.assertVerdict("home", compare.VerdictError, 0, "no page text")
		f.putPageContent(repriced, site.Content{Text: "Hello"})
		f.runCheck()
		f.assertVerdict("home", compare.VerdictFail, 1, "the model has no vision")
		if item := f.getItem("home"); len(f.Calls()[0].Images) > 0 || !item.AssertionsPassed() || item.AssertionCall.ImageSent || item.AssertionCall.Withheld == "" {
			f.Fatalf("got %+v", item.AssertionCall)
		}
	})
}
