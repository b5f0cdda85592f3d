package review

import (
	"cmp"
	"context"

	"redline/internal/record"
	"redline/internal/source"
)

// EvaluateToolCapture gives a running test the result that a check would give its screenshot. It asks no model, and stores no run.
// With savesSnapshot, a capture that is identical to the baseline gives that its DOM snapshot.
func (s RunService) EvaluateToolCapture(ctx context.Context, capture source.ToolCapture, savesSnapshot bool) (record.Result, error) {
	releasePruneLock, err := s.project.Store.AcquirePruneLock()
	if err != nil {
		return record.Result{}, err
	}
	defer releasePruneLock()
	request := s.newRequest(RunOptions{}, nil)
	batch, err := capture.LoadBatch(ctx, request)
	if err != nil {
		return record.Result{}, err
	}
	result := request.NewEvaluator(batch.Snapshot).EvaluatePixels(batch.Pairs[0])
	if reference := batch.Pairs[0].Reference; savesSnapshot && reference.Shot != "" && result.Capture.Hash == reference.Hash {
		err = reference.SaveDOMSnapshot()
	}
	return result, cmp.Or(err, batch.Snapshot.Writes.FlushWrites())
}
