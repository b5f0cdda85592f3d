package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"redline/internal/decision"
	"redline/internal/format"
	"redline/internal/review"
)

func newApproveCommand(cli *invocation) *cobra.Command {
	var all, confirmed bool
	var selectedRun runFlags
	var selectedCause causeFlag
	options := decision.ApprovalOptions{Progress: newProgressPrinter("Approving")}
	cmd := &cobra.Command{
		Use:   "approve SHOT... | --cause ID | --changed | --all",
		Short: "Make reviewed captures the baselines",
		Long: `Make the captures of the last check the baselines, and seal them.

A removed shot loses its baseline. A stale or unreviewed baseline is sealed as it stands.
With --cause, a shot's baseline is written once its last cause is approved.
--all, --changed, folders and globs leave out removed, stale and rejected shots, changes
that were rejected on another shot, and captures that are not known to be current.

It takes --yes to approve captures from another branch, commit or operating system, or a
change that was rejected on another shot.`,
		Example: `  redline approve checkout/payment --note "New button colour"
  redline approve checkout/ 'home@*'
  redline approve --cause 5d1c07e9ab
  redline approve --all --removed`,
		Args: func(cmd *cobra.Command, args []string) error {
			if all || options.ChangedOnly || selectedCause.isSet {
				return requireArguments(0, 0)(cmd, args)
			}
			return requireArguments(1, unlimited)(cmd, args)
		},
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
			selection, err := selectItems(ctx, service, selectedRun, args)
			if err != nil {
				return err
			}
			options.Bulk = selection.Bulk
			options.OtherCheckouts = confirmed
			options.Confirmed = confirmed
			changes, err := selectedCause.findChanges(selection.Items)
			if err != nil {
				return err
			}
			var outcome decision.Outcome
			if selectedCause.isSet {
				outcome, err = service.Decisions.ApproveChanges(ctx, selection.Items, changes, options)
			} else {
				outcome, err = service.Decisions.ApproveItems(ctx, selection.Items, options)
			}
			if unconfirmed, isUnconfirmed := errors.AsType[*decision.UnconfirmedError](err); isUnconfirmed {
				reasons := strings.Join(format.ConfirmationReasons(unconfirmed), "; ")
				return fmt.Errorf("nothing was approved: %s; add --yes to approve anyway", reasons)
			}
			if err != nil {
				return err
			}
			finishDecision(cli, outcome, selection.Bulk)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "approve every changed, moved, new and unreviewed shot")
	cmd.Flags().BoolVar(&options.ChangedOnly, "changed", false, "approve every changed and moved shot")
	cmd.Flags().BoolVar(&options.Removed, "removed", false, "also remove the baselines of removed shots")
	cmd.Flags().BoolVar(&options.Rename, "rename", false, "give a new shot the masks and history of the removed one with its pixels")
	cmd.Flags().StringVarP(&options.Note, "note", "m", "", "say why, in the seal")
	selectedRun.addTo(cmd, "approve")
	cmd.Flags().BoolVarP(&confirmed, "yes", "y", false, "approve captures from another checkout or platform, and overrule objections")
	addCauseFlag(cmd, &selectedCause, "approve the cause with this `ID` on every shot that has it")
	cmd.MarkFlagsMutuallyExclusive("all", "changed", "cause")
	return cmd
}
