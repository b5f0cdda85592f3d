package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"redline/internal/corpus"
)

// printRunScores prints each run that is not ideal, and then the totals.
func printRunScores(runs []corpus.RunScore) {
	var total corpus.RunScore
	namedCount := 0
	for _, run := range runs {
		if run.DecisionCount > run.ChangeCount || run.HiddenCount > 0 || !run.IsNamed {
			fmt.Printf("%s: %d decisions for %d changes, %d edits hidden, named: %t\n",
				run.ID, run.DecisionCount, run.ChangeCount, run.HiddenCount, run.IsNamed)
		}
		total.DecisionCount += run.DecisionCount
		total.ChangeCount += run.ChangeCount
		total.HiddenCount += run.HiddenCount
		total.NeedleCount += run.NeedleCount
		if run.IsNamed {
			namedCount++
		}
	}
	fmt.Printf("runs: %d decisions for %d changes, %d of %d edits hidden, %d of %d named\n",
		total.DecisionCount, total.ChangeCount, total.HiddenCount, total.NeedleCount, namedCount, len(runs))
}

// printLineScores prints, for each kind of change to a line, what it was recognised as.
func printLineScores(directory string, firstSeed, sheetCount int) error {
	generator, err := corpus.NewGenerator(context.Background(), directory)
	if err != nil {
		return err
	}
	defer generator.Close()
	counts := corpus.LineCounts{}
	for seed := firstSeed; seed < firstSeed+sheetCount; seed++ {
		if err := generator.ScoreLines(seed, counts); err != nil {
			return err
		}
	}
	var rows []string
	for lineCase, recognized := range counts {
		row := fmt.Sprintf("%-8s edited: %-5t", cmp.Or(lineCase.Property, "no style"), lineCase.IsEdited)
		for _, property := range slices.Sorted(maps.Keys(recognized)) {
			row += fmt.Sprintf("  %s %d", cmp.Or(property, "content"), recognized[property])
		}
		rows = append(rows, row)
	}
	slices.Sort(rows)
	fmt.Println(strings.Join(rows, "\n"))
	return nil
}
