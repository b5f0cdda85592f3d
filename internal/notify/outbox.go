package notify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"redline/internal/config"
	"redline/internal/format"
)

const (
	// maxConcurrentRequests applies to each webhook.
	maxConcurrentRequests = 4
	// maxSlackShotMessages limits the messages that one run posts to a channel. The run's message counts every shot.
	maxSlackShotMessages = 20
)

// outbox is one run's messages to one webhook.
type outbox struct {
	endpoint
	semaphore    chan struct{}
	pendingShots sync.WaitGroup

	mutex         sync.Mutex
	acceptedCount int
	failedCount   int
	firstErr      error
}

func newOutbox(webhook config.Webhook) *outbox {
	return &outbox{endpoint: resolveEndpoint(webhook), semaphore: make(chan struct{}, maxConcurrentRequests)}
}

// acceptEvent reports whether a message for event is to be sent, and if so counts it.
func (o *outbox) acceptEvent(event config.Event) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	exceedsLimit := o.Format == config.WebhookSlack && event != config.EventCompleted && o.acceptedCount >= maxSlackShotMessages
	if exceedsLimit || !slices.Contains(o.Events, event) {
		return false
	}
	o.acceptedCount++
	return true
}

func (o *outbox) sendMessage(ctx context.Context, message message, deadline time.Time) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	// Each holder of the semaphore has about the same deadline or an earlier one, so this needs no timeout.
	o.semaphore <- struct{}{}
	defer func() { <-o.semaphore }()
	if err := o.deliverMessage(ctx, message); err != nil {
		o.recordFailure(err)
	}
}

func (o *outbox) recordFailure(err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.failedCount++
	o.firstErr = cmp.Or(o.firstErr, err)
}

// summarizeFailures returns one error for all the undelivered messages, or nil if there are none.
func (o *outbox) summarizeFailures() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.failedCount == 0 {
		return nil
	}
	return fmt.Errorf("%s: line %d: the webhook missed %s of %s: %w",
		config.FileName, o.Line, format.Number(o.failedCount), format.Count(o.acceptedCount, "message"), o.firstErr)
}
