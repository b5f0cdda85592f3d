package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/review"
	"redline/internal/shot"
)

func newBaselinesCommand(cli *invocation) *cobra.Command {
	return newParentCommand("baselines", "List, compare, restore, promote and clear baselines",
		newBaselinesListCommand(cli),
		newBaselinesHistoryCommand(cli),
		newBaselinesDiffCommand(cli),
		newBaselinesRestoreCommand(cli),
		newBaselinesResolveCommand(cli),
		newBaselinesPromoteCommand(cli),
		newBaselinesClearCommand(cli),
	)
}

func newBaselinesListCommand(cli *invocation) *cobra.Command {
	var variant string
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the baselines, with who approved each and when",
		Args:    requireArguments(0, 0),
		Example: "  redline baselines list\n  redline baselines list --variant phone --json",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, _ []string) error {
			if err := service.Baselines.FindToolBaselines(); err != nil {
				return err
			}
			baselines, err := service.Baselines.ListBaselines(ctx)
			if err != nil {
				return err
			}
			if variant != "" {
				baselines = slices.DeleteFunc(baselines, func(info baseline.Info) bool {
					return info.Shot.Variant() != shot.ParseVariant(variant)
				})
			}
			printResult(cli.printer, baselines, func(out *table) { addBaselineRows(out, baselines) })
			return nil
		}),
	}
	cmd.Flags().StringVar(&variant, "variant", "", "list only this `VARIANT`; \"default\" is shots with none")
	return cmd
}

func addBaselineRows(out *table, baselines []baseline.Info) {
	if len(baselines) == 0 {
		out.addRow("There are no baselines.")
	}
	for _, info := range baselines {
		detail := info.Reason
		if info.Status == baseline.StatusApproved {
			detail = formatLocalTime(info.Approval.At) + " by " + info.Approval.By
		}
		out.addRow(string(info.Shot), fmt.Sprintf("%dx%d", info.Width, info.Height), string(info.Status), detail)
	}
}

func newBaselinesResolveCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "resolve SHOT ours|theirs",
		Short:   "Settle a merge conflict on a baseline and its seal",
		Args:    requireArguments(2, 2),
		Example: "  redline baselines resolve checkout/payment theirs",
		RunE: cli.workspace.withShot(func(ctx context.Context, service *review.Service, name shot.Name, args []string) error {
			side := baseline.Side(args[0])
			if side != baseline.Ours && side != baseline.Theirs {
				return fmt.Errorf("%q is not ours or theirs", side)
			}
			outcome, err := service.Decisions.ResolveConflict(ctx, name, side)
			if err != nil {
				return err
			}
			finishDecision(cli, outcome, false)
			return nil
		}),
	}
}

func newBaselinesPromoteCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "promote FROM TO",
		Short:   "Copy one variant's baselines to another of the same size and OS version",
		Args:    requireArguments(2, 2),
		Example: "  redline baselines promote iphone-15+ios-18 iphone-16+ios-18",
		RunE: withDecision(cli, func(ctx context.Context, service *review.Service, args []string) (decision.Outcome, error) {
			return service.Decisions.PromoteVariant(ctx, shot.ParseVariant(args[0]), shot.ParseVariant(args[1]))
		}),
	}
}

func newBaselinesClearCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "clear VARIANT",
		Short:   "Reset every baseline of a variant",
		Args:    requireArguments(1, 1),
		Example: "  redline baselines clear phone\n  redline baselines clear default",
		RunE: withDecision(cli, func(ctx context.Context, service *review.Service, args []string) (decision.Outcome, error) {
			return service.Decisions.ResetVariant(ctx, shot.ParseVariant(args[0]))
		}),
	}
}
