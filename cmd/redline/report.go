package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/report"
	"redline/internal/review"
)

// reportDocument is what `report --json` prints.
type reportDocument struct {
	RunID    record.RunID `json:"run"`
	PagePath string       `json:"page,omitempty"`
	// PullRequestURL is set if --github has written a comment.
	PullRequestURL string `json:"pull_request,omitempty"`
}

// reportFlags say where a report goes.
type reportFlags struct {
	outputDirectory string
	postsComment    bool
	pullRequest     string
}

func newReportCommand(cli *invocation) *cobra.Command {
	var flags reportFlags
	var head reviewFlag
	cmd := &cobra.Command{
		Use:   "report [RUN] [--out DIR] [--github]",
		Short: "Write a stored run as HTML, JSON, JUnit XML and Markdown, or comment on a pull request",
		Args:  requireArguments(0, 1),
		Long: "Write a stored run (the newest by default) into a folder that `redline import` can read.\n" +
			"With --github, keep one comment on the pull request up to date with it.\n" +
			"The exit code is 0 once it is written, whatever the run's verdict.",
		Example: "  redline report --out redline-report\n  redline report 12 --out redline-report\n  redline report --github",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
			id, err := parseRunID(args)
			if err == nil {
				id, err = head.findRun(ctx, service, id)
			}
			switch {
			case err != nil:
				return err
			case flags.pullRequest != "" && !flags.postsComment:
				return errors.New("--pull-request needs --github")
			case flags.outputDirectory == "" && !flags.postsComment:
				return errors.New("name the report's directory with --out DIR")
			}
			stored, err := service.Queue.LoadReport(id)
			if err != nil {
				return err
			}
			ctx, stop := withInterrupt(ctx)
			defer stop()
			return publishReport(ctx, cli, service, stored, flags)
		}),
	}
	head.addTo(cmd)
	cmd.Flags().StringVar(&flags.outputDirectory, "out", "", "write the report into `DIR`")
	cmd.Flags().BoolVar(&flags.postsComment, "github", false, "add or update Redline's comment on the pull request")
	cmd.Flags().StringVar(&flags.pullRequest, "pull-request", "", "the `NUMBER` or URL for --github (default: the workflow's)")
	cmd.Flags().BoolVar(&cli.exit.strict, "strict", false, "make a warning a failure in junit.xml")
	return cmd
}

func publishReport(ctx context.Context, cli *invocation, service *review.Service, stored queue.Report, flags reportFlags) (err error) {
	document := reportDocument{RunID: stored.Run.ID}
	if flags.outputDirectory != "" {
		getStored := func(context.Context) (queue.Report, error) { return stored, nil }
		if _, err := runWithReport(ctx, cli, service, flags.outputDirectory, getStored); err != nil {
			return err
		}
		document.PagePath = filepath.Join(cli.workspace.resolvePath(flags.outputDirectory), report.PageFile)
	}
	if flags.postsComment {
		if document.PullRequestURL, err = updatePullRequestComment(ctx, service, flags.pullRequest, stored); err != nil {
			return err
		}
	}
	printResult(cli.printer, document, func(out *table) {
		if document.PagePath != "" {
			out.addRow(fmt.Sprintf("Wrote run %d to %s.", document.RunID, document.PagePath))
		}
		if document.PullRequestURL != "" {
			out.addRow(fmt.Sprintf("Posted run %d on %s.", document.RunID, document.PullRequestURL))
		} else if flags.postsComment {
			out.addRow("This workflow run is not for a pull request, so no comment was posted.")
		}
	})
	return nil
}

// runWithReport calls check and, if path is set, writes its run there as a report. The directory is cleared
// first, so that an invalid one is rejected at once, and a run that fails leaves no outdated report.
func runWithReport(ctx context.Context, cli *invocation, service *review.Service, path string, check checkFunc) (queue.Report, error) {
	if path == "" {
		return check(ctx)
	}
	directory, err := report.PrepareDirectory(cli.workspace.resolvePath(path))
	if err != nil {
		return queue.Report{}, err
	}
	defer directory.Close()
	run, err := check(ctx)
	if err != nil {
		return run, err
	}
	options := report.Options{Strict: cli.exit.strict, Progress: newProgressPrinter("Writing the report")}
	err = directory.WriteRun(ctx, service.Project, run, options)
	if errors.Is(err, context.Canceled) {
		err = fmt.Errorf("interrupted; run %d is stored, and its report is unfinished", run.Run.ID)
	}
	return run, err
}
