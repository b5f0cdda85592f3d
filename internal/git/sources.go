package git

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Digest identifies the content of a repository's files, whatever commits led to it.
type Digest string

// tree maps paths from the top of the repository to their object ids.
type tree map[string]string

func (t tree) computeDigest(skip func(path string) bool) Digest {
	sum := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(t)) {
		if !skip(path) {
			sum.Write([]byte(t[path] + " " + path + "\x00"))
		}
	}
	return Digest(fmt.Sprintf("%x", sum.Sum(nil)[:16]))
}

func (r Repo) readHeadTree() (tree, error) {
	if commit, _ := r.ReadHead(); commit == "" && r.Exists() {
		return tree{}, nil
	}
	entries, err := r.listTree("HEAD", "-r", "--full-tree")
	files := tree{}
	for _, entry := range entries {
		files[entry.path] = entry.id
	}
	return files, err
}

// newExclusionFilter returns a predicate that accepts paths, from the top of the repository, within any of except.
func (r Repo) newExclusionFilter(except []string) func(string) bool {
	prefix := r.ReadPrefix()
	return func(path string) bool {
		return slices.ContainsFunc(except, func(other string) bool { return isWithin(path, prefix+other) })
	}
}

// HashHeadTree returns the digest of the last commit, without the paths in except.
func (r Repo) HashHeadTree(except []string) (Digest, error) {
	files, err := r.readHeadTree()
	return files.computeDigest(r.newExclusionFilter(except)), err
}

// HashWorkingTrees returns the digests that the repository may have after the next commit: with
// the edits to tracked files, and with the untracked files too.
func (r Repo) HashWorkingTrees(except []string) ([]Digest, error) {
	files, err := r.readHeadTree()
	if err != nil {
		return nil, err
	}
	skip := r.newExclusionFilter(except)
	top := Open(r.ctx, r.readLine("rev-parse", "--show-toplevel"))
	var digests []Digest
	for _, untrackedMode := range []string{"no", "all"} {
		records, err := top.readStatus(untrackedMode)
		if err != nil {
			return nil, err
		}
		var present []string
		for _, record := range records {
			path := record[3:]
			if info, err := os.Lstat(filepath.Join(top.Dir, path)); err != nil {
				delete(files, path)
			} else if info.Mode().IsRegular() && !skip(path) && !strings.Contains(path, "\n") {
				present = append(present, path)
			}
		}
		ids, err := top.runCommand(strings.Join(present, "\n"), "hash-object", "--stdin-paths")
		if err != nil {
			return nil, err
		}
		for i, id := range strings.Fields(string(ids)) {
			files[present[i]] = id
		}
		digests = append(digests, files.computeDigest(skip))
	}
	return slices.Compact(digests), nil
}
