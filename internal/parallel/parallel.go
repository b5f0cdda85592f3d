// Package parallel runs the iterations of a loop concurrently, on errgroup.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// For calls work for each index below count, on one goroutine for each core.
func For(count int, work func(index int)) {
	_ = ForEachUntilError(context.Background(), count, func(index int) error { // neither the context nor work can fail
		work(index)
		return nil
	})
}

// ForEachUntilError is For that starts no more work after an error or once ctx has ended, and returns the cause.
func ForEachUntilError(ctx context.Context, count int, work func(index int) error) error {
	return RunWorkers(ctx, runtime.GOMAXPROCS(0), count, work)
}

// RunWorkers is ForEachUntilError with workerCount goroutines, for work that mostly waits. A panic in
// work is raised again in the caller, where it can be recovered.
func RunWorkers(ctx context.Context, workerCount, count int, work func(index int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	var nextIndex atomic.Int64
	var firstPanic atomic.Pointer[error]
	runWorker := func() (err error) {
		defer func() {
			if value := recover(); value != nil {
				err = fmt.Errorf("%v\n%s", value, debug.Stack())
				firstPanic.CompareAndSwap(nil, &err)
			}
		}()
		for err == nil && groupCtx.Err() == nil {
			index := int(nextIndex.Add(1)) - 1
			if index >= count {
				break
			}
			err = work(index)
		}
		return err
	}
	for range min(count, workerCount) - 1 {
		group.Go(runWorker)
	}
	// The caller is a worker too: its stack has already grown, and a single index then wakes no thread.
	if err := runWorker(); err != nil {
		group.Go(func() error { return err })
	}
	err := group.Wait()
	if panicErr := firstPanic.Load(); panicErr != nil {
		panic(*panicErr)
	}
	if err != nil {
		return err
	}
	return context.Cause(ctx)
}
