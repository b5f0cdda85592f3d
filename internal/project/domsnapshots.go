package project

import (
	"encoding/json"

	"redline/capture/dom"
	"redline/capture/site"
	"redline/compare/decode"
	"redline/internal/record"
	"redline/store"
)

// StoreDOMSnapshot binds snapshot to a stored image, and stores it with that image.
func (m *Images) StoreDOMSnapshot(image record.Image, snapshot dom.Snapshot) error {
	decoded, err := m.store.DecodeImage(image)
	if err != nil {
		return err
	}
	pixels, err := m.HashPixels(image)
	if err != nil {
		return err
	}
	snapshot.BindToImage(decoded, pixels)
	return m.store.PutPage(image.Hash, snapshot.Encode())
}

// ImportDOMSnapshot stores a snapshot's file with a stored image that has none yet, and returns the snapshot.
// It ignores a file that is damaged, or that describes other pixels than hashPixels returns.
func ImportDOMSnapshot(projectStore *store.Store, image record.Hash, encoded []byte, hashPixels func() (decode.PixelHash, error)) (_ dom.Snapshot, isValid bool) {
	snapshot, err := dom.Decode(encoded)
	if err != nil {
		return dom.Snapshot{}, false
	}
	if pixels, err := hashPixels(); err != nil || pixels != snapshot.Pixels {
		return dom.Snapshot{}, false
	}
	if ReadDOMSnapshotFile(projectStore, image) == nil {
		_ = projectStore.PutPage(image, encoded) // pixels work without it
	}
	return snapshot, true
}

// LoadDOMSnapshot returns the snapshot of a stored image. An unreadable one counts as missing.
func LoadDOMSnapshot(projectStore *store.Store, image record.Hash) (_ dom.Snapshot, found bool) {
	encoded, _ := projectStore.GetPage(image)
	snapshot, err := dom.Decode(encoded)
	return snapshot, err == nil
}

// ReadDOMSnapshotFile returns the file of a stored image's snapshot, or nil if it has no valid one.
func ReadDOMSnapshotFile(projectStore *store.Store, image record.Hash) []byte {
	encoded, _ := projectStore.GetPage(image)
	if _, err := dom.Decode(encoded); err != nil {
		return nil
	}
	return encoded
}

// LoadPageContent returns the text and elements of a stored image. isComplete is false if there are none,
// or if they omit the page's frames.
func LoadPageContent(projectStore *store.Store, image record.Image) (content site.Content, isComplete bool) {
	if snapshot, found := LoadDOMSnapshot(projectStore, image.Hash); found {
		return site.NewContent(snapshot), snapshot.CoversFrames
	}
	// Versions before DOM snapshots stored the content itself, as JSON.
	encoded, _ := projectStore.GetPage(image.Hash)
	return content, json.Unmarshal(encoded, &content) == nil
}
