// Package task runs work in the background and delivers its result on the UI goroutine.
//
// Except where a comment says otherwise, its functions must be called on the UI goroutine.
package task

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"
)

// Scheduler decides where functions run.
type Scheduler interface {
	// Go runs work on a new goroutine.
	Go(work func())
	// Post runs callback on the UI goroutine, in call order. Any goroutine may call it.
	Post(callback func())
}

// Runner tracks the background work of one window.
type Runner struct {
	scheduler  Scheduler
	goroutines sync.WaitGroup
	// lastSerialDone is closed when the most recently submitted serial task has finished.
	lastSerialDone chan struct{}
}

// NewRunner returns a Runner with no tasks.
func NewRunner(scheduler Scheduler) *Runner {
	runner := &Runner{scheduler: scheduler, lastSerialDone: make(chan struct{})}
	close(runner.lastSerialDone)
	return runner
}

// Drain returns a channel that is closed once every serial task has finished, and all other tasks
// have either finished or had gracePeriod to do so.
func (r *Runner) Drain(gracePeriod time.Duration) <-chan struct{} {
	serialDone := r.lastSerialDone
	drained := make(chan struct{})
	closeDrained := sync.OnceFunc(func() { close(drained) })
	go func() {
		<-serialDone
		timer := time.AfterFunc(gracePeriod, closeDrained)
		defer timer.Stop()
		r.goroutines.Wait()
		closeDrained()
	}()
	return drained
}

// Scope is a group of tasks whose callbacks are discarded once it is cancelled.
type Scope struct {
	runner *Runner
	ctx    context.Context
	cancel context.CancelFunc
}

// NewScope returns an active Scope.
func (r *Runner) NewScope() *Scope {
	ctx, cancel := context.WithCancel(context.Background())
	return &Scope{runner: r, ctx: ctx, cancel: cancel}
}

// NewChild returns a Scope that is also cancelled when s is.
func (s *Scope) NewChild() *Scope {
	ctx, cancel := context.WithCancel(s.ctx)
	return &Scope{runner: s.runner, ctx: ctx, cancel: cancel}
}

// Context returns the context that Cancel cancels. Any goroutine may call it.
func (s *Scope) Context() context.Context { return s.ctx }

// Cancel cancels the scope's context and discards its callbacks. Any goroutine may call it.
func (s *Scope) Cancel() { s.cancel() }

// Post runs callback on the UI goroutine, unless the scope is cancelled by then. Any goroutine may call it.
func (s *Scope) Post(callback func()) {
	s.runner.scheduler.Post(func() {
		if s.ctx.Err() == nil {
			callback()
		}
	})
}

// StartService runs serve, which returns when the scope is cancelled, and passes a panic in it to onError.
func (s *Scope) StartService(serve func(context.Context), onError func(error)) {
	s.runner.goroutines.Go(func() {
		_, err := CatchPanic(func() (struct{}, error) {
			serve(s.ctx)
			return struct{}{}, nil
		})
		if err != nil {
			s.Post(func() { onError(err) })
		}
	})
}

// Work is the part of a task that runs in the background.
type Work[T any] func(context.Context) (T, error)

// Run starts work in the background, and passes its result to onDone on the UI goroutine.
func Run[T any](scope *Scope, work Work[T], onDone func(T, error)) {
	runner := scope.runner
	runner.goroutines.Add(1)
	runner.scheduler.Go(func() {
		defer runner.goroutines.Done()
		value, err := CatchPanic(func() (T, error) { return work(scope.ctx) })
		scope.Post(func() { onDone(value, err) })
	})
}

// RunSerial is Run for work that must start after all earlier serial tasks of the Runner have
// finished. The work runs even if the scope is cancelled meanwhile.
func RunSerial[T any](scope *Scope, work Work[T], onDone func(T, error)) {
	previousDone := scope.runner.lastSerialDone
	done := make(chan struct{})
	scope.runner.lastSerialDone = done
	Run(scope, func(ctx context.Context) (T, error) {
		defer close(done)
		<-previousDone
		return work(ctx)
	}, onDone)
}

// WithoutContext adapts a function that cannot be cancelled.
func WithoutContext[T any](work func() (T, error)) Work[T] {
	return func(context.Context) (T, error) { return work() }
}

// RunCommand is Run for work that returns no value.
func RunCommand(scope *Scope, work func(context.Context) error, onDone func(error)) {
	Run(scope, withEmptyResult(work), func(_ struct{}, err error) { onDone(err) })
}

// RunSerialCommand is RunSerial for work that returns no value.
func RunSerialCommand(scope *Scope, work func(context.Context) error, onDone func(error)) {
	RunSerial(scope, withEmptyResult(work), func(_ struct{}, err error) { onDone(err) })
}

func withEmptyResult(work func(context.Context) error) Work[struct{}] {
	return func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }
}

// CatchPanic converts a panic in work to an error, so that one bad file cannot close the window.
// Any goroutine may call it.
func CatchPanic[T any](work func() (T, error)) (value T, err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = fmt.Errorf("internal error: %v", recovered)
			debug.PrintStack()
		}
	}()
	return work()
}
