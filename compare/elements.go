package compare

import (
	"image"
	"math"
	"slices"

	"redline/compare/align"
	"redline/compare/element"
	"redline/compare/recolor"
	"redline/compare/textstyle"
	"redline/internal/parallel"
)

const (
	// maxLineHeight separates a line that wrapped from a block that was inserted, in pixels.
	maxLineHeight = 64
	// lineGap separates the lines of a paragraph, or the pieces of one element, from other changes, in pixels.
	lineGap = 14
)

// changeGroup is neighbouring changes and edits, which alignment and clustering may have cut out of one element.
type changeGroup struct {
	box     image.Rectangle
	changes []change
	// editIndexes refer to Comparison.Edits.
	editIndexes []int
}

// explainElements replaces each unexplained change with its elements that differ, and a change for the
// layout around them. It also reports, for each edit, whether that is only part of such an element.
func (c *Comparison) explainElements(changes []change) (explained []change, isEditExplained []bool) {
	var singles []changeGroup
	for _, current := range changes {
		if current.isExplained() {
			explained = append(explained, current)
		} else {
			singles = append(singles, changeGroup{box: current.box, changes: []change{current}})
		}
	}
	for i, edit := range c.Edits {
		if newBlock(edit).Thickness() <= maxLineHeight {
			singles = append(singles, changeGroup{box: edit.Area, editIndexes: []int{i}})
		}
	}
	groups := mergePairwise(singles, func(first, second changeGroup) (changeGroup, bool) {
		if !first.box.Inset(-lineGap).Overlaps(second.box) {
			return first, false
		}
		return changeGroup{
			box:         first.box.Union(second.box),
			changes:     slices.Concat(first.changes, second.changes),
			editIndexes: slices.Concat(first.editIndexes, second.editIndexes),
		}, true
	})
	isEditExplained = make([]bool, len(c.Edits))
	results := make([][]change, len(groups))
	parallel.For(len(groups), func(i int) {
		group := groups[i]
		var isMatch bool
		results[i], isMatch = c.matchGroup(group)
		for _, index := range group.editIndexes {
			isEditExplained[index] = isMatch
		}
		if !isMatch && len(group.changes)+len(group.editIndexes) > 1 {
			results[i] = nil
			for _, current := range group.changes {
				alone, _ := c.matchGroup(changeGroup{box: current.box, changes: []change{current}})
				results[i] = append(results[i], alone...)
			}
		}
	})
	return append(explained, slices.Concat(results...)...), isEditExplained
}

// matchGroup returns the changes that replace those of group, or else those. It reads the unaligned
// baseline, since alignment cuts through an element that became taller.
func (c *Comparison) matchGroup(group changeGroup) (changes []change, isMatch bool) {
	center := (group.box.Min.X + group.box.Max.X) / 2
	offset := c.Layout.OffsetAt(image.Pt(center, max(group.box.Min.Y-1, 0)))
	bottomOffset := c.Layout.OffsetAt(image.Pt(center, min(group.box.Max.Y, c.Height-1)))
	baselineBox := image.Rectangle{Min: group.box.Min.Sub(offset), Max: group.box.Max.Sub(bottomOffset)}
	result, isMatch := element.MatchElements(c.Baseline, c.Capture, baselineBox, group.box)
	if !isMatch {
		return group.changes, false
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(finding element.Finding) bool {
		return finding.Kind == element.KindContent && !c.isDetected(finding.After) && !c.isDetected(finding.Before.Add(offset))
	})
	isSameText := func(finding element.Finding) bool { return finding.Kind == element.KindText || c.isRedrawn(finding) }
	hasStyle := slices.ContainsFunc(result.Findings, func(finding element.Finding) bool {
		return isSameText(finding) || finding.Kind == element.KindBorder || finding.Kind == element.KindFill
	})
	isLoneFinding := len(result.Findings) == 1 && (!result.HasFrame || len(result.Offsets) == 0 && isSameText(result.Findings[0]))
	switch {
	case isLoneFinding && hasStyle:
		text := c.newFindingChange(result.Findings[0], offset)
		text.box = text.box.Union(group.box)
		return []change{text}, true
	case isLoneFinding && len(group.changes) == 1:
		unexplained := group.changes[0]
		unexplained.measurement = c.newFindingChange(result.Findings[0], offset).measurement
		return []change{unexplained}, false
	case !hasStyle && (len(group.editIndexes) > 0 || !hasRearrangement(result)):
		return group.changes, false
	}
	for _, finding := range result.Findings {
		if finding.Kind != element.KindResized {
			changes = append(changes, c.newFindingChange(finding, offset))
		}
	}
	if len(changes) == 0 {
		return []change{newRearrangement(group.box, result, offset)}, true
	}
	return append(changes, change{box: group.box, kind: KindChanged, measurement: Measurement{Type: MeasurementLayout}}), true
}

// isDetected reports whether an area of the capture has marks or inserted rows. Elements are compared
// unmasked and exactly, so one that has neither is masked or differs only by noise.
func (c *Comparison) isDetected(area image.Rectangle) bool {
	return c.changed.CountIn(area) > 0 || slices.ContainsFunc(c.Edits, func(edit align.Edit) bool { return edit.Area.Overlaps(area) })
}

// hasRearrangement reports whether a frame was resized, or moved with its neighbours.
func hasRearrangement(result element.Result) bool {
	hasMoved := slices.ContainsFunc(result.Offsets, func(offset image.Point) bool { return offset != image.Point{} })
	isResized := func(finding element.Finding) bool { return finding.Kind == element.KindResized }
	return result.HasFrame && hasMoved || slices.ContainsFunc(result.Findings, isResized)
}

// newRearrangement returns the change of spacing or position of elements that are otherwise the same.
func newRearrangement(box image.Rectangle, result element.Result, layoutOffset image.Point) change {
	if len(result.Findings) > 0 {
		growth := result.Findings[0].After.Size().Sub(result.Findings[0].Before.Size())
		if growth.X != 0 {
			growth.Y = 0
		}
		return change{box: box, kind: KindChanged, measurement: Measurement{Type: MeasurementSpacing, Offset: Offset{growth.X, growth.Y}}}
	}
	if index := slices.IndexFunc(result.Offsets, func(offset image.Point) bool { return offset != layoutOffset }); index >= 0 {
		return change{box: box, kind: KindDisplaced, offset: result.Offsets[index].Sub(layoutOffset)}
	}
	return change{box: box, kind: KindChanged}
}

// newFindingChange returns the change of one element. offset is that of the layout around it.
func (c *Comparison) newFindingChange(finding element.Finding, offset image.Point) change {
	if c.isRedrawn(finding) {
		return newRedrawnChange(finding, offset)
	}
	found := change{box: finding.After, kind: KindChanged}
	switch finding.Kind {
	case element.KindText:
		found.measurement = Measurement{Type: MeasurementText, Text: c.newTextChange(finding.Text)}
	case element.KindBorder:
		found.measurement = c.measureBorder(finding.BeforeStroke, finding.AfterStroke)
	case element.KindFill:
		found.kind = KindRecolored
		found.transforms = recolor.Chain{recolor.Substitution{From: finding.BeforeFill, To: finding.AfterFill}}
	case element.KindContent, element.KindResized:
		found.measurement.Text = c.newTextChange(finding.Text)
		found.measurement.IsText = finding.IsText
		found.baselineBox = finding.Before
		if finding.After.Empty() {
			found.box = finding.Before.Add(offset).Intersect(c.Capture.Bounds())
			found.kind = KindRemoved
		}
	}
	return found
}

// isRedrawn reports whether an element differs as the text of the rest of the image does. That text was accepted
// in place and on its own background; this element has moved, is an icon, or is on a new colour.
func (c *Comparison) isRedrawn(finding element.Finding) bool {
	return len(c.RedrawnGlyphs) > 0 && finding.Text.FitsRedraw && finding.Text.Property != textstyle.PropertyWeight
}

// newRedrawnChange returns the change of an element that isRedrawn accepts. offset is that of the layout around it.
func newRedrawnChange(finding element.Finding, offset image.Point) change {
	const maxDrift = 4
	displacement := finding.After.Min.Sub(finding.Before.Min).Sub(offset)
	if max(displacement.X, -displacement.X, displacement.Y, -displacement.Y) <= maxDrift {
		return newEdgeNoise(finding.After)
	}
	if max(displacement.Y, -displacement.Y) <= maxDrift {
		displacement.Y = 0
	}
	return change{box: finding.After, kind: KindDisplaced, offset: displacement}
}

func (c *Comparison) newTextChange(match textstyle.Match) TextChange {
	if match.Property == "" && match.Alternative == "" {
		return TextChange{}
	}
	toPercent := func(ratio float64) int { return int(math.Round(100 * ratio)) }
	text := TextChange{
		Property:      match.Property,
		Alternative:   match.Alternative,
		WidthPercent:  toPercent(match.Width),
		WeightPercent: toPercent(match.Weight),
	}
	if match.BeforeColor != match.AfterColor {
		text.Color = ColorChange{newColor(match.BeforeColor, c.gamut), newColor(match.AfterColor, c.gamut)}
	}
	return text
}
