package compare

import (
	"cmp"
	"image"
	"slices"

	"redline/compare/align"
	"redline/compare/detect"
	"redline/compare/glyph"
)

// RedrawnDescription is the display text for the status Redrawn.
const RedrawnDescription = "Text is drawn differently"

// maxFaintLevel separates dithering and rounding, which the pixel test handles, from a stroke that moved.
const maxFaintLevel = 12

// RedrawnGlyph is a glyph of the capture that has an equal counterpart from another rasteriser in the baseline.
type RedrawnGlyph struct {
	Box
	// Score is the difference from the counterpart, as a percentage of the difference that counts as an edit.
	Score int `json:"score"`
}

// ListCauseGlyphs returns the redrawn glyphs that need a decision: those of a shot without regions.
func (r Result) ListCauseGlyphs() []RedrawnGlyph {
	if len(r.Regions) > 0 {
		return nil
	}
	return r.RedrawnGlyphs
}

// compareText compares the aligned images glyph by glyph, if they differ widely.
func (c *Comparison) compareText(settings Settings) glyph.Comparison {
	if settings.Mode != ModeAuto || !detect.IsWidespread(c.Capture, c.differing) {
		return glyph.Comparison{}
	}
	if !detect.IsWidespread(c.Capture, detect.MarkDifferences(c.warped, c.Capture, maxFaintLevel)) {
		return glyph.Comparison{}
	}
	return glyph.CompareText(c.warped, c.Capture, settings.Shift)
}

// alignText returns the alignment under which most text matches, and that comparison of the text. Redrawn
// text has few equal rows to align, so alignImages can take its drift for a move.
func (c *Comparison) alignText(settings Settings) (align.Alignment, glyph.Comparison) {
	options := align.Options{Shift: settings.Shift, Band: settings.Band, Scroll: settings.Scroll, Masks: c.baselineMasks}
	simpler := *c
	alignment := c.alignImages(options)
	text := c.compareText(settings)
	if len(c.Columns) == 0 || !text.HasDifferingText {
		return alignment, text
	}
	widthChange := max(c.Capture.Width-c.Baseline.Width, c.Baseline.Width-c.Capture.Width)
	simplerAlignment := align.Alignment{Layout: simpler.Layout}
	switch {
	case c.Baseline.Height != c.Capture.Height && widthChange == 0 && hasHorizontalOffset(c.Layout):
		options.IsVerticalOnly = true
		simplerAlignment = simpler.alignImages(options)
	case c.Baseline.Height != c.Capture.Height:
		return alignment, text
	case widthChange > 0:
		simpler.Columns = simpler.Layout
		simpler.differing = detect.MarkDifferences(simpler.warped, c.Capture, 0)
	}
	simplerText := simpler.compareText(settings)
	// The shot of one element is as wide as its text makes it. Strips are what drift looks like to alignment.
	hasOnlyStrips := len(alignment.Edits) > 0 && !slices.ContainsFunc(alignment.Edits, func(edit align.Edit) bool { return !edit.IsVerticalStrip })
	isWorse := simplerText.UnmatchedWidth > text.UnmatchedWidth && !hasOnlyStrips
	if !simplerText.IsRedrawn() || isWorse || widthChange > simplerText.MaxDrift {
		return alignment, text
	}
	*c = simpler
	return simplerAlignment, simplerText
}

func hasHorizontalOffset(layout align.Layout) bool {
	for _, offset := range layout.Areas() {
		if offset.X != 0 {
			return true
		}
	}
	return false
}

// recordText adds to the result what the comparison of the text accepted.
func (c *Comparison) recordText(text glyph.Comparison) {
	for _, match := range text.WorstMatches {
		c.RedrawnGlyphs = append(c.RedrawnGlyphs, RedrawnGlyph{BoxFromRect(match.Box), match.Score})
	}
	c.editedGlyphs = text.EditedGlyphs
	if text.Offset != 0 {
		c.Moves = append(c.Moves, Move{Box: BoxFromRect(c.Capture.Bounds()), DX: text.Offset})
	}
}

// markChanges sets c.changed. It applies to c.warped the differences that text accepted.
func (c *Comparison) markChanges(text glyph.Comparison, settings Settings) {
	markAboveNoise := func() *detect.Marks { return c.detectChanges(c.warped, c.differing, settings) }
	if text.Expected == nil {
		c.changed = markAboveNoise()
	} else {
		c.changed = c.detectChanges(text.Expected, detect.MarkDifferences(text.Expected, c.Capture, 0), settings)
		// Without the accepted text, the pair has too little noise left to estimate. That leaves strict
		// thresholds, which suit only what lies between lines of redrawn text.
		noisyAreas := text.Unmeasured
		if !text.IsRedrawn() {
			noisyAreas = []image.Rectangle{c.Capture.Bounds()}
		}
		if doubtful := c.changed.ClipToAreas(noisyAreas); !doubtful.IsEmpty() {
			aboveNoise := markAboveNoise()
			c.changed = c.changed.FilterPixels(func(x, y int) bool { return !doubtful.HasPixel(x, y) || aboveNoise.HasPixel(x, y) })
		}
	}
	if settings.Mode == ModeAuto {
		c.suppressSubpixelOffsets()
	}
	c.warped = cmp.Or(text.Expected, c.warped)
	if len(text.Changes) > 0 {
		c.changed.AddMarks(detect.MarkDifferences(c.warped, c.Capture, 0).ClipToAreas(text.Changes))
	}
	if text.Expected != nil {
		c.differing.AddMarks(c.changed)
	}
}

// separateEditedGlyphs removes from changes the glyphs that changed in a line whose style did not. No transform
// may explain those, though one glyph from two rasterisers can look restyled.
func (c *Comparison) separateEditedGlyphs(changes []change) (glyphs, rest []change) {
	for _, current := range changes {
		if slices.ContainsFunc(c.editedGlyphs, current.box.In) {
			glyphs = append(glyphs, change{box: current.box, kind: KindChanged})
		} else {
			rest = append(rest, current)
		}
	}
	return glyphs, rest
}
