package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"redline/internal/format"
	"redline/internal/record"
	"redline/internal/review"
)

func newLogCommand(cli *invocation) *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:     "log",
		Short:   "List the decisions made on this machine",
		Args:    requireArguments(0, 0),
		Example: "  redline log\n  redline log -n 0 --json",
		RunE: cli.workspace.withService(func(_ context.Context, service *review.Service, _ []string) error {
			decisions, err := service.Decisions.ListDecisions(int(limit))
			if err != nil {
				return err
			}
			printResult(cli.printer, decisions, func(out *table) { addLogRows(out, decisions) })
			return nil
		}),
	}
	addLimitFlag(cmd, &limit)
	return cmd
}

func addLogRows(out *table, decisions []record.Decision) {
	if len(decisions) == 0 {
		out.addRow("There are no decisions yet.")
	}
	for _, entry := range decisions {
		note := entry.Note
		if entry.Action == record.ActionMask {
			note = "" // format.Decision includes it
		}
		out.addRow(fmt.Sprint(entry.ID), formatLocalTime(entry.At), entry.By, format.Decision(entry), note)
	}
}
