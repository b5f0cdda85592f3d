package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"redline/capture/matcher"
	"redline/capture/site"
	"redline/internal/config"
	"redline/internal/decision"
	"redline/internal/format"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/source"
)

func newInitCommand(cli *invocation) *cobra.Command {
	var directories decision.Directories
	var writesMatcher bool
	cmd := &cobra.Command{
		Use:     "init [URL | FOLDER]",
		Short:   "Write redline.yaml, and seal the baselines that are here",
		Args:    requireArguments(0, 1),
		Long:    "Write redline.yaml, and seal the baselines that are here. Given a site, also list its pages\nthere, and check that two captures of them agree.",
		Example: "  redline init\n  redline init localhost:3000\n  redline init --matcher\n  redline init --captures test/output --baselines test/golden",
		RunE: func(cmd *cobra.Command, args []string) error {
			service, err := review.Open(cli.workspace.directory)
			if err != nil {
				return err
			}
			if writesMatcher {
				return initMatcher(cmd.Context(), cli, service, args, directories)
			}
			if len(args) > 0 {
				return initSite(cmd.Context(), cli, service, args[0], directories)
			}
			outcome, err := service.Decisions.InitProject(cmd.Context(), decision.InitOptions{Directories: directories})
			if err != nil {
				return err
			}
			cli.printer.printOutcome(outcome, func(out *table) { addInitRows(out, outcome.Decision) })
			return nil
		},
	}
	cmd.Flags().StringVar(&directories.Captures, "captures", "", "the `DIR` that screenshots land in")
	cmd.Flags().StringVar(&directories.Baselines, "baselines", "", "the `DIR` of approved screenshots")
	cmd.Flags().BoolVar(&writesMatcher, "matcher", false, "also write "+matcher.ModuleFile+", which makes Redline the judge in Playwright Test and Vitest")
	return cmd
}

func addInitRows(out *table, initDecision record.Decision) {
	if initDecision.ID == 0 {
		out.addRow("This project is set up already.")
		return
	}
	out.addRow(fmt.Sprintf("Set up %s and sealed %s.", config.FileName, format.Count(len(initDecision.Shots), "baseline")))
	out.addRow("Next: run `redline check`, and commit redline.yaml, the baselines and .redline/seals.")
}

// initMatcher sets up a project whose tests take the screenshots, and writes the module that they import.
func initMatcher(ctx context.Context, cli *invocation, service *review.Service, args []string, directories decision.Directories) error {
	if len(args) > 0 {
		return errors.New("--matcher takes no site; run `redline init " + args[0] + "` separately")
	}
	if err := matcher.WriteFiles(service.Project.Root); err != nil {
		return err
	}
	outcome, err := service.Decisions.InitProject(ctx, decision.InitOptions{Directories: directories, HasOtherTools: true})
	if err != nil {
		return err
	}
	cli.printer.printOutcome(outcome, func(out *table) {
		out.addRow("Wrote " + matcher.ModuleFile + " and " + matcher.TypesFile + ". Commit them with " + config.FileName + ".")
		out.addRow("Next: in Playwright tests, import { test, expect } from '../" + matcher.ModuleFile + "'. For Vitest, it exports a comparator.")
	})
	return nil
}

// initSite writes a starting profile for the site at location, and runs a self-check with it.
func initSite(ctx context.Context, cli *invocation, service *review.Service, location string, directories decision.Directories) error {
	target, err := source.ParseSiteTarget(service.Project, cli.workspace.directory, location)
	if err != nil {
		return err
	}
	ctx, stop := withInterrupt(ctx)
	defer stop()
	run := newCaptureRun()
	origin := source.Site{Target: target, BrowserOptions: run.browser}
	exploration, err := service.Runs.InitSiteProject(ctx, origin, directories, run.options)
	if err != nil {
		return err
	}
	pages := format.Count(len(exploration.Profile.Pages), "page")
	printStatus("Wrote " + config.FileName + " with " + pages + ". Capturing twice, to see that the pixels repeat")

	report, err := service.Runs.CheckSiteStability(ctx, source.SelfCheck{BrowserOptions: run.browser}, run.options)
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; " + config.FileName + " is written, and `redline capture --self-check` tries it")
	}
	if err != nil {
		return err
	}
	if exploration.Truncated {
		report.Note = "The site has more pages than are listed; add those that matter."
	}
	if _, err := service.Runs.CheckSource(ctx, source.SelfChecked{Report: report}, run.options); err != nil {
		return err
	}
	finishRun(cli, report)
	if !cli.printer.json {
		fmt.Println("Next: run " + formatApprovalHint(exploration) + ".")
	}
	return nil
}

func formatApprovalHint(exploration source.Exploration) string {
	if exploration.RenamedCount > 0 {
		return "`redline approve --all --rename`, since listed pages lose the " + site.CrawledPrefix + " in their names"
	}
	return "`redline open` to review the first baselines, or `redline approve --all`"
}
