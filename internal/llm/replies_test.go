package llm

import (
	"strings"
	"testing"

	"redline/internal/record"
)

func TestTheVerdictIsTheFirstWord(t *testing.T) {
	for reply, expected := range map[string]string{
		"PASS: A date.": "pass A date.", "FAIL: The price.": "fail The price.", "**PASS:** A date.": "pass A date.", "**FAIL**: It would PASS": "fail It would PASS",
		"## PASS\n\nA\ndate.": "pass A date.", "> `FAIL` - The **price**.": "fail The price.", "```text\nPASS: A date.\n```": "pass A date.",
		"- _Pass:_ A date.": "pass A date.", "*FAIL: The price.*": "fail The price.", "PASS—A date.": "pass A date.", "  PASS.": "pass ",
		"FAIL: #28A745 became red": "fail #28A745 became red", "FAIL: -5% became +5%": "fail -5% became +5%",
		"PASSED: fine": "", "FAILED": "", "": "", "Verdict: PASS": "", "I would PASS: it": "", "Pass rates fell": "", "PASS/FAIL: unsure": "",
		"PASS or FAIL? FAIL": "", "PASS: / FAIL:": "", "~~PASS~~ FAIL": "", "PASS? No.": "", "PASS-THROUGH": "", "NOT PASS": "", "paſſ: x": "",
	} {
		actual := ""
		if findings, err := parseOpinion(reply); err == nil {
			actual = string(findings[0].Verdict) + " " + findings[0].Reason
		}
		if actual != expected {
			t.Errorf("%q gave %q, expected %q", reply, actual, expected)
		}
	}
}

func TestIncompleteFindingsAreRejected(t *testing.T) {
	const one, two = `{"id":1,"verdict":"pass","score":1,"reason":"a"}`, `{"id":"2","verdict":"FAIL","score":"0.2","reason":"b"}`
	for reply, readable := range map[string]bool{
		`{"results":[` + one + `,` + two + `]}`: true, "Here you are:\n```json\n[" + two + "," + one + "]\n```": true,
		`[{"verdict":"pass","score":1},{"verdict":"fail","score":0}]`: true,
		`[` + one + `]`: false, `[` + one + `,` + one + `]`: false, `[` + one + `,` + two: false, `null`: false, `[null,null]`: false,
		`[` + one + `,{"id":2,"verdict":"passed","score":1}]`: false, `[` + one + `,{"id":2,"verdict":"pass"}]`: false,
		`[` + one + `,{"id":2,"verdict":"pass","score":80}]`: false, `[` + one + `,` + two + `] but really [` + one + `,` + two + `]`: false,
	} {
		findings, err := parseFindings(reply, 2)
		if (err == nil) != readable || readable && (findings[0].Verdict != record.ModelPass || findings[1].Verdict != record.ModelFail) {
			t.Errorf("%q gave %+v, %v", reply, findings, err)
		}
	}
}

func FuzzReplies(f *testing.F) {
	f.Add("**PASS:** fine")
	f.Add("<think>PASS</think>FAIL: no")
	f.Add(`{"results":[{"id":1,"verdict":"pass","score":1,"reason":"a"}]}`)
	f.Fuzz(func(t *testing.T, reply string) {
		if answer := stripReasoning(reply); !strings.Contains(reply, answer) {
			t.Fatalf("%q gave the answer %q", reply, answer)
		}
		if findings, err := parseOpinion(reply); err == nil {
			letters := strings.TrimLeft(strings.NewReplacer("```text", "", "```markdown", "").Replace(reply), "*_`#>-+ \t\r\n\v\f\u0085\u00a0")
			if findings[0].Verdict == record.ModelPass && letters[0] < 0x80 && !strings.EqualFold(letters[:4], "pass") {
				t.Fatalf("%q passed", reply)
			}
		}
		if findings, err := parseFindings(reply, 1); err == nil && (!findings[0].Verdict.IsDecided() || *findings[0].Score > 1) {
			t.Fatalf("%q gave %+v", reply, findings)
		}
	})
}
