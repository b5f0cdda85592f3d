package main

import (
	"context"

	"github.com/spf13/cobra"

	"redline/internal/review"
	"redline/internal/source"
)

func newImportCommand(cli *invocation) *cobra.Command {
	options := newRunOptions("Importing")
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Make a run of the captures in CI's report",
		Args:  requireArguments(1, unlimited),
		Long: `Judge the captures in a report folder, or its zip, against the baselines here, and queue them
for review. Give all the shards of a run at once. Playwright's test-results works too.

The exit code is the run's, as for check.`,
		Example: `  redline import ~/Downloads/redline-report.zip
  redline import shard-1.zip shard-2.zip
  redline approve checkout/payment`,
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
			paths := make([]string, len(args))
			for i, path := range args {
				paths[i] = cli.workspace.resolvePath(path)
			}
			return checkSource(ctx, cli, service, source.Import{Paths: paths}, options)
		}),
	}
	options.Overrides = addSettingFlags(cmd, &cli.exit, true)
	return cmd
}
