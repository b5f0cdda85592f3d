package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
)

// unlimited is the maxCount of a command that takes any number of arguments.
const unlimited = math.MaxInt

// requireArguments returns a validator whose error for a wrong argument count is the command's usage line.
func requireArguments(minCount, maxCount int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < minCount || len(args) > maxCount {
			return fmt.Errorf("usage: %s", strings.TrimSuffix(cmd.UseLine(), " [flags]"))
		}
		return nil
	}
}

// getOptionalArgument returns the first of args, or defaultValue if there is none.
func getOptionalArgument(args []string, defaultValue string) string {
	if len(args) == 0 {
		return defaultValue
	}
	return args[0]
}

// parseRunID parses an optional run number. With none it returns 0, which means the newest run.
func parseRunID(args []string) (record.RunID, error) {
	if len(args) == 0 {
		return 0, nil
	}
	id, err := strconv.ParseUint(strings.TrimPrefix(args[0], "#"), 10, 64)
	if err != nil || id == 0 {
		return 0, fmt.Errorf("%q is not a run's number; `redline runs` lists them", args[0])
	}
	return record.RunID(id), nil
}

// resolveShot returns the single shot that pattern matches. A shot with only a history also matches.
func resolveShot(ctx context.Context, service *review.Service, pattern string) (shot.Name, error) {
	selection, err := service.Queue.SelectShots(ctx, []string{pattern})
	if err != nil {
		name := shot.FromPath(pattern)
		if history, _ := service.Baselines.LoadHistory(ctx, name); len(history) > 0 {
			return name, nil
		}
		return "", err
	}
	items := selection.Items
	if len(items) > 1 {
		return "", fmt.Errorf("%q could be %s or %s; name one shot", pattern, items[0].Shot, items[1].Shot)
	}
	return items[0].Shot, nil
}

// runFlags select the run that a decision is about.
type runFlags struct {
	runID uint64
	head  reviewFlag
}

func (f *runFlags) addTo(cmd *cobra.Command, verb string) {
	cmd.Flags().Uint64Var(&f.runID, "run", 0, verb+" the captures of this `RUN` instead of the latest")
	f.head.addTo(cmd)
}

// selectItems returns the items that a decision applies to. If flags select no run and they are not the
// local captures' results, it names their run on standard error.
func selectItems(ctx context.Context, service *review.Service, flags runFlags, patterns []string) (queue.Selection, error) {
	ctx, stop := withInterrupt(ctx)
	defer stop()
	runID, err := flags.head.findRun(ctx, service, record.RunID(flags.runID))
	if err != nil {
		return queue.Selection{}, err
	}
	query := review.Query{Patterns: patterns, Run: runID, Progress: newProgressPrinter("Checking")}
	selection, err := service.Queue.SelectItems(ctx, query)
	if runID == 0 && len(selection.Items) > 0 {
		first := selection.Items[0]
		if first.Scope != record.ScopeCaptures && first.RunID() != 0 {
			fmt.Fprintf(os.Stderr, "Deciding on run %d (%s).\n", first.RunID(), first.Scope)
		}
	}
	return selection, err
}
