package git

import (
	"maps"
	"slices"
	"strings"
)

// Difference is a path at which the working tree, or a later commit, may differ from a commit.
type Difference struct {
	Path string
	// Old is zero if the commit has no regular file at Path.
	Old Blob
	// New is the file in the later commit or, if a sparse checkout omits it, in the index. It is zero otherwise.
	New Blob
	// UsesWorkTree is set if the newer side is the file on disk, if there is one.
	UsesWorkTree bool
	// Err is set if Path is a submodule that cannot be compared.
	Err error
}

// ListDifferences lists, sorted, the paths under r.Dir that include accepts and that have changed since a
// commit. It covers submodules at any depth, and untracked files unless git ignores them.
func (r Repo) ListDifferences(since Revision, include func(path string) bool) ([]Difference, error) {
	collector := newDifferenceCollector(include)
	collector.usesWorkTree = true
	err := collector.addWorkTree(r.withDownloads(), since, "")
	return collector.listSorted(), err
}

// differenceCollector merges the differences of a repository and its submodules. A path's two sides
// come from different repositories when a directory has become a submodule, or the reverse. In its
// methods, mount is the path of repo.Dir in the result: "" or a prefix that ends with a slash.
type differenceCollector struct {
	include      func(path string) bool
	byPath       map[string]*Difference
	usesWorkTree bool
}

func newDifferenceCollector(include func(path string) bool) differenceCollector {
	return differenceCollector{include: include, byPath: map[string]*Difference{}}
}

func (c differenceCollector) listSorted() []Difference {
	differences := make([]Difference, 0, len(c.byPath))
	for _, path := range slices.Sorted(maps.Keys(c.byPath)) {
		differences = append(differences, *c.byPath[path])
	}
	return differences
}

// addPath returns the entry for path, or nil if path is not included.
func (c differenceCollector) addPath(path string) *Difference {
	if c.byPath[path] == nil && c.include(path) {
		c.byPath[path] = &Difference{Path: path, UsesWorkTree: c.usesWorkTree}
	}
	return c.byPath[path]
}

// addWorkTree adds the differences between repo's working tree and the commit or tree since.
func (c differenceCollector) addWorkTree(repo Repo, since Revision, mount string) error {
	changes, err := repo.readRawDiff(since)
	if err != nil {
		return err
	}
	untracked, err := repo.readRecords("ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return err
	}
	for _, path := range untracked {
		c.addPath(mount + path)
	}
	base, index := &blobOrigin{repo: repo, commit: since}, &blobOrigin{repo: repo, commit: indexRevision}
	var blobs []*Blob
	for _, change := range changes {
		difference := c.addPath(mount + change.path)
		if difference == nil {
			continue
		}
		if isRegularFile(change.oldMode) {
			difference.Old = base.newBlob(change.oldID, change.path)
			blobs = append(blobs, &difference.Old)
		}
		if isRegularFile(change.newMode) && strings.Trim(change.newID, "0") != "" && !repo.hasFile(change.path) {
			difference.New = index.newBlob(change.newID, change.path)
			difference.UsesWorkTree = false
			blobs = append(blobs, &difference.New)
		}
	}
	if err := repo.markFilteredBlobs(blobs); err != nil {
		return err
	}
	return c.addSubmodules(repo, since, mount, changes)
}

// rawChange is one entry of `git diff --raw`. newID is all zeros if the file differs from the index.
type rawChange struct {
	path             string
	oldMode, newMode string
	oldID, newID     string
}

func isRegularFile(mode string) bool { return strings.HasPrefix(mode, "100") }

func (r Repo) readRawDiff(since Revision) ([]rawChange, error) {
	// Git's rename detection sees no untracked file, and finds any two LFS pointers similar.
	records, err := r.readRecords("diff", "--raw", "--no-abbrev", "-z", "--no-renames", "--relative",
		"--no-ext-diff", "--ignore-submodules=dirty", string(since), "--")
	return parseRawChanges(records), err
}

// parseRawChanges reads two records for each change: ":OLDMODE NEWMODE OLDID NEWID STATUS", and its path.
func parseRawChanges(records []string) []rawChange {
	var changes []rawChange
	for pair := range slices.Chunk(records, 2) {
		fields := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		changes = append(changes, rawChange{path: pair[1], oldMode: fields[0], newMode: fields[1], oldID: fields[2], newID: fields[3]})
	}
	return changes
}
