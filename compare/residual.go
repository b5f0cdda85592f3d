package compare

import (
	"image"

	"redline/compare/detect"
	"redline/compare/raster"
	"redline/compare/recolor"
	"redline/internal/parallel"
)

const (
	// maxRecolorDepth bounds nested recolours, such as a page, a card, its button and the button's label.
	maxRecolorDepth = 4
	// A recolour whose residual has more than maxResidualCount regions, or more than 1/residualShare
	// of its area, is reported as one changed region.
	maxResidualCount = 48
	residualShare    = 2
	// minSplitArea separates a component from a glyph or a corner, which is not worth two regions.
	minSplitArea = 20 * 20
)

// expandChanges returns, for each change, itself followed by the changes in its residual. base is the
// baseline with the outer recolours applied.
func (e *explainer) expandChanges(changes []change, base *raster.Image) [][]change {
	var areas []recolor.Area
	var parentIndexes []int
	for i, current := range changes {
		if current.kind == KindRecolored {
			// The margin includes the outer side of an edge that only the capture has.
			box := current.box.Inset(-1).Intersect(e.after.Bounds())
			areas = append(areas, recolor.Area{Box: box, Chain: current.transforms})
			parentIndexes = append(parentIndexes, i)
		}
	}
	residuals := make([][]change, len(changes))
	if len(areas) > 0 {
		for i, residual := range e.findResiduals(areas, base) {
			residuals[parentIndexes[i]] = residual
		}
	}
	expanded := make([][]change, len(changes))
	for i, current := range changes {
		if current.kind == KindRecolored && !current.isExplainedWith(residuals[i]) {
			expanded[i] = []change{{box: current.box, kind: KindChanged}}
		} else {
			expanded[i] = append([]change{current}, residuals[i]...)
		}
	}
	return expanded
}

// findResiduals returns the changes that are left in each area once its transforms are applied.
func (e *explainer) findResiduals(areas []recolor.Area, base *raster.Image) [][]change {
	predicted, isExact := recolor.PredictImage(recolor.Pair{Before: e.before, After: e.after}, base, areas)
	if isExact {
		return nil
	}
	boxes := make([]image.Rectangle, len(areas))
	for i, area := range areas {
		boxes[i] = area.Box
	}
	differing := detect.MarkDifferences(predicted, e.after, 0)
	marks := e.comparison.detectChanges(predicted, differing, e.settings).ClipToAreas(boxes)
	var changes []change
	var parentIndexes []int
	for _, group := range clusterMarks(marks) {
		for i, box := range boxes {
			if part := group.Intersect(box); marks.CountIn(part) > 0 {
				changes = append(changes, change{box: part})
				parentIndexes = append(parentIndexes, i)
			}
		}
	}
	parallel.For(len(changes), func(i int) {
		if e.settings.Mode == ModeAuto && (difference{predicted, e.after, marks}).isEdgeNoise(changes[i].box) {
			changes[i] = newEdgeNoise(changes[i].box)
			return
		}
		changes[i] = difference{e.before, e.after, marks}.classifyChange(changes[i].box, areas[parentIndexes[i]].Chain, e.settings.Shift)
	})
	residuals := make([][]change, len(areas))
	for i, expanded := range e.expandChanges(changes, predicted) {
		residuals[parentIndexes[i]] = append(residuals[parentIndexes[i]], expanded...)
	}
	return residuals
}

// isExplainedWith reports whether a recolour and its residual describe the box better than one region does.
func (c change) isExplainedWith(residual []change) bool {
	if len(residual) == 0 {
		return c.isConclusive
	}
	unexplainedCount, unexplainedArea := 0, 0
	for _, part := range residual {
		if part.kind != KindRecolored && part.measurement.Type != MeasurementEdge {
			unexplainedCount++
			unexplainedArea += part.box.Dx() * part.box.Dy()
		}
	}
	boxArea := c.box.Dx() * c.box.Dy()
	isCountAllowed := len(residual) <= maxRegions && unexplainedCount <= maxResidualCount
	return isCountAllowed && boxArea >= minSplitArea && unexplainedArea*residualShare <= boxArea
}
