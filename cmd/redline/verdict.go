package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"redline/capture/layout"
	"redline/compare"
	"redline/internal/cause"
	"redline/internal/format"
	"redline/internal/project"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/source"
)

func newVerdictCommand(cli *invocation) *cobra.Command {
	var capture source.ToolCapture
	var outputDirectory string
	cmd := &cobra.Command{
		Use:   "verdict BASELINE CAPTURE",
		Short: "Judge one screenshot for a running test",
		Args:  requireArguments(2, 2),
		Long: `Compare a capture with another tool's baseline, under that shot's settings, ignore regions and rejections.
It stores no run. The module that "redline init --matcher" writes calls it.`,
		Example: "  redline verdict tests/shop.spec.ts-snapshots/cart-linux.png /tmp/cart.png",
	}
	flags := cmd.Flags()
	flags.StringVar(&capture.Tool, "tool", layout.Playwright, "the `NAME` of the tool that owns the baseline")
	flags.BoolVar(&capture.IsBaselineCopy, "baseline-copy", false, "find the shot by the pixels of BASELINE, and not by its path")
	flags.StringVar(&capture.DescriptionPath, "dom", "", "the JSON `FILE` in which the matcher describes the captured page")
	savesSnapshot := flags.Bool("save-dom", false, "write the DOM snapshot beside the seal, if CAPTURE is the baseline")
	addDiffOutputFlag(cmd, &outputDirectory)
	maxDiffPixels := flags.Int("max-diff-pixels", 0, "allow this `COUNT` of changed pixels")
	maxDiffRatio := flags.Float64("max-diff-ratio", 0, "allow this `FRACTION` of changed pixels")
	cmd.RunE = cli.workspace.withFoundService(review.FindOrOpen, func(ctx context.Context, service *review.Service, args []string) error {
		if flags.Changed("max-diff-pixels") {
			capture.MaxDiffPixels = maxDiffPixels
		}
		if flags.Changed("max-diff-ratio") {
			capture.MaxDiffRatio = maxDiffRatio
		}
		var baselineErr, captureErr error
		capture.BaselinePath, baselineErr = filepath.Abs(cli.workspace.resolvePath(args[0]))
		capture.CapturePath, captureErr = filepath.Abs(cli.workspace.resolvePath(args[1]))
		if err := errors.Join(baselineErr, captureErr); err != nil {
			return err
		}
		result, err := service.Runs.EvaluateToolCapture(ctx, capture, *savesSnapshot)
		if err != nil {
			return err
		}
		if outputDirectory != "" && result.Status == compare.Changed {
			comparison, err := project.OpenComparison(service.Project.Store, result)
			if err == nil {
				err = writeDiffImages(comparison, cli.workspace.resolvePath(outputDirectory))
			}
			if err != nil {
				return err
			}
		}
		printVerdict(cli, result)
		return nil
	})
	return cmd
}

func printVerdict(cli *invocation, result record.Result) {
	cli.exit.setFromVerdict(result.Verdict)
	items := []queue.Item{{Result: result}}
	document := format.NewResultDocument(items[0], cause.NewIndex(items))
	printResult(cli.printer, document, func(out *table) {
		addComparisonRows(out, result.Result)
		if document.ReasonText != "" {
			out.addRow(document.ReasonText)
		}
	})
}
