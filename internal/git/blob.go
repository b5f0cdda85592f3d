package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"redline/internal/progress"
)

// Blob is a file in a commit or in the index.
type Blob struct {
	ID string
	// origin is shared by the blobs of one commit.
	origin *blobOrigin
	// path is relative to origin.repo.
	path string
	// isFiltered is set if the working tree holds the file as a filter other than Git LFS writes it.
	isFiltered bool
}

// blobOrigin is where blobs were found. repo may be a submodule, and commit is indexRevision for the index.
type blobOrigin struct {
	repo   Repo
	commit Revision
}

func (o *blobOrigin) newBlob(id, path string) Blob { return Blob{ID: id, origin: o, path: path} }

// ListTreeFiles returns, by path, the regular files under r.Dir in commit that include accepts.
func (r Repo) ListTreeFiles(commit Revision, include func(path string) bool) (map[string]Blob, error) {
	origin := &blobOrigin{repo: r.withDownloads(), commit: commit}
	entries, err := origin.repo.listTree(commit, "-r")
	blobs := map[string]Blob{}
	for _, entry := range entries {
		if isRegularFile(entry.mode) && include(entry.path) {
			blobs[entry.path] = origin.newBlob(entry.id, entry.path)
		}
	}
	return blobs, err
}

// markFilteredBlobs sets isFiltered from the working tree's attributes.
func (r Repo) markFilteredBlobs(blobs []*Blob) error {
	if len(blobs) == 0 {
		return nil
	}
	paths := make([]string, len(blobs))
	for i, blob := range blobs {
		paths[i] = blob.path
	}
	filters, err := r.readFilterAttributes(paths)
	for i, filter := range filters {
		blobs[i].isFiltered = !slices.Contains([]string{"unspecified", "unset", "lfs"}, filter)
	}
	return err
}

// readFilterAttributes returns the filter attribute of each of paths, or fewer after an error. options are those
// of `git check-attr`.
func (r Repo) readFilterAttributes(paths []string, options ...string) ([]string, error) {
	var input strings.Builder
	for _, path := range paths {
		input.WriteString(path + "\x00")
	}
	output, err := r.runCommand(input.String(), slices.Concat([]string{"check-attr"}, options, []string{"-z", "--stdin", "filter"})...)
	// Each path has three records: itself, the attribute, and the value.
	records := strings.Split(string(output), "\x00")
	filters := make([]string, min(len(paths), len(records)/3))
	for i := range filters {
		filters[i] = records[3*i+2]
	}
	return filters, err
}

// BlobReader reads any number of blobs through one git process for each repository. Its methods may be
// called from any goroutine.
type BlobReader struct {
	// DownloadProgress, if set, counts the objects of DownloadLFSObjects.
	DownloadProgress progress.Func

	mutex sync.Mutex
	// streams is keyed by Repo.Dir.
	streams map[string]*objectStream
}

// NewBlobReader returns a reader that must be closed.
func NewBlobReader() *BlobReader { return &BlobReader{streams: map[string]*objectStream{}} }

// Close ends the reader's processes.
func (b *BlobReader) Close() {
	for _, stream := range b.streams {
		stream.close()
	}
}

func (b *BlobReader) readObject(blob Blob, maxSize int64) ([]byte, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	repo := blob.origin.repo
	if b.streams[repo.Dir] == nil {
		b.streams[repo.Dir] = &objectStream{runner: repo.runner}
	}
	data, err := b.streams[repo.Dir].readBlob(blob.ID, maxSize)
	if errors.Is(err, errObjectMissing) {
		return nil, fmt.Errorf("%w: %.12s; fetch the branch again", err, blob.ID)
	}
	return data, err
}

// ReadBlob returns a file of up to maxSize bytes, through Git LFS where that applies.
func (b *BlobReader) ReadBlob(blob Blob, maxSize int64) ([]byte, error) {
	repo := blob.origin.repo
	data, err := b.readObject(blob, maxSize)
	switch {
	case err != nil:
		return nil, err
	case blob.isFiltered && !isLFSPointer(data):
		return repo.runCommand("", "cat-file", "--filters", "--path="+repo.ReadPrefix()+blob.path, blob.ID)
	}
	return repo.lfs().resolveLFSPointer(data, maxSize)
}

// DownloadLFSObjects downloads in batches the Git LFS objects of blobs that this clone lacks. remote
// may be "" for the default. ReadBlob retries any object that is still missing, and reports the error.
func (b *BlobReader) DownloadLFSObjects(blobs []Blob, remote string) {
	blobsByOrigin := map[*blobOrigin][]Blob{}
	for _, blob := range blobs {
		if blob.ID != "" && blob.origin.commit != indexRevision {
			blobsByOrigin[blob.origin] = append(blobsByOrigin[blob.origin], blob)
		}
	}
	missingPaths := map[*blobOrigin][]string{}
	missingCount := 0
	for origin, originBlobs := range blobsByOrigin {
		for _, blob := range origin.repo.selectPointerSizedBlobs(originBlobs) {
			if data, _ := b.readObject(blob, maxLFSPointerSize); origin.repo.lfs().isObjectMissing(data) {
				missingPaths[origin] = append(missingPaths[origin], blob.path)
				missingCount++
			}
		}
	}
	countDone := b.DownloadProgress.NewCounter(missingCount)
	for origin, paths := range missingPaths {
		origin.repo.lfs().fetchObjects(remote, origin.commit, paths, countDone)
	}
}
