package main

import (
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"redline/internal/program"
	"redline/internal/review"
)

func newOpenCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "open [DIR]",
		Short:   "Start the app",
		Args:    requireArguments(0, 1),
		Example: "  redline open\n  redline open ../storefront",
		RunE: func(_ *cobra.Command, args []string) error {
			service, err := review.Open(cli.workspace.resolvePath(getOptionalArgument(args, ".")))
			if err != nil {
				return err
			}
			appPath, err := program.FindApp()
			if err != nil {
				return err
			}
			app := exec.Command(appPath, service.Project.Root)
			app.Stderr = os.Stderr
			if err := app.Run(); err != nil {
				return fmt.Errorf("the app stopped: %w", err)
			}
			return nil
		},
	}
}
