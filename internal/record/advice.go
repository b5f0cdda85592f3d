package record

import (
	"slices"

	"redline/compare"
)

// Advice is what a model adds to a result.
type Advice struct {
	Opinion    *Opinion    `json:"opinion,omitempty"`
	Assertions []Assertion `json:"assertions,omitempty"`
	// AssertionCall is nil if the assertions were not due to be checked, as after a failed capture.
	AssertionCall *ModelCall `json:"assertions_call,omitempty"`
	// PixelVerdict is set if the advice affects the result's verdict or its explanation.
	PixelVerdict *PixelVerdict `json:"without_model,omitempty"`
}

// PixelVerdict is the verdict that a result has with no model and no assertions.
type PixelVerdict struct {
	Verdict compare.Verdict `json:"verdict"`
}

// ModelVerdict is a model's verdict on a change or an assertion.
type ModelVerdict string

// The model verdicts.
const (
	ModelPass       ModelVerdict = "pass"
	ModelFail       ModelVerdict = "fail"
	ModelNotChecked ModelVerdict = "not_checked"
)

// IsDecided reports whether the model gave a verdict.
func (v ModelVerdict) IsDecided() bool { return v == ModelPass || v == ModelFail }

// Finding is a model's verdict with its explanation.
type Finding struct {
	Verdict ModelVerdict `json:"verdict"`
	// Score is the degree to which an assertion holds, from 0 to 1.
	Score  *float64 `json:"score,omitempty"`
	Reason string   `json:"reason,omitempty"`
}

// ModelCall describes one request to a model.
type ModelCall struct {
	Model     string `json:"model,omitempty"`
	ImageSent bool   `json:"image_sent"`
	// Withheld is why the image was not sent, and Problem why there is no answer.
	Withheld string `json:"image_withheld,omitempty"`
	Problem  string `json:"problem,omitempty"`
}

// Opinion is a model's finding on whether a change matters.
type Opinion struct {
	Finding
	ModelCall
}

// Assertion is a statement about a shot, with the finding on whether it holds.
type Assertion struct {
	Text string `json:"text"`
	Finding
}

// FailedAssertions returns the assertions that do not hold.
func (a Advice) FailedAssertions() []Assertion {
	return slices.DeleteFunc(slices.Clone(a.Assertions), func(assertion Assertion) bool {
		return assertion.Verdict != ModelFail
	})
}

// AssertionVerdict returns the verdict of the assertions alone, which no approval changes.
func (a Advice) AssertionVerdict() compare.Verdict {
	switch {
	case a.AssertionCall == nil:
		return compare.VerdictPass
	case a.AssertionCall.Problem != "":
		return compare.VerdictError
	case len(a.FailedAssertions()) > 0:
		return compare.VerdictFail
	}
	return compare.VerdictPass
}

// AssertionsPassed reports whether no assertion has failed or been left unanswered.
func (a Advice) AssertionsPassed() bool { return a.AssertionVerdict() == compare.VerdictPass }

// PassedByModel reports whether the result passes only because of a model's opinion.
func (r Result) PassedByModel() bool {
	return r.Verdict == compare.VerdictPass && r.PixelVerdict != nil && r.PixelVerdict.Verdict == compare.VerdictFail
}

// VerdictWithoutAdvice returns the verdict that the result has with no model and no assertions.
func (r Result) VerdictWithoutAdvice() compare.Verdict {
	switch {
	case r.PixelVerdict == nil:
		return r.Verdict
	case r.Rejection != nil:
		return compare.VerdictFail
	}
	return r.PixelVerdict.Verdict
}

// WithoutAdvice returns the result as it was before the model stage.
func (r Result) WithoutAdvice() Result {
	r.Verdict = r.VerdictWithoutAdvice()
	r.Advice = Advice{}
	return r
}

// ModelUsage counts the requests, tokens and cost of some calls to a model.
type ModelUsage struct {
	// Calls counts the requests that were answered, and Cached the answers that needed no request.
	Calls        int `json:"calls"`
	Cached       int `json:"cached"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// Cost is in dollars. It is 0 if no prices are set.
	Cost float64 `json:"cost,omitempty"`
}

// Add returns the sum of u and other.
func (u ModelUsage) Add(other ModelUsage) ModelUsage {
	return ModelUsage{
		Calls:        u.Calls + other.Calls,
		Cached:       u.Cached + other.Cached,
		InputTokens:  u.InputTokens + other.InputTokens,
		OutputTokens: u.OutputTokens + other.OutputTokens,
		Cost:         u.Cost + other.Cost,
	}
}

// ShotAdvice is advice with the images and regions that it was given about.
type ShotAdvice struct {
	Baseline Hash             `json:"baseline,omitempty"`
	Capture  Hash             `json:"capture"`
	Regions  []compare.Region `json:"regions,omitempty"`
	Advice
}

// ShotAdvice returns the result's advice.
func (r Result) ShotAdvice() ShotAdvice {
	return ShotAdvice{Baseline: r.Baseline.Hash, Capture: r.Capture.Hash, Regions: r.Regions, Advice: r.Advice}
}
