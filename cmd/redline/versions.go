package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/decision"
	"redline/internal/review"
	"redline/internal/shot"
)

func newBaselinesHistoryCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "history SHOT",
		Short:   "List a baseline's versions, from this machine and from git",
		Args:    requireArguments(1, 1),
		Example: "  redline baselines history checkout/payment",
		RunE: cli.workspace.withShot(func(ctx context.Context, service *review.Service, name shot.Name, _ []string) error {
			history, err := service.Baselines.LoadHistory(ctx, name)
			if err != nil {
				return err
			}
			printResult(cli.printer, history, func(out *table) { addVersionRows(out, history) })
			return nil
		}),
	}
}

func addVersionRows(out *table, history baseline.History) {
	for _, version := range history {
		number := strconv.Itoa(version.Number)
		if version.Current {
			number += " (current)"
		}
		out.addRow(number, formatLocalTime(version.At), version.By, fmt.Sprintf("%.8s", version.Commit), version.Note)
	}
}

func newBaselinesDiffCommand(cli *invocation) *cobra.Command {
	var outputDirectory string
	cmd := &cobra.Command{
		Use:     "diff SHOT VERSION VERSION",
		Short:   "Compare two versions of a baseline",
		Args:    requireArguments(3, 3),
		Example: "  redline baselines diff checkout/payment 1 2 --out changes",
		RunE: cli.workspace.withShot(func(ctx context.Context, service *review.Service, name shot.Name, numbers []string) error {
			versions, err := findVersions(ctx, service, name, numbers)
			if err != nil {
				return err
			}
			var files [2]compare.File
			for i, version := range versions {
				files[i], err = service.Project.Store.ReadImageFile(version.Image)
				if err != nil {
					return err
				}
			}
			return diffFiles(cli, files, compare.DefaultSettings(), outputDirectory)
		}),
	}
	addDiffOutputFlag(cmd, &outputDirectory)
	return cmd
}

func newBaselinesRestoreCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "restore SHOT [VERSION]",
		Short:   "Bring back an earlier version, or a stale baseline's sealed one",
		Args:    requireArguments(1, 2),
		Example: "  redline baselines restore checkout/payment 2\n  redline baselines restore checkout/payment",
		RunE: cli.workspace.withShot(func(ctx context.Context, service *review.Service, name shot.Name, numbers []string) error {
			outcome, err := restoreBaseline(ctx, service, name, numbers)
			if err != nil {
				return err
			}
			finishDecision(cli, outcome, false)
			return nil
		}),
	}
}

// restoreBaseline restores the version in numbers, or the sealed version if numbers is empty.
func restoreBaseline(ctx context.Context, service *review.Service, name shot.Name, numbers []string) (decision.Outcome, error) {
	if len(numbers) == 0 {
		return service.Decisions.RestoreSealed(ctx, name)
	}
	versions, err := findVersions(ctx, service, name, numbers)
	if err != nil {
		return decision.Outcome{}, err
	}
	return service.Decisions.RestoreVersion(ctx, name, versions[0])
}

func findVersions(ctx context.Context, service *review.Service, name shot.Name, numbers []string) ([]baseline.Version, error) {
	history, err := service.Baselines.LoadHistory(ctx, name)
	if err != nil {
		return nil, err
	}
	var versions []baseline.Version
	for _, number := range numbers {
		index := slices.IndexFunc(history, func(version baseline.Version) bool { return strconv.Itoa(version.Number) == number })
		if index < 0 {
			return nil, fmt.Errorf("%s has no version %q; `redline baselines history` lists them", name, number)
		}
		versions = append(versions, history[index])
	}
	return versions, nil
}
