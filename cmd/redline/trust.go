package main

import (
	"context"

	"github.com/spf13/cobra"

	"redline/internal/review"
	"redline/internal/trust"
)

// trustDocument is what `trust --json` prints.
type trustDocument struct {
	Remotes []string `json:"remotes"`
}

func newTrustCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "trust",
		Short:   "Allow old baselines to be downloaded from this repository's remotes",
		Args:    requireArguments(0, 0),
		Example: "  redline trust",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, _ []string) error {
			requests := service.Repository.ListDownloadRequests(ctx)
			if err := trust.GrantRequests(service.Project.Root, requests); err != nil {
				return err
			}
			remotes := make([]string, len(requests))
			for i, request := range requests {
				remotes[i] = request.Target
			}
			printResult(cli.printer, trustDocument{Remotes: remotes}, func(out *table) {
				if len(remotes) == 0 {
					out.addRow("There is no remote that Redline would download old baselines from.")
				}
				for _, remote := range remotes {
					out.addRow("Old baselines may now be downloaded from " + remote)
				}
			})
			return nil
		}),
	}
}
