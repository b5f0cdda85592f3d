// Package scene converts a pair of images into frames, layers and tiles for a viewer. It needs no
// window, and its slow functions must not run on the UI goroutine.
package scene

import (
	"image"

	"redline/compare"
	"redline/compare/raster"
)

// Scene is one or two images, and their comparison if there are two.
type Scene struct {
	// Labels name the sides.
	Labels [2]string
	// IsSwapped is set by Adjust.
	IsSwapped bool
	// Comparison is nil for a single image.
	Comparison *compare.Comparison
	// baselineSize is the size that masks are measured on, before any scaling.
	baselineSize       image.Point
	unaligned, aligned *Frame
}

// New shows two images with their stored result, or compares them if stored is nil. One image may be nil.
func New(images [2]*raster.Image, labels [2]string, settings compare.Settings, stored *compare.Result) (*Scene, error) {
	s := &Scene{Labels: labels}
	if images[Before] != nil {
		s.baselineSize = images[Before].Size()
	} else {
		s.baselineSize = images[After].Size()
	}
	if images[Before] != nil && images[After] != nil {
		if settings.Size == compare.SizeStrict && images[Before].Size() != images[After].Size() {
			// The stored result only reports the mismatch, and the view displays its cause.
			settings.Size = compare.SizeAlign
			stored = nil
		}
		comparison, err := compare.RestoreOrCompare(images[Before], images[After], settings, stored)
		if err != nil {
			return nil, err
		}
		s.Comparison = comparison
		images = [2]*raster.Image{comparison.Baseline, comparison.Capture}
	}
	s.unaligned = newUnalignedFrame(images, s.Comparison)
	s.aligned = s.unaligned
	if s.Comparison != nil && s.Comparison.Columns != nil {
		s.aligned = newAlignedFrame(s.Comparison, s.unaligned)
	}
	return s, nil
}

// Frame returns the aligned or the unaligned frame. They are the same if nothing moved.
func (s *Scene) Frame(aligned bool) *Frame {
	if aligned {
		return s.aligned
	}
	return s.unaligned
}

// Size is the capture's or, where there is none, the baseline's.
func (s *Scene) Size() image.Point { return s.unaligned.images[s.PrimarySide()].Size() }

// PrimarySide returns After, or Before if the scene has only that image.
func (s *Scene) PrimarySide() Side {
	if s.unaligned.images[After] == nil {
		return Before
	}
	return After
}

// MemorySize estimates the bytes that the scene retains once it has been drawn.
func (s *Scene) MemorySize() int {
	byteCount := 0
	for _, source := range s.unaligned.images {
		if source != nil {
			byteCount += 2 * source.MemorySize()
		}
	}
	return byteCount
}

// Changes returns the boxes to step through, in the capture: the regions, the moves, and then the redrawn glyphs.
func (s *Scene) Changes() []image.Rectangle {
	var boxes []image.Rectangle
	if comparison := s.Comparison; comparison != nil {
		for _, region := range comparison.Regions {
			boxes = append(boxes, region.Rect())
		}
		for _, move := range comparison.Moves {
			boxes = append(boxes, move.Rect())
		}
		for _, glyph := range comparison.ListCauseGlyphs() {
			boxes = append(boxes, glyph.Rect())
		}
	}
	return boxes
}

// GetChangeStatus returns the status that Changes()[index] alone would give a shot.
func (s *Scene) GetChangeStatus(index int) compare.Status {
	switch moveIndex := index - len(s.Comparison.Regions); {
	case moveIndex < 0:
		return compare.Changed
	case moveIndex < len(s.Comparison.Moves):
		return compare.Moved
	default:
		return compare.Redrawn
	}
}

// Regions returns the comparison's regions, if there is a comparison.
func (s *Scene) Regions() []compare.Region {
	if s == nil || s.Comparison == nil {
		return nil
	}
	return s.Comparison.Regions
}

// maskSide is the side that masks refer to: the baseline or, if there is none, the capture.
func (s *Scene) maskSide() Side {
	if s.unaligned.images[Before] == nil {
		return After
	}
	return Before
}

// MaskSize is the size of the image that masks are measured on.
func (s *Scene) MaskSize() image.Point { return s.baselineSize }

// MaskToView returns the area of mask in frame, as displayed over side.
func (s *Scene) MaskToView(frame *Frame, side Side, mask compare.Mask) image.Rectangle {
	box := compare.ScaleRect(mask.Rect(s.baselineSize), s.baselineSize, s.unaligned.images[s.maskSide()].Size())
	if s.masksFollowContent(frame, side) {
		return s.Comparison.Layout.FollowBox(box)
	}
	return frame.ToView(s.maskSide(), box)
}

// MaskFromView is the inverse of MaskToView. It is empty for an area that is not in the baseline,
// such as an inserted block.
func (s *Scene) MaskFromView(frame *Frame, side Side, area image.Rectangle) image.Rectangle {
	if s.masksFollowContent(frame, side) {
		frame = &Frame{Size: frame.Size, images: frame.images}
		frame.layouts[Before] = s.Comparison.Layout
	}
	return compare.ScaleRect(frame.ToSource(s.maskSide(), area), s.unaligned.images[s.maskSide()].Size(), s.baselineSize)
}

// masksFollowContent reports whether masks must be mapped onto an unaligned capture whose content has moved.
func (s *Scene) masksFollowContent(frame *Frame, side Side) bool {
	return frame != s.aligned && side == After
}

// CropRegion returns region before, after and annotated, side by side.
func (s *Scene) CropRegion(region compare.Box) *image.NRGBA {
	return s.Comparison.RenderCrop(region, s.unaligned.diffs[0].imageAtLevel(0))
}
