package state

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"redline/internal/check"
	"redline/internal/format"
	"redline/internal/llm"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/source"
	"redline/ui/task"
)

// Checks creates runs: from the watcher, on demand, from CI reports, and from a branch.
type Checks struct {
	session       *Session
	list          *ShotList
	runs          *Runs
	trust         *Trust
	showOverview  func()
	onRunFinished func(queue.Report)
}

func (c *Checks) newOptions(progressLabel string) review.RunOptions {
	return review.RunOptions{Progress: c.session.newProgressCallback(c.session.scope, progressLabel), LoadModel: llm.Load}
}

func (c *Checks) newNotifyingOptions() review.RunOptions {
	options := c.newOptions("Checking")
	options.Notifications = check.NotificationOptions{Notifier: c.trust.newNotifier(), OnlyNew: true}
	return options
}

func (c *Checks) startWatching() {
	service, scope := c.session.service, c.session.scope
	service.Project.SetWarningHandler(func(text string) {
		scope.Post(func() { c.session.toasts.ShowError(errors.New(text)) })
	})
	options := review.WatchOptions{
		RunOptions: c.newNotifyingOptions(),
		Resume:     true,
		OnRun:      func(report queue.Report) { scope.Post(func() { c.handleReport(report) }) },
		OnError:    func(err error) { scope.Post(func() { c.session.setError(err) }) },
		OnChange:   func() { scope.Post(c.runs.reloadQueue) },
	}
	scope.StartService(func(ctx context.Context) { service.Runs.WatchProject(ctx, options) }, c.session.setError)
}

func (c *Checks) handleReport(report queue.Report) {
	c.session.Err = nil
	c.runs.reloadQueue()
	c.onRunFinished(report)
}

// CheckAll compares every capture now, as a complete run.
func (c *Checks) CheckAll() {
	service := c.session.service
	options := c.newNotifyingOptions()
	runTask(c.session, func(ctx context.Context) (queue.Report, error) {
		return service.Runs.CheckSource(ctx, source.Directories{}, options)
	}, func(report queue.Report) {
		c.runs.ShowRun(0)
		c.handleReport(report)
	})
}

// ImportReports creates a run in the open project from the CI reports at paths.
func (c *Checks) ImportReports(paths []string) {
	session := c.session
	if !session.IsProjectScreen() {
		session.toasts.ShowError(errors.New("open the project first, and then drop its report here"))
		return
	}
	service := session.service
	options := c.newOptions("Importing")
	task.RunSerial(session.scope, func(ctx context.Context) (queue.Report, error) {
		return service.Runs.CheckSource(ctx, source.Import{Paths: paths}, options)
	}, func(report queue.Report, err error) {
		if err != nil {
			session.Progress = Progress{}
			session.emitChange(ChangeStatus)
			session.toasts.ShowError(err)
			return
		}
		c.showOverview()
		c.runs.ShowRun(0)
		c.handleReport(report)
		session.toasts.ShowMessage(fmt.Sprintf("Imported run %d: %s.", report.Run.ID, format.StatusCounts(report.Run.Counts)))
	})
}

// Progress returns the progress of ReviewBranch, which is only a label until it has a count.
func (c *Checks) Progress() Progress {
	return cmp.Or(c.session.Progress, Progress{Label: "Finding the changed images"})
}

// SuggestBaseRef passes the displayed run's ref, or else the main branch, to onLoaded.
func (c *Checks) SuggestBaseRef(onLoaded func(ref string)) {
	runTask(c.session, c.session.service.Repository.FindMainBranch, func(mainBranch string) {
		run, _ := c.runs.queue.DisplayedRun()
		onLoaded(cmp.Or(run.Against.Ref, mainBranch))
	})
}

// ReviewBranch compares the working tree with its merge base with ref, calls onDone, and displays
// the run. It also works on the setup screen.
func (c *Checks) ReviewBranch(ref string, onDone func(error)) {
	service := c.session.service
	options := c.newOptions("Comparing")
	task.RunSerial(c.session.scope, func(ctx context.Context) (queue.Report, error) {
		branch, err := source.ResolveBranch(ctx, service.Project, ref)
		if err != nil {
			return queue.Report{}, err
		}
		return service.Runs.CheckSource(ctx, branch, options)
	}, func(report queue.Report, err error) {
		c.session.Progress = Progress{}
		c.session.emitChange(ChangeStatus)
		onDone(err)
		if err == nil {
			c.showRequestedRun(report.Run)
		}
	})
}

// recheckRevisions compares the displayed run again if it is of two revisions, which no queue keeps up to
// date, and recorded has changed the masks or the settings.
func (c *Checks) recheckRevisions(recorded record.Decision) {
	run, comparesRevisions := c.runs.queue.DisplayedRun()
	action := recorded.OriginalAction()
	if !comparesRevisions || action != record.ActionMask && action != record.ActionSettings {
		return
	}
	id := run.ID
	service := c.session.service
	options := c.newOptions("Comparing")
	task.RunSerial(c.session.scope, func(ctx context.Context) (queue.Report, error) {
		return service.Runs.CheckSource(ctx, source.StoredRun{ID: id}, options)
	}, withErrorToast(c.session, func(report queue.Report) {
		if c.runs.queue.RunID == id {
			c.runs.ShowRun(report.Run.ID)
		}
	}))
}

// showRequestedRun displays a run that the user started.
func (c *Checks) showRequestedRun(run record.Run) {
	c.showOverview()
	c.list.Current = ""
	c.list.Filter = Filter{}
	if run.Reference().IsRevision() {
		c.runs.ShowRun(run.ID)
	} else {
		c.runs.ShowRun(0)
	}
}
