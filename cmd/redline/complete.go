package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"redline/internal/cause"
	"redline/internal/format"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
)

// maxCompletedRuns is how many of the newest runs are offered as completions.
const maxCompletedRuns = 20

// completer provides shell completions. A shell prompt cannot show errors, so an error yields no candidates.
type completer struct{ workspace *workspace }

// registerCommand adds completion functions to command and its subcommands. The placeholder of a value in
// the help text, such as SHOT or RUN, selects its candidates.
func (c completer) registerCommand(command *cobra.Command) {
	for _, subcommand := range command.Commands() {
		c.registerCommand(subcommand)
	}
	registerFlag := func(flag *pflag.Flag) {
		if flag.NoOptDefVal != "" {
			return
		}
		placeholder, _ := pflag.UnquoteUsage(flag)
		// This fails only for a flag that is already registered.
		_ = command.RegisterFlagCompletionFunc(flag.Name, c.newCompletionFunc(placeholder))
	}
	command.Flags().VisitAll(registerFlag)
	command.PersistentFlags().VisitAll(registerFlag)
	if command.ValidArgsFunction == nil && !command.HasSubCommands() {
		command.ValidArgsFunction = func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
			complete := c.newCompletionFunc(findPlaceholder(cmd.Use, len(args)))
			return complete(cmd, args, prefix)
		}
	}
}

// findPlaceholder returns the placeholder of the argument at index in usageLine, or "".
func findPlaceholder(usageLine string, index int) string {
	for i, field := range strings.Fields(usageLine)[1:] {
		placeholder, isVariadic := strings.CutSuffix(strings.Trim(field, "[]"), "...")
		if placeholder == "|" || strings.HasPrefix(placeholder, "-") {
			break
		}
		if i == index || isVariadic {
			return placeholder
		}
	}
	return ""
}

func (c completer) newCompletionFunc(placeholder string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, prefix string) ([]string, cobra.ShellCompDirective) {
		var candidates []string
		directive := cobra.ShellCompDirectiveNoFileComp
		switch placeholder {
		case "DIR", "URL", "SITE": // a site may be a directory
			return nil, cobra.ShellCompDirectiveFilterDirs
		case "PATH", "FILE", "BASELINE", "CAPTURE":
			return nil, cobra.ShellCompDirectiveDefault
		case "SHOT":
			// With no match the shell completes file names, and a capture's path names a shot too.
			directive = cobra.ShellCompDirectiveDefault
			for _, name := range c.listShots(cmd) {
				if !slices.Contains(args, string(name)) {
					candidates = append(candidates, string(name))
				}
			}
		case "VARIANT", "FROM", "TO":
			for _, name := range c.listShots(cmd) {
				candidates = append(candidates, name.Variant().Label())
			}
			slices.Sort(candidates)
			candidates = slices.Compact(candidates)
		case "RUN":
			candidates = c.listRuns(cmd)
			directive |= cobra.ShellCompDirectiveKeepOrder
		case "ID":
			candidates = c.listCauses(cmd)
			directive |= cobra.ShellCompDirectiveKeepOrder
		default:
			if strings.Contains(placeholder, "|") {
				candidates = strings.Split(placeholder, "|")
			}
		}
		candidates = slices.DeleteFunc(candidates, func(candidate string) bool { return !strings.HasPrefix(candidate, prefix) })
		return candidates, directive
	}
}

// listShots returns the shots that cmd can take as an argument.
func (c completer) listShots(cmd *cobra.Command) []shot.Name {
	service, err := review.Find(cmd.Context(), c.workspace.directory)
	if err != nil {
		return nil
	}
	var names []shot.Name
	if runID, err := cmd.Flags().GetUint64("run"); err == nil {
		names, _ = service.Queue.ListDecidableShots(cmd.Context(), record.RunID(runID))
	} else {
		names, _ = service.Queue.ListShots(cmd.Context())
	}
	// The shell would read a line break or a tab as a separator.
	return slices.DeleteFunc(names, func(name shot.Name) bool { return strings.ContainsFunc(string(name), unicode.IsControl) })
}

// listCauses returns the causes of the run that --run names, or of the newest.
func (c completer) listCauses(cmd *cobra.Command) []string {
	service, err := review.Find(cmd.Context(), c.workspace.directory)
	if err != nil {
		return nil
	}
	runID, _ := cmd.Flags().GetUint64("run")
	report, _ := service.Queue.LoadReport(record.RunID(runID))
	var candidates []string
	for _, change := range cause.GroupCauses(report.Results) {
		candidates = append(candidates, cobra.CompletionWithDesc(string(change.ID), format.DescribeCause(change)))
	}
	return candidates
}

func (c completer) listRuns(cmd *cobra.Command) []string {
	service, err := review.Find(cmd.Context(), c.workspace.directory)
	if err != nil {
		return nil
	}
	var candidates []string
	runs, _ := service.Queue.ListRuns(maxCompletedRuns)
	for _, run := range runs {
		description := formatLocalTime(run.At) + " " + format.RunVerdict(run)
		candidates = append(candidates, cobra.CompletionWithDesc(fmt.Sprint(run.ID), description))
	}
	return candidates
}
