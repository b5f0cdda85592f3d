package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"

	"redline/compare"
	"redline/internal/parallel"
)

// boxMargin is how far from an edit's box its region may lie, as a shadow does, in pixels.
const boxMargin = 8

// Outcome is how the engine's result relates to a pair's label.
type Outcome string

// The outcomes. OutcomeUnmarked is a pair that fails, but has an edit without a region.
const (
	OutcomeCorrect    Outcome = "correct"
	OutcomeMissed     Outcome = "missed"
	OutcomeUnmarked   Outcome = "unmarked"
	OutcomeFalseAlarm Outcome = "false alarm"
)

// ScoredPair is a pair with the engine's result at the default settings.
type ScoredPair struct {
	Pair
	Result  compare.Result
	Outcome Outcome
}

// ScorePairs compares the pairs that Generator.WritePairs wrote to directory.
func ScorePairs(directory string) ([]ScoredPair, error) {
	labels, err := readJSONLines[Pair](filepath.Join(directory, pairsFileName))
	if err != nil {
		return nil, err
	}
	pairs := make([]ScoredPair, len(labels))
	errs := make([]error, len(pairs))
	parallel.For(len(pairs), func(i int) {
		pair := &pairs[i]
		pair.Pair = labels[i]
		pair.Result, errs[i] = compareFiles(directory, pair.Baseline, pair.Current)
		pair.Outcome = pair.classifyResult()
	})
	return pairs, errors.Join(errs...)
}

// readJSONLines reads a file that writeJSONLines wrote.
func readJSONLines[T any](path string) ([]T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var records []T
	for line := range bytes.Lines(data) {
		var record T
		if err := json.Unmarshal(line, &record); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", path, len(records)+1, err)
		}
		records = append(records, record)
	}
	return records, nil
}

// compareFiles compares two files of directory at the default settings.
func compareFiles(directory, baselinePath, capturePath string) (result compare.Result, err error) {
	files := []compare.File{{Name: baselinePath}, {Name: capturePath}}
	for i, file := range files {
		if files[i].Data, err = os.ReadFile(filepath.Join(directory, file.Name)); err != nil {
			return result, err
		}
	}
	return compare.DiffFiles(files[0], files[1], compare.DefaultSettings())
}

func (b Box) toRect() image.Rectangle { return image.Rect(b[0], b[1], b[0]+b[2], b[1]+b[3]) }

func (p *ScoredPair) classifyResult() Outcome {
	hasFailed := p.Result.Verdict == compare.VerdictFail
	lacksRegion := func(box Box) bool {
		area := box.toRect().Inset(-boxMargin)
		return !slices.ContainsFunc(p.Result.Regions, func(region compare.Region) bool { return region.Rect().Overlaps(area) })
	}
	switch {
	case p.Expect == ExpectPass && hasFailed:
		return OutcomeFalseAlarm
	case p.Expect == ExpectFail && !hasFailed:
		return OutcomeMissed
	case slices.ContainsFunc(p.Boxes, lacksRegion):
		return OutcomeUnmarked
	}
	return OutcomeCorrect
}
