package main

import (
	"context"

	"github.com/spf13/cobra"

	"redline/internal/queue"
	"redline/internal/review"
)

func newResetCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "reset SHOT...",
		Short:   "Remove baselines, so that their next captures are new",
		Args:    requireArguments(1, unlimited),
		Example: "  redline reset checkout/payment\n  redline undo",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
			selection, err := service.Queue.SelectShots(ctx, args)
			if err != nil {
				return err
			}
			outcome, err := service.Decisions.ResetBaselines(ctx, queue.ListShots(selection.Items))
			if err != nil {
				return err
			}
			finishDecision(cli, outcome, selection.Bulk)
			return nil
		}),
	}
}
