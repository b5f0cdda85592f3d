package check

import (
	"sync/atomic"

	"redline/internal/config"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/internal/source"
)

// Notifier tells a project's webhooks of regressions. It cannot change a verdict.
type Notifier interface {
	// BeginRun is called before the first shot is evaluated, when run has no ID or verdict yet.
	BeginRun(webhooks []config.Webhook, run record.Run) Announcement
}

// Announcement is one run's notifications. Its methods do not wait for the network.
type Announcement interface {
	// AddRegression is called from any goroutine, as a shot is evaluated.
	AddRegression(record.Result)
	// EndRun is called last. regressions is empty if the run failed or has nothing new.
	EndRun(run record.Run, regressions []record.Result)
}

// NotificationOptions say who is told of regressions. The zero value tells nobody.
type NotificationOptions struct {
	Notifier Notifier
	// OnlyNew skips the captures that the queue already has.
	OnlyNew bool
}

// Announcer selects the results that a run announces. A nil Announcer announces nothing.
type Announcer struct {
	announcement Announcement
	// queued is set with OnlyNew.
	queued        map[shot.Name]*queue.Item
	hasRegression atomic.Bool
}

// NewAnnouncer begins the announcement of a batch. It returns nil if there is nobody to tell.
func NewAnnouncer(options NotificationOptions, queues *queue.Reader, batch source.Batch) *Announcer {
	webhooks := batch.Snapshot.Config.Webhooks
	if options.Notifier == nil || len(webhooks) == 0 || !batch.Run.UpdatesQueue() {
		return nil
	}
	announcer := &Announcer{announcement: options.Notifier.BeginRun(webhooks, batch.Run)}
	if options.OnlyNew {
		announcer.queued, _ = queues.LoadItemsByShot(batch.Run.Scope()) // storing the run reports an unreadable database
	}
	return announcer
}

// isRegression excludes new, stale and unreadable shots, which were compared with nothing.
func isRegression(result record.Result) bool { return result.Reference != "" && result.NeedsReview() }

// AddResult announces a result if it is a regression.
func (a *Announcer) AddResult(result record.Result) {
	if a == nil || !isRegression(result) {
		return
	}
	if previous := a.queued[result.Shot]; previous == nil || previous.Capture.Hash != result.Capture.Hash {
		a.hasRegression.Store(true)
		a.announcement.AddRegression(result)
	}
}

// EndRun takes the run's report, or the error that ended the run.
func (a *Announcer) EndRun(report queue.Report, runErr error) {
	if a == nil {
		return
	}
	var regressions []record.Result
	for _, item := range report.Results {
		if runErr == nil && a.hasRegression.Load() && isRegression(item.Result) {
			regressions = append(regressions, item.Result)
		}
	}
	a.announcement.EndRun(report.Run, regressions)
}
