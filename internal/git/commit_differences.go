package git

import (
	"cmp"
	"slices"
)

// diffTreeCommand prints the records that parseRawChanges reads.
var diffTreeCommand = []string{"diff-tree", "-r", "--raw", "--no-abbrev", "-z", "--no-renames", "--relative", "--ignore-submodules=none"}

// ListCommitDifferences lists, sorted, the paths under r.Dir that include accepts and that differ
// between two commits. It reads only git's objects, so nothing in either commit can configure it.
func (r Repo) ListCommitDifferences(base, head Revision, include func(path string) bool) ([]Difference, error) {
	collector := newDifferenceCollector(include)
	repo := r.withDownloads()
	if repo.Remotes().isPartialClone() {
		// This downloads the changed files in one request. Reading them would make one each, and reports any failure.
		_, _ = repo.runCommand("", "diff-tree", "-r", "--shortstat", "--no-renames", "--relative", string(base), string(head), "--")
	}
	err := collector.addCommits(&blobOrigin{repo: repo, commit: base}, &blobOrigin{repo: repo, commit: head}, "")
	return collector.listSorted(), err
}

// addCommits adds the differences between two commits of one repository.
func (c differenceCollector) addCommits(base, head *blobOrigin, mount string) error {
	records, err := head.repo.readRecords(slices.Concat(diffTreeCommand, []string{string(base.commit), string(head.commit), "--"})...)
	if err != nil {
		return err
	}
	for _, change := range parseRawChanges(records) {
		if change.oldMode == submoduleMode || change.newMode == submoduleMode {
			if err := c.addSubmoduleCommits(base, head, change, mount); err != nil {
				return err
			}
		}
		difference := c.addPath(mount + change.path)
		if difference != nil && isRegularFile(change.oldMode) {
			difference.Old = base.newBlob(change.oldID, change.path)
		}
		if difference != nil && isRegularFile(change.newMode) {
			difference.New = head.newBlob(change.newID, change.path)
		}
	}
	return nil
}

// addSubmoduleCommits adds the differences inside a submodule that change adds, moves or removes. If this
// clone lacks one of its commits, the submodule itself becomes a difference with an error.
func (c differenceCollector) addSubmoduleCommits(base, head *blobOrigin, change rawChange, mount string) error {
	var oldCommit, newCommit Revision
	parent := base
	if change.oldMode == submoduleMode {
		oldCommit = Revision(change.oldID)
	}
	if change.newMode == submoduleMode {
		newCommit = Revision(change.newID)
		parent = head
	}
	path := mount + change.path
	missingCommit := cmp.Or(newCommit, oldCommit)
	submodule, found := parent.repo.submodules().findSubmoduleWithCommit(parent.commit, change.path, missingCommit)
	if found && oldCommit != "" && !submodule.hasCommit(oldCommit) {
		missingCommit = oldCommit
		found = false
	}
	if !found {
		c.byPath[path] = &Difference{Path: path, Err: &SubmoduleError{Path: path, Problem: SubmoduleNotFetched, Commit: missingCommit}}
		return nil
	}
	emptyTree := submodule.readEmptyTreeID()
	oldSide := &blobOrigin{repo: submodule, commit: cmp.Or(oldCommit, emptyTree)}
	newSide := &blobOrigin{repo: submodule, commit: cmp.Or(newCommit, emptyTree)}
	return c.addCommits(oldSide, newSide, path+"/")
}
