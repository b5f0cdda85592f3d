package git

import (
	"maps"
	"os"
	"slices"
)

// addSubmodules adds the differences inside each submodule that repo has now or had at since.
func (c differenceCollector) addSubmodules(repo Repo, since Revision, mount string, changes []rawChange) error {
	oldCommits, err := repo.submodules().listSubmodules(since)
	if err != nil {
		return err
	}
	newCommits, err := repo.submodules().listSubmodules(indexRevision)
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(newCommits)) {
		isMoved := oldCommits[path] != newCommits[path]
		submodule, isCheckedOut := repo.submodules().openSubmodule(path)
		if !isCheckedOut {
			// An empty directory with the same commit on both sides has provably the same images.
			entries, _ := os.ReadDir(submodule.Dir)
			if isMoved || len(entries) > 0 || slices.ContainsFunc(changes, func(change rawChange) bool { return change.path == path }) {
				return &SubmoduleError{Path: mount + path, Problem: SubmoduleNotCheckedOut}
			}
			delete(oldCommits, path)
			continue
		}
		// After a pull or a branch switch the checkout keeps its old images until it is updated.
		if isMoved && !submodule.hasCheckedOut(newCommits[path], oldCommits[path]) {
			return &SubmoduleError{Path: mount + path, Problem: SubmoduleOutOfDate, Commit: newCommits[path]}
		}
		base := oldCommits[path]
		if submodule.hasCommit(base) {
			delete(oldCommits, path)
		} else {
			base = submodule.readEmptyTreeID()
		}
		if err := c.addWorkTree(submodule, base, mount+path+"/"); err != nil {
			return err
		}
	}
	// What remains was removed, renamed or replaced by another repository.
	for _, path := range slices.Sorted(maps.Keys(oldCommits)) {
		// Git leaves the checkout behind when a merge or a branch switch removes a submodule.
		_, hasLeftovers := repo.submodules().openSubmodule(path)
		old := oldSubmodule{parent: repo, parentCommit: since, path: path, commit: oldCommits[path], hasLeftovers: hasLeftovers}
		if err := c.addOldSubmodule(old, mount); err != nil {
			return err
		}
	}
	return nil
}

// oldSubmodule is the commit that parent recorded at path in parentCommit.
type oldSubmodule struct {
	parent       Repo
	parentCommit Revision
	path         string
	commit       Revision
	// hasLeftovers is set if a checkout is still on disk at path.
	hasLeftovers bool
}

// addOldSubmodule adds every file of old as an old side.
func (c differenceCollector) addOldSubmodule(old oldSubmodule, mount string) error {
	repo, found := old.parent.submodules().findSubmoduleWithCommit(old.parentCommit, old.path, old.commit)
	if !found {
		return &SubmoduleError{Path: mount + old.path, Problem: SubmoduleLacksCommit, Commit: old.commit}
	}
	entries, err := repo.listTree(old.commit, "-r")
	if err != nil {
		return err
	}
	mount += old.path + "/"
	origin := &blobOrigin{repo: repo, commit: old.commit}
	var blobs []*Blob
	for _, entry := range entries {
		if entry.mode == submoduleMode {
			nested := oldSubmodule{parent: repo, parentCommit: old.commit, path: entry.path, commit: Revision(entry.id), hasLeftovers: old.hasLeftovers}
			if err := c.addOldSubmodule(nested, mount); err != nil {
				return err
			}
			continue
		}
		isListedAsCurrent := c.byPath[mount+entry.path] != nil
		if difference := c.addPath(mount + entry.path); difference != nil && isRegularFile(entry.mode) {
			difference.Old = origin.newBlob(entry.id, entry.path)
			// A file that only a leftover checkout has is not part of the working tree.
			difference.UsesWorkTree = difference.UsesWorkTree && (isListedAsCurrent || !old.hasLeftovers)
			blobs = append(blobs, &difference.Old)
		}
	}
	return repo.markFilteredBlobs(blobs)
}
