// Package check evaluates pairs: it compares each capture with its reference, and applies what
// rejections, other tools and a model add to the verdict.
package check

import (
	"fmt"
	"reflect"

	"redline/compare"
	"redline/internal/advisor"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/source"
)

// Evaluator gives pairs their results. An error with one shot is that shot's result, and stops no
// other. Its methods may be called from any goroutine.
type Evaluator struct {
	snapshot    *project.Snapshot
	advisor     *advisor.Advisor
	exports     baseline.DesignExports
	workerCount int
}

// NewEvaluator returns an evaluator for pairs that were read with snapshot.
func NewEvaluator(snapshot *project.Snapshot, options advisor.Options) *Evaluator {
	return &Evaluator{
		snapshot:    snapshot,
		advisor:     advisor.New(snapshot, options),
		exports:     baseline.NewDesignExports(snapshot),
		workerCount: options.Session.WorkerCount(),
	}
}

// EvaluatePixels implements source.Evaluator.
func (e *Evaluator) EvaluatePixels(pair source.Pair) record.Result {
	return e.evaluateCapture(pair, pair.LoadCapture())
}

// WouldStopRun implements source.Evaluator.
func (e *Evaluator) WouldStopRun(result record.Result) bool {
	return e.stopsRun(e.advisor.AddAdvice(result))
}

func (e *Evaluator) stopsRun(result record.Result) bool {
	return result.Verdict.Severity() >= compare.VerdictFail.Severity() && !e.IsAutoAccepted(result)
}

// IsAutoAccepted reports whether on_new saves a result's capture as an unreviewed baseline.
func (e *Evaluator) IsAutoAccepted(result record.Result) bool {
	if result.Status != compare.New || result.Rejection != nil || result.Unverified || !result.AssertionsPassed() {
		return false
	}
	settings, _ := e.snapshot.Config.ResolveSettings(result.Shot) // invalid settings give the status error
	return settings.OnNew == config.OnNewAccept && !result.HasUnapprovedProblems()
}

func (e *Evaluator) evaluateCapture(pair source.Pair, capture record.Capture) record.Result {
	if pair.Result != nil {
		return *pair.Result
	}
	result := newResult(pair.Reference, capture)
	if err := e.setOutcome(&result, pair.Reference, capture); err != nil {
		result.Result = compare.NewResult(compare.Errored, compare.VerdictError, capture.Size())
		result.Reason = record.NewMessageReason(err.Error())
	}
	if pair.FinishResult != nil {
		pair.FinishResult(&result)
	}
	return result
}

func newResult(reference baseline.State, capture record.Capture) record.Result {
	result := record.Result{
		Shot:             reference.Shot,
		Capture:          capture.Image,
		Baseline:         reference.Image,
		Tool:             reference.External.Tool,
		ToolBaselinePath: reference.External.Path,
		ToolFailed:       capture.ToolFailed,
		SavedByTool:      capture.SavedByTool,
		Unverified:       capture.Unverified,
		SecretsAbsent:    capture.SecretsAbsent,
		Page:             capture.Page,
	}
	// The mode is empty if the settings could not be read.
	if settings := reference.Settings.Settings; settings.Mode != "" && !reflect.DeepEqual(settings, compare.DefaultSettings()) {
		result.Settings = new(settings)
	}
	return result
}

// setOutcome sets a result's status, verdict and reason.
func (e *Evaluator) setOutcome(result *record.Result, reference baseline.State, capture record.Capture) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%s: Redline failed while comparing it: %v", capture.Path, failure)
		}
	}()
	switch {
	case reference.Settings.Mode == compare.ModeOff:
		result.Result = compare.NewResult(compare.Skipped, compare.VerdictNone, capture.Size())
	case capture.Err != nil:
		return capture.Err
	case !capture.Instability.IsZero():
		result.Result = compare.NewResult(compare.Unstable, compare.VerdictError, capture.Size())
		result.Reason = capture.Instability
	case reference.Err != nil:
		return reference.Err
	case reference.Staleness != "":
		result.Result = compare.NewResult(compare.Stale, compare.VerdictStale, capture.Size())
		result.Reason = record.Reason{Code: record.ReasonStale}
		result.Staleness = reference.Staleness
	default:
		if err := e.compareWithReference(result, reference); err != nil {
			return err
		}
		applyToolVerdict(result)
		return e.applyRejection(result, reference.Seal)
	}
	return nil
}

// compareWithReference compares the capture with the baseline or, if there is none, with a design export.
func (e *Evaluator) compareWithReference(result *record.Result, reference baseline.State) (err error) {
	if reference.Exists() {
		result.Reference = record.ReferenceBaseline
		result.Approval = reference.Seal.Approval
	} else if err := e.selectDesignExport(result, reference); err != nil {
		return err
	}
	switch {
	case result.Capture.Path == "":
		result.Result = compare.NewResult(compare.Removed, compare.VerdictFail, reference.Size())
	case result.Baseline.Path == "":
		result.Result = compare.NewResult(compare.New, compare.VerdictFail, result.Capture.Size())
	default:
		result.Result, err = e.snapshot.Images.CompareImages(result.Baseline, result.Capture, result.EffectiveSettings())
		if err == nil {
			err = e.refineResult(result, reference.Seal)
		}
	}
	return err
}

// selectDesignExport makes the shot's design export, if it has one, the result's reference.
func (e *Evaluator) selectDesignExport(result *record.Result, reference baseline.State) (err error) {
	result.Baseline, err = e.exports.FindExport(result.Shot, reference.Settings.References)
	if err != nil || result.Baseline.Path == "" {
		return err
	}
	result.Reference = record.ReferenceDesignExport
	result.Settings = new(reference.Settings.Settings)
	result.Settings.Fit = true
	return nil
}

// applyToolVerdict keeps a capture in the queue while its own tool fails it, and warns if that is unknown.
func applyToolVerdict(result *record.Result) {
	switch {
	case result.Status == compare.Identical:
		if result.SavedByTool {
			result.Verdict = compare.VerdictFail
			result.Reason = record.Reason{Code: record.ReasonSavedByTool}
		}
	case result.Unverified:
		result.Verdict = compare.VerdictWarn
		result.Reason = record.Reason{Code: record.ReasonUnverified}
	case result.ToolFailed && result.Verdict.Severity() < compare.VerdictFail.Severity():
		result.Verdict = compare.VerdictFail
		result.Reason = record.Reason{Code: record.ReasonToolFailed}
	}
}

func (e *Evaluator) applyRejection(result *record.Result, seal baseline.Seal) error {
	rejection, err := seal.FindCaptureRejection(e.snapshot.Images, result.Capture)
	if rejection != nil {
		result.ApplyRejection(rejection)
	}
	return err
}
