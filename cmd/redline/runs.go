package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/record"
	"redline/internal/review"
)

// runListEntry is a run as `runs --json` lists it. Verdict counts approved results as passed.
type runListEntry struct {
	record.Run
	Verdict         compare.Verdict `json:"verdict"`
	OriginalVerdict compare.Verdict `json:"judged"`
}

func newRunsCommand(cli *invocation) *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:     "runs [RUN]",
		Short:   "List the runs, or show one",
		Args:    requireArguments(0, 1),
		Example: "  redline runs\n  redline runs 12 --json",
		RunE: cli.workspace.withService(func(_ context.Context, service *review.Service, args []string) error {
			id, err := parseRunID(args)
			if err != nil {
				return err
			}
			if id == 0 {
				return printRunList(cli.printer, service, int(limit))
			}
			report, err := service.Queue.LoadReport(id)
			if err != nil {
				return err
			}
			finishRun(cli, report)
			return nil
		}),
	}
	addLimitFlag(cmd, &limit)
	return cmd
}

func printRunList(p printer, service *review.Service, limit int) error {
	runs, err := service.Queue.ListRuns(limit)
	if err != nil {
		return err
	}
	entries := make([]runListEntry, len(runs))
	for i, run := range runs {
		entries[i] = runListEntry{Run: run, Verdict: run.EffectiveVerdict(), OriginalVerdict: run.Verdict}
	}
	printResult(p, entries, func(out *table) {
		if len(runs) == 0 {
			out.addRow("There are no runs yet.")
		}
		for _, run := range runs {
			out.addRow(fmt.Sprint(run.ID), formatLocalTime(run.At), string(run.Source), run.Branch,
				format.RunVerdict(run), format.StatusCounts(run.Counts))
		}
	})
	return nil
}
