package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"redline/internal/format"
	"redline/internal/review"
)

func newVerifyCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:   "verify",
		Short: "Look for damage in the baselines, seals and stored history",
		Args:  requireArguments(0, 0),
		Long: `Read every baseline against its seal, every record, and every stored image that one refers to.

The exit code is 0 if all is sound, 2 if only baselines are stale, and 3 for damage.`,
		Example: "  redline verify",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, _ []string) error {
			verification, err := service.Storage.VerifyProject(ctx, newProgressPrinter("Verifying"))
			if err != nil {
				return err
			}
			cli.exit.setFromVerdict(verification.Verdict)
			printResult(cli.printer, verification, func(out *table) { addVerificationRows(out, verification) })
			return nil
		}),
	}
}

func addVerificationRows(out *table, verification review.Verification) {
	for _, fault := range verification.Faults {
		if strings.Contains(fault.Reason, fault.Path) {
			out.addRow(fault.Reason)
		} else {
			out.addRow(fault.Path + ": " + fault.Reason)
		}
	}
	conclusion := "All is sound."
	if len(verification.Faults) > 0 {
		conclusion = "Found " + format.Count(len(verification.Faults), "fault") + "."
	}
	out.addRow(fmt.Sprintf("Read %s, %s, %s and %s. %s",
		format.Count(verification.BaselineCount, "baseline"),
		format.Count(verification.RunCount, "run"),
		format.Count(verification.DecisionCount, "decision"),
		format.Count(verification.ImageCount, "stored image"),
		conclusion))
}
