package git

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"redline/internal/imagefile"
)

// maxLFSPointerSize is the limit, in bytes, in the Git LFS specification.
const maxLFSPointerSize = 1024

func isLFSPointer(data []byte) bool {
	return len(data) <= maxLFSPointerSize && bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/"))
}

// lfsStore reads the objects behind Git LFS pointers.
type lfsStore struct{ repo Repo }

func (r Repo) lfs() lfsStore { return lfsStore{r} }

// ResolveLFSFile returns the content of the working-tree file at path, given its bytes on disk: the object
// behind an LFS pointer, up to maxSize bytes, and any other data as it is.
func (r Repo) ResolveLFSFile(path string, data []byte, maxSize int64) ([]byte, error) {
	return r.openParentDirectory(path).lfs().resolveLFSPointer(data, maxSize)
}

// resolveLFSPointer downloads the object if necessary. It does not depend on .gitattributes, which a branch may have changed.
func (l lfsStore) resolveLFSPointer(data []byte, maxSize int64) ([]byte, error) {
	if !isLFSPointer(data) {
		return data, nil
	}
	_, fieldValue, _ := strings.Cut(string(data), "\nsize ")
	if size, _ := strconv.ParseInt(strings.TrimSpace(fieldValue), 10, 64); size > maxSize {
		return nil, fmt.Errorf("it is %d MB in Git LFS, and the limit is %d MB", size>>20, maxSize>>20)
	}
	if file, err := l.readLocalLFSObject(data); err == nil {
		return file, nil
	}
	file, err := l.newDownloader().runCommand(string(data), "lfs", "smudge")
	switch {
	case err == nil && !isLFSPointer(file):
		return file, nil
	case l.repo.readLine("lfs", "version") == "":
		return nil, errors.New("it is kept in Git LFS, which is not installed")
	}
	return nil, errors.New("it is kept in Git LFS, which did not download it; run `git lfs fetch` for that commit, and unset GIT_LFS_SKIP_SMUDGE")
}

// newDownloader returns the runner for a download. Git LFS installs its hooks whenever it runs, and
// core.hooksPath may name a directory in the working tree.
func (l lfsStore) newDownloader() runner {
	return l.repo.withDownloads().withSettings(Setting{"core.hooksPath", filepath.Join(l.repo.findCommonDirectory(), "hooks")})
}

// findObjectPath returns the file in the local object store that pointer names, or "" if pointer is invalid.
func (l lfsStore) findObjectPath(pointer []byte) string {
	_, fieldValue, _ := bytes.Cut(pointer, []byte("\noid sha256:"))
	digits, _, _ := bytes.Cut(fieldValue, []byte("\n"))
	sum, err := hex.DecodeString(string(digits))
	if err != nil || len(sum) != sha256.Size {
		return ""
	}
	id := hex.EncodeToString(sum)
	return filepath.Join(l.repo.findCommonDirectory(), "lfs", "objects", id[:2], id[2:4], id)
}

// readLocalLFSObject reads the file behind a pointer from the local object store.
func (l lfsStore) readLocalLFSObject(pointer []byte) ([]byte, error) {
	path := l.findObjectPath(pointer)
	data, err := imagefile.Read(path)
	if err != nil || fmt.Sprintf("%x", sha256.Sum256(data)) != filepath.Base(path) {
		return nil, errNotFetched
	}
	return data, nil
}

// isObjectMissing reports whether data is a pointer to an object that the local store lacks.
func (l lfsStore) isObjectMissing(data []byte) bool {
	return isLFSPointer(data) && !fileExists(l.findObjectPath(data))
}

// fetchObjects downloads the objects of some files in commit, and calls countDone for each. It ignores failures, and a
// path that cannot be written as a pattern, because resolveLFSPointer downloads what is still missing.
func (l lfsStore) fetchObjects(remote string, commit Revision, paths []string, countDone func()) {
	// This keeps a command line under the 32 KB limit of Windows.
	const maxPathsPerFetch = 100
	if isSkipped, _ := strconv.ParseBool(os.Getenv("GIT_LFS_SKIP_SMUDGE")); isSkipped {
		return
	}
	if !slices.Contains(l.repo.Remotes().ListNames(), remote) {
		remote = defaultRemote
	}
	prefix := "/" + l.repo.ReadPrefix()
	for chunk := range slices.Chunk(paths, maxPathsPerFetch) {
		include := "--include=" + prefix + strings.Join(chunk, ","+prefix)
		if _, err := l.newDownloader().runCommand("", "lfs", "fetch", include, "--exclude=", "--", remote, string(commit)); err != nil {
			return
		}
		for range chunk {
			countDone()
		}
	}
}

// selectPointerSizedBlobs returns those of blobs that are small enough to be pointers.
func (r Repo) selectPointerSizedBlobs(blobs []Blob) []Blob {
	var ids strings.Builder
	for _, blob := range blobs {
		ids.WriteString(blob.ID + "\n")
	}
	output, _ := r.withSettings(packMemorySettings...).runCommand(ids.String(), "cat-file", "--buffer", "--batch-check=%(objectsize)")
	var selected []Blob
	for i, line := range slices.Collect(strings.Lines(string(output))) {
		if size, err := strconv.Atoi(strings.TrimSpace(line)); err == nil && size <= maxLFSPointerSize {
			selected = append(selected, blobs[i])
		}
	}
	return selected
}
