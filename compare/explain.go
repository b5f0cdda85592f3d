package compare

import (
	"image"
	"slices"

	"redline/compare/detect"
	"redline/compare/raster"
	"redline/internal/parallel"
)

// maxPartCount separates a few elements that lie close together from an area that changed throughout.
const maxPartCount = 64

// difference is two aligned images, and the changed pixels that nothing has explained yet.
type difference struct {
	// before is the aligned baseline, with the shapes applied that have been extracted.
	before, after *raster.Image
	marks         *detect.Marks
}

// explainer divides changes into those that a transform reproduces, and a residual.
type explainer struct {
	difference
	comparison *Comparison
	settings   Settings
}

func (c *Comparison) newExplainer(settings Settings) *explainer {
	return &explainer{difference{c.warped, c.Capture, c.changed}, c, settings}
}

// explainChanges tries each transform in turn, the most specific first. It changes no verdict, since every
// mark stays in some change. It also reports, for each edit, whether that is only part of a restyled element.
func (e *explainer) explainChanges(changes []change) (explained []change, isEditExplained []bool) {
	// The other modes count differences that are within the tolerances of these transforms.
	if e.settings.Mode != ModeAuto {
		return e.expandRecolors(changes), make([]bool, len(e.comparison.Edits))
	}
	for _, findShapes := range []shapeFinder{e.findShadows, e.findBorders, e.findCorners} {
		var shapes []change
		shapes, changes = e.extractShapes(changes, findShapes(changes))
		explained = append(explained, shapes...)
	}
	groups := e.explainBoxes(changes)
	e.explainParts(groups)
	rest := slices.Concat(groups...)
	e.pairTranslations(rest)
	rest, isEditExplained = e.comparison.explainElements(rest)
	explained = append(dropEnclosedShapes(explained, rest), rest...)
	pairEdges(explained)
	return mergeDisplacements(explained), isEditExplained
}

// dropEnclosedShapes returns shapes without those inside a much larger change that nothing explains. They
// are pieces of that change, such as the dividers of a menu that was replaced.
func dropEnclosedShapes(shapes, changes []change) []change {
	const minAreaRatio = 16
	getArea := func(c change) int { return c.box.Dx() * c.box.Dy() }
	return slices.DeleteFunc(shapes, func(shape change) bool {
		return slices.ContainsFunc(changes, func(other change) bool {
			return !other.isExplained() && shape.box.In(other.box) && getArea(other) >= minAreaRatio*getArea(shape)
		})
	})
}

// expandRecolors returns changes with the residual of each recolour.
func (e *explainer) expandRecolors(changes []change) []change {
	return mergeDisplacements(slices.Concat(e.expandChanges(changes, e.before)...))
}

// explainBoxes returns, for each change, the changes that explain its whole box, or else itself.
func (e *explainer) explainBoxes(changes []change) [][]change {
	parallel.For(len(changes), func(i int) {
		if e.isSpeck(changes[i]) {
			changes[i] = newEdgeNoise(changes[i].box)
		} else {
			changes[i] = e.explainStretch(changes[i])
		}
	})
	groups := e.expandChanges(changes, e.before)
	parallel.For(len(groups), func(i int) {
		for j, current := range groups[i] {
			groups[i][j] = e.relabelEdgeNoise(current)
		}
	})
	return groups
}

// explainParts splits each unexplained change of groups where its marks leave a gap, and replaces it if
// that explains a part. Neighbouring elements are one cluster, however different their changes are.
func (e *explainer) explainParts(groups [][]change) {
	var boxes []image.Rectangle
	var groupIndexes []int
	for i, group := range groups {
		if len(group) > 1 || group[0].isExplained() {
			continue
		}
		parts := splitAtGaps(e.marks, group[0].box)
		if len(parts) > 1 && len(parts) <= maxPartCount && len(groups)+len(boxes)+len(parts) <= maxRegions {
			boxes = append(boxes, parts...)
			groupIndexes = append(groupIndexes, slices.Repeat([]int{i}, len(parts))...)
		}
	}
	explained, unexplained := map[int][]change{}, map[int][]image.Rectangle{}
	for i, part := range e.explainBoxes(e.classifyChanges(boxes, e.settings.Shift)) {
		// Edge noise is no reason to split: it would cut the accents off an edited word.
		if index := groupIndexes[i]; part[0].isExplained() && part[0].measurement.Type != MeasurementEdge {
			explained[index] = append(explained[index], part...)
		} else {
			unexplained[index] = append(unexplained[index], boxes[i])
		}
	}
	for index, parts := range explained {
		rest := e.classifyChanges(clusterMarks(e.marks.ClipToAreas(unexplained[index])), e.settings.Shift)
		for _, current := range rest {
			if current.kind == KindRecolored {
				current = change{box: current.box, kind: KindChanged} // its parts were not reproduced
			}
			parts = append(parts, e.relabelEdgeNoise(current))
		}
		groups[index] = parts
	}
}
