package format

import (
	"fmt"
	"slices"
	"strings"

	"redline/internal/baseline"
	"redline/internal/record"
)

// maxNamedElements limits the selectors in the reason for an unstable shot.
const maxNamedElements = 3

// Reason says why a result's verdict is not what its pixels alone give, and what its DOM snapshots name, or returns "".
func Reason(result record.Result) string {
	parts := []string{
		ReasonWithoutAdvice(result),
		formatTextChanges(result.TextChanges),
		formatStyleEdits(result.Explanation.Edits),
		PageProblems(result.Page.Problems),
		AssertionFailures(result.Advice),
	}
	if result.Opinion != nil && result.Rejection == nil {
		parts = append(parts, Opinion(result))
	}
	return joinClauses(parts)
}

func joinClauses(clauses []string) string {
	return strings.Join(slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" }), "; ")
}

// ReasonWithoutNames is Reason without the texts and the styles that the result's causes name.
func ReasonWithoutNames(result record.Result) string {
	result.TextChanges = nil
	result.Explanation = record.Explanation{}
	return Reason(result)
}

// ReasonWithoutAdvice is Reason without a model's opinion and assertions.
func ReasonWithoutAdvice(result record.Result) string {
	if rejection := result.Rejection; rejection != nil {
		return appendNote("rejected by "+rejection.By, joinNotes(*rejection))
	}
	if result.Reason.Site != "" {
		return result.Reason.Site + ": " + formatReasonCode(result)
	}
	return formatReasonCode(result)
}

func joinNotes(rejection record.Rejection) string {
	var notes []string
	for _, pinned := range rejection.ListNotes() {
		if pinned.Note != "" {
			notes = append(notes, pinned.Note)
		}
	}
	return strings.Join(notes, "; ")
}

func appendNote(text, note string) string {
	if note == "" {
		return text
	}
	return text + ": " + note
}

func formatReasonCode(result record.Result) string {
	switch reason := result.Reason; reason.Code {
	case record.ReasonStale:
		return baseline.DescribeStaleness(result.Staleness, result.Shot, result.Baseline.Path)
	case record.ReasonAutoAccepted:
		return "saved as an unreviewed baseline"
	case record.ReasonApprovedEarlier:
		return "looked at by " + reason.By
	case record.ReasonToolFailed:
		return result.Tool + " failed it, and will until it is approved"
	case record.ReasonSavedByTool:
		return result.Tool + " had no baseline and saved this one, which nobody has approved"
	case record.ReasonUnverified:
		return result.Tool + " keeps old failure images, and this one may predate a change to the code or the baseline; run the tests again"
	case record.ReasonPassedOnRetry:
		return result.Tool + " failed it once and then passed it"
	case record.ReasonRetriesDiffer:
		return result.Capture.Path + " and " + reason.Detail + " are captures of one baseline, and differ"
	case record.ReasonRecaptureFailed:
		return "it could be captured only once in two tries: " + reason.Detail
	case record.ReasonSizesDiffer:
		return "two captures of it differ in size"
	case record.ReasonCapturedOnce:
		return "it was in only one of two captures"
	case record.ReasonCapturesDiffer:
		return formatUnstableElements(reason.Elements)
	case record.ReasonNeverSettled:
		return "the page never settled: " + formatUnstableElements(reason.Elements) + "; mask or hide what moves, or add a wait step"
	default:
		return reason.Detail
	}
}

func formatUnstableElements(elements []record.UnstableElement) string {
	if len(elements) == 0 {
		return "two captures of it differ"
	}
	var names []string
	for _, element := range elements[:min(len(elements), maxNamedElements)] {
		name := element.Selector
		if element.Resized {
			name += " (its size varies, so it needs hide and not mask)"
		}
		names = append(names, name)
	}
	if len(elements) > maxNamedElements {
		names = append(names, fmt.Sprintf("%d more", len(elements)-maxNamedElements))
	}
	return "two captures of it differ at " + strings.Join(names, ", ")
}
