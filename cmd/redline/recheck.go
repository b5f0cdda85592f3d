package main

import (
	"context"

	"github.com/spf13/cobra"

	"redline/internal/review"
	"redline/internal/source"
)

func newRecheckCommand(cli *invocation) *cobra.Command {
	options := newRunOptions("Checking")
	cmd := &cobra.Command{
		Use:     "recheck [RUN]",
		Short:   "Judge a stored run again with other settings",
		Args:    requireArguments(0, 1),
		Long:    "Judge a stored run (the newest by default) again, against the baselines that it had.",
		Example: "  redline recheck --shift 0\n  redline recheck 12 --mode exact",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
			id, err := parseRunID(args)
			if err != nil {
				return err
			}
			return checkSource(ctx, cli, service, source.StoredRun{ID: id}, options)
		}),
	}
	options.Overrides = addSettingFlags(cmd, &cli.exit, true)
	return cmd
}
