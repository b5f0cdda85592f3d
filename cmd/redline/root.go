package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"redline/assets"
)

func newRootCommand(cli *invocation) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "redline",
		Short: "Review screenshot changes, on your laptop and in CI",
		Long: `Redline compares the screenshots in captures/ with the approved ones in baselines/.

Exit codes: 0 pass or warning, 1 fail, 2 stale baseline, 3 error.`,
		Example: `  redline demo sample && cd sample
  redline check
  redline open`,
		Version:       assets.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVarP(&cli.workspace.directory, "directory", "C", ".", "work as if started in `DIR`")
	root.PersistentFlags().BoolVar(&cli.printer.json, "json", false, "print the result as JSON")
	addCommandGroup(root, "Start",
		newDemoCommand(cli), newInitCommand(cli), newOpenCommand(cli), newSchemaCommand())
	addCommandGroup(root, "Compare",
		newDiffCommand(cli), newVerdictCommand(cli), newCheckCommand(cli),
		newWatchCommand(cli), newRecheckCommand(cli), newImportCommand(cli))
	addCommandGroup(root, "Take screenshots",
		newCaptureCommand(cli), newVersusCommand(cli))
	addCommandGroup(root, "Decide",
		newApproveCommand(cli), newRejectCommand(cli), newResetCommand(cli),
		newIgnoreCommand(cli), newUndoCommand(cli), newRedoCommand(cli))
	addCommandGroup(root, "Look back",
		newBaselinesCommand(cli), newRunsCommand(cli), newReportCommand(cli), newLogCommand(cli))
	addCommandGroup(root, "Look after",
		newVerifyCommand(cli), newPruneCommand(cli), newTrustCommand(cli))
	completer{workspace: &cli.workspace}.registerCommand(root)
	return root
}

func addCommandGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// newParentCommand returns a command that only groups subcommands, and rejects an unknown one.
func newParentCommand(use, short string, subcommands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(subcommands...)
	return cmd
}
