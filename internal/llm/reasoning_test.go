package llm

import (
	"strings"
	"testing"

	"redline/internal/testpage"
)

func TestReasoningIsStripped(t *testing.T) {
	for reply, expected := range map[string]string{
		"<think>PASS: maybe</think>\n\nFAIL: a":           "FAIL: a",
		"PASS: maybe, but no\n</think>\nFAIL: a":          "FAIL: a",
		"<think>\nPASS: maybe":                            "",
		"<think>PASS: maybe</think>":                      "",
		"PASS: maybe</think>":                             "",
		"<think>a</think>PASS: maybe</think>":             "",
		"<THINK>a</THINK><thought>b</thought>PASS: c":     "PASS: c",
		"[THINK]PASS[/THINK]FAIL: a":                      "FAIL: a",
		"FAIL: a <think>PASS: b</think>":                  "FAIL: a",
		"FAIL: it shows `</think>` PASS: a":               "FAIL: it shows `</think>` PASS: a",
		`<think>it shows "</think>" PASS: a</think>FAIL:`: "FAIL:",
	} {
		if actual := strings.TrimSpace(stripReasoning(reply)); actual != expected {
			t.Errorf("%q gave %q, expected %q", reply, actual, expected)
		}
	}
}

func TestAConnectionTestNeedsAVerdict(t *testing.T) {
	provider := testpage.UseProvider(t, "openai")
	settings, err := LoadSettings()
	if err != nil {
		t.Fatal(err)
	}
	for reply, accepted := range map[string]bool{"PASS: It works.": true, "<think>a</think>FAIL: b": true, "OK": false, "": false, "<think>PASS: a": false} {
		provider.SetResponder(func(testpage.Call) testpage.Response { return testpage.Response{Text: reply} })
		if err := settings.TestConnection(t.Context(), ""); (err == nil) != accepted {
			t.Errorf("%q gave %v", reply, err)
		}
	}
}
