package llm

import (
	"context"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/record"
	"redline/internal/redact"
)

// Model is a language model, for the length of one run. Its methods may be called from any goroutine.
type Model interface {
	Info() ModelInfo
	// RequestOpinion answers with one finding.
	RequestOpinion(context.Context, Change) Reply
	// CheckAssertions answers with one finding for each statement.
	CheckAssertions(context.Context, AssertionRequest) Reply
}

// Loader returns the user's model as it is configured now, or nil if there is none.
type Loader func() (Model, error)

// ModelInfo describes a model.
type ModelInfo struct {
	Model string
	// Fingerprint differs wherever the same question could get another answer.
	Fingerprint record.Key
	Vision      bool
	// Opinions is set if every shot that fails on pixels is sent, and not only on demand.
	Opinions bool
	// MaxConcurrentCalls is the maximum number of concurrent requests.
	MaxConcurrentCalls int
}

// Change is two images that differ.
type Change struct {
	// Open decodes and compares them. It is not called if the model cannot be reached.
	Open func() (*compare.Comparison, error)
	// BaselineIgnored and CaptureIgnored must not be sent.
	BaselineIgnored, CaptureIgnored redact.Areas
}

// AssertionRequest holds statements about a capture, and the evidence that may be sent.
type AssertionRequest struct {
	Statements []string
	PageText   string
	// Image is nil if the image is withheld.
	Image func() (*raster.Image, error)
	// Ignored is what must not be sent of Image. PageText already omits it.
	Ignored redact.Areas
}

// Reply is a model's answer, or the error that prevented one.
type Reply struct {
	Findings []record.Finding
	Problem  error
	// Sent is set if the request went out, whatever came back.
	Sent  bool
	Usage record.ModelUsage
}
