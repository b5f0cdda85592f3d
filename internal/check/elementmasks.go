package check

import (
	"errors"
	"image"
	"slices"

	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/record"
)

// followElementMasks compares the images of result again if an element has moved or grown out of its mask.
func (e *Evaluator) followElementMasks(result *record.Result, pair snapshotPair, masks []baseline.Mask) error {
	settings := result.EffectiveSettings()
	initialCount := len(settings.Ignore)
	for _, mask := range masks {
		element, found := pair.diff.FindBySelector(mask.Element.Selector)
		if !found {
			continue
		}
		// Masks are in the baseline.
		region := compare.Region{Box: compare.BoxFromRect(mask.Element.SelectRect(element.After))}
		rect := result.LocateInBaseline(region).Rect().Intersect(image.Rectangle{Max: result.Baseline.Size()})
		if !rect.In(mask.Box.Rect(result.Baseline.Size())) {
			settings.Ignore = append(slices.Clip(settings.Ignore), compare.MaskFromRect(rect))
		}
	}
	if len(settings.Ignore) == initialCount {
		return nil
	}
	masked, err := e.snapshot.Images.CompareImages(result.Baseline, result.Capture, settings)
	if errors.Is(err, compare.ErrFullyMasked) {
		return nil // an element that grew over the whole page is a change
	}
	result.Result = masked
	result.Settings = &settings
	return err
}

// failRestyledText gives result a region for each mask over only text whose element has another style.
func (p snapshotPair) failRestyledText(result *record.Result, masks []baseline.Mask) error {
	for _, mask := range masks {
		box := mask.Box.Rect(result.Baseline.Size())
		if !mask.Element.IsTextOnly || !p.diff.IsRestyled(mask.Element.Selector, box) {
			continue
		}
		images, err := p.decodeImages()
		if err != nil {
			return err
		}
		element, _ := p.diff.FindBySelector(mask.Element.Selector) // IsRestyled has found it
		rect := mask.Element.SelectRect(element.After)
		isUnchanged := rect.Size() == box.Size() && images.ReadStates(mask.Box, result.Result) == (baseline.PixelStates{})
		if !rect.Empty() && !isUnchanged {
			result.FailWithRegion(record.NewSnapshotRegion(compare.BoxFromRect(rect), mask.Element.Selector))
		}
	}
	return nil
}
