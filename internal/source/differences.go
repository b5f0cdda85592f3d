package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"unicode/utf8"

	"redline/compare/decode"
	"redline/internal/git"
	"redline/internal/imagefile"
	"redline/internal/parallel"
	"redline/internal/progress"
	"redline/internal/project"
	"redline/internal/record"
)

// differenceLoader stores the images that git lists as changed.
type differenceLoader struct {
	snapshot *project.Snapshot
	progress progress.Func
	// remote has the newer side's Git LFS objects. It is "" for the default.
	remote string
}

// storeDifferences returns the two sides of each image, with renames joined.
func (l differenceLoader) storeDifferences(ctx context.Context, differences []git.Difference) ([]revisions, error) {
	reader := git.NewBlobReader()
	defer reader.Close()
	reader.DownloadProgress = l.progress
	blobs := make([]git.Blob, 0, 2*len(differences))
	for _, difference := range differences {
		blobs = append(blobs, difference.Old, difference.New)
	}
	reader.DownloadLFSObjects(blobs, l.remote)

	images := make([]revisions, len(differences))
	countDone := l.progress.NewCounter(len(differences))
	err := parallel.ForEachUntilError(ctx, len(differences), func(i int) error {
		defer countDone()
		if !isSnapshotFile(differences[i].Path) {
			images[i] = storeRevisions(l.snapshot, reader, differences[i])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	importSnapshots(l.snapshot, reader, differences, images)
	// Git also lists a file whose mode changed, or that only moved into or out of LFS.
	images = slices.DeleteFunc(images, func(image revisions) bool {
		return image.Path() == "" || image.before.Hash != "" && image.before.Hash == image.after.Hash
	})
	images = joinRenames(images, func(removed, added []record.Image) []Rename {
		return MatchRenamesByPixels(l.snapshot.Images, removed, added)
	})
	return joinRenames(images, func(removed, added []record.Image) []Rename {
		return matchRenames(listFileNames(removed), listFileNames(added), true)
	}), nil
}

// storeRevisions stores both sides of a changed file.
func storeRevisions(snapshot *project.Snapshot, reader *git.BlobReader, file git.Difference) revisions {
	image := revisions{before: storeBlob(snapshot, reader, file.Path, file.Path+" at the merge base", file.Old)}
	switch {
	case file.Err != nil:
		image.after = record.Capture{Image: record.Image{Path: file.Path}, Err: file.Err}
	case file.UsesWorkTree:
		image.after = storeWorkTreeFile(snapshot, file.Path)
	default:
		image.after = storeBlob(snapshot, reader, file.Path, file.Path, file.New)
	}
	return image
}

// storeBlob is storeRevision for a file in git. It returns the zero Capture for the zero Blob.
func storeBlob(snapshot *project.Snapshot, reader *git.BlobReader, filePath, label string, blob git.Blob) record.Capture {
	if blob.ID == "" {
		return record.Capture{}
	}
	return storeRevision(snapshot, filePath, label, func(maxSize int64) ([]byte, error) { return reader.ReadBlob(blob, maxSize) })
}

// storeWorkTreeFile is storeRevision for a file on disk. It returns the zero Capture if there is no regular file.
func storeWorkTreeFile(snapshot *project.Snapshot, filePath string) record.Capture {
	info, err := os.Lstat(snapshot.Store.Abs(filePath))
	isOnDisk := err == nil && info.Mode().IsRegular() || errors.Is(err, os.ErrPermission)
	if !isOnDisk {
		return record.Capture{}
	}
	return storeRevision(snapshot, filePath, filePath, func(maxSize int64) ([]byte, error) {
		data, err := imagefile.Read(snapshot.Store.Abs(filePath))
		if err != nil {
			return nil, err
		}
		return snapshot.Git.ResolveLFSFile(filePath, data, maxSize)
	})
}

// storeRevision stores one side of the file at filePath. label names that side in an error.
func storeRevision(snapshot *project.Snapshot, filePath, label string, readFile func(maxSize int64) ([]byte, error)) record.Capture {
	side := record.Capture{Image: record.Image{Path: filePath}}
	data, err := readFile(decode.MaxBytes)
	if err == nil {
		side.Image, err = snapshot.Store.PutVerifiedImage(filePath, data)
	}
	if !utf8.ValidString(filePath) {
		err = errors.New("its name is not valid UTF-8; rename it")
	}
	if err != nil {
		side.Err = fmt.Errorf("%s: %w", label, err)
	}
	return side
}

func listFileNames(images []record.Image) []string {
	names := make([]string, len(images))
	for i, image := range images {
		names[i] = path.Base(image.Path)
	}
	return names
}

// joinRenames merges each deleted image into the added one that match pairs it with.
func joinRenames(images []revisions, match func(removed, added []record.Image) []Rename) []revisions {
	var removedIndexes, addedIndexes []int
	var removed, added []record.Image
	for i, image := range images {
		if image.after.Path == "" && image.before.Err == nil {
			removedIndexes = append(removedIndexes, i)
			removed = append(removed, image.before.Image)
		} else if image.before.Path == "" && image.after.Err == nil {
			addedIndexes = append(addedIndexes, i)
			added = append(added, image.after.Image)
		}
	}
	for _, rename := range match(removed, added) {
		deleted := &images[removedIndexes[rename.Removed]]
		images[addedIndexes[rename.Added]].before = deleted.before
		*deleted = revisions{}
	}
	return slices.DeleteFunc(images, func(image revisions) bool { return image.Path() == "" })
}
