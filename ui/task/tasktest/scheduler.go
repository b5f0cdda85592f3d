// Package tasktest provides a task.Scheduler that lets a test wait until no task is running.
package tasktest

import (
	"testing"
	"time"
)

// Scheduler counts running tasks. Its methods, except Post, belong to the UI goroutine.
type Scheduler struct {
	post        func(func())
	activeCount int
}

// NewScheduler returns a Scheduler that reaches the UI goroutine through post.
func NewScheduler(post func(func())) *Scheduler { return &Scheduler{post: post} }

// Go implements task.Scheduler.
func (s *Scheduler) Go(work func()) {
	s.activeCount++
	go func() {
		work()
		s.post(func() { s.activeCount-- })
	}()
}

// Post implements task.Scheduler.
func (s *Scheduler) Post(callback func()) { s.post(callback) }

// IsIdle reports whether every task has finished and its callback has run.
func (s *Scheduler) IsIdle() bool { return s.activeCount == 0 }

// EventLoop makes the test's own goroutine the UI goroutine.
type EventLoop struct {
	*Scheduler
	callbacks chan func()
}

// NewEventLoop returns an EventLoop with no pending callbacks.
func NewEventLoop() *EventLoop {
	const capacity = 4096
	callbacks := make(chan func(), capacity)
	return &EventLoop{NewScheduler(func(callback func()) { callbacks <- callback }), callbacks}
}

// RunUntil runs callbacks until condition is true, and reports whether that happened within timeout.
func (l *EventLoop) RunUntil(condition func() bool, timeout time.Duration) bool {
	deadline := time.After(timeout)
	for !condition() {
		select {
		case callback := <-l.callbacks:
			callback()
		case <-deadline:
			return false
		}
	}
	return true
}

// WaitUntilIdle runs callbacks until no task is running.
func (l *EventLoop) WaitUntilIdle(t testing.TB) {
	t.Helper()
	if !l.RunUntil(l.IsIdle, time.Minute) {
		t.Fatalf("timed out with %d tasks running", l.activeCount)
	}
}
