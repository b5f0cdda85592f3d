package main

import (
	"context"

	"github.com/spf13/cobra"

	"redline/internal/decision"
	"redline/internal/review"
)

func newRejectCommand(cli *invocation) *cobra.Command {
	var options decision.RejectionOptions
	var withdraw bool
	var selectedRun runFlags
	var selectedCause causeFlag
	cmd := &cobra.Command{
		Use:   "reject SHOT... | --cause ID",
		Short: "Make a capture fail for everyone, with a note",
		Args: func(cmd *cobra.Command, args []string) error {
			if selectedCause.isSet {
				return requireArguments(0, 0)(cmd, args)
			}
			return requireArguments(1, unlimited)(cmd, args)
		},
		Example: "  redline reject shop/pricing --note \"The price should be $29\"\n  redline reject shop/pricing --withdraw",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
			selection, err := selectItems(ctx, service, selectedRun, args)
			if err != nil {
				return err
			}
			options.Changes, err = selectedCause.findChanges(selection.Items)
			if err != nil {
				return err
			}
			var outcome decision.Outcome
			if withdraw {
				outcome, err = service.Decisions.WithdrawRejections(ctx, selection.Items)
			} else {
				options.Bulk = selection.Bulk
				outcome, err = service.Decisions.RejectItems(ctx, selection.Items, options)
			}
			if err != nil {
				return err
			}
			finishDecision(cli, outcome, selection.Bulk)
			return nil
		}),
	}
	cmd.Flags().StringVarP(&options.Note, "note", "m", "", "say what is wrong")
	cmd.Flags().BoolVar(&withdraw, "withdraw", false, "take the rejection back")
	cmd.Flags().BoolVar(&options.Restore, "restore", false, "after check --against, also put the old image back")
	selectedRun.addTo(cmd, "reject")
	addCauseFlag(cmd, &selectedCause, "reject every shot that has the cause with this `ID`")
	cmd.MarkFlagsMutuallyExclusive("withdraw", "cause")
	cmd.MarkFlagsMutuallyExclusive("withdraw", "restore")
	return cmd
}
