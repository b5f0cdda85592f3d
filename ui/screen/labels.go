package screen

import (
	"maps"
	"slices"
	"strings"
	"time"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/ui/theme"
)

const labelSeparator = "  ·  "

// formatTime omits the year for this year, and the date for today.
func formatTime(timestamp time.Time) string {
	local, now := timestamp.Local(), time.Now()
	switch {
	case local.Year() != now.Year():
		return local.Format("2 Jan 2006, 15:04")
	case local.YearDay() == now.YearDay():
		return local.Format("today, 15:04")
	}
	return local.Format("2 Jan, 15:04")
}

func formatAttribution(attribution record.Attribution) string {
	if attribution.By == "" {
		return formatTime(attribution.At)
	}
	return attribution.By + ", " + formatTime(attribution.At)
}

// formatVariantSuffix names the variants of names, to follow a button's verb. It is empty if none has a variant.
func formatVariantSuffix(names ...shot.Name) string {
	variants := map[shot.Variant]bool{}
	for _, name := range names {
		variants[name.Variant()] = true
	}
	if len(variants) == 0 || len(variants) == 1 && variants[""] {
		return ""
	}
	if len(variants) > 2 {
		return " in " + format.Count(len(variants), "variant")
	}
	var labels []string
	for _, variant := range slices.Sorted(maps.Keys(variants)) {
		labels = append(labels, variant.Label())
	}
	return " for " + strings.Join(labels, " and ")
}

// truncateLabel shortens label to maxLength runes, including an ellipsis.
func truncateLabel(label string, maxLength int) string {
	if runes := []rune(label); len(runes) > maxLength {
		return string(runes[:maxLength-1]) + "…"
	}
	return label
}

func itemIndicator(item queue.Item) theme.Indicator {
	switch {
	case item.Rejection != nil && !item.Approved:
		return theme.Rejected
	case len(item.FailedAssertions()) > 0:
		return theme.Indicator{Icon: theme.IconCross, Role: theme.Objection, Label: "Assertion failed"}
	case !item.AssertionsPassed():
		return theme.Indicator{Icon: theme.IconAlert, Role: theme.Problem, Label: "Not checked"}
	case item.Approved:
		return theme.Approved
	case item.PassedByModel():
		return theme.Indicator{Icon: theme.IconModel, Role: theme.Green, Label: "Model passed"}
	case item.WasApprovedEarlier():
		return theme.Approved
	}
	return theme.StatusIndicator(item.Status)
}

var baselineIndicators = map[baseline.Status]theme.Indicator{
	baseline.StatusApproved:   theme.Approved,
	baseline.StatusUnreviewed: theme.Unreviewed,
	baseline.StatusUnsealed:   theme.Unsealed,
	baseline.StatusStale:      theme.StatusIndicator(compare.Stale),
	baseline.StatusError:      theme.StatusIndicator(compare.Errored),
}
