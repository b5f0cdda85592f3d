package corpus

import (
	"errors"
	"image"
	"path/filepath"
	"slices"

	"redline/compare"
	"redline/internal/cause"
	"redline/internal/parallel"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// RunScore is how well the causes of a run match its labels.
type RunScore struct {
	ID string
	// DecisionCount is the number of causes, which is ideally ChangeCount.
	DecisionCount, ChangeCount int
	// HiddenCount is the number of unrelated edits that have no cause of their own.
	HiddenCount, NeedleCount int
	// IsNamed is set if the widest cause has the aspect of the run's change.
	IsNamed bool
}

// ScoreRuns compares and groups the runs that Generator.WriteRuns wrote to directory.
func ScoreRuns(directory string) ([]RunScore, error) {
	runs, err := readJSONLines[run](filepath.Join(directory, runsFileName))
	if err != nil {
		return nil, err
	}
	scores := make([]RunScore, len(runs))
	for i, current := range runs {
		items, err := current.compareShots(directory)
		if err != nil {
			return nil, err
		}
		scores[i] = current.scoreCauses(cause.GroupCauses(items))
	}
	return scores, nil
}

func (r run) compareShots(directory string) ([]queue.Item, error) {
	items := make([]queue.Item, len(r.Shots))
	errs := make([]error, len(r.Shots))
	parallel.For(len(items), func(i int) {
		items[i].Shot = shot.Name(r.Shots[i].Name)
		items[i].Result.Result, errs[i] = compareFiles(directory, r.Shots[i].Baseline, r.Shots[i].Current)
	})
	return items, errors.Join(errs...)
}

func (r run) scoreCauses(causes []record.Cause) RunScore {
	score := RunScore{ID: r.ID, DecisionCount: len(causes), ChangeCount: r.CauseCount}
	needles := map[shot.Name]image.Rectangle{}
	for _, current := range r.Shots {
		if current.Needle != (Box{}) {
			needles[shot.Name(current.Name)] = current.Needle.toRect().Inset(-boxMargin)
		}
	}
	score.NeedleCount = len(needles)
	score.ChangeCount += len(needles)
	for name, area := range needles {
		isOwnCause := func(found record.Cause) bool {
			isOnOrdinaryShot := slices.ContainsFunc(found.Shots, func(other shot.Name) bool { return needles[other].Empty() })
			return !isOnOrdinaryShot && slices.ContainsFunc(found.Occurrences, func(occurrence record.Occurrence) bool {
				return occurrence.Shot == name && occurrence.Box.Rect().Overlaps(area)
			})
		}
		if !slices.ContainsFunc(causes, isOwnCause) {
			score.HiddenCount++
		}
	}
	expected := compare.AspectRedrawn
	if len(r.Aspects) > 0 {
		expected = compare.Aspect(r.Aspects[0])
	}
	score.IsNamed = len(causes) > 0 && slices.MaxFunc(causes, func(a, b record.Cause) int { return len(a.Shots) - len(b.Shots) }).Aspect == expected
	return score
}
