package main

import (
	"context"

	"github.com/spf13/cobra"

	"redline/internal/queue"
	"redline/internal/review"
)

func newCheckCommand(cli *invocation) *cobra.Command {
	run := &publishedRun{options: newRunOptions("Checking")}
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Judge the captures against their baselines",
		Args:  requireArguments(0, 0),
		Example: "  redline check\n  redline check --partial --fail-fast\n  redline check --strict --json\n  redline check --shard 2/4 --report redline-report\n" +
			"  redline check --against main --head origin/new-header",
	}
	cmd.Flags().BoolVar(&run.options.Partial, "partial", false, "do not call a baseline with no capture removed")
	cmd.Flags().BoolVar(&run.options.FailFast, "fail-fast", false, "stop at the first shot that fails")
	addRunFlags(cmd, &run.reportDirectory, &run.options.Filter)
	branch := addBranchFlags(cmd)
	run.options.Overrides = addSettingFlags(cmd, &cli.exit, true)
	cmd.RunE = cli.workspace.withFoundService(branch.findService, func(ctx context.Context, service *review.Service, _ []string) error {
		return run.executeCheck(ctx, cli, service, func(ctx context.Context) (queue.Report, error) {
			origin, err := branch.resolveSource(ctx, service)
			if err != nil {
				return queue.Report{}, err
			}
			return service.Runs.CheckSource(ctx, origin, run.options)
		})
	})
	return cmd
}
