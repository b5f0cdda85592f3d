// Command generate renders labelled screenshots into a directory, and scores the comparison engine on them.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"slices"

	"redline/internal/corpus"
)

func main() {
	log.SetFlags(0)
	directory := flag.String("directory", "bin/corpus", "the directory of the images and their labels")
	firstSeed := flag.Int("seed", 1, "the first seed")
	pageCount := flag.Int("pages", 0, "the number of pages to render as pairs; 0 scores those in the directory")
	siteCount := flag.Int("sites", 0, "the number of sites to render as runs")
	sheetCount := flag.Int("sheets", 0, "the number of sheets of restyled lines to render and score, instead of pairs and runs")
	editCount := flag.Int("edits", 0, "the number of edits to a CSS rule to attribute on each site, instead of pairs and runs")
	flag.Parse()
	if *editCount > 0 {
		if err := printAttributionScores(*directory, *firstSeed, *siteCount, *editCount, flag.Args()); err != nil {
			log.Fatal(err)
		}
		return
	}
	if *sheetCount > 0 {
		if err := printLineScores(*directory, *firstSeed, *sheetCount); err != nil {
			log.Fatal(err)
		}
		return
	}
	if *pageCount+*siteCount > 0 {
		if err := writeCorpus(*directory, *firstSeed, *pageCount, *siteCount); err != nil {
			log.Fatal(err)
		}
	}
	pairs, err := corpus.ScorePairs(*directory)
	if err != nil {
		log.Fatal(err)
	}
	printScores(pairs)
	runs, err := corpus.ScoreRuns(*directory)
	if err != nil {
		log.Fatal(err)
	}
	printRunScores(runs)
}

func writeCorpus(directory string, firstSeed, pageCount, siteCount int) error {
	generator, err := corpus.NewGenerator(context.Background(), directory)
	if err != nil {
		return err
	}
	defer generator.Close()
	if err := generator.WriteRuns(firstSeed, siteCount); err != nil {
		return err
	}
	return generator.WritePairs(firstSeed, pageCount)
}

// printScores prints each wrong pair, and then the outcomes of each group.
func printScores(pairs []corpus.ScoredPair) {
	countsByGroup := map[string]map[corpus.Outcome]int{}
	for _, pair := range pairs {
		if countsByGroup[pair.Group] == nil {
			countsByGroup[pair.Group] = map[corpus.Outcome]int{}
		}
		countsByGroup[pair.Group][pair.Outcome]++
		if pair.Outcome != corpus.OutcomeCorrect {
			fmt.Printf("%s: %s (%s)\n", pair.ID, pair.Outcome, pair.Description)
		}
	}
	for _, group := range slices.Sorted(maps.Keys(countsByGroup)) {
		counts := countsByGroup[group]
		fmt.Printf("%-10s %4d correct, %d missed, %d with an unmarked edit, %d false alarms\n", group,
			counts[corpus.OutcomeCorrect], counts[corpus.OutcomeMissed], counts[corpus.OutcomeUnmarked], counts[corpus.OutcomeFalseAlarm])
	}
}
