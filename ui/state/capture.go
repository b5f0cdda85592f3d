package state

import (
	"context"
	"errors"
	"fmt"

	"redline/capture/browser"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/review"
	"redline/internal/source"
	"redline/ui/task"
)

// CaptureRequest describes a capture of a site.
type CaptureRequest struct {
	// Address is a URL or a directory, as the user typed it.
	Address string
	// SelfCheck compares two captures with each other instead of with the baselines.
	SelfCheck bool
}

// Capture runs the browser, for one site at a time.
type Capture struct {
	// PhaseLabel describes the browser's activity while there is no progress count.
	PhaseLabel string

	session *Session
	checks  *Checks
	// scope is nil unless a capture is running.
	scope *task.Scope
}

// IsRunning reports whether a capture is in progress.
func (c *Capture) IsRunning() bool { return c.scope != nil }

// CancelCapture stops the running capture, which then stores no run.
func (c *Capture) CancelCapture() {
	c.scope.Cancel()
	c.session.Progress = Progress{}
	c.setPhase("Stopping")
}

func (c *Capture) setPhase(label string) {
	c.PhaseLabel = label
	c.session.emitChange(ChangeStatus)
}

// StartCapture captures a site and displays the run, or calls onError. It does not block decisions.
func (c *Capture) StartCapture(request CaptureRequest, onError func(error)) {
	session, service := c.session, c.session.service
	scope := session.scope.NewChild()
	c.scope = scope
	c.PhaseLabel = "Opening the site"
	session.toasts.DismissToast()
	session.emitChange(ChangeStatus | ChangeShot)
	options := c.newOptions(scope)
	// The task belongs to the session's scope, so that its callback also runs after CancelCapture.
	task.Run(session.scope, func(context.Context) (queue.Report, error) {
		defer scope.Cancel()
		return captureSite(scope.Context(), service, request, options)
	}, func(report queue.Report, err error) {
		c.scope = nil
		session.Progress = Progress{}
		session.emitChange(ChangeStatus | ChangeShot)
		switch {
		case errors.Is(err, context.Canceled):
			session.toasts.ShowMessage("The capture was cancelled.")
		case err != nil:
			onError(err)
		default:
			c.checks.showRequestedRun(report.Run)
			c.checks.handleReport(report)
			session.toasts.ShowMessage(fmt.Sprintf("Run %d: %s. %s", report.Run.ID, format.RunCounts(report.Run), report.Note))
		}
	})
}

type captureOptions struct {
	run     review.RunOptions
	browser source.BrowserOptions
}

func (c *Capture) newOptions(scope *task.Scope) captureOptions {
	const label = "Capturing"
	postPhase := func(label string) { scope.Post(func() { c.setPhase(label) }) }
	reportProgress := c.session.newProgressCallback(scope, label)
	options := captureOptions{
		run:     c.checks.newNotifyingOptions(),
		browser: source.BrowserOptions{Browser: browser.Playwright{}, OnStatus: postPhase},
	}
	options.run.Progress = func(done, total int) {
		reportProgress(done, total)
		if done == total {
			postPhase(label)
		}
	}
	return options
}

func captureSite(ctx context.Context, service *review.Service, request CaptureRequest, options captureOptions) (report queue.Report, err error) {
	target, err := source.ParseSiteTarget(service.Project, service.Project.Root, request.Address)
	if err != nil {
		return report, err
	}
	if request.SelfCheck {
		report, err = service.Runs.CheckSiteStability(ctx, source.SelfCheck{Target: target, BrowserOptions: options.browser}, options.run)
	} else {
		report, err = service.Runs.CheckSource(ctx, source.Site{Target: target, BrowserOptions: options.browser}, options.run)
	}
	if err != nil {
		return report, err
	}
	// The run is stored by now, so a late cancellation must not be reported as one.
	_, err = service.Decisions.SaveDefaultSite(context.WithoutCancel(ctx), target)
	return report, err
}
