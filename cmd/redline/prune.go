package main

import (
	"context"
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"redline/internal/format"
	"redline/internal/review"
	"redline/store"
)

// pruneDocument is what `prune --json` prints.
type pruneDocument struct {
	DryRun          bool  `json:"dry_run"`
	FreedBytes      int64 `json:"freed_bytes"`
	RemovedRunCount int   `json:"runs"`
	store.PruneResult
}

func newPruneCommand(cli *invocation) *cobra.Command {
	var runCount, dayCount uint
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Drop old runs, and give back the space that they took",
		Args:  requireArguments(0, 0),
		Long: fmt.Sprintf(`Drop old runs, then the stored images that nothing refers to, and compact the database.

With neither --keep nor --days, it keeps the newest %d runs and all of the last %d days. It always
keeps the runs that the queue's captures came from, every version of every baseline, and every
decision. It changes no baseline, seal or capture.`, store.DefaultRetention.Runs, store.DefaultRetention.Days),
		Example: "  redline prune --dry-run\n  redline prune\n  redline prune --keep 5 --days 2",
	}
	cmd.RunE = cli.workspace.withService(func(ctx context.Context, service *review.Service, _ []string) error {
		retention := store.DefaultRetention
		if cmd.Flags().Changed("keep") || cmd.Flags().Changed("days") {
			retention = store.Retention{Runs: int(min(runCount, math.MaxInt)), Days: int(min(dayCount, math.MaxInt))}
		}
		result, err := pruneOrPlan(ctx, service, retention, dryRun)
		if err != nil {
			return err
		}
		document := pruneDocument{
			DryRun:          dryRun,
			FreedBytes:      result.FreedBytes(),
			RemovedRunCount: result.RemovedRunCount(),
			PruneResult:     result,
		}
		printResult(cli.printer, document, func(out *table) { addPruneRows(out, result, dryRun) })
		return nil
	})
	cmd.Flags().UintVar(&runCount, "keep", 0, "keep the newest `N` runs")
	cmd.Flags().UintVar(&dayCount, "days", 0, "keep the runs of the last `N` days")
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "say what is used and what would go, and remove nothing")
	return cmd
}

// pruneOrPlan installs no signal handler: a prune is safe to kill at any moment.
func pruneOrPlan(ctx context.Context, service *review.Service, retention store.Retention, dryRun bool) (store.PruneResult, error) {
	if dryRun {
		return service.Storage.PlanPrune(retention)
	}
	return service.Storage.PruneRuns(ctx, retention, func() {
		fmt.Fprintln(os.Stderr, "Waiting for a check, import or capture to finish.")
	})
}

func addPruneRows(out *table, result store.PruneResult, dryRun bool) {
	out.addRow("", "Before", "After")
	out.addRow("Runs", format.Number(result.Before.Runs), format.Number(result.After.Runs))
	after := format.DiskUsageRows(result.After)
	for i, before := range format.DiskUsageRows(result.Before) {
		out.addRow(before.Label, format.Bytes(before.Bytes), format.Bytes(after[i].Bytes))
	}
	out.addRow(format.PruneResult(result, dryRun))
}
