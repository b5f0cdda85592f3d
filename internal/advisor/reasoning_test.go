package advisor_test

import (
	"testing"

	"redline/compare"
	"redline/internal/testpage"
)

func TestOnlyTheAnswerOfAReasoningModelCounts(t *testing.T) {
	f := newFixture(t, "openai")
	f.WritePair("home", page{}, repriced)
	f.setAnswer(answer{Text: "<think>PASS: it may be a date"})
	f.runCheck()
	f.assertVerdict("home", compare.VerdictFail, 1, "only reasoning")
	f.writeAssertions("It has a header")
	f.SetResponder(func(request call) answer {
		return answer{Text: "<think>FAIL: [1] {no}</think>\n" + testpage.NewVerdictResponder("PASS: A date.")(request).Text}
	})
	f.runCheck()
	f.assertVerdict("home", compare.VerdictPass, 3, "passed by the model: A date")
}

func TestATruncatedReplyIsReportedAndNotCached(t *testing.T) {
	for provider, body := range map[string]string{
		"anthropic": `{"content":[{"type":"text","text":"PASS: so far"}],"stop_reason":"max_tokens","usage":{"output_tokens":50}}`,
		"openai":    `{"choices":[{"finish_reason":"length","message":{"content":"PASS: so far"}}],"usage":{"completion_tokens":50}}`,
	} {
		f := newFixture(t, provider)
		f.WritePair("home", page{}, repriced)
		f.setAnswer(answer{Body: body})
		f.runCheck()
		if usage := f.runCheck().Run.Usage; usage.Calls != 1 {
			t.Errorf("%s: usage is %+v", provider, usage)
		}
		f.assertVerdict("home", compare.VerdictFail, 2, "cut off by the token limit, after 50 tokens")
	}
}
