package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"redline/internal/queue"
	"redline/internal/review"
	"redline/internal/source"
)

func newVersusCommand(cli *invocation) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "versus --stable SITE --new SITE",
		Short: "Capture two releases, and compare them",
		Args:  requireArguments(0, 0),
		Long: `Capture two releases of a site, and compare their shots by name. No baseline is read or changed.
A SITE is an address, a ./folder, or a git branch, tag or commit. A commit is checked out in a
temporary worktree, and run with the "up" and "down" commands under "site" in redline.yaml.`,
		Example: "  redline versus --stable https://example.com --new localhost:3000\n  redline versus --stable v2.3.0 --new HEAD --report redline-report",
	}
	stableSite := cmd.Flags().String("stable", "", "the `SITE` as it was")
	newSite := cmd.Flags().String("new", "", "the `SITE` as it will be")
	run := newCaptureRun()
	run.configureCommand(cli, cmd, func(ctx context.Context, service *review.Service, _ []string) (queue.Report, error) {
		if *stableSite == "" || *newSite == "" {
			return queue.Report{}, errors.New("name both releases, with --stable and --new")
		}
		stableTarget, err := source.ParseReleaseTarget(ctx, service.Project, cli.workspace.directory, *stableSite)
		if err != nil {
			return queue.Report{}, err
		}
		newTarget, err := source.ParseReleaseTarget(ctx, service.Project, cli.workspace.directory, *newSite)
		if err != nil {
			return queue.Report{}, err
		}
		releases := source.Releases{Stable: stableTarget, New: newTarget, BrowserOptions: run.browser}
		return service.Runs.CheckSource(ctx, releases, run.options)
	})
	return cmd
}
