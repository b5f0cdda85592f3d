package baseline

import (
	"image"

	"redline/compare"
	"redline/internal/record"
	"redline/internal/shot"
)

// followMask returns the mask that covers the same content in a result's capture. It reports false
// if the capture no longer has that content.
func followMask(mask compare.Mask, result record.Result) (compare.Mask, bool) {
	box := mask.Rect(result.Baseline.Size())
	if box.Empty() {
		return mask, true // it covers nothing in this baseline, so there is nothing to follow
	}
	settings := result.EffectiveSettings()
	if settings.Fit || settings.Size == compare.SizeScale {
		box = compare.ScaleRect(box, result.Baseline.Size(), result.Capture.Size())
	} else if result.Columns != nil {
		box = result.Columns.FollowBox(box)
	}
	box = box.Intersect(image.Rectangle{Max: result.Capture.Size()})
	if box.Empty() {
		return compare.Mask{}, false
	}
	return mask.WithRect(box, result.Capture.Size()), true
}

// FollowMasks moves masks to where a result's capture has the content that they cover, and drops
// those whose content is gone.
func FollowMasks(masks []compare.Mask, result record.Result) []compare.Mask {
	var followed []compare.Mask
	for _, mask := range masks {
		if moved, hasContent := followMask(mask, result); hasContent {
			followed = append(followed, moved)
		}
	}
	return followed
}

// FollowSealMasks returns a seal whose own and shared masks cover the same content in a result's capture.
func (s *Set) FollowSealMasks(seal Seal, result record.Result) Seal {
	settings, _ := s.Snapshot.Config.ResolveSettings(result.Shot) // loading the baseline has validated the settings
	var overrides []MaskOverride
	for _, declared := range settings.Ignore {
		mask, applies := seal.ResolveSharedMask(declared)
		if applies {
			mask, applies = followMask(mask, result)
		}
		if !applies {
			overrides = append(overrides, MaskOverride{Declared: declared})
		} else if mask != declared {
			overrides = append(overrides, MaskOverride{Declared: declared, Box: &mask})
		}
	}
	var ownMasks []Mask
	for _, mask := range seal.OwnMasks() {
		if followed, hasContent := s.followOwnMask(mask, result); hasContent {
			ownMasks = append(ownMasks, followed)
		}
	}
	seal.SharedMasks = overrides
	return seal.WithOwnMasks(ownMasks)
}

// TransferSealMasks is FollowSealMasks for two stored images that have not been compared.
func (s *Set) TransferSealMasks(name shot.Name, seal Seal, from, to record.Image) Seal {
	if from.Width == 0 || len(seal.OwnMasks())+len(s.Snapshot.Config.Masks) == 0 {
		return seal
	}
	result := record.Result{Shot: name, Baseline: from, Capture: to}
	result.Result, _ = s.Snapshot.Images.CompareImages(from, to, compare.DefaultSettings()) // without an alignment the boxes stay
	return s.FollowSealMasks(seal, result)
}

// ListMaskEffects names the shots on which some steps moved a shared mask, and those on which they dropped any mask.
func ListMaskEffects(steps []record.Step) (moved, dropped []shot.Name) {
	for _, step := range steps {
		if step.Before.Hash == "" || step.After.Hash == "" {
			continue
		}
		change := step.FindChange(SealPath(step.Shot))
		before, _ := ParseSeal(change.Before.Text)
		after, _ := ParseSeal(change.After.Text)
		hasMoved := false
		hasDropped := len(after.OwnMasks()) < len(before.OwnMasks())
		for _, override := range after.SharedMasks {
			previousBox, didApply := before.ResolveSharedMask(override.Declared)
			hasDropped = hasDropped || didApply && override.Box == nil
			hasMoved = hasMoved || override.Box != nil && *override.Box != previousBox
		}
		if hasMoved {
			moved = append(moved, step.Shot)
		}
		if hasDropped {
			dropped = append(dropped, step.Shot)
		}
	}
	return moved, dropped
}
