package git

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// ExclusionReason is why a commit cannot record a file.
type ExclusionReason int

// The reasons.
const (
	ExcludedByIgnoreRule ExclusionReason = iota
	ExcludedByIndexFlag
	ExcludedBySubmodule
)

// Exclusion is a file whose current state a commit in this repository cannot record.
type Exclusion struct {
	Path   string
	Reason ExclusionReason
	// Submodule is the path of the submodule or nested repository, for ExcludedBySubmodule.
	Submodule string
}

// String gives the cause and the remedy.
func (e Exclusion) String() string {
	switch e.Reason {
	case ExcludedBySubmodule:
		return fmt.Sprintf("%s is in the submodule %s; commit it there, then commit the submodule and the seal together in your git client",
			e.Path, e.Submodule)
	case ExcludedByIndexFlag:
		return e.Path + " is marked assume-unchanged or skip-worktree; clear that with `git update-index`"
	default:
		return "git ignores " + e.Path + "; change the rule that `git check-ignore -v` names for it"
	}
}

// FindExclusions returns those of files, which exist, that a commit cannot record. It adds the files
// that have changed or been deleted in a submodule that overlaps any of directories.
func (r Repo) FindExclusions(files, directories []string) ([]Exclusion, error) {
	const untrackedTag, cachedTag, unmergedTag = "?", "H", "M"
	records, err := r.readRecords("ls-files", "-v", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	tags := map[string]string{}
	for _, record := range records {
		tag, path, _ := strings.Cut(record, " ")
		tags[path] = tag
	}
	submoduleFiles, exclusions, err := r.findSubmoduleChanges(slices.Concat(files, directories))
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		switch tag := tags[file]; {
		case submoduleFiles[file], tag == untrackedTag, tag == cachedTag, tag == unmergedTag:
		case tag != "":
			exclusions = append(exclusions, Exclusion{Path: file, Reason: ExcludedByIndexFlag})
		default:
			exclusions = append(exclusions, r.explainUnlisted(file))
		}
	}
	return exclusions, nil
}

// explainUnlisted tells an ignored file from one in another repository.
func (r Repo) explainUnlisted(file string) Exclusion {
	nested, err := filepath.Rel(r.Dir, r.openParentDirectory(file).findWorkTree())
	if err == nil && nested != "." && filepath.IsLocal(nested) {
		return Exclusion{Path: file, Reason: ExcludedBySubmodule, Submodule: filepath.ToSlash(nested)}
	}
	return Exclusion{Path: file, Reason: ExcludedByIgnoreRule}
}

// findSubmoduleChanges compares the submodules that overlap paths with the commits that the next
// commit will record for them. It returns every file of those commits, and the changes.
func (r Repo) findSubmoduleChanges(paths []string) (knownFiles map[string]bool, changes []Exclusion, err error) {
	// Commit leaves a staged submodule out, and CommitMerge takes it.
	recorded := Revision(r.resolveCommit("HEAD"))
	if recorded == "" {
		return nil, nil, nil
	}
	if r.Conflicts().IsMerging() {
		recorded = indexRevision
	}
	commits, err := r.submodules().listSubmodules(recorded)
	if err != nil {
		return nil, nil, err
	}
	knownFiles = map[string]bool{}
	for _, mount := range slices.Sorted(maps.Keys(commits)) {
		overlaps := func(path string) bool { return isWithin(path, mount) || isWithin(mount, path) }
		submodule, isCheckedOut := r.submodules().openSubmodule(mount)
		if !isCheckedOut || !slices.ContainsFunc(paths, overlaps) || !submodule.hasCommit(commits[mount]) {
			continue
		}
		entries, err := submodule.listTree(commits[mount], "-r")
		if err != nil {
			return nil, nil, err
		}
		for _, entry := range entries {
			knownFiles[mount+"/"+entry.path] = true
		}
		rawChanges, err := submodule.readRawDiff(commits[mount])
		if err != nil {
			return nil, nil, err
		}
		for _, change := range rawChanges {
			knownFiles[mount+"/"+change.path] = true
			changes = append(changes, Exclusion{Path: mount + "/" + change.path, Reason: ExcludedBySubmodule, Submodule: mount})
		}
	}
	return knownFiles, changes, nil
}
