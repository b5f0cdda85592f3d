package git

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"redline/compare/decode"
)

// CommitCopy is some files of a commit in a temporary repository, which borrows the objects of the
// original. Unlike a checkout, making one runs no hook or filter, and writes no symbolic link.
type CommitCopy struct {
	// Dir corresponds to the original's Dir.
	Dir string

	// origin uses the copy's index.
	origin Repo
	commit Revision
	top    string
}

// CopyCommit writes the files under r.Dir in commit that include accepts. The caller must call Remove.
func (r Repo) CopyCommit(commit Revision, include func(path string) bool) (*CommitCopy, error) {
	top, err := os.MkdirTemp("", "redline-")
	if err != nil {
		return nil, err
	}
	origin := r.withDownloads().WithSettings(withoutHooks, Setting{"core.sparseCheckout", "false"}, Setting{"core.splitIndex", "false"})
	origin.indexFile = filepath.Join(top, ".git", "index")
	copied := &CommitCopy{Dir: filepath.Join(top, r.ReadPrefix()), origin: origin, commit: commit, top: top}
	err = copied.initRepository()
	if err == nil {
		err = copied.writeFiles(r, include)
	}
	if err != nil {
		copied.Remove()
		return nil, err
	}
	return copied, nil
}

// Remove deletes the copy. A commit that was made from it stays.
func (c *CommitCopy) Remove() { _ = os.RemoveAll(c.top) } // the system clears its temporary directory

// initRepository leaves a repository whose status is clean, although it has none of its files.
func (c *CommitCopy) initRepository() error {
	repo := Open(c.origin.ctx, c.top).WithSettings(withoutHooks)
	objectFormat := c.origin.readLine("rev-parse", "--show-object-format")
	if _, err := repo.runCommand("", "init", "--quiet", "--template=", "--object-format="+objectFormat); err != nil {
		return err
	}
	objectsDirectory := filepath.ToSlash(filepath.Join(c.origin.findCommonDirectory(), "objects"))
	alternatesErr := os.WriteFile(filepath.Join(c.top, ".git", "objects", "info", "alternates"), []byte(objectsDirectory+"\n"), 0o666)
	headErr := os.WriteFile(filepath.Join(c.top, ".git", "HEAD"), []byte(c.commit+"\n"), 0o666)
	_, nameErr := repo.runCommand("", "config", "user.name", c.origin.ReadUserName())
	// read-tree also refuses a tree with a path such as .git/config.
	_, indexErr := c.origin.runCommand("", "read-tree", string(c.commit))
	paths, listErr := repo.runCommand("", "ls-files", "-z")
	if err := cmp.Or(alternatesErr, headErr, nameErr, indexErr, listErr, os.MkdirAll(c.Dir, 0o777)); err != nil {
		return err
	}
	_, err := repo.runCommand(string(paths), "update-index", "--assume-unchanged", "-z", "--stdin")
	return err
}

func (c *CommitCopy) writeFiles(source Repo, include func(path string) bool) error {
	blobs, err := source.ListTreeFiles(c.commit, include)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(c.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	reader := NewBlobReader()
	defer reader.Close()
	reader.DownloadLFSObjects(slices.Collect(maps.Values(blobs)), "")
	for file, blob := range blobs {
		data, err := reader.ReadBlob(blob, decode.MaxBytes)
		if errors.Is(err, decode.ErrTooLarge) {
			continue // no comparison could read it
		}
		if err == nil {
			err = cmp.Or(root.MkdirAll(path.Dir(file), 0o777), root.WriteFile(file, data, 0o666))
		}
		if err != nil {
			return fmt.Errorf("%s in commit %.7s: %w", file, c.commit, err)
		}
	}
	return nil
}

// DetachedCommit is a commit that no branch has yet.
type DetachedCommit struct {
	ID Revision
	// lfsObjectIDs must be uploaded with it.
	lfsObjectIDs []string
}

// CommitChanges records changes to the copy's files as a child of its commit, in the original repository.
// It leaves that repository's working tree, index and refs as they are.
func (c *CommitCopy) CommitChanges(message string, changes []Change) (DetachedCommit, error) {
	var commit DetachedCommit
	var entries strings.Builder
	prefix := c.origin.ReadPrefix()
	isInLFS, err := c.findLFSFiles(changes)
	if err != nil {
		return commit, err
	}
	for _, change := range changes {
		if change.Kind == Deleted {
			fmt.Fprintf(&entries, "0 %s\t%s\x00", strings.Repeat("0", len(c.commit)), prefix+change.Path)
			continue
		}
		blobID, lfsObjectID, err := c.storeFile(change.Path, isInLFS[change.Path])
		if err != nil {
			return commit, fmt.Errorf("%s: %w", change.Path, err)
		}
		if lfsObjectID != "" {
			commit.lfsObjectIDs = append(commit.lfsObjectIDs, lfsObjectID)
		}
		fmt.Fprintf(&entries, "100644 %s\t%s\x00", blobID, prefix+change.Path)
	}
	commit.ID, err = c.commitIndex(entries.String(), message)
	return commit, err
}

// findLFSFiles reads the commit's own attributes.
func (c *CommitCopy) findLFSFiles(changes []Change) (map[string]bool, error) {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	filters, err := Open(c.origin.ctx, c.Dir).readFilterAttributes(paths, "--cached")
	isInLFS := map[string]bool{}
	for i, filter := range filters {
		isInLFS[paths[i]] = filter == "lfs"
	}
	return isInLFS, err
}

// storeFile writes a file of the copy into the original's objects or, with isInLFS, its pointer.
func (c *CommitCopy) storeFile(file string, isInLFS bool) (blobID, lfsObjectID string, err error) {
	data, err := os.ReadFile(filepath.Join(c.Dir, file))
	if err == nil && isInLFS {
		lfsObjectID = fmt.Sprintf("%x", sha256.Sum256(data))
		data, err = c.origin.lfs().newDownloader().runCommand(string(data), "lfs", "clean")
	}
	if err != nil {
		return "", "", err
	}
	output, err := c.origin.runCommand(string(data), "hash-object", "-w", "--no-filters", "--stdin")
	return strings.TrimSpace(string(output)), lfsObjectID, err
}

// commitIndex applies entries, in the format of `update-index --index-info`, and commits the result.
func (c *CommitCopy) commitIndex(entries, message string) (Revision, error) {
	if _, err := c.origin.runCommand(entries, "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	// A partial clone lacks most of the unchanged files.
	tree, err := c.origin.runCommand("", "write-tree", "--missing-ok")
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "-p", string(c.commit)}
	if c.origin.readLine("config", "--type=bool", "commit.gpgSign") == "true" {
		args = append(args, "-S") // commit-tree ignores that setting
	}
	commit, err := c.origin.runCommand(message+"\n", append(args, strings.TrimSpace(string(tree)))...)
	return Revision(strings.TrimSpace(string(commit))), err
}
