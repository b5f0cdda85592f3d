package baseline

import (
	"encoding/json"
	"os"

	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

// restoreMarkersDirectory has a marker for each image that a rejection restored, so that a commit can
// offer it. Outside the baselines, nothing else distinguishes such a file from the user's own work.
const restoreMarkersDirectory = store.PairReviewsDirectory + "/restored"

type restoreMarker struct {
	Path string `json:"path"`
	// Image is empty for a file that was deleted.
	Image record.Hash `json:"image,omitempty"`
}

// PlanRestoreMarkers returns the changes that write a marker for each image that restoring changes.
func PlanRestoreMarkers(projectStore *store.Store, restoring []record.FileChange) ([]record.FileChange, error) {
	var markers []record.FileChange
	for _, change := range restoring {
		if !shot.IsImage(change.Path) {
			continue
		}
		path := restoreMarkersDirectory + "/" + string(record.ComputeKey(change.Path)) + ".json"
		before, err := projectStore.ReadText(path)
		if err != nil {
			return nil, err
		}
		after := record.EncodeIndented(restoreMarker{Path: change.Path, Image: change.After.Image})
		markers = append(markers, record.FileChange{Path: path, Before: record.FileContent{Text: before}, After: record.FileContent{Text: after}})
	}
	return markers, nil
}

// loadRestoredFiles returns, by path, the content that each file was last restored to.
func loadRestoredFiles(projectStore *store.Store) map[string]record.FileContent {
	entries, _ := os.ReadDir(projectStore.Abs(restoreMarkersDirectory)) // most projects have none
	contents := map[string]record.FileContent{}
	for _, entry := range entries {
		var marker restoreMarker
		text, _ := projectStore.ReadText(restoreMarkersDirectory + "/" + entry.Name())
		if json.Unmarshal(text, &marker) == nil {
			contents[marker.Path] = record.FileContent{Image: marker.Image}
		}
	}
	return contents
}
