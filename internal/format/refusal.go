package format

import (
	"cmp"
	"errors"
	"fmt"

	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/record"
)

// SkipReason says why a decision left a shot unchanged.
func SkipReason(skip decision.Skip) string {
	if refusal, isRefusal := errors.AsType[decision.Refusal](skip.Err); isRefusal {
		return formatRefusal(refusal, skip.Result)
	}
	if objection, isObjection := errors.AsType[decision.Objection](skip.Err); isObjection {
		return formatObjection(objection) + "; approve it by itself to overrule that"
	}
	return skip.Err.Error()
}

func formatRefusal(refusal decision.Refusal, result record.Result) string {
	switch refusal {
	case decision.RefusalNotChecked:
		return "no capture of it has been checked"
	case decision.RefusalResultError:
		return ReasonWithoutAdvice(result)
	case decision.RefusalModeOff:
		return fmt.Sprintf("shot %q has mode: off in %s", result.Shot, config.FileName)
	case decision.RefusalBaselineChanged:
		return "its baseline changed after it was compared, so it has been compared again; look at it once more"
	case decision.RefusalNewerResult:
		return "it has a newer result; look at that"
	case decision.RefusalRunPruned:
		return "its run is no longer stored; run a check"
	case decision.RefusalStale:
		return "its baseline is stale; approve it by name to seal it as it stands"
	case decision.RefusalRejected:
		return "it was " + ReasonWithoutAdvice(result)
	case decision.RefusalCaptureOutdated:
		return "its capture is older than a change to its baseline, and would undo that; capture it again"
	case decision.RefusalBaselineArrived:
		return "its baseline arrived after the captures were taken; capture again"
	case decision.RefusalOtherCheckout:
		return "it was captured before a pull, a merge or a branch switch; capture it again"
	case decision.RefusalUnverified:
		return result.Tool + " keeps old failure images, and nothing shows that this one is current; run the tests again, or approve it by name"
	case decision.RefusalPageProblems:
		return PageProblems(result.Page.Problems) + "; fix the page, or approve it by name"
	case decision.RefusalWouldRemove:
		return "approving it would remove its baseline"
	case decision.RefusalAlreadyApproved:
		return "it is approved already"
	case decision.RefusalAssertionFailed:
		return "its pixels are approved already, and approving clears no assertion"
	case decision.RefusalCaptureUnchecked:
		return "its capture was written after the last check; run a check, and look at it first"
	case decision.RefusalCaptureArrived:
		return "a capture of it has arrived since; run a check"
	case decision.RefusalApproved:
		return "it was approved; undo that first"
	case decision.RefusalNotRejected:
		return "it is not rejected"
	}
	return refusal.Error()
}

// ConfirmationReasons returns one clause for each thing that an approval needs confirmed.
func ConfirmationReasons(unconfirmed *decision.UnconfirmedError) []string {
	var reasons []string
	for _, objection := range unconfirmed.Objections {
		reasons = append(reasons, formatObjection(objection))
	}
	for _, mismatch := range unconfirmed.Mismatches {
		template := "run %d was captured on %s, and this checkout is on %s"
		if mismatch.Kind == decision.MismatchPlatform {
			template = "run %d was captured on %s and would replace baselines from %s, which may draw the same page differently"
		}
		reasons = append(reasons, fmt.Sprintf(template, mismatch.Run, formatLocation(mismatch.Captured), formatLocation(mismatch.Target)))
	}
	return reasons
}

func formatObjection(objection decision.Objection) string {
	return appendNote(fmt.Sprintf("the same change was rejected on %s by %s", objection.Shot, objection.By), objection.Note)
}

var systemNames = map[string]string{"darwin": "macOS", "linux": "Linux", "windows": "Windows"}

func formatLocation(location decision.Location) string {
	switch {
	case location.Branch != "":
		return "branch " + location.Branch
	case location.Commit != "":
		return fmt.Sprintf("commit %.12s", location.Commit)
	}
	return cmp.Or(systemNames[location.System], location.System)
}
