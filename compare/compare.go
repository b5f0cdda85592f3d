// Package compare compares a capture with its baseline. It does no I/O and does not depend on projects.
//
// The entry functions are DiffFiles, for encoded images, and DiffImages, for decoded ones. Equal bytes or
// equal pixels end a comparison early. Otherwise analyzeDifferences runs these phases:
//
//  1. Alignment (package align) maps the capture's rows to the baseline's.
//  2. Detection (detectChanges, package detect) separates changed pixels from rendering noise.
//  3. Clustering (clusterMarks) groups them by connected-component labelling.
//  4. Classification (classifyChange) uses block matching and colour model fitting (package recolor).
//     explainChanges then tries the other transforms (packages shadow, border, corner, stretch and element).
//  5. Measurement (newRegion) records the values and the signature of each region.
//  6. The verdict (applyBudgets) compares the totals with the settings.
//
// RestoreComparison rebuilds a Comparison from a stored Result.
package compare

import (
	"fmt"
	"image"

	"redline/compare/align"
	"redline/compare/detect"
	"redline/compare/raster"
)

// Comparison is a result together with the pixels that it was computed from.
type Comparison struct {
	Result
	// Baseline and Capture are the images in sRGB, after any scaling.
	Baseline, Capture *raster.Image
	// Layout maps the capture's rows to the baseline's.
	Layout align.Layout
	// Masked is the areas of the capture that the ignore regions cover.
	Masked []image.Rectangle
	// Edits are the blocks that were inserted or removed.
	Edits []align.Edit

	// gamut is the encoding of the pixels that are compared.
	gamut raster.Gamut
	// baselineMasks is the ignore regions in the scaled baseline.
	baselineMasks []image.Rectangle
	// warped is the baseline, transformed by Layout into the capture's coordinates.
	warped *raster.Image
	// editedGlyphs are the glyphs that changed in redrawn text.
	editedGlyphs []image.Rectangle
	// differing marks every pixel in which warped and Capture differ, and changed those that are not noise.
	differing, changed *detect.Marks
}

// DiffImages compares two decoded images. It does not call CheckMasks, so that a viewer can show masks
// that cover everything.
func DiffImages(baseline, capture *raster.Image, settings Settings) (*Comparison, error) {
	if settings.Size == SizeStrict && !settings.Fit && baseline.Size() != capture.Size() {
		return nil, fmt.Errorf("it is %dx%d and its baseline is %dx%d, which size: strict forbids",
			capture.Width, capture.Height, baseline.Width, baseline.Height)
	}
	gamut := max(baseline.Gamut(), capture.Gamut())
	wideBaseline := baseline.ConvertToGamut(gamut)
	wideCapture := capture.ConvertToGamut(gamut)
	c, err := newComparison(wideBaseline, wideCapture, gamut, settings)
	if err != nil {
		return nil, err
	}
	c.applyLayout(align.NewIdentityLayout(c.Baseline.Size(), c.Capture.Size()))
	if c.Baseline.Size() == c.Capture.Size() {
		c.differing = detect.MarkDifferences(c.warped, c.Capture, 0)
	}
	// Masks, scaling and a change of size can each hide a difference from c.differing.
	isIdentical := c.differing.IsEmpty() && c.Capture == wideCapture &&
		(c.warped == wideBaseline || wideBaseline.Equal(wideCapture))
	switch {
	case settings.Mode == ModeOff:
		c.Status, c.Verdict = Skipped, VerdictNone
	case !isIdentical:
		c.analyzeDifferences(settings)
		c.UnusedMasks = c.findUnusedMasks(settings.Ignore, baseline.Size())
	}
	c.MaskedPixels = countCoveredPixels(c.Capture.Size(), c.Masked)
	return c, c.setDisplayImages(baseline, capture, settings)
}

// newComparison scales two images, whose pixels are encoded in gamut, and resolves the masks.
func newComparison(baseline, capture *raster.Image, gamut raster.Gamut, settings Settings) (*Comparison, error) {
	scaledBaseline, scaledCapture, err := ScalePair(baseline, capture, settings)
	if err != nil {
		return nil, err
	}
	masks := resolveMasks(settings.Ignore, baseline.Size())
	for i, mask := range masks {
		masks[i] = ScaleRect(mask, baseline.Size(), scaledBaseline.Size())
	}
	return &Comparison{
		Result:        NewResult(Identical, VerdictPass, scaledCapture.Size()),
		Baseline:      scaledBaseline,
		Capture:       scaledCapture,
		gamut:         gamut,
		baselineMasks: masks,
	}, nil
}

// setDisplayImages replaces wide-gamut images with the scaled sRGB originals, once analysis is complete.
func (c *Comparison) setDisplayImages(baseline, capture *raster.Image, settings Settings) (err error) {
	if c.gamut != raster.SRGB {
		c.Baseline, c.Capture, err = ScalePair(baseline, capture, settings)
	}
	return err
}

// applyLayout warps the baseline by layout, and clears the marks.
func (c *Comparison) applyLayout(layout align.Layout) {
	c.Layout = layout
	c.Masked = layout.MapMasks(c.baselineMasks)
	c.warped = layout.WarpBaseline(c.Baseline, c.Capture, c.Masked)
	c.changed = detect.NewMarks(c.Capture.Size())
	c.differing = c.changed
}

// analyzeDifferences fills the result of a pair whose pixels differ.
func (c *Comparison) analyzeDifferences(settings Settings) {
	alignment, text := c.alignText(settings)
	c.Edits = mergeEdits(alignment.Edits)
	for _, move := range alignment.Moves {
		c.Moves = append(c.Moves, Move{BoxFromRect(move.Area), move.Offset.X, move.Offset.Y})
	}
	for _, seam := range alignment.Seams {
		c.Detection.Seams = append(c.Detection.Seams, BoxFromRect(seam))
	}
	c.Detection.HasDisplacedBlock = alignment.Displaced
	c.recordText(text)
	c.markChanges(text, settings)
	regions, budgetCount := c.findRegions(settings)
	c.Regions = regions
	if len(c.Regions) == 0 {
		c.Detection = Detection{} // there are no marks to restore
	}
	c.countPixels()
	c.applyBudgets(settings, budgetCount)
}

// alignImages finds the alignment and, unless it is the identity, applies its layout.
func (c *Comparison) alignImages(options align.Options) align.Alignment {
	isSameSize := c.Baseline.Size() == c.Capture.Size()
	var alignment align.Alignment
	if isSameSize {
		alignment = align.FindSectionAlignment(c.differing.FindMarkedRows(), c.Baseline, c.Capture, options)
	} else {
		alignment = align.FindAlignment(c.Baseline, c.Capture, options)
	}
	if !isSameSize || !alignment.Layout.Equal(c.Layout) {
		c.applyLayout(alignment.Layout)
		c.Columns = alignment.Layout
		c.differing = detect.MarkDifferences(c.warped, c.Capture, 0)
	}
	return alignment
}

// detectChanges returns the subset of differing in which the capture has changed from expected,
// according to settings.Mode.
func (c *Comparison) detectChanges(expected *raster.Image, differing *detect.Marks, settings Settings) *detect.Marks {
	switch settings.Mode {
	case ModeChannel:
		tolerance := settings.Tolerance
		if tolerance < 1 {
			tolerance *= 255
		}
		return detect.MarkDifferences(expected, c.Capture, uint8(tolerance))
	case ModeYIQ:
		return detect.MarkYIQ(expected, c.Capture, differing, settings.ColorThreshold).RemoveIsolatedPixels()
	case ModeAuto:
		context := detect.Context{Displaced: c.Detection.HasDisplacedBlock}
		for _, seam := range c.Detection.Seams {
			context.Seams = append(context.Seams, seam.Rect())
		}
		return detect.MarkAboveNoise(expected, c.Capture, differing, context)
	default:
		return differing
	}
}

// countPixels sets ChangedPixels, NoisePixels and ChangedPct.
func (c *Comparison) countPixels() {
	c.ChangedPixels = c.changed.Count()
	c.NoisePixels = c.differing.Count() - c.ChangedPixels
	for _, edit := range c.Edits {
		c.ChangedPixels += edit.Content.Dx() * edit.Content.Dy()
	}
	pixelCount := max(c.Baseline.Width*c.Baseline.Height, c.Capture.Width*c.Capture.Height)
	c.ChangedPct = min(100*float64(c.ChangedPixels)/float64(pixelCount), 100)
}
