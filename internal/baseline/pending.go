package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"redline/internal/config"
	"redline/internal/git"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// PendingFile is a baseline, seal or settings file that differs from the last commit.
type PendingFile struct {
	git.Change
	File FileKind
	// Shot is "" for the settings.
	Shot shot.Name
}

// ExcludedShot is a shot that is withheld from a commit because git cannot record its baseline and its
// seal together. Shot is "" for the settings and the seals of their shared masks.
type ExcludedShot struct {
	Shot  shot.Name
	Cause git.Exclusion
}

// PendingCommit is what a commit would hold.
type PendingCommit struct {
	Changes []PendingFile
	// Withheld names the shots that are left out because they would be stale for everyone.
	Withheld []shot.Name
	// Excluded gives the cause for those that are left out because git cannot record one of their files.
	Excluded []ExcludedShot
	Message  string
	// Branch is "" for a detached HEAD.
	Branch string
	// Merging is set during a merge, which git commits only as a whole.
	Merging bool
}

// IsEmpty reports whether there is nothing to commit.
func (c PendingCommit) IsEmpty() bool { return len(c.Changes) == 0 && !c.Merging }

// LoadPendingCommit returns the baselines, seals and settings that have changed since the last commit.
func (s *Set) LoadPendingCommit() (PendingCommit, error) {
	const remedy = "continue that in your git client, which commits the conflicts that you resolved here"
	repo := s.Snapshot.Git
	if branch, onto := repo.Conflicts().ReadRebaseState(); onto != "" {
		return PendingCommit{}, fmt.Errorf("the branch %s is being rebased; %s", branch, remedy)
	}
	if repo.Conflicts().IsCherryPicking() {
		return PendingCommit{}, errors.New("a cherry-pick is under way; " + remedy)
	}
	files, changedShots, err := s.listChangedFiles()
	if err != nil {
		return PendingCommit{}, err
	}
	pending := PendingCommit{Merging: repo.Conflicts().IsMerging()}
	_, pending.Branch = s.Snapshot.Head()
	if pending.Excluded, err = s.findExcludedShots(files); err != nil {
		return PendingCommit{}, err
	}
	isWithheld, err := s.findStaleShots(changedShots)
	if err != nil {
		return PendingCommit{}, err
	}
	for _, excluded := range pending.Excluded {
		isWithheld[excluded.Shot] = true
	}
	pending.Changes = slices.DeleteFunc(files, func(file PendingFile) bool { return isWithheld[file.Shot] })
	slices.SortStableFunc(pending.Changes, func(a, b PendingFile) int { return cmp.Compare(a.File, b.File) })
	delete(isWithheld, "")
	pending.Withheld = slices.Sorted(maps.Keys(isWithheld))
	pending.Message = proposeCommitMessage(pending)
	return pending, nil
}

// listChangedFiles returns the files to offer, and the shots whose baselines or seals are among them.
func (s *Set) listChangedFiles() ([]PendingFile, map[shot.Name]bool, error) {
	restored := loadRestoredFiles(s.Snapshot.Store)
	paths := []string{s.Snapshot.Config.Baselines, store.SealsDir, config.FileName}
	if len(s.external)+len(restored) > 0 {
		paths = []string{"."}
	}
	changes, err := s.Snapshot.Git.ListChanges(paths...)
	var files []PendingFile
	changedShots := map[shot.Name]bool{}
	for _, change := range changes {
		kind, name := s.ClassifyFile(change.Path)
		content, wasRestored := restored[change.Path]
		if kind != "" {
			files = append(files, PendingFile{Change: change, File: kind, Shot: name})
			changedShots[name] = true
		} else if wasRestored && s.Snapshot.Store.HasContent(change.Path, content) {
			files = append(files, PendingFile{Change: change, File: FileBaseline, Shot: shot.FromPath(change.Path)})
		}
	}
	return files, changedShots, err
}

// findStaleShots returns those of changedShots that a commit would make stale for everyone. In both
// sets, the name "" stands for the settings.
func (s *Set) findStaleShots(changedShots map[shot.Name]bool) (map[shot.Name]bool, error) {
	if changedShots[""] {
		delete(changedShots, "")
		for name := range s.pathsByShot {
			if s.SharedSeals.HasUnsealedEdit(name) {
				changedShots[name] = true
			}
		}
	}
	states, err := s.LoadStates(slices.Sorted(maps.Keys(changedShots)))
	isStale := map[shot.Name]bool{}
	for _, state := range states {
		// Committing is what makes the sources current again.
		if state.Err != nil || state.Staleness != "" && state.Staleness != record.StaleSources {
			isStale[state.Shot] = true
		}
		if state.Staleness == record.StaleSharedMasks {
			isStale[""] = true
		}
	}
	return isStale, err
}

// findExcludedShots returns, in the order of files, the shots that have a file which git cannot record.
func (s *Set) findExcludedShots(files []PendingFile) ([]ExcludedShot, error) {
	if len(files) == 0 {
		return nil, nil
	}
	var paths []string
	for _, file := range files {
		if file.File == FileSettings {
			paths = append(paths, s.SharedSeals.listPaths()...)
			continue
		}
		paths = append(paths, s.pathsByShot[file.Shot]...)
		if sealPath := SealPath(file.Shot); !s.Snapshot.Store.HasContent(sealPath, record.FileContent{}) {
			paths = append(paths, sealPath)
		}
	}
	exclusions, err := s.Snapshot.Git.FindExclusions(paths, []string{s.Snapshot.Config.Baselines, store.Dir})
	causes := map[shot.Name]git.Exclusion{}
	for _, exclusion := range exclusions {
		if kind, name := s.ClassifyFile(exclusion.Path); kind != "" {
			causes[name] = exclusion
		}
	}
	var excluded []ExcludedShot
	for _, file := range files {
		if cause, found := causes[file.Shot]; found {
			excluded = append(excluded, ExcludedShot{Shot: file.Shot, Cause: cause})
			delete(causes, file.Shot)
		}
	}
	return excluded, err
}
