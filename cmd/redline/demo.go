package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"redline/assets"
	"redline/internal/review"
)

// demoDocument is what `demo --json` prints.
type demoDocument struct {
	Path string `json:"path"`
}

func newDemoCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "demo DIR",
		Short:   "Write the sample project",
		Args:    requireArguments(1, 1),
		Example: "  redline demo sample\n  redline open sample",
		RunE: func(cmd *cobra.Command, args []string) error {
			directory := cli.workspace.resolvePath(args[0])
			if err := review.WriteDemo(cmd.Context(), directory, assets.Demo()); err != nil {
				return err
			}
			printResult(cli.printer, demoDocument{Path: directory}, func(out *table) {
				out.addRow(fmt.Sprintf("Wrote the demo to %s. Run `redline open` or `redline check` there.", directory))
			})
			return nil
		},
	}
}
