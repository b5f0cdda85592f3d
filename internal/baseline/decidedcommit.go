package baseline

import (
	"cmp"
	"maps"
	"slices"

	"redline/internal/git"
	"redline/internal/record"
)

// NewPendingCommit returns the commit that holds the net effect of steps, which are in the order of their application.
func (s *Set) NewPendingCommit(steps []record.Step, branch string) PendingCommit {
	changesByPath := map[string]record.FileChange{}
	for _, step := range steps {
		for _, change := range step.Changes {
			if earlier, found := changesByPath[change.Path]; found {
				change.Before = earlier.Before
			}
			changesByPath[change.Path] = change
		}
	}
	pending := PendingCommit{Branch: branch}
	for _, path := range slices.Sorted(maps.Keys(changesByPath)) {
		file := PendingFile{Change: git.Change{Path: path, Kind: git.Modified}}
		file.File, file.Shot = s.ClassifyFile(path)
		if change := changesByPath[path]; change.Before.IsAbsent() {
			file.Kind = git.Added
		} else if change.After.IsAbsent() {
			file.Kind = git.Deleted
		}
		if file.File != "" {
			pending.Changes = append(pending.Changes, file)
		}
	}
	slices.SortStableFunc(pending.Changes, func(a, b PendingFile) int { return cmp.Compare(a.File, b.File) })
	pending.Message = proposeCommitMessage(pending)
	return pending
}
