package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/config"
	"redline/internal/format"
	"redline/internal/queue"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/internal/source"
)

// allShotsPattern is the SHOT argument for a mask that applies to the whole project.
const allShotsPattern = "**"

func newIgnoreCommand(cli *invocation) *cobra.Command {
	return newParentCommand("ignore", "Add, list and remove ignore regions",
		newIgnoreAddCommand(cli), newIgnoreListCommand(cli), newIgnoreRemoveCommand(cli))
}

func newIgnoreAddCommand(cli *invocation) *cobra.Command {
	var variants []string
	var name string
	var isExact bool
	cmd := &cobra.Command{
		Use:   "add SHOT X,Y,W,H",
		Short: "Leave a box of the baseline out of the comparison",
		Args:  requireArguments(2, 2),
		Long:  "Leave a box out of the comparison. One shot's is kept in its seal.\nFor a folder or a glob it goes into redline.yaml. Adding a region again sets its name.",
		Example: `  redline ignore add account/dashboard 1080,50,160,36 --name Clock
  redline ignore add search 212,96,2,18 --exact --name Caret
  redline ignore add checkout/ 0,0,100%,64
  redline ignore add '**' 0,0,100%,48 --variant phone`,
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
			pattern := args[0]
			box, err := compare.ParseMask(args[1])
			if err != nil {
				return err
			}
			selection, err := selectItems(ctx, service, runFlags{}, []string{pattern})
			if err != nil {
				return err
			}
			if len(variants) > 0 && !selection.Bulk {
				return errors.New("--variant is for a directory or a glob; for one shot, put the variant in its name")
			}
			if isExact && selection.Bulk {
				return errors.New("--exact is for one shot, not for a directory or a glob")
			}
			mask := baseline.NewOwnMask(box)
			if isExact {
				mask, err = service.Baselines.NewExactMask(selection.Items[0].Result, box)
			}
			if err != nil {
				return err
			}
			mask.Name = strings.TrimSpace(name)
			mask.Shared = selection.Bulk
			if mask.Shared && pattern != allShotsPattern {
				mask.Shots = pattern
			}
			for _, variant := range variants {
				mask.Variants = append(mask.Variants, shot.ParseVariant(variant))
			}
			return editMask(ctx, cli, service, baseline.MaskEdit{Shot: selection.Items[0].Shot, Add: &mask}, selection)
		}),
	}
	cmd.Flags().StringSliceVar(&variants, "variant", nil, "limit a shared region to this `VARIANT`")
	cmd.Flags().StringVar(&name, "name", "", "call the region `NAME`, such as Clock")
	cmd.Flags().BoolVar(&isExact, "exact", false, "ignore only the change that the box has now, and fail on any other")
	return cmd
}

func newIgnoreRemoveCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "remove SHOT X,Y,W,H|NAME",
		Short:   "Remove an ignore region",
		Args:    requireArguments(2, 2),
		Long:    "Remove an ignore region. A shared one is removed for every shot that it covers.",
		Example: "  redline ignore remove account/dashboard 1080,50,160,36\n  redline ignore remove account/dashboard Clock",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
			pattern := args[0]
			selection, err := selectMaskedShots(ctx, service, []string{pattern})
			if err != nil {
				return err
			}
			entries, err := listMasks(service, selection)
			if err != nil {
				return err
			}
			for _, entry := range entries {
				if entry.matchesArgument(args[1]) && (entry.Shared || !selection.Bulk) {
					return editMask(ctx, cli, service, baseline.MaskEdit{Shot: entry.Shot, Remove: &entry.Mask}, selection)
				}
			}
			return fmt.Errorf("%s has no ignore region %s; `redline ignore list` shows them", pattern, args[1])
		}),
	}
}

// editMask applies edit, and prints the new results of the shots in selection that it affects.
func editMask(ctx context.Context, cli *invocation, service *review.Service, edit baseline.MaskEdit, selection queue.Selection) error {
	outcome, err := service.Decisions.EditMask(ctx, edit)
	if err != nil {
		return err
	}
	// The edit is applied, so its outcome is printed even if the queue cannot be loaded.
	items, err := reevaluateSelection(ctx, service, selection)
	cli.exit.setFromOutcome(outcome)
	cli.printer.printOutcome(outcome, func(out *table) {
		addDecisionRow(out, outcome)
		for _, item := range items {
			if isAffectedByEdit(item, selection) {
				addItemRow(out, item)
			}
		}
		toolIndex := slices.IndexFunc(selection.Items, func(item queue.Item) bool { return item.Tool != "" })
		if toolIndex >= 0 && edit.Add != nil {
			out.addRow(format.ToolMaskNote(selection.Items[toolIndex].Tool))
		}
	})
	return err
}

// reevaluateSelection returns the current results of the selection's scope. A run of two revisions has no
// queue that a decision refreshes, so it is compared again.
func reevaluateSelection(ctx context.Context, service *review.Service, selection queue.Selection) ([]queue.Item, error) {
	first := selection.Items[0]
	if first.Scope.HasBaselines() {
		return service.Queue.LoadItems(ctx)
	}
	report, err := service.Runs.CheckSource(ctx, source.StoredRun{ID: first.RunID()}, review.RunOptions{})
	return report.Results, err
}

// selectMaskedShots matches patterns against the branch or releases under review, if any, or else
// against the project's shots. It checks nothing.
func selectMaskedShots(ctx context.Context, service *review.Service, patterns []string) (queue.Selection, error) {
	runs, err := service.Queue.ListRuns(1)
	if err == nil && len(runs) > 0 && !runs[0].Scope().HasBaselines() && len(patterns) > 0 {
		if selection, err := service.Queue.SelectItems(ctx, review.Query{Patterns: patterns, Run: runs[0].ID}); err == nil {
			return selection, nil
		}
	}
	return service.Queue.SelectShots(ctx, patterns)
}

// isAffectedByEdit reports whether item was selected by name, or was selected in bulk and has a new status.
func isAffectedByEdit(item queue.Item, selection queue.Selection) bool {
	return slices.ContainsFunc(selection.Items, func(previous queue.Item) bool {
		return previous.Shot == item.Shot && (previous.Status != item.Status || !selection.Bulk)
	})
}

func newIgnoreListCommand(cli *invocation) *cobra.Command {
	return &cobra.Command{
		Use:     "list [SHOT...]",
		Short:   "List ignore regions",
		Example: "  redline ignore list\n  redline ignore list account/dashboard",
		RunE: cli.workspace.withService(func(ctx context.Context, service *review.Service, args []string) error {
			selection, err := selectMaskedShots(ctx, service, args)
			if err != nil {
				return err
			}
			entries, err := listMasks(service, selection)
			if err != nil {
				return err
			}
			printResult(cli.printer, entries, func(out *table) { addMaskRows(out, entries) })
			return nil
		}),
	}
}

// maskListEntry is a mask as `ignore list --json` prints it. Shot is empty for a shared mask that has not moved.
type maskListEntry struct {
	Shot shot.Name `json:"shot,omitempty"`
	baseline.Mask
	Unused bool `json:"unused,omitempty"`
}

// matchesArgument reports whether text is the mask's name, its current box, or the box that redline.yaml declares.
func (e maskListEntry) matchesArgument(text string) bool {
	box, _ := compare.ParseMask(text) // no mask has the zero box
	return text != "" && e.Name == text || e.Box == box || e.Declared != nil && *e.Declared == box
}

// listMasks returns the masks of the selected shots. A shared mask that has not moved appears once.
func listMasks(service *review.Service, selection queue.Selection) ([]maskListEntry, error) {
	history, err := service.Baselines.LoadMaskHistory()
	if err != nil {
		return nil, err
	}
	entries := []maskListEntry{}
	for _, item := range selection.Items {
		masks, err := service.Baselines.ListMasks(item.Shot)
		if err != nil {
			return nil, err
		}
		for _, mask := range masks {
			switch {
			case !mask.Shared || mask.Declared != nil:
				entries = append(entries, maskListEntry{Shot: item.Shot, Mask: mask, Unused: history.IsUnused(item.Shot, mask)})
			case !slices.ContainsFunc(entries, func(entry maskListEntry) bool { return entry.Equal(mask) }):
				entries = append(entries, maskListEntry{Mask: mask, Unused: history.IsUnused(item.Shot, mask)})
			}
		}
	}
	return entries, nil
}

func addMaskRows(out *table, entries []maskListEntry) {
	if len(entries) == 0 {
		out.addRow("There are no ignore regions.")
	}
	for _, entry := range entries {
		scope := string(entry.Shot)
		var notes []string
		if entry.Name != "" {
			notes = append(notes, "“"+entry.Name+"”")
		}
		switch {
		case entry.Declared != nil:
			notes = append(notes, "moved from "+entry.Declared.String()+" in "+config.FileName)
		case entry.Shared:
			scope = format.MaskScope(entry.SharedMask)
			notes = append(notes, "in "+config.FileName)
		case entry.IsExact():
			notes = append(notes, "one exact change")
		case entry.FollowsElement():
			notes = append(notes, "follows "+entry.Element.String())
		}
		if entry.Unused {
			notes = append(notes, format.UnusedMaskNote())
		}
		cells := []string{scope, entry.Box.String()}
		if len(notes) > 0 {
			cells = append(cells, strings.Join(notes, "; "))
		}
		out.addRow(cells...)
	}
}
