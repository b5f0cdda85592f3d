package main

import (
	"context"
	"fmt"
	"path/filepath"

	"redline/internal/corpus"
	"redline/internal/format"
)

// desktopWidth is the viewport's width for a site that is not generated, in CSS pixels.
const desktopWidth = 1280

// printAttributionScores edits siteCount generated sites, and prints each edit that is named wrongly and then
// the totals. files, if set, is the style sheet and the pages of a site in directory, which is edited instead.
func printAttributionScores(directory string, firstSeed, siteCount, editCount int, files []string) error {
	var sites []corpus.EditedSite
	if len(files) > 0 {
		sites = append(sites, corpus.EditedSite{Directory: directory, Sheet: files[0], Pages: files[1:], ViewportWidth: desktopWidth})
	}
	for seed := firstSeed; seed < firstSeed+siteCount; seed++ {
		written, err := corpus.WriteSite(filepath.Join(directory, fmt.Sprint("edited-", seed)), seed)
		if err != nil {
			return err
		}
		sites = append(sites, written)
	}
	totalCount, correctCount, lineCount := 0, 0, 0
	for i, edited := range sites {
		scores, err := edited.ScoreEdits(context.Background(), firstSeed+i, editCount)
		if err != nil {
			return err
		}
		totalCount += len(scores)
		for _, score := range scores {
			if score.HasLine {
				lineCount++
			}
			if score.IsCorrect {
				correctCount++
			} else {
				printWrongScore(edited, score)
			}
		}
	}
	fmt.Printf("%d of %d edits are one cause with the right selector and property, and %d have the sheet's line\n", correctCount, totalCount, lineCount)
	return nil
}

func printWrongScore(edited corpus.EditedSite, score corpus.AttributionScore) {
	fmt.Printf("%s: %s { %s }\n", edited.Directory, score.Selector, score.Property)
	for _, found := range score.Causes {
		fmt.Printf("  %s, at %v in %s\n", format.DescribeCause(found), found.Example.Box, found.Example.Shot)
	}
}
