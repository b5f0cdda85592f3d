package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"redline/compare"
	"redline/internal/config"
	"redline/internal/format"
	"redline/internal/heaplimit"
	"redline/internal/hugepage"
	"redline/internal/imagefile"
	"redline/internal/parallel"
)

func newDiffCommand(cli *invocation) *cobra.Command {
	var outputDirectory string
	var boxes []string
	cmd := &cobra.Command{
		Use:   "diff BASELINE CAPTURE",
		Short: "Compare two image files",
		Args:  requireArguments(2, 2),
		Long:  "Compare two image files. Only flags apply: no project or redline.yaml is read.",
		Example: `  redline diff before.png after.png
  redline diff before.png after.png --out changes --ignore 0,0,100%,64
  redline diff before.png after.png --mode channel --fail-pct 0.5 --json`,
	}
	addDiffOutputFlag(cmd, &outputDirectory)
	cmd.Flags().StringArrayVar(&boxes, "ignore", nil, "leave out the box `X,Y,W,H` of the baseline; may be repeated")
	overrides := addSettingFlags(cmd, &cli.exit, false)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		heaplimit.InstallForOneComparison()
		hugepage.ReserveHeap()
		settings, err := resolveDiffSettings(overrides, boxes)
		if err != nil {
			return err
		}
		files, err := readImagePair(&cli.workspace, args)
		if err != nil {
			return err
		}
		return diffFiles(cli, files, settings, outputDirectory)
	}
	return cmd
}

func addDiffOutputFlag(cmd *cobra.Command, outputDirectory *string) {
	cmd.Flags().StringVar(outputDirectory, "out", "", "write diff.png and a crop of each region into `DIR`")
}

func resolveDiffSettings(overrides config.Values, boxes []string) (compare.Settings, error) {
	settings, err := config.Default().WithOverrides(overrides).ResolveSettings("")
	if err != nil {
		return compare.Settings{}, err
	}
	for _, box := range boxes {
		mask, err := compare.ParseMask(box)
		if err != nil {
			return compare.Settings{}, fmt.Errorf("--ignore: %w", err)
		}
		settings.Ignore = append(settings.Ignore, mask)
	}
	return settings.Settings, nil
}

// readImagePair reads two files concurrently.
func readImagePair(workspace *workspace, paths []string) ([2]compare.File, error) {
	var files [2]compare.File
	var errs [2]error
	parallel.For(len(files), func(i int) {
		files[i].Name = paths[i]
		files[i].Data, errs[i] = imagefile.Read(workspace.resolvePath(paths[i]))
	})
	for i, err := range errs {
		if err != nil {
			return files, fmt.Errorf("%s: %w", paths[i], err)
		}
	}
	return files, nil
}

// diffFiles compares a baseline with a capture and prints the result. If outputDirectory is set, it writes
// the diff images there.
func diffFiles(cli *invocation, files [2]compare.File, settings compare.Settings, outputDirectory string) error {
	var result compare.Result
	var err error
	if outputDirectory == "" {
		result, err = compare.DiffFiles(files[0], files[1], settings)
	} else {
		result, err = compareAndWriteImages(files, settings, cli.workspace.resolvePath(outputDirectory))
	}
	if err != nil {
		return err
	}
	cli.exit.setFromVerdict(result.Verdict)
	printResult(cli.printer, format.NewComparisonDocument(result), func(out *table) { addComparisonRows(out, result) })
	return nil
}

func compareAndWriteImages(files [2]compare.File, settings compare.Settings, directory string) (compare.Result, error) {
	comparison, err := compare.DecodeAndCompare(files[0], files[1], settings)
	if err != nil {
		return compare.Result{}, err
	}
	return comparison.Result, writeDiffImages(comparison, directory)
}

func writeDiffImages(comparison *compare.Comparison, directory string) error {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return err
	}
	return comparison.WriteImages(comparison.Regions, false, func(name string, data []byte) error {
		return os.WriteFile(filepath.Join(directory, name), data, 0o666)
	})
}

func addComparisonRows(out *table, result compare.Result) {
	out.addRow(fmt.Sprintf("%s (%s)", result.Status, result.Verdict))
	for _, region := range result.Regions {
		out.addRow("", string(region.Kind), region.String(), region.Describe())
	}
	for _, move := range result.Moves {
		out.addRow("", "moved", move.String(), move.Describe())
	}
	if result.Status == compare.Redrawn {
		out.addRow("", "redrawn", result.RedrawnGlyphs[0].String(), compare.RedrawnDescription+"; this glyph matches least well")
	}
	if counts := format.PixelCounts(result); counts != "" {
		out.addRow(counts)
	}
}
