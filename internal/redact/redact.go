// Package redact finds what a result's ignore regions cover in its images and in its page's text.
package redact

import (
	"image"
	"slices"
	"strings"

	"redline/capture/site"
	"redline/compare"
	"redline/compare/align"
	"redline/internal/record"
)

// resampleRadius is how many pixels away a pixel still contributes to an image that compare.Scale resamples.
const resampleRadius = 2

// Areas are the ignored rectangles of one image.
type Areas struct {
	ImageSize image.Point
	Rects     []image.Rectangle
}

// Scale returns the rectangles for the image resampled to size, with the margin that their content bleeds into.
func (a Areas) Scale(size image.Point) []image.Rectangle {
	if size == a.ImageSize {
		return a.Rects
	}
	var scaled []image.Rectangle
	for _, rect := range a.Rects {
		rect = compare.ScaleRect(rect.Inset(-resampleRadius), a.ImageSize, size)
		scaled = append(scaled, rect.Inset(-resampleRadius))
	}
	return scaled
}

// FilterText returns the page's text without the lines that overlap an area. If the record does not
// say where its lines are, any of them could be ignored, and the text is "".
func (a Areas) FilterText(content site.Content) string {
	if len(a.Rects) == 0 {
		return content.Text
	}
	lines := strings.Split(content.Text, "\n")
	if len(lines) != len(content.LineBoxes) {
		return ""
	}
	var kept []string
	for i, line := range lines {
		if !slices.ContainsFunc(a.Rects, content.LineBoxes[i].Rect().Overlaps) {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// FindInBaseline returns the ignored areas of the result's baseline.
func FindInBaseline(result record.Result) Areas {
	areas := Areas{ImageSize: result.Baseline.Size()}
	for _, mask := range result.EffectiveSettings().Ignore {
		areas.addRect(mask.Rect(areas.ImageSize))
	}
	return areas
}

// FindInCapture returns the ignored areas of the result's capture, which follow the content that
// they cover in the baseline.
func FindInCapture(result record.Result) Areas {
	areas := Areas{ImageSize: result.Capture.Size()}
	baselineSize := result.Baseline.Size()
	alignedBaselineSize, alignedCaptureSize := computeAlignedSizes(result)
	for _, mask := range result.EffectiveSettings().Ignore {
		inBaseline := mask.Rect(baselineSize)
		inCapture := mask.Rect(areas.ImageSize)
		if inBaseline.Empty() {
			areas.addRect(inCapture)
			continue
		}
		aligned := compare.ScaleRect(inBaseline, baselineSize, alignedBaselineSize)
		for _, rect := range followRect(aligned, result.Columns) {
			rect = compare.ScaleRect(rect, alignedCaptureSize, areas.ImageSize)
			// A mask that reaches the baseline's right edge also covers what a wider capture adds there.
			if inBaseline.Max.X == baselineSize.X && rect.Max.X >= baselineSize.X {
				rect.Max.X = max(rect.Max.X, inCapture.Max.X)
			}
			areas.addRect(rect)
		}
	}
	return areas
}

func (a *Areas) addRect(rect image.Rectangle) {
	rect = rect.Intersect(image.Rectangle{Max: a.ImageSize})
	if !rect.Empty() {
		a.Rects = append(a.Rects, rect)
	}
}

// computeAlignedSizes returns the image sizes that result.Columns refers to.
func computeAlignedSizes(result record.Result) (baseline, capture image.Point) {
	baseline, capture = result.Baseline.Size(), result.Capture.Size()
	settings := result.EffectiveSettings()
	switch {
	case baseline.X == 0:
	case settings.Fit:
		baseline = image.Pt(capture.X, max((baseline.Y*capture.X+baseline.X/2)/baseline.X, 1))
	case settings.Size == compare.SizeScale:
		baseline = image.Pt(max(baseline.X, capture.X), max(baseline.Y, capture.Y))
		capture = baseline
	}
	return baseline, capture
}

// followRect follows each column separately: one bounding box over columns that moved apart would hide real changes.
func followRect(rect image.Rectangle, layout align.Layout) []image.Rectangle {
	if len(layout) == 0 {
		return []image.Rectangle{rect}
	}
	var rects []image.Rectangle
	for _, column := range layout {
		rects = append(rects, align.Layout{column}.EncloseBox(rect))
	}
	return rects
}
