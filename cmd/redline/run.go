package main

import (
	"context"
	"path/filepath"

	"redline/internal/llm"
	"redline/internal/notify"
	"redline/internal/queue"
	"redline/internal/report"
	"redline/internal/review"
	"redline/internal/source"
)

// checkFunc makes a run.
type checkFunc func(ctx context.Context) (queue.Report, error)

func newRunOptions(progressLabel string) review.RunOptions {
	return review.RunOptions{Progress: newProgressPrinter(progressLabel), LoadModel: llm.Load}
}

// checkSource runs origin without webhooks or a report, and prints the run.
func checkSource(ctx context.Context, cli *invocation, service *review.Service, origin source.Source, options review.RunOptions) error {
	ctx, stop := withInterrupt(ctx)
	defer stop()
	report, err := service.Runs.CheckSource(ctx, origin, options)
	if err != nil {
		return err
	}
	finishRun(cli, report)
	return nil
}

// publishedRun is the flags of a command whose run goes to webhooks and, with --report, to a directory.
type publishedRun struct {
	options         review.RunOptions
	reportDirectory string
}

// executeCheck calls check, which must use r.options, then publishes and prints its run.
func (r *publishedRun) executeCheck(ctx context.Context, cli *invocation, service *review.Service, check checkFunc) error {
	ctx, stop := withInterrupt(ctx)
	defer stop()
	sender := newWebhookSender(ctx, service)
	defer sender.Wait()
	r.options.Notifications.Notifier = sender
	run, err := runWithReport(ctx, cli, service, r.reportDirectory, check)
	if err != nil {
		return err
	}
	if !cli.printer.json || r.reportDirectory == "" {
		finishRun(cli, run)
		return nil
	}
	directory, err := filepath.Abs(cli.workspace.resolvePath(r.reportDirectory))
	if err != nil {
		return err
	}
	cli.exit.setFromVerdict(run.Verdict)
	printJSON(report.NewRunDocument(service.Project.Store, run, service.Project.Store.Rel(directory)))
	return nil
}

// newWebhookSender returns a sender that requires no trust marker: running the command is the user's consent.
func newWebhookSender(ctx context.Context, service *review.Service) *notify.Sender {
	return notify.New(ctx, notify.Options{Project: service.Project.Name(), Failed: logError})
}
