package check

import (
	"context"
	"slices"
	"sync/atomic"

	"redline/compare"
	"redline/internal/advisor"
	"redline/internal/parallel"
	"redline/internal/progress"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
)

// LoopOptions configure the run loop.
type LoopOptions struct {
	// FailFast stops at the first pair, in order, that does not pass.
	FailFast bool
	Progress progress.Func
	// OnResult, if set, is called from any goroutine as each pair is evaluated.
	OnResult func(record.Result)
}

// evaluatePairs is the run loop. It returns a result for each pair up to the one that FailFast stops
// at, and the ModTime of each capture.
func (e *Evaluator) evaluatePairs(ctx context.Context, pairs []source.Pair, options LoopOptions) ([]record.Result, []int64, error) {
	results := make([]record.Result, len(pairs))
	modTimes := make([]int64, len(pairs))
	stopsLoop := func(result record.Result) bool { return options.FailFast && e.stopsRun(result) }
	var stopIndex atomic.Int64
	stopIndex.Store(int64(len(pairs)))
	countDone := options.Progress.NewCounter(len(pairs))
	err := parallel.RunWorkers(ctx, e.workerCount, len(pairs), func(i int) error {
		if int64(i) > stopIndex.Load() {
			return nil
		}
		capture := pairs[i].LoadCapture()
		modTimes[i] = capture.ModTime
		results[i] = e.advisor.AddAdvice(e.evaluateCapture(pairs[i], capture))
		if stopsLoop(results[i]) {
			stopIndex.Store(int64(i))
		}
		if options.OnResult != nil {
			options.OnResult(results[i])
		}
		countDone()
		return nil
	})
	count := len(pairs)
	if first := slices.IndexFunc(results, stopsLoop); first >= 0 {
		count = first + 1
	}
	return results[:count], modTimes[:count], err
}

// EvaluateBatch returns a batch's run with its results, ready to be stored.
func (e *Evaluator) EvaluateBatch(ctx context.Context, batch source.Batch, options LoopOptions) (queue.Update, error) {
	if batch.Streamed {
		options.FailFast = false
		options.Progress = nil
	}
	update := queue.Update{Run: batch.Run, ReportedBaselines: batch.ReportedBaselines, Exhaustive: batch.Exhaustive}
	var err error
	if update.Results, update.ModTimes, err = e.evaluatePairs(ctx, batch.Pairs, options); err != nil {
		return queue.Update{}, err
	}
	if len(update.Results) < len(batch.Pairs) {
		update.Exhaustive = false
		update.Run.Partial = true
	}
	if batch.Run.UpdatesQueue() {
		e.offerRenames(update.Results)
	}
	return update, nil
}

// offerRenames points each new shot at a removed one that has its pixels.
func (e *Evaluator) offerRenames(results []record.Result) {
	var removedResults, addedResults []*record.Result
	var removed, added []record.Image
	for i := range results {
		switch result := &results[i]; result.Status {
		case compare.Removed:
			removedResults = append(removedResults, result)
			removed = append(removed, result.Baseline)
		case compare.New:
			addedResults = append(addedResults, result)
			added = append(added, result.Capture)
		}
	}
	for _, rename := range source.MatchRenamesByPixels(e.snapshot.Images, removed, added) {
		addedResults[rename.Added].RenamedFrom = removedResults[rename.Removed].Shot
	}
}

// NewBatchEvaluator returns the evaluator of a batch, which makes its model calls in session.
func NewBatchEvaluator(batch source.Batch, session *advisor.Session) *Evaluator {
	options := advisor.Options{Scope: batch.Run.Scope(), Session: session, Supplied: batch.Advice, StoresAdvice: batch.Run.UpdatesQueue()}
	if !session.HasModel() && batch.FallbackAdvice != nil {
		options.Supplied = batch.FallbackAdvice
	}
	return NewEvaluator(batch.Snapshot, options)
}

// MarkAutoAccepted turns the results of the shots in accepted, which is sorted, into warnings.
func MarkAutoAccepted(results []record.Result, accepted []shot.Name) {
	for i := range results {
		if _, isAccepted := slices.BinarySearch(accepted, results[i].Shot); isAccepted {
			results[i].Verdict = compare.VerdictWarn
			results[i].Reason = record.Reason{Code: record.ReasonAutoAccepted}
		}
	}
}
