package state

import (
	"context"
	"fmt"
	"slices"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/ui/scene"
	"redline/ui/task"
)

// getSubjectKey returns the ShotView.SubjectKey of item's scene.
func getSubjectKey(item queue.Item) string {
	return fmt.Sprint(item.Shot, item.Baseline.Hash, item.Capture.Hash)
}

// listOccurrences returns the scene's changes, indexed like Scene.Changes. It leaves BaselineBox zero.
func (c *Comparison) listOccurrences() []record.Occurrence {
	if !c.HasBothImages() {
		return nil
	}
	var occurrences []record.Occurrence
	for _, region := range c.Scene.Comparison.Regions {
		occurrences = append(occurrences, record.Occurrence{Shot: c.shotName, Signature: region.Signature, Box: region.Box})
	}
	for _, move := range c.Scene.Comparison.Moves {
		occurrences = append(occurrences, record.Occurrence{Shot: c.shotName, Signature: move.Signature(), Box: move.Box})
	}
	for _, glyph := range c.Scene.Comparison.ListCauseGlyphs() {
		occurrences = append(occurrences, record.Occurrence{Shot: c.shotName, Signature: compare.RedrawnSignature, Box: glyph.Box})
	}
	return occurrences
}

// currentOccurrence returns the selected change, or the zero Occurrence.
func (c *Comparison) currentOccurrence() record.Occurrence {
	occurrences := c.listOccurrences()
	if c.ChangeIndex < 0 || c.ChangeIndex >= len(occurrences) {
		return record.Occurrence{}
	}
	return occurrences[c.ChangeIndex]
}

// findUndecidedChange returns the index of the first change that awaits approval, or NoIndex.
func (c *Comparison) findUndecidedChange() int {
	item, _ := c.list.CurrentItem()
	return slices.IndexFunc(c.listOccurrences(), func(occurrence record.Occurrence) bool { return item.HasOpenChange(occurrence.Signature) })
}

// selectPendingOccurrence prefers the change at the same position to an equal one elsewhere.
func (c *Comparison) selectPendingOccurrence() {
	pending := c.pendingOccurrence
	c.pendingOccurrence = record.Occurrence{}
	isSelected := false
	for index, occurrence := range c.listOccurrences() {
		if occurrence.Shot == pending.Shot && occurrence.Signature == pending.Signature && (!isSelected || occurrence.Box == pending.Box) {
			c.ChangeIndex = index
			isSelected = true
		}
	}
}

// prefetchItem loads item's scene into the cache. Of the items that arrive during a load, only the last is loaded.
func (c *Comparison) prefetchItem(item queue.Item) {
	if item.Status == compare.Stale {
		return
	}
	c.prefetchTarget = item
	service, images := c.session.service, c.session.images
	request := newSceneRequest(item)
	task.RunCoalesced(c.session.scope, &c.prefetches, func(context.Context) (*scene.Scene, error) {
		return images.LoadScene(service.Project.Store, request)
	}, func(*scene.Scene, error) {
		// An error is reported when the shot is opened.
	}, func() { c.prefetchItem(c.prefetchTarget) })
}
