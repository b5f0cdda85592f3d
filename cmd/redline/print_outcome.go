package main

import (
	"context"
	"errors"

	"redline/internal/decision"
	"redline/internal/format"
	"redline/internal/review"
)

// finishDecision prints a decision's outcome and sets the exit code. A bulk decision may skip shots without failing.
func finishDecision(cli *invocation, outcome decision.Outcome, bulk bool) {
	if !bulk {
		cli.exit.setFromOutcome(outcome)
	}
	cli.printer.printOutcome(outcome, func(out *table) { addDecisionRow(out, outcome) })
}

// withDecision adapts a command whose result is a decision about shots that the user named.
func withDecision(cli *invocation, decide func(context.Context, *review.Service, []string) (decision.Outcome, error)) runFunc {
	return cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
		outcome, err := decide(ctx, service, args)
		if err != nil {
			return err
		}
		finishDecision(cli, outcome, false)
		return nil
	})
}

// printOutcome prints the skipped shots, then the rows that addRows writes, then notes on ignore regions.
func (p printer) printOutcome(outcome decision.Outcome, addRows func(*table)) {
	printResult(p, format.NewOutcomeDocument(outcome), func(out *table) {
		for _, skip := range outcome.Skipped {
			out.addRow("Skipped " + string(skip.Shot) + ": " + format.SkipReason(skip) + formatFlagHint(skip))
		}
		addRows(out)
		if len(outcome.SharedMasksMoved) > 0 {
			out.addRow(format.SharedMasksMoved(outcome.SharedMasksMoved))
		}
		if len(outcome.MasksDropped) > 0 {
			out.addRow(format.MasksDropped(outcome.MasksDropped))
		}
	})
}

func addDecisionRow(out *table, outcome decision.Outcome) {
	out.addRow(format.Decision(outcome.Decision) + ".")
}

// formatFlagHint names the flag that would include a skipped shot, or returns "".
func formatFlagHint(skip decision.Skip) string {
	switch {
	case errors.Is(skip.Err, decision.RefusalWouldRemove):
		return "; name it, or add --removed"
	case errors.Is(skip.Err, decision.RefusalOtherCheckout):
		return ", or add --yes"
	}
	return ""
}
