package notify

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"redline/internal/config"
	"redline/internal/format"
	"redline/internal/record"
)

// These limits keep a run's message under the 4,000 characters at which Slack splits one.
const (
	maxSlackResults      = 10
	maxSlackNameRunes    = 120
	maxSlackSummaryRunes = 160
	maxSlackCauses       = 3
	maxSlackCauseRunes   = 90
)

// slackMessage has formatting, mentions and link previews disabled.
type slackMessage struct {
	Text        string `json:"text"`
	Markup      bool   `json:"mrkdwn"`
	Parse       string `json:"parse"`
	LinkNames   bool   `json:"link_names"`
	UnfurlLinks bool   `json:"unfurl_links"`
	UnfurlMedia bool   `json:"unfurl_media"`
}

func newSlackMessage(message message) slackMessage {
	location := truncateToLine(message.Project, maxSlackNameRunes)
	if message.Branch != "" {
		location += " on " + truncateToLine(message.Branch, maxSlackNameRunes)
	}
	var lines []string
	switch message.Event {
	case config.EventWarning:
		lines = []string{"Visual warning in " + location, formatSlackResult(*message.Result)}
	case config.EventDetected:
		lines = []string{"Visual regression in " + location, formatSlackResult(*message.Result)}
	case config.EventCompleted:
		lines = formatSlackRun(*message.Run, location)
	}
	// Slack reads <…> as a link or a mention even with formatting disabled.
	escaper := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	return slackMessage{Text: escaper.Replace(strings.Join(lines, "\n")), Parse: "none"}
}

func formatSlackRun(run runPayload, location string) []string {
	heading := fmt.Sprintf("Run %d of %s: %s. %s: %s against a baseline, %s against a stand-in.",
		run.ID, location, run.Verdict,
		format.Count(run.RegressionCount, "regression"),
		format.Number(run.References[record.ReferenceBaseline]),
		format.Number(run.References[record.ReferenceDesignExport]))
	lines := append([]string{heading}, formatSlackCauses(run.Causes)...)
	for _, result := range run.Results[:min(len(run.Results), maxSlackResults)] {
		lines = append(lines, "• "+formatSlackResult(result))
	}
	if omittedCount := run.RegressionCount - maxSlackResults; omittedCount > 0 {
		lines = append(lines, "and "+format.Number(omittedCount)+" more")
	}
	return lines
}

// formatSlackCauses lists the widest causes that several shots share. Any other repeats its shot's line.
func formatSlackCauses(causes []causePayload) []string {
	causes = slices.SortedStableFunc(slices.Values(causes), func(a, b causePayload) int { return b.ShotCount - a.ShotCount })
	var lines []string
	for _, change := range causes[:min(len(causes), maxSlackCauses)] {
		if change.ShotCount > 1 {
			lines = append(lines, fmt.Sprintf("On %s: %s", format.Count(change.ShotCount, "shot"), truncateToLine(change.Summary, maxSlackCauseRunes)))
		}
	}
	return lines
}

func formatSlackResult(result resultPayload) string {
	name := truncateToLine(string(result.Shot), maxSlackNameRunes)
	summary := truncateToLine(result.Summary, maxSlackSummaryRunes)
	return fmt.Sprintf("%s: %s, against a %s. %s", name, result.Status, result.Reference, summary)
}

// truncateToLine limits text to maxRunes on a single line, so that a name or a note cannot forge a line of the message.
func truncateToLine(text string, maxRunes int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	if len(runes) > maxRunes {
		runes = append(runes[:maxRunes-1], '…')
	}
	return string(runes)
}
