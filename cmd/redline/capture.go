package main

import (
	"context"

	"github.com/spf13/cobra"

	"redline/capture/browser"
	"redline/internal/queue"
	"redline/internal/review"
	"redline/internal/source"
)

// captureRun is the flags of a command that uses a browser.
type captureRun struct {
	publishedRun
	browser source.BrowserOptions
}

func newCaptureRun() *captureRun {
	return &captureRun{
		publishedRun: publishedRun{options: newRunOptions("Capturing")},
		browser:      source.BrowserOptions{Browser: browser.Playwright{}, OnStatus: printStatus},
	}
}

// captureFunc makes a run with a browser.
type captureFunc func(ctx context.Context, service *review.Service, args []string) (queue.Report, error)

// configureCommand binds cmd's flags to r, and makes cmd call capture. The project need not exist yet.
func (r *captureRun) configureCommand(cli *invocation, cmd *cobra.Command, capture captureFunc) {
	cmd.RunE = cli.workspace.withFoundService(review.FindOrOpen, func(ctx context.Context, service *review.Service, args []string) error {
		return r.executeCheck(ctx, cli, service, func(ctx context.Context) (queue.Report, error) {
			return capture(ctx, service, args)
		})
	})
	cmd.Flags().StringArrayVar(&r.browser.Only, "only", nil, "capture only the shots that match a name, folder or `GLOB`")
	cmd.Flags().BoolVar(&r.options.FailFast, "fail-fast", false, "stop a flow at its first shot that fails")
	addRunFlags(cmd, &r.reportDirectory, &r.options.Filter)
	r.options.Overrides = addSettingFlags(cmd, &cli.exit, true)
}

func newCaptureCommand(cli *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture [URL | FOLDER]",
		Short: "Take a site's screenshots, and check them",
		Args:  requireArguments(0, 1),
		Long: `Take screenshots of a site, a static folder or a Storybook build, and judge them against their baselines.
The profile under "site" in redline.yaml says which pages, and how. With none, Redline follows the site's links.`,
		Example: "  redline capture localhost:3000\n  redline capture ./storybook-static\n  redline capture --self-check\n  redline capture --shard 2/4 --report redline-report",
	}
	selfCheck := cmd.Flags().Bool("self-check", false, "capture twice, say what differs, and propose masks")
	run := newCaptureRun()
	run.configureCommand(cli, cmd, func(ctx context.Context, service *review.Service, args []string) (queue.Report, error) {
		target, err := source.ParseSiteTarget(service.Project, cli.workspace.directory, getOptionalArgument(args, ""))
		if err != nil {
			return queue.Report{}, err
		}
		if *selfCheck {
			return service.Runs.CheckSiteStability(ctx, source.SelfCheck{Target: target, BrowserOptions: run.browser}, run.options)
		}
		return service.Runs.CheckSource(ctx, source.Site{Target: target, BrowserOptions: run.browser}, run.options)
	})
	return cmd
}
