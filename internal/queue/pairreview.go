package queue

import (
	"encoding/json"

	"redline/compare"
	"redline/internal/record"
	"redline/store"
)

// PairReview is what a person decided about two revisions of an image, in whichever run they appear.
type PairReview struct {
	Approval  *record.Attribution `json:"approved,omitempty"`
	Rejection *record.Rejection   `json:"rejected,omitempty"`
	// AcceptedChanges lists the signatures that were approved on their own.
	AcceptedChanges []compare.Signature `json:"accepted,omitempty"`
	// Restore lists the changes with which a rejection put the old image back.
	Restore []record.FileChange `json:"restore,omitempty"`
}

func getPairReviewPath(result record.Result) string {
	return store.PairReviewsDirectory + "/" + string(record.ComputeKey([]record.Image{result.Baseline, result.Capture})) + ".json"
}

// LoadPairReview returns the review of a result's images. An unreadable file gives the empty review,
// so that the images are reviewed again.
func LoadPairReview(projectStore *store.Store, result record.Result) PairReview {
	var review PairReview
	text, _ := projectStore.ReadText(getPairReviewPath(result))
	_ = json.Unmarshal(text, &review)
	return review
}

// PlanWrite returns the change that stores the review of a result's images. An empty review removes the file.
func (r PairReview) PlanWrite(projectStore *store.Store, result record.Result) (record.FileChange, error) {
	change := record.FileChange{Path: getPairReviewPath(result)}
	var err error
	change.Before.Text, err = projectStore.ReadText(change.Path)
	if err == nil && (r.Approval != nil || r.Rejection != nil || r.AcceptedChanges != nil) {
		change.After.Text, err = json.Marshal(r)
	}
	return change, err
}

// applyPairReviews adds the current rejections and accepted changes to items.
func applyPairReviews(projectStore *store.Store, items []Item) {
	for i := range items {
		item := &items[i]
		review := LoadPairReview(projectStore, item.Result)
		item.Entry.AcceptedChanges = review.AcceptedChanges
		if item.WasApprovedEarlier() && review.Approval == nil {
			// That approval has been undone or replaced since this run.
			item.Verdict = compare.VerdictFail
			item.Reason = record.Reason{}
		}
		isDecidable := item.Verdict != compare.VerdictError && item.Status != compare.Skipped
		if review.Rejection != nil && !item.Approved && isDecidable {
			item.ApplyRejection(review.Rejection)
			item.Restored = IsRestored(projectStore, *item)
		}
	}
}

// IsRestored reports whether the working tree holds an item's files as its reference does. It is false
// unless the working tree is what the item reviews.
func IsRestored(projectStore *store.Store, item Item) bool {
	if item.Scope != record.ScopeBranch {
		return false
	}
	oldPath, newPath := item.Baseline.Path, item.Capture.Path
	hasOldFile := oldPath == "" || projectStore.HasContent(oldPath, record.FileContent{Image: item.Baseline.Hash})
	lacksNewFile := newPath == "" || newPath == oldPath || projectStore.HasContent(newPath, record.FileContent{})
	return hasOldFile && lacksNewFile
}
