package format

import (
	"fmt"
	"strings"

	"redline/compare"
	"redline/internal/record"
)

// trimPeriod removes the final period of a model's sentence, so that another clause can follow.
func trimPeriod(sentence string) string { return strings.TrimRight(sentence, ". ") }

func joinWithColon(prefix, sentence string) string {
	return strings.TrimSuffix(prefix+": "+trimPeriod(sentence), ": ")
}

// Opinion formats a model's verdict on a result. With no verdict it returns the changed pixel count and
// the cause of the model's failure.
func Opinion(result record.Result) string {
	switch result.Opinion.Verdict {
	case record.ModelPass:
		if !result.AssertionsPassed() {
			return joinWithColon("only its pixels were passed by the model", result.Opinion.Reason)
		}
		return joinWithColon("passed by the model", result.Opinion.Reason)
	case record.ModelFail:
		return joinWithColon("the model fails it too", result.Opinion.Reason)
	}
	return strings.TrimPrefix(ChangedPixels(result.Result)+"; "+ModelFailure(result.Opinion.ModelCall), "; ")
}

// ModelFailure explains why there is no second opinion.
func ModelFailure(call record.ModelCall) string {
	if call.Withheld != "" {
		return "the model was not asked, and the images were withheld: " + call.Withheld
	}
	return joinWithColon("the model was unavailable", call.Problem)
}

// AssertionFailures returns the first assertion that failed, or why they were not checked, or "".
func AssertionFailures(advice record.Advice) string {
	var parts []string
	if failed := advice.FailedAssertions(); len(failed) > 0 {
		first := joinWithColon(`the assertion "`+failed[0].Text+`" failed`, failed[0].Reason)
		if len(failed) > 1 {
			first += fmt.Sprintf(" (%s failed too)", Count(len(failed)-1, "other"))
		}
		parts = append(parts, first)
	}
	if advice.AssertionVerdict() == compare.VerdictError {
		parts = append(parts, joinWithColon("assertions not checked", advice.AssertionCall.Problem))
	}
	return strings.Join(parts, "; ")
}

// Finding returns an assertion's outcome in a few words: "fail, score 0.1".
func Finding(finding record.Finding) string {
	if !finding.Verdict.IsDecided() {
		return "not checked"
	}
	if finding.Score == nil {
		return string(finding.Verdict)
	}
	return fmt.Sprintf("%s, score %.2g", finding.Verdict, *finding.Score)
}

// AssertionEvidence names the model that checked the assertions and says whether the image was sent, or returns "".
func AssertionEvidence(call *record.ModelCall) string {
	switch {
	case call == nil || call.Model == "":
		return ""
	case call.Withheld != "":
		return "The image was not sent to " + call.Model + ": " + call.Withheld + "."
	case call.ImageSent:
		return "The image was sent to " + call.Model + "."
	}
	return "Nothing was sent to " + call.Model + "."
}

// ModelUsage returns "2 calls, 3,100 tokens in and 64 out, $0.0103", or "" if no model was called.
func ModelUsage(usage record.ModelUsage) string {
	var parts []string
	if usage.Calls > 0 {
		tokens := Count(usage.InputTokens, "token") + " in and " + Number(usage.OutputTokens) + " out"
		parts = append(parts, Count(usage.Calls, "call"), tokens)
	}
	switch {
	case usage.Cost >= 1:
		parts = append(parts, fmt.Sprintf("$%.2f", usage.Cost))
	case usage.Cost >= 0.0001:
		parts = append(parts, fmt.Sprintf("$%.4f", usage.Cost))
	case usage.Cost > 0:
		parts = append(parts, "under $0.0001")
	}
	if usage.Cached > 0 {
		parts = append(parts, Count(usage.Cached, "answer")+" from the cache")
	}
	return strings.Join(parts, ", ")
}

// RunUsage returns a sentence on a run's model usage, or "".
func RunUsage(run record.Run) string {
	if run.Usage == (record.ModelUsage{}) {
		return ""
	}
	if run.Imported {
		return "Model, CI's calls included: " + ModelUsage(run.Usage) + "."
	}
	return "Model: " + ModelUsage(run.Usage) + "."
}
