package advisor

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/config"
	"redline/internal/llm"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/redact"
	"redline/internal/secret"
	"redline/store"
)

// maxPageTextLength is how many characters of a page's text are sent.
const maxPageTextLength = 8000

// CheckAssertions returns a shot's assertions with their findings. The call is nil if there is no capture to check.
func (a *Advisor) CheckAssertions(result record.Result) ([]record.Assertion, *record.ModelCall) {
	statements := a.snapshot.Config.ListAssertions(result.Shot)
	// A branch's images are whichever files it changed, and a self-check asks only whether pixels repeat.
	if len(statements) == 0 || result.Reference == record.ReferenceMergeBase || result.Reference == record.ReferenceFirstCapture {
		return nil, nil
	}
	assertions := make([]record.Assertion, len(statements))
	for i, statement := range statements {
		assertions[i].Text = a.loadSecrets().Mask(statement)
		assertions[i].Verdict = record.ModelNotChecked
	}
	if result.Capture.Path == "" || result.Verdict.Severity() > compare.VerdictFail.Severity() {
		return assertions, nil
	}
	if result.Capture.Width == 0 {
		return assertions, &record.ModelCall{Problem: result.Capture.Path + " could not be read"} // under mode: off, nothing else reports it
	}
	if err := config.CheckAssertions(statements); err != nil {
		return assertions, &record.ModelCall{Problem: config.FileName + ": " + err.Error()}
	}

	call, isAnswered := reuseFindings(assertions, result, a.getEarlierAdvice(result.Shot))
	switch session := a.options.Session; {
	case isAnswered:
		call.Problem = ""
	case session.HasModel():
		call = a.requestFindings(assertions, result)
	case session != nil:
		call.Problem = cmp.Or(call.Problem, ErrNoModel.Error())
	default:
		call.Problem = cmp.Or(call.Problem, "they have changed since the last check")
	}
	return assertions, &call
}

// reuseFindings copies earlier findings about the same capture into assertions, and reports whether that answers them all.
func reuseFindings(assertions []record.Assertion, result record.Result, earlier record.ShotAdvice) (record.ModelCall, bool) {
	if earlier.AssertionCall == nil || earlier.Capture != result.Capture.Hash {
		return record.ModelCall{}, false
	}
	for i := range assertions {
		for _, known := range earlier.Assertions {
			if known.Text == assertions[i].Text && known.Verdict.IsDecided() {
				assertions[i] = known
			}
		}
	}
	hasOpenAssertion := slices.ContainsFunc(assertions, func(assertion record.Assertion) bool { return !assertion.Verdict.IsDecided() })
	return *earlier.AssertionCall, !hasOpenAssertion
}

// requestFindings has the model check all assertions in one call, and sets their findings.
func (a *Advisor) requestFindings(assertions []record.Assertion, result record.Result) record.ModelCall {
	session := a.options.Session
	call := record.ModelCall{
		Model:    session.model.Info().Model,
		Withheld: a.explainWithholding(result.Shot, result.Capture, result.SecretsAbsent),
	}
	request := llm.AssertionRequest{Ignored: redact.FindInCapture(result)}
	content, _ := project.LoadPageContent(a.snapshot.Store, result.Capture)
	// Secrets are masked before the text is truncated, so that truncation cannot leave half of one.
	pageText := []rune(a.loadSecrets().Mask(request.Ignored.FilterText(content)))
	request.PageText = string(pageText[:min(len(pageText), maxPageTextLength)])
	for _, assertion := range assertions {
		request.Statements = append(request.Statements, assertion.Text)
	}
	q := question{Statements: request.Statements, PageText: request.PageText, Ignored: request.Ignored.Rects}
	if call.Withheld == "" {
		q.Capture = result.Capture.Hash
		request.Image = func() (*raster.Image, error) { return a.snapshot.Store.DecodeImage(result.Capture) }
	}
	if err := checkAnswerable(request, call.Withheld); err != nil {
		call.Problem = err.Error()
		return call
	}

	reply := session.askQuestion(q, a.loadSecrets(), func(ctx context.Context) llm.Reply {
		return session.model.CheckAssertions(ctx, request)
	})
	call.ImageSent = reply.Sent && request.Image != nil
	if reply.Problem != nil {
		call.Problem = "the model was unavailable: " + reply.Problem.Error()
	}
	for i, finding := range reply.Findings {
		assertions[i].Finding = finding
	}
	return call
}

// checkAnswerable refuses a question whose answer could only be a guess.
func checkAnswerable(request llm.AssertionRequest, withheld string) error {
	if request.Image == nil && request.PageText == "" {
		return fmt.Errorf("there is no page text, and the image was withheld: %s", withheld)
	}
	for _, name := range secret.FindNames(request.Statements...) {
		// Without its value, a secret can neither be found in the page nor be kept out of the request.
		if _, err := secret.LookupValue(name); err != nil && !slices.Contains(secret.FindNames(request.PageText), name) {
			return err
		}
	}
	return nil
}

// StoreAssertions replaces the assertions in the stored advice on a result's shot, unless a check has
// queued a newer capture meanwhile.
func StoreAssertions(stored store.Queue, result record.Result) {
	if entry, isQueued := stored.GetEntry(result.Shot); !isQueued || entry.CaptureHash != result.Capture.Hash {
		return
	}
	advice := stored.ListAdvice()[result.Shot]
	if advice.Capture != result.Capture.Hash {
		advice = result.ShotAdvice()
	}
	advice.Assertions = result.Assertions
	advice.AssertionCall = result.AssertionCall
	stored.PutAdvice(result.Shot, advice)
}
