package source

import (
	"path"
	"strings"

	"redline/capture/dom"
	"redline/compare/decode"
	"redline/internal/git"
	"redline/internal/imagefile"
	"redline/internal/parallel"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// isReviewedFile accepts the files that the review of a branch reads: images, and their committed DOM snapshots.
func isReviewedFile(filePath string) bool { return shot.IsImage(filePath) || isSnapshotFile(filePath) }

func isSnapshotFile(filePath string) bool {
	return path.Ext(filePath) == dom.FileExtension && strings.Contains("/"+filePath, "/"+store.SealsDir+"/")
}

// importSnapshots stores both sides of each changed DOM snapshot with those of images whose pixels it describes.
// A file that cannot be read is skipped, since pixels work without it.
func importSnapshots(snapshot *project.Snapshot, reader *git.BlobReader, differences []git.Difference, images []revisions) {
	fileByPixels := map[decode.PixelHash][]byte{}
	for _, difference := range differences {
		if !isSnapshotFile(difference.Path) {
			continue
		}
		for _, encoded := range readSnapshotSides(snapshot, reader, difference) {
			if decoded, err := dom.Decode(encoded); err == nil {
				fileByPixels[decoded.Pixels] = encoded
			}
		}
	}
	if len(fileByPixels) == 0 {
		return
	}
	parallel.For(len(images), func(i int) {
		for _, side := range []record.Capture{images[i].before, images[i].after} {
			if side.Hash == "" || side.Err != nil {
				continue
			}
			hashPixels := func() (decode.PixelHash, error) { return snapshot.Images.HashPixels(side.Image) }
			if pixels, err := hashPixels(); err == nil {
				project.ImportDOMSnapshot(snapshot.Store, side.Hash, fileByPixels[pixels], hashPixels)
			}
		}
	})
}

func readSnapshotSides(snapshot *project.Snapshot, reader *git.BlobReader, file git.Difference) (sides [][]byte) {
	for _, blob := range []git.Blob{file.Old, file.New} {
		if blob.ID != "" {
			encoded, _ := reader.ReadBlob(blob, dom.MaxSize)
			sides = append(sides, encoded)
		}
	}
	if file.UsesWorkTree {
		encoded, _ := imagefile.Read(snapshot.Store.Abs(file.Path))
		sides = append(sides, encoded)
	}
	return sides
}
