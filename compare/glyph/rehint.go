package glyph

import (
	"image"
	"slices"
)

// These constants were fitted on the tuning seeds of package corpus.
const (
	// maxRehintedShare is the residual that a glyph may keep once its rows are aligned, as a share of the page's
	// limit. No edit in the tuning set came under two thirds.
	maxRehintedShare = 0.55
	// A mark that fills under 1/minInkedRowShare of its line's height is left alone: stretched, a full stop is a comma.
	minInkedRowShare = 4
	minInkLevel      = 0.25
)

// rowSearch lets hinting move a stroke up or down by a little over a pixel.
var rowSearch = warpSearch{radius: phaseCount + 1, inkStepCost: 0.006}

// dropRehintedGlyphs returns edits without those that a vertical warp of their own reproduces. Hinting fits the
// strokes of a glyph such as $ to other rows than the rest of the line's, which filterRows cannot follow.
func (l rasterizerLimits) dropRehintedGlyphs(pair *linePair, edits []image.Rectangle) []image.Rectangle {
	if !l.hasOtherOutlines || len(edits) == 0 {
		return edits
	}
	source, _ := normalizeContrast(pair.inks, nil)
	pair.roundRowOffset(source)
	unfiltered := source.resampleColumns(pair.sources).blurValues(shapeBlurX, shapeBlurY)
	return slices.DeleteFunc(edits, func(edit image.Rectangle) bool {
		// The columns of a plane start a margin before the line, so this range has a margin on each side.
		left := max(edit.Min.X-pair.box.Min.X, 0)
		right := min(edit.Max.X-pair.box.Min.X+2*margin, unfiltered.width)
		glyph := shapeComparison{
			source:     unfiltered.sliceColumns(left, right),
			target:     pair.target.sliceColumns(left, right),
			localPeaks: pair.localPeaks[left:right],
		}
		residuals := pair.residuals[left:right]
		if edit.Dx() > 2*edit.Dy() || !glyph.hasTallInk(slices.Index(residuals, slices.Max(residuals))) {
			return false
		}
		glyph.alignRows()
		remaining := glyph.computeResiduals(nil, l.strokeTolerance)
		return findPeakMagnitude(remaining[margin-1:len(remaining)-margin+1]) <= maxRehintedShare*l.maxResidual
	})
}

// hasTallInk reports whether column x of both planes has ink in 1/minInkedRowShare of the line's rows.
func (c shapeComparison) hasTallInk(x int) bool {
	countInkedRows := func(p plane) (count int) {
		for _, value := range p.getColumn(x) {
			if value > minInkLevel {
				count++
			}
		}
		return count
	}
	return minInkedRowShare*min(countInkedRows(c.source), countInkedRows(c.target)) >= c.target.height-2*margin
}

// alignRows warps the rows of c.source to those of c.target.
func (c *shapeComparison) alignRows() {
	sourceRows, targetRows := c.source.transposeValues(c.source.width), c.target.transposeValues(c.target.width)
	c.source = sourceRows.resampleColumns(rowSearch.findColumnSources(sourceRows, targetRows)).transposeValues(c.source.height)
}
