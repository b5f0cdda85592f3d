package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"redline/internal/review"
)

func newWatchCommand(cli *invocation) *cobra.Command {
	options := review.WatchOptions{RunOptions: newRunOptions("Checking")}
	cmd := &cobra.Command{
		Use:     "watch",
		Short:   "Check captures whenever they arrive",
		Args:    requireArguments(0, 0),
		Long:    "Check the captures that are there, then each burst of new ones, until interrupted.\nWith --json, each run is one line.",
		Example: "  redline watch",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, _ []string) error {
			settings, err := service.Project.LoadConfig()
			if err != nil {
				return err
			}
			ctx, stop := withInterrupt(ctx)
			defer stop()
			sender := newWebhookSender(ctx, service)
			defer sender.Wait()
			options.Notifications.Notifier = sender
			options.OnRun = cli.printer.printRun
			options.OnError = cli.printer.printError
			directories := escapeControls(strings.Join(settings.Captures, " and "))
			fmt.Fprintf(os.Stderr, "Watching %s. Press Ctrl-C to stop.\n", directories)
			service.Runs.WatchProject(ctx, options)
			return nil
		}),
	}
	options.Overrides = addSettingFlags(cmd, &cli.exit, true)
	return cmd
}
