package main

import (
	"context"

	"github.com/spf13/cobra"

	"redline/internal/decision"
	"redline/internal/review"
)

func newUndoCommand(cli *invocation) *cobra.Command {
	var skip bool
	cmd := &cobra.Command{
		Use:     "undo",
		Short:   "Take back the last decision",
		Args:    requireArguments(0, 0),
		Long:    "Take back the last decision, wherever the files still hold what it wrote.\nIf none does, the decision stays next in line; --skip moves past it.",
		Example: "  redline approve --all\n  redline undo",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, _ []string) error {
			undo := service.Decisions.UndoDecision
			if skip {
				undo = service.Decisions.SkipUndo
			}
			outcome, err := undo(ctx)
			if err != nil {
				return err
			}
			if skip || outcome.Decision.ID != 0 {
				finishDecision(cli, outcome, false)
				return nil
			}
			cli.exit.setFromOutcome(outcome)
			cli.printer.printOutcome(outcome, func(out *table) {
				out.addRow("Nothing was changed. That decision is still the next to undo; `redline undo --skip` moves past it.")
			})
			return nil
		}),
	}
	cmd.Flags().BoolVar(&skip, "skip", false, "keep the last decision, so that the next undo takes back the one before it")
	return cmd
}

func newRedoCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "redo",
		Short:   "Take back the last undo",
		Args:    requireArguments(0, 0),
		Example: "  redline undo\n  redline redo",
		RunE: withDecision(cli, func(ctx context.Context, service *review.Service, _ []string) (decision.Outcome, error) {
			return service.Decisions.RedoDecision(ctx)
		}),
	}
}
