package check

import (
	"errors"
	"slices"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/record"
)

// applyIgnoredChanges compares the images of result again, with a mask over each of changes that they show exactly.
func (e *Evaluator) applyIgnoredChanges(result *record.Result, changes []baseline.IgnoredChange) error {
	if len(changes) == 0 || result.Status == compare.Identical || result.Status == compare.Match || baseline.IsScaled(*result) {
		return nil
	}
	pair, err := baseline.DecodePair(e.snapshot.Store, *result)
	if err != nil {
		return err
	}
	// A change can mislead the alignment, so each is verified under the alignment that its own mask gives.
	for len(changes) > 0 {
		settings := result.EffectiveSettings()
		settings.Ignore = slices.Clone(settings.Ignore)
		for _, change := range changes {
			settings.Ignore = append(settings.Ignore, change.Box)
		}
		masked, err := e.snapshot.Images.CompareImages(result.Baseline, result.Capture, settings)
		isFullyMasked := errors.Is(err, compare.ErrFullyMasked)
		switch {
		case isFullyMasked && result.Baseline.Size() == result.Capture.Size():
			masked = compare.NewResult(compare.Match, compare.VerdictPass, result.Capture.Size())
			settings = result.EffectiveSettings()
		case isFullyMasked:
			return nil
		case err != nil:
			return err
		}
		verified := slices.DeleteFunc(slices.Clone(changes), func(change baseline.IgnoredChange) bool {
			return pair.ReadStates(change.Box, masked) != change.States
		})
		if len(verified) == len(changes) {
			result.Result = masked
			result.Settings = &settings
			return nil
		}
		changes = verified
	}
	return nil
}
