package compare

import (
	"cmp"
	"slices"

	"redline/compare/align"
	"redline/internal/parallel"
)

const (
	// maxRegions is the most boxes that a reviewer can step through. Above it, nearby boxes are merged.
	maxRegions = 400
	// maxMergeDistance separates the parts of one element, or the columns of one block, from
	// unrelated changes, in pixels.
	maxMergeDistance = 40
)

// findRegions returns a region for each group of changed pixels and each edit, in reading order.
// budgetCount is the number that Settings.MaxRegions limits.
func (c *Comparison) findRegions(settings Settings) (regions []Region, budgetCount int) {
	boxes := clusterMarks(c.changed)
	if c.suppressFixedElements(boxes) {
		boxes = clusterMarks(c.changed)
	}
	changes := c.newExplainer(settings).classifyChanges(boxes, settings.Shift)
	if settings.Mode == ModeAuto {
		c.recordRoundingShifts(changes, settings.Shift)
	}
	if len(c.Detection.RoundingShifts) > 0 {
		c.suppressRoundingShifts()
		changes = c.newExplainer(settings).classifyChanges(clusterMarks(c.changed), settings.Shift)
	}
	if settings.MaxRegions != nil {
		// Counting before the other transforms are tried keeps them from changing a verdict.
		budgetCount = len(c.newExplainer(settings).expandRecolors(changes)) + len(c.Edits)
	}
	editedGlyphs, changes := c.separateEditedGlyphs(changes)
	changes, isEditExplained := c.newExplainer(settings).explainChanges(changes)
	changes = append(changes, editedGlyphs...)

	regions = make([]Region, len(changes))
	parallel.For(len(changes), func(i int) { regions[i] = c.newRegion(changes[i]) })
	for i, current := range changes {
		if current.kind != KindChanged || current.isExplained() || len(regions)+maxDetailCount > maxRegions {
			continue
		}
		for _, box := range c.findDetails(current.box) {
			// Sharing the signature makes the area and its details one decision.
			detail := Region{Box: BoxFromRect(box), Kind: KindChanged, Signature: regions[i].Signature}
			detail.Measurement = Measurement{Type: MeasurementDetail, Size: Size{box.Dx(), box.Dy()}}
			regions = append(regions, detail)
		}
	}
	for i, edit := range c.Edits {
		region := c.newEditRegion(edit)
		region.Measurement.Block.IsRestyled = isEditExplained[i]
		regions = append(regions, region)
	}
	slices.SortStableFunc(regions, func(first, second Region) int {
		return cmp.Or(first.Y-second.Y, first.X-second.X)
	})
	return regions, budgetCount
}

// mergeDisplacements merges nearby changes that were displaced by the same offset.
func mergeDisplacements(changes []change) []change {
	return mergePairwise(changes, func(first, second change) (change, bool) {
		canMerge := first.kind == KindDisplaced && second.kind == KindDisplaced && first.offset == second.offset &&
			first.box.Inset(-maxMergeDistance).Overlaps(second.box)
		first.box = first.box.Union(second.box)
		first.isPartial = first.isPartial || second.isPartial
		return first, canMerge
	})
}

// mergeEdits merges the parts of one block that lie in different columns or runs.
func mergeEdits(edits []align.Edit) []align.Edit {
	return mergePairwise(edits, func(first, second align.Edit) (align.Edit, bool) {
		isSameType := first.Removed == second.Removed && first.IsVerticalStrip == second.IsVerticalStrip &&
			newBlock(first).Thickness() == newBlock(second).Thickness()
		isNear := first.Content.Inset(-maxMergeDistance).Overlaps(second.Content)
		sharesRows := first.Content.Min.Y < second.Content.Max.Y && second.Content.Min.Y < first.Content.Max.Y
		if !isSameType || !isNear || !first.IsVerticalStrip && !sharesRows {
			return first, false
		}
		if !first.IsVerticalStrip {
			// The seam can differ by a few blank rows between two columns. The wider part determines it.
			if second.Content.Dx() > first.Content.Dx() {
				first, second = second, first
			}
			second.Area.Min.Y, second.Area.Max.Y = first.Area.Min.Y, first.Area.Max.Y
			second.Content.Min.Y, second.Content.Max.Y = first.Content.Min.Y, first.Content.Max.Y
		}
		first.Area = first.Area.Union(second.Area)
		first.Content = first.Content.Union(second.Content)
		return first, true
	})
}
