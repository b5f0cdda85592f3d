package task

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"redline/ui/task/tasktest"
)

func TestSerialTasksRunInSubmissionOrder(t *testing.T) {
	loop := tasktest.NewEventLoop()
	scope := NewRunner(loop).NewScope()
	var order []int
	for i := range 50 {
		RunSerialCommand(scope, func(context.Context) error {
			order = append(order, i)
			return nil
		}, func(error) {})
	}
	loop.WaitUntilIdle(t)
	if len(order) != 50 || !slices.IsSorted(order) {
		t.Fatalf("order is %v", order)
	}
}

func TestCancelDiscardsCallbacksButCompletesSerialWork(t *testing.T) {
	loop := tasktest.NewEventLoop()
	runner := NewRunner(loop)
	scope := runner.NewScope()
	completed := false
	RunSerialCommand(scope.NewChild(), func(ctx context.Context) error {
		<-ctx.Done()
		completed = true
		return nil
	}, func(error) { t.Error("the callback ran after Cancel") })
	scope.Cancel()
	<-runner.Drain(0)
	if !completed {
		t.Error("Drain finished before the serial task")
	}
	loop.WaitUntilIdle(t)
}

func TestDrainAbandonsOtherWorkAfterTheGracePeriod(t *testing.T) {
	runner := NewRunner(tasktest.NewEventLoop())
	RunCommand(runner.NewScope(), func(context.Context) error {
		<-t.Context().Done()
		return nil
	}, func(error) {})
	select {
	case <-runner.Drain(time.Millisecond):
	case <-time.After(time.Minute):
		t.Fatal("Drain waited for a blocked task")
	}
}

func TestPanicBecomesAnError(t *testing.T) {
	_, err := CatchPanic(func() (int, error) { panic("bad file") })
	if err == nil || !strings.Contains(err.Error(), "bad file") {
		t.Fatalf("err is %v", err)
	}
}

func TestCoalescerMergesRequestsIntoOneRerun(t *testing.T) {
	loop := tasktest.NewEventLoop()
	scope := NewRunner(loop).NewScope()
	var coalescer Coalescer
	runCount := 0
	var request func()
	request = func() {
		work := func(context.Context) (int, error) { return 0, nil }
		RunCoalesced(scope, &coalescer, work, func(int, error) { runCount++ }, request)
	}
	for range 10 {
		request()
	}
	loop.WaitUntilIdle(t)
	if runCount != 2 {
		t.Fatalf("runCount is %d, expected 2", runCount)
	}
}
