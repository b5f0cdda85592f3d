package compare

import (
	"errors"
	"fmt"
	"image"

	"redline/compare/align"
	"redline/compare/detect"
	"redline/compare/raster"
)

// ErrNotRestorable is the cause of the error for a stored result that does not fit the images or
// lacks a measurement that drawing needs. The caller can compare the pair with DiffImages instead.
var ErrNotRestorable = errors.New("the stored result cannot be drawn")

// RestoreComparison returns a Comparison whose Result is stored, for the images and settings that
// produced it. It runs neither alignment nor classification: it recomputes only the per-pixel marks,
// within the stored layout and regions. The Comparison shares the slices of stored.
func RestoreComparison(baseline, capture *raster.Image, settings Settings, stored Result) (*Comparison, error) {
	gamut := max(baseline.Gamut(), capture.Gamut())
	c, err := newComparison(baseline.ConvertToGamut(gamut), capture.ConvertToGamut(gamut), gamut, settings)
	if err != nil {
		return nil, err
	}
	c.Result = stored
	layout, err := restoreLayout(stored, c.Baseline.Size(), c.Capture.Size())
	if err != nil {
		return nil, err
	}
	c.Edits, err = restoreEdits(stored)
	if err != nil {
		return nil, err
	}
	c.applyLayout(layout)
	if len(stored.Columns) > 0 || c.Baseline.Size() == c.Capture.Size() {
		c.differing = detect.MarkDifferences(c.warped, c.Capture, 0)
	}
	c.restoreChangedMarks(settings)
	return c, c.setDisplayImages(baseline, capture, settings)
}

// restoreLayout returns the layout of stored, after checking it against the sizes of the scaled images.
func restoreLayout(stored Result, baselineSize, captureSize image.Point) (align.Layout, error) {
	if image.Pt(stored.Width, stored.Height) != captureSize {
		return nil, fmt.Errorf("%w: its size is %dx%d and the capture's is %dx%d",
			ErrNotRestorable, stored.Width, stored.Height, captureSize.X, captureSize.Y)
	}
	if len(stored.Columns) == 0 {
		return align.NewIdentityLayout(baselineSize, captureSize), nil
	}
	if err := stored.Columns.CheckBounds(baselineSize, captureSize); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotRestorable, err)
	}
	return stored.Columns, nil
}

// restoreEdits returns the inserted and removed blocks among the regions of stored.
func restoreEdits(stored Result) ([]align.Edit, error) {
	var edits []align.Edit
	for _, region := range stored.Regions {
		canBeBlock := len(stored.Columns) > 0 && (region.Kind == KindAdded || region.Kind == KindRemoved)
		if canBeBlock && region.Measurement.Type == "" {
			return nil, fmt.Errorf("%w: the %s region at %s has no measurement", ErrNotRestorable, region.Kind, region.Box)
		}
		if region.Measurement.Type == MeasurementBlock {
			block := region.Measurement.Block
			edits = append(edits, align.Edit{
				Area:            region.Rect(),
				Content:         block.Rect(),
				CaptureRow:      block.CaptureRow,
				Removed:         region.Kind == KindRemoved,
				IsVerticalStrip: block.Sideways,
			})
		}
	}
	return edits, nil
}

// restoreChangedMarks repeats detection and suppression, and clips the marks to the stored regions.
func (c *Comparison) restoreChangedMarks(settings Settings) {
	var boxes []image.Rectangle
	for _, region := range c.Regions {
		if region.Measurement.Type != MeasurementBlock {
			boxes = append(boxes, region.Rect())
		}
	}
	if len(boxes) == 0 {
		return
	}
	c.markChanges(c.compareText(settings), settings)
	if len(c.Columns) > 0 {
		c.suppressFixedElements(clusterMarks(c.changed))
	}
	c.suppressRoundingShifts()
	c.changed = c.changed.ClipToAreas(boxes)
}
