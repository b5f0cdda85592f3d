package baseline

import (
	"fmt"

	"redline/internal/config"
	"redline/internal/record"
)

// PlanReplacement returns the step that makes image a shot's baseline, keeping the masks of
// state.Seal. With a nil approval, the baseline is sealed as unreviewed.
func (s *Set) PlanReplacement(state State, image record.Image, approval *record.Approval) (record.Step, error) {
	pixels, err := s.Snapshot.Images.HashPixels(image)
	if err != nil {
		return record.Step{}, err
	}
	seal := state.Seal.WithoutImage().WithoutRejection(pixels)
	if state.Sealless {
		return state.PlanRewrite(image, seal), nil
	}
	seal.Hash = image.Hash
	seal.Pixels = pixels
	seal.Approval = approval
	if state.Settings.Pin == config.PinHead {
		digests, err := s.upcomingSources()
		if err != nil {
			return record.Step{}, fmt.Errorf("pin: head needs git: %w", err)
		}
		for _, digest := range digests {
			seal.Sources = append(seal.Sources, string(digest))
		}
	}
	return state.PlanRewrite(image, seal), nil
}
