package attribution

import (
	"slices"

	"redline/capture/dom"
	"redline/compare/align"
	"redline/internal/record"
)

// Diff is the differences between two snapshots.
type Diff struct {
	baseline, capture *dom.Snapshot
	// before and after are the nodes of each snapshot, and matched those of after that have a partner.
	before, after, matched []*node
	effects                []effect
	contentEdits           []contentEdit
	layout                 layoutModel
}

// NewDiff matches the elements of two snapshots, and finds the edits between them.
func NewDiff(baseline, capture dom.Snapshot) *Diff {
	d := &Diff{baseline: &baseline, capture: &capture}
	d.before = buildTree(d.baseline)
	d.after = buildTree(d.capture)
	if len(d.before) > 0 && len(d.after) > 0 && slices.Equal(baseline.Properties, capture.Properties) {
		pairNodes(d.before[0], d.after[0])
	}
	d.matched = slices.DeleteFunc(slices.Clone(d.after), func(current *node) bool { return current.partner == nil })
	d.contentEdits = findContentEdits(d.before, d.after)
	d.effects = findEffects(d.matched)

	// An auto margin or a percentage follows the layout, so it is an edit only if nothing else changed that.
	mayFollowLayout := func(current effect) bool { return current.edit.isUndeclared && dependsOnLayout(current.property) }
	certain := slices.DeleteFunc(slices.Clone(d.effects), mayFollowLayout)
	if len(newLayoutModel(certain, d.contentEdits).sources) > 0 {
		d.effects = certain
	}
	d.layout = newLayoutModel(d.effects, d.contentEdits)
	return d
}

// FindTextChanges returns the text that an element has in place of another, wherever that element moved.
// Text outside the matched elements, as in a frame, is compared by position, with layout mapping the rows.
func (d *Diff) FindTextChanges(layout align.Layout) (changes []dom.TextChange) {
	for _, edit := range d.contentEdits {
		current := edit.subject
		if edit.kind != contentText || edit.before.Empty() || edit.after.Empty() || hasUnmatchedChild(current) {
			continue
		}
		// Each rectangle covers both texts.
		offset := edit.after.Min.Sub(edit.before.Min)
		bounds := edit.after.Union(edit.before.Add(offset))
		changes = append(changes, dom.TextChange{
			Before:          current.partner.getText(),
			After:           current.getText(),
			Selector:        current.formatLabel(),
			BaselineElement: current.partner.index,
			CaptureElement:  current.index,
			BaselineRect:    bounds.Sub(offset),
			CaptureRect:     bounds,
		})
	}
	for _, change := range dom.FindTextChanges(*d.baseline, *d.capture, layout) {
		if change.Before != "" && change.After != "" && d.isUnmatchedText(change) {
			changes = append(changes, change)
		}
	}
	return changes
}

// hasUnmatchedChild reports whether the markup inside a matched node differs, which can move text between elements.
func hasUnmatchedChild(current *node) bool {
	return slices.ContainsFunc(slices.Concat(current.children, current.partner.children), isUnmatchedRoot)
}

// isUnmatchedText reports whether a change by position is in text that matched elements cannot compare.
func (d *Diff) isUnmatchedText(change dom.TextChange) bool {
	if change.BaselineElement < 0 || change.CaptureElement < 0 {
		return change.BaselineElement == change.CaptureElement
	}
	before, after := d.before[change.BaselineElement], d.after[change.CaptureElement]
	if after.partner == nil && before.partner == nil {
		return before.Selector == after.Selector
	}
	return after.partner == before && hasUnmatchedChild(after)
}

// ProvesEqualContent reports whether the snapshots describe all of the text that the images show, and have the
// same styles, and outside the ignore regions of result the same elements and text.
func (d *Diff) ProvesEqualContent(result record.Result, images ImagePair) bool {
	isComplete := func(snapshot *dom.Snapshot) bool {
		return !snapshot.Truncated && !snapshot.ShowsSecret && len(snapshot.Texts) > 0 && len(snapshot.Elements) < dom.MaxElements &&
			!slices.ContainsFunc(snapshot.Texts, func(run dom.TextRun) bool { return run.Element < 0 })
	}
	if !isComplete(d.baseline) || !isComplete(d.capture) || len(d.matched) == 0 || len(d.effects) > 0 {
		return false
	}
	edits := slices.Clone(d.contentEdits)
	for _, current := range d.matched {
		if isMedia(current) && !images.hasEqualPixels(current.getArea()) {
			edits = append(edits, contentEdit{kind: contentPixels, area: current.getArea()})
		}
	}
	return len(removeMasked(edits, result)) == 0
}
