package baseline

import (
	"errors"
	"maps"
	"slices"

	"redline/compare"
	"redline/internal/git"
	"redline/internal/record"
	"redline/internal/shot"
)

// Side is one side of a merge conflict.
type Side string

// The sides.
const (
	Ours   Side = "ours"
	Theirs Side = "theirs"
)

// Candidate is what one side of a conflict has for a shot. An empty Hash means that the side removed it.
type Candidate struct {
	record.Image
	Side Side
	// Branch is the branch that the side comes from, if git knows it.
	Branch string
	Seal   Seal
	// Approval is the seal's, if that seal is for Image.
	Approval *record.Approval
}

// Masks returns the side's own masks.
func (c Candidate) Masks() []compare.Mask { return c.Seal.Masks }

// Label names the side for people.
func (c Candidate) Label() string {
	label := "Ours"
	if c.Side == Theirs {
		label = "Theirs"
	}
	if c.Branch != "" {
		label += " (" + c.Branch + ")"
	}
	return label
}

func (s *Set) findConflicts() map[shot.Name][]string {
	pathsByShot := map[shot.Name][]string{}
	for _, path := range slices.Sorted(maps.Keys(s.Snapshot.Git.Conflicts().ListUnmergedFiles())) {
		if kind, name := s.ClassifyFile(path); kind == FileBaseline || kind == FileSeal {
			pathsByShot[name] = append(pathsByShot[name], path)
		}
	}
	return pathsByShot
}

// LoadCandidate reads one side of a shot's merge conflict from git.
func (s *Set) LoadCandidate(state State, side Side) (Candidate, error) {
	paths := s.Conflicts()[state.Shot]
	if len(paths) == 0 {
		return Candidate{}, errors.New("git has no conflict on it; approve the baseline or restore an earlier version")
	}
	revision := git.Ours
	if side == Theirs {
		revision = git.Theirs
	}
	candidate := Candidate{Side: side, Branch: s.Snapshot.Git.Conflicts().FindConflictBranch(revision), Seal: state.Seal}
	isImageUnmerged := slices.ContainsFunc(paths, shot.IsImage)
	if !isImageUnmerged {
		candidate.Image = state.Image
	}
	for _, path := range paths {
		data, err := s.Snapshot.Git.FileHistory().ReadFileAt(revision, path)
		switch {
		case err != nil:
		case !shot.IsImage(path):
			candidate.Seal, err = ParseSeal(data)
		case data != nil:
			candidate.Image, err = s.Snapshot.Store.PutVerifiedImage(path, data)
		}
		if err != nil {
			return candidate, err
		}
	}
	var err error
	if !isImageUnmerged && candidate.Seal.Hash != "" {
		// If only the other side changed the image, git took that change without a conflict.
		candidate.Image, err = s.findSealedImage(state, candidate.Seal)
	}
	if encoded, err := s.Snapshot.Git.FileHistory().ReadFileAt(revision, DOMSnapshotPath(state.Shot)); err == nil {
		importDOMSnapshot(s.Snapshot, candidate.Image, encoded)
	}
	if candidate.Seal.Hash == candidate.Hash {
		candidate.Approval = candidate.Seal.Approval
	}
	return candidate, err
}

// findSealedImage returns the version of a baseline that has a seal's pixels, or else the current one.
func (s *Set) findSealedImage(state State, seal Seal) (record.Image, error) {
	hasSealedPixels := func(image record.Image) bool {
		pixels, err := s.Snapshot.Images.HashPixels(image)
		return err == nil && pixels == seal.Pixels
	}
	if state.Exists() && hasSealedPixels(state.Image) {
		return state.Image, nil
	}
	history, err := s.LoadHistory(state)
	for _, version := range history {
		if version.Hash != "" && hasSealedPixels(version.Image) {
			return version.Image, nil
		}
	}
	return state.Image, err
}
