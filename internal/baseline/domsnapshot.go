package baseline

import (
	"bytes"

	"redline/capture/dom"
	"redline/compare/decode"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// DOMSnapshotPath returns the path of the committed DOM snapshot of a shot's baseline, relative to the project.
func DOMSnapshotPath(name shot.Name) string {
	return store.SealsDir + "/" + string(name) + dom.FileExtension
}

// LoadDOMSnapshot returns the snapshot of a result's reference: the shot's committed one if that has the
// reference's pixels, or else the one that this machine stored with the image.
func LoadDOMSnapshot(snapshot *project.Snapshot, result record.Result) (_ dom.Snapshot, found bool) {
	encoded, _ := snapshot.Store.ReadText(DOMSnapshotPath(result.Shot)) // an unreadable file counts as missing
	if committed, isValid := importDOMSnapshot(snapshot, result.Baseline, encoded); isValid {
		return committed, true
	}
	return project.LoadDOMSnapshot(snapshot.Store, result.Baseline.Hash)
}

func importDOMSnapshot(snapshot *project.Snapshot, image record.Image, encoded []byte) (_ dom.Snapshot, isValid bool) {
	hashPixels := func() (decode.PixelHash, error) { return snapshot.Images.HashPixels(image) }
	return project.ImportDOMSnapshot(snapshot.Store, image.Hash, encoded, hashPixels)
}

// planDOMSnapshot returns the change, if any, that gives the shot the snapshot of image, its next baseline.
func (s State) planDOMSnapshot(image record.Image) []record.FileChange {
	path := DOMSnapshotPath(s.Shot)
	before, err := s.store.ReadText(path)
	after := project.ReadDOMSnapshotFile(s.store, image.Hash)
	keepsImage := image.Hash != "" && image.Hash == s.Hash
	if err != nil || bytes.Equal(before, after) || keepsImage && after == nil {
		return nil
	}
	return []record.FileChange{{Path: path, Before: record.FileContent{Text: before}, After: record.FileContent{Text: after}}}
}

// SaveDOMSnapshot writes the stored snapshot of a baseline that its own tool has written, and so no decision.
func (s State) SaveDOMSnapshot() error {
	for _, change := range s.planDOMSnapshot(s.Image) {
		if err := s.store.ReplaceFile(change.Path, change.After.Text); err != nil {
			return err
		}
	}
	return nil
}
