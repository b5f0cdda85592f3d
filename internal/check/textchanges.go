package check

import (
	"image"
	"slices"

	"redline/capture/dom"
	"redline/compare"
	"redline/internal/baseline"
	"redline/internal/record"
	"redline/internal/redact"
)

// applyTextChanges names the text that changed and, at default settings, gives each such change a content region.
func (p snapshotPair) applyTextChanges(result *record.Result, ignoredChanges []baseline.IgnoredChange) error {
	isStrict := isStrictAboutText(result.EffectiveSettings())
	isMasked := newTextMaskTest(*result, ignoredChanges)
	if result.Status != compare.Changed {
		// Text may cross an edge or a limit without changing.
		trustsOneSide := len(result.Moves) == 0 && !p.before.Truncated && !p.after.Truncated
		changes := slices.DeleteFunc(dom.FindTextChanges(p.before, p.after, result.Columns), func(change dom.TextChange) bool {
			return !isStrict || isMasked(change) || !trustsOneSide && (change.Before == "" || change.After == "")
		})
		return p.failChangedText(result, changes)
	}
	// An edit that the pixels attribute to a style or to noise would be approved with another cause.
	var hidden []dom.TextChange
	for _, change := range slices.DeleteFunc(p.diff.FindTextChanges(result.Columns), isMasked) {
		isEdit := func(region compare.Region) bool {
			return region.Aspect() == compare.AspectContent && region.Rect().Overlaps(change.CaptureRect)
		}
		if slices.ContainsFunc(result.Regions, isEdit) {
			result.AddTextChange(newTextChange(change))
		} else if isStrict {
			hidden = append(hidden, change)
		}
	}
	return p.failChangedText(result, hidden)
}

// isStrictAboutText is false if the user has chosen a pixel test or a budget of their own.
func isStrictAboutText(settings compare.Settings) bool {
	return settings.Mode == compare.ModeAuto && settings.FailPct == nil && settings.WarnPct == nil && settings.MaxRegions == nil
}

// newTextMaskTest returns a function that reports whether an ignore region covers any of a change, which
// leaves that text to the pixel comparison.
func newTextMaskTest(result record.Result, ignoredChanges []baseline.IgnoredChange) func(dom.TextChange) bool {
	masks := redact.FindInBaseline(result).Rects
	for _, ignored := range ignoredChanges {
		masks = append(masks, ignored.Box.Rect(result.Baseline.Size()))
	}
	return func(change dom.TextChange) bool {
		// A mask on a neighbouring line reaches into the space around the glyphs.
		margin := image.Pt(0, change.BaselineRect.Dy()/4)
		glyphs := image.Rectangle{Min: change.BaselineRect.Min.Add(margin), Max: change.BaselineRect.Max.Sub(margin)}
		return slices.ContainsFunc(masks, glyphs.Overlaps)
	}
}

// failChangedText gives result a region for each of changes whose pixels differ, however slightly.
func (p snapshotPair) failChangedText(result *record.Result, changes []dom.TextChange) error {
	if len(changes) == 0 {
		return nil
	}
	pair, err := p.decodeImages()
	if err != nil {
		return err
	}
	for _, change := range changes {
		if pair.ReadStates(compare.MaskFromRect(change.BaselineRect), result.Result) == (baseline.PixelStates{}) {
			continue
		}
		textChange := newTextChange(change)
		result.AddTextChange(textChange)
		result.FailWithRegion(textChange.NewRegion())
	}
	return nil
}

func newTextChange(change dom.TextChange) record.TextChange {
	return record.TextChange{Box: compare.BoxFromRect(change.CaptureRect), Selector: change.Selector, Before: change.Before, After: change.After}
}
