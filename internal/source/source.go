// Package source supplies the pairs that a run evaluates: each capture with its reference and provenance.
package source

import (
	"context"
	"errors"

	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/progress"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// ErrNoCaptures is returned by a source that finds nothing to evaluate.
var ErrNoCaptures = errors.New("there are no captures")

// Source yields one batch. Its caller holds the store's prune lock, and no project lock.
type Source interface {
	LoadBatch(ctx context.Context, request Request) (Batch, error)
}

// Filter limits a run. The zero value is a complete run of every shot.
type Filter struct {
	// Partial omits the baselines that have no capture.
	Partial bool
	// Variants, if set, are the only variants to evaluate.
	Variants []shot.Variant
	Shard    record.Shard
}

// Request is what a source needs to load a batch.
type Request struct {
	Filter
	Project   *project.Project
	Queues    *queue.Reader
	Overrides config.Values
	FailFast  bool
	Progress  progress.Func
	// NewEvaluator serves a source that needs a shot's result while its page is still open.
	NewEvaluator func(*project.Snapshot) Evaluator
}

// Evaluator gives a pair its result.
type Evaluator interface {
	// EvaluatePixels omits the model stage.
	EvaluatePixels(Pair) record.Result
	// WouldStopRun completes a result of EvaluatePixels, and reports whether failing fast stops at it.
	WouldStopRun(record.Result) bool
}

// Batch is the pairs of one run, in name order.
type Batch struct {
	// Snapshot holds the settings that the references were read with.
	Snapshot *project.Snapshot
	// Run has everything but an ID, a verdict and counts.
	Run   record.Run
	Pairs []Pair
	// Exhaustive is set if a shot that is not in Pairs is known to have no capture.
	Exhaustive bool
	// Streamed is set if the source has already reported progress and applied FailFast.
	Streamed bool
	// ReportedBaselines holds the baselines of the machine that wrote an imported report.
	ReportedBaselines map[shot.Name]record.Hash
	// Advice came with the captures, and is preferred to a model call.
	Advice map[shot.Name]record.ShotAdvice
	// FallbackAdvice is used only if there is no model to ask.
	FallbackAdvice map[shot.Name]record.ShotAdvice
	// Note is shown with the run, and not stored.
	Note string
}

// Pair is a shot's capture and the reference to compare it with.
type Pair struct {
	// Reference also holds the shot's name and settings.
	Reference baseline.State
	// LoadCapture stores and returns the capture. It may be called from any goroutine.
	LoadCapture func() record.Capture
	// Result, if set, is kept instead of comparing the images again.
	Result *record.Result
	// FinishResult, if set, adds what the source knows to the result of the comparison.
	FinishResult func(*record.Result)
}

// NewPair returns the pair of a capture that is stored already.
func NewPair(reference baseline.State, capture record.Capture) Pair {
	return Pair{Reference: reference, LoadCapture: func() record.Capture { return capture }}
}
