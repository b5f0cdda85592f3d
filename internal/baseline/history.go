package baseline

import (
	"cmp"
	"slices"
	"time"

	"redline/compare/decode"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// maxHistoryCommits limits how many commits are read for one baseline.
const maxHistoryCommits = 50

// Version is one image in a baseline's history.
type Version struct {
	// Number counts from 1, the oldest.
	Number int `json:"number"`
	record.BaselineVersion
	// Commit is the commit that added the image, if it has been committed.
	Commit  string `json:"commit,omitempty"`
	Current bool   `json:"current"`
}

// History lists a baseline's versions, newest first.
type History []Version

// FindVersion returns the newest version with a hash. Its Number is 0 if there is none.
func (h History) FindVersion(hash record.Hash) Version {
	index := slices.IndexFunc(h, func(version Version) bool { return version.Hash == hash })
	if index < 0 {
		return Version{}
	}
	return h[index]
}

// LoadHistory returns a baseline's versions from this machine's decisions and from git.
func (s *Set) LoadHistory(state State) (History, error) {
	if err := s.Snapshot.Writes.FlushWrites(); err != nil {
		return nil, err
	}
	var local []record.BaselineVersion
	if err := s.Snapshot.Store.View(func(tx *store.Tx) { local = tx.ListVersions(state.Shot) }); err != nil {
		return nil, err
	}
	local = slices.DeleteFunc(local, func(version record.BaselineVersion) bool { return version.Width == 0 })
	path := state.FindTargetPath(cmp.Or(state.Path, ".png"))
	if !state.Exists() && len(local) > 0 {
		path = local[len(local)-1].Path
	}

	history := mergeVersions(local, s.LoadCommittedVersions(state.Shot, path))
	for i := range history {
		history[i].Number = len(history) - i
	}
	if index := slices.IndexFunc(history, func(version Version) bool { return version.Hash == state.Hash }); index >= 0 {
		history[index].Current = true
	}
	return history, nil
}

// mergeVersions lists each committed version once, with the local decision that made it if there is one.
func mergeVersions(local []record.BaselineVersion, committed []Version) History {
	var history, fromOtherMachines History
	for _, version := range slices.Backward(local) {
		if version.Action != record.ActionFound {
			history = append(history, Version{BaselineVersion: version})
		}
	}
	for _, version := range committed {
		if decided := findDecidedVersion(history, version); decided != nil {
			decided.Commit = version.Commit
		} else {
			fromOtherMachines = append(fromOtherMachines, version)
		}
	}
	history = append(history, fromOtherMachines...)
	// Each branch switch finds the same images again, so only the first discovery is listed.
	for _, version := range slices.Backward(local) {
		isListed := slices.ContainsFunc(history, func(listed Version) bool {
			return listed.Hash == version.Hash && !listed.At.After(version.At)
		})
		if !isListed {
			history = append(history, Version{BaselineVersion: version})
		}
	}
	slices.SortStableFunc(history, func(a, b Version) int {
		return b.At.Truncate(time.Second).Compare(a.At.Truncate(time.Second))
	})
	return slices.CompactFunc(history, func(a, b Version) bool { return a.Hash == b.Hash })
}

// findDecidedVersion returns the local version that a committed one came from. If several have its
// image, as after a restore, that is the nearest in time.
func findDecidedVersion(decided []Version, committed Version) *Version {
	var nearest *Version
	for i := range decided {
		version := &decided[i]
		if version.Hash != committed.Hash || version.Commit != "" {
			continue
		}
		if nearest == nil || version.At.Sub(committed.At).Abs() <= nearest.At.Sub(committed.At).Abs() {
			nearest = version
		}
	}
	return nearest
}

// LoadCommittedVersions stores and returns git's versions of the baseline at path, newest first. It
// omits those that git cannot produce, such as an LFS object that was never fetched.
func (s *Set) LoadCommittedVersions(name shot.Name, path string) []Version {
	commits, _ := s.Snapshot.Git.FileHistory().ListFileCommits(path)
	var versions []Version
	for _, commit := range commits[:min(len(commits), maxHistoryCommits)] {
		data, _ := s.Snapshot.Git.FileHistory().ReadFileAt(commit.Commit, commit.Path)
		if _, err := decode.VerifySize(data); err != nil {
			continue
		}
		image, err := s.Snapshot.Store.PutVerifiedImage(commit.Path, data)
		if err != nil {
			continue
		}
		version := record.BaselineVersion{
			Image:       image,
			Attribution: record.Attribution{By: commit.Author, At: commit.At},
			Action:      record.ActionFound,
			Note:        commit.Subject,
		}
		sealText, _ := s.Snapshot.Git.FileHistory().ReadFileAt(commit.Commit, SealPath(name))
		if seal, _ := ParseSeal(sealText); seal.Hash == image.Hash && seal.Approval != nil {
			version.Attribution = seal.Approval.Attribution
			version.Action = record.ActionApprove
			version.Note = cmp.Or(seal.Approval.Note, commit.Subject)
		}
		versions = append(versions, Version{BaselineVersion: version, Commit: string(commit.Commit)})
	}
	return versions
}
