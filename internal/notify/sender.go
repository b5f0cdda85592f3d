// Package notify sends a run's regressions to webhooks, in the background.
package notify

import (
	"context"
	"sync"
	"time"

	"redline/internal/check"
	"redline/internal/config"
	"redline/internal/record"
	"redline/internal/trust"
)

// Options configure a Sender.
type Options struct {
	// Project is the project's name in messages.
	Project string
	// Allowed, if set, is called before each run, and reports whether its webhooks may be contacted.
	Allowed func([]trust.Request) bool
	// Failed is called, from any goroutine, once for each webhook that missed some of a run's messages.
	Failed func(error)
}

// Sender is a check.Notifier for one project.
type Sender struct {
	ctx     context.Context
	options Options
	pending sync.WaitGroup
}

// New returns a Sender that drops its unsent messages when ctx is done.
func New(ctx context.Context, options Options) *Sender { return &Sender{ctx: ctx, options: options} }

// Wait blocks until the messages of every run that has ended are delivered or dropped.
func (s *Sender) Wait() { s.pending.Wait() }

// BeginRun implements check.Notifier.
func (s *Sender) BeginRun(webhooks []config.Webhook, run record.Run) check.Announcement {
	a := &announcement{sender: s, run: run}
	if s.options.Allowed != nil && !s.options.Allowed(Requests(webhooks)) {
		return a
	}
	for _, webhook := range webhooks {
		a.outboxes = append(a.outboxes, newOutbox(webhook))
	}
	return a
}

// announcement sends one run's messages to each webhook.
type announcement struct {
	sender   *Sender
	run      record.Run
	outboxes []*outbox
}

func (a *announcement) AddRegression(result record.Result) {
	message := newShotMessage(a.sender.options.Project, a.run, result)
	for _, outbox := range a.outboxes {
		if outbox.acceptEvent(message.Event) {
			// The last third of the timeout is reserved for the run's message, which follows the shots'.
			deadline := time.Now().Add(outbox.Timeout * 2 / 3)
			outbox.pendingShots.Go(func() { outbox.sendMessage(a.sender.ctx, message, deadline) })
		}
	}
}

func (a *announcement) EndRun(run record.Run, regressions []record.Result) {
	message := newRunMessage(a.sender.options.Project, run, regressions)
	for _, outbox := range a.outboxes {
		deadline := time.Now().Add(outbox.Timeout)
		a.sender.pending.Go(func() {
			outbox.pendingShots.Wait()
			if len(regressions) > 0 && outbox.acceptEvent(message.Event) {
				outbox.sendMessage(a.sender.ctx, message, deadline)
			}
			if err := outbox.summarizeFailures(); err != nil {
				a.sender.options.Failed(err)
			}
		})
	}
}
