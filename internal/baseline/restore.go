package baseline

import (
	"slices"

	"redline/internal/record"
	"redline/store"
)

// RestoreMasks returns the shot's seal with the masks that apply once version is its baseline again:
// the current ones, and those that a reset or a removal deleted.
func (s *Set) RestoreMasks(state State, version record.Image) (Seal, error) {
	seal := s.TransferSealMasks(state.Shot, state.Seal, state.Image, version)
	removedSeal, removedImage, err := s.findRemovedSeal(state, version.Hash)
	if err != nil || removedImage.Hash == "" || !removedSeal.HasIntactMasks() {
		return seal, err
	}
	removedSeal = s.TransferSealMasks(state.Shot, removedSeal, removedImage, version)
	masks := seal.OwnMasks()
	for _, mask := range removedSeal.OwnMasks() {
		if !slices.ContainsFunc(masks, mask.Equal) {
			masks = append(masks, mask)
		}
	}
	seal.SharedMasks = removedSeal.SharedMasks
	return seal.WithOwnMasks(masks), nil
}

// findRemovedSeal returns the seal that a reset or a removal deleted, and its image. If the shot has
// a baseline again, only the seal of version counts.
func (s *Set) findRemovedSeal(state State, version record.Hash) (Seal, record.Image, error) {
	var removal record.Step
	if err := s.Snapshot.Store.View(func(tx *store.Tx) { removal = findRemovalStep(tx, state, version) }); err != nil {
		return Seal{}, record.Image{}, err
	}
	sealPath := SealPath(state.Shot)
	if removal.Before.Hash != "" || state.Exists() {
		seal, _ := ParseSeal(removal.FindChange(sealPath).Before.Text)
		return seal, removal.Before, nil
	}

	// The baseline was removed on another machine.
	commits, _ := s.Snapshot.Git.FileHistory().ListFileCommits(sealPath)
	if len(commits) == 0 {
		return Seal{}, record.Image{}, nil
	}
	text, _ := s.Snapshot.Git.FileHistory().ReadFileAt(commits[0].Commit, commits[0].Path)
	seal, _ := ParseSeal(text)
	image, err := s.findSealedImage(state, seal)
	return seal, image, err
}

func findRemovalStep(tx *store.Tx, state State, version record.Hash) record.Step {
	for _, decision := range tx.ListDecisions(0) {
		if decision.Action == record.ActionUndo || !slices.Contains(decision.Shots, state.Shot) {
			continue
		}
		for _, step := range tx.ListSteps(decision.ID) {
			isRemoval := step.Shot == state.Shot && step.Before.Hash != "" && step.After.Hash == ""
			if isRemoval && (!state.Exists() || step.Before.Hash == version) {
				return step
			}
		}
	}
	return record.Step{}
}
