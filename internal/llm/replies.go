package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"redline/internal/record"
)

// maxReasonLength keeps a long reply from filling a report.
const maxReasonLength = 400

// normalizeMessage reduces text to one line of at most maxReasonLength characters.
func normalizeMessage(text string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(runes) > maxReasonLength {
		runes = append(runes[:maxReasonLength-1], '…')
	}
	return string(runes)
}

func parseRuling(word string) (ruling record.ModelVerdict, found bool) {
	return record.ModelVerdict(strings.ToLower(word)), word == "PASS" || word == "FAIL"
}

// parseOpinion takes the verdict from the first word, through any Markdown around it.
func parseOpinion(reply string) ([]record.Finding, error) {
	const emphasis, blockMarkers = "*_`", "#>-+ \t\r\n"
	text := strings.TrimSpace(reply)
	if fence, body, _ := strings.Cut(text, "\n"); fence == "```text" || fence == "```markdown" {
		text = body
	}
	text = strings.TrimLeft(text, emphasis+blockMarkers)
	end := strings.IndexFunc(text+" ", func(r rune) bool { return unicode.IsSpace(r) || r == ':' || r == '—' || r == '–' })
	word := strings.TrimRight(text[:end], emphasis+".,!")
	rest := text[end:]
	// With its colon the word cannot be the start of a sentence, such as "Pass rates fell".
	if strings.HasPrefix(rest, ":") && len(word) == len("PASS") {
		word = strings.ToUpper(word)
	}
	rest = strings.TrimPrefix(strings.TrimLeft(rest, emphasis+" \t\r\n:—–"), "- ")
	ruling, found := parseRuling(word)
	if !found || strings.HasPrefix(rest, "or FAIL") || strings.HasPrefix(rest, "/") {
		return nil, fmt.Errorf("its reply had no verdict: %.60q", normalizeMessage(reply))
	}
	sentence := strings.NewReplacer("**", "", "`", "").Replace(rest)
	return []record.Finding{{Verdict: ruling, Reason: strings.TrimRight(normalizeMessage(sentence), emphasis)}}, nil
}

// assertionResult is one assertion's part of a reply.
type assertionResult struct {
	ID      json.Number
	Verdict string
	Score   json.Number
	Reason  string
}

// parseFindings requires exactly one finding for each assertion. It skips a code fence or surrounding
// prose, but rejects a second JSON value, which could be quoted from the page.
func parseFindings(reply string, count int) ([]record.Finding, error) {
	findings, err := decodeFindings(reply, count)
	if err != nil {
		return nil, fmt.Errorf("its reply could not be read: %w", err)
	}
	return findings, nil
}

func decodeFindings(reply string, count int) ([]record.Finding, error) {
	start, end := strings.IndexAny(reply, "{["), strings.LastIndexAny(reply, "}]")
	if start < 0 || end < start {
		return nil, fmt.Errorf("%.60q is not JSON", normalizeMessage(reply))
	}
	text := reply[start : end+1]
	if text[0] == '[' {
		text = `{"results":` + text + "}"
	}
	var parsed struct{ Results []assertionResult }
	if json.Unmarshal([]byte(text), &parsed) != nil {
		return nil, errors.New("it is not the JSON that was asked for")
	}
	if len(parsed.Results) != count {
		return nil, fmt.Errorf("it answers %d of %d assertions", len(parsed.Results), count)
	}
	findings := make([]record.Finding, count)
	for i, e := range parsed.Results {
		id, err := e.ID.Int64()
		if e.ID == "" {
			id = int64(i + 1)
			err = nil
		}
		if err != nil || id < 1 || id > int64(count) || findings[id-1].Verdict != "" {
			return nil, errors.New("its ids are not those of the assertions")
		}
		ruling, found := parseRuling(strings.ToUpper(e.Verdict))
		score, err := e.Score.Float64()
		if !found || err != nil || score < 0 || score > 1 {
			return nil, fmt.Errorf("assertion %d has no verdict, or no score from 0 to 1", id)
		}
		findings[id-1] = record.Finding{Verdict: ruling, Score: &score, Reason: normalizeMessage(e.Reason)}
	}
	return findings, nil
}
