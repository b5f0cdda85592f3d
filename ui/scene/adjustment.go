package scene

import (
	"image"
	"slices"

	"redline/compare"
	"redline/compare/raster"
)

// Adjustment rearranges two images that were not made to line up, such as a design and its implementation.
type Adjustment struct {
	// Nudge moves the first image, in pixels, whether or not the two are swapped.
	Nudge   image.Point
	Swapped bool
}

// Adjust compares the two images of the scene again, with adjustment and without masks. settings are those of the scene.
func (s *Scene) Adjust(adjustment Adjustment, settings compare.Settings) (*Scene, error) {
	if adjustment == (Adjustment{}) || s.Comparison == nil {
		return s, nil
	}
	images := [2]*raster.Image{translateImage(s.Comparison.Baseline, adjustment.Nudge), s.Comparison.Capture}
	labels := s.Labels
	if adjustment.Swapped {
		slices.Reverse(images[:])
		slices.Reverse(labels[:])
	}
	settings.Fit = false // the images are scaled already
	settings.Ignore = nil
	adjusted, err := New(images, labels, settings, nil)
	if err != nil {
		return nil, err
	}
	adjusted.IsSwapped = adjustment.Swapped
	if adjustment.Nudge != (image.Point{}) {
		adjusted.aligned = adjusted.unaligned // alignment would undo the nudge
	}
	return adjusted, nil
}

// translateImage moves the content of source by offset, and repeats its edges in the area that this uncovers.
func translateImage(source *raster.Image, offset image.Point) *raster.Image {
	if offset == (image.Point{}) {
		return source
	}
	builder := raster.NewBuilder(source.Width, source.Height)
	sourceRow := make([]raster.Pixel, source.Width)
	row := make([]raster.Pixel, source.Width)
	for y := range source.Height {
		source.ReadRow(sourceRow, 0, min(max(y-offset.Y, 0), source.Height-1))
		for x := range row {
			row[x] = sourceRow[min(max(x-offset.X, 0), source.Width-1)]
		}
		builder.AddPixels(row)
	}
	return builder.Image()
}
