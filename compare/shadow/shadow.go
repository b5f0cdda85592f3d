// Package shadow recognises a shadow that appeared, vanished or changed, from the pixels of two aligned images.
//
// A shadow changes the pixels around a box by an amount that is constant along each edge, and fades with the
// distance from it. The entry function FindShadows grows a region over such pixels (growComponent), checks
// that it fades out (measureComponent), and adds the corners and the content that the shadow falls on (addFringe).
package shadow

import (
	"image"
	"slices"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// minLength separates the side of a box from a stroke of a glyph, in pixels.
	minLength = 24
	// maxExtent separates a shadow from a gradient that fills an area, in pixels.
	maxExtent = 64
	// faintLevel is the difference that a shadow has at its outer boundary, in levels.
	faintLevel = 3
	// maxFlatPercent separates a fade from a fill, by the share of the pixels that have one difference.
	maxFlatPercent = 70
	// fringeDepth is the radius of the largest corner whose shadow is too tight to be smooth, in pixels.
	fringeDepth = 12
)

// Shadow is a connected area in which a shadow changed.
type Shadow struct {
	// Peak is the largest difference, in levels. It is negative if the capture is darker.
	Peak int
	// Extent is the mean distance over which the difference fades, in pixels.
	Extent int
	// IsFlatBefore and IsFlatAfter are set if that image has no shadow of its own in the area.
	IsFlatBefore, IsFlatAfter bool

	field *field
	label int32
	box   image.Rectangle
	// boundaryCount is the number of faint pixels at the outer boundary.
	boundaryCount int
}

// FindShadows returns the shadows among the marks in box.
func FindShadows(before, after *raster.Image, marks *detect.Marks, box image.Rectangle) []*Shadow {
	if max(box.Dx(), box.Dy()) < minLength || !hasRamps(before, after, marks, box) {
		return nil
	}
	f := newField(before, after, marks, box)
	var shadows []*Shadow
	var components [][]int
	label := firstComponent
	for index, current := range f.labels {
		if current != unvisited || !f.isSmooth(index) {
			continue
		}
		component := f.growComponent(index, label)
		if found, isRamp := f.measureComponent(component); isRamp {
			found.label = label
			found.IsFlatBefore = f.isFlat(before, component)
			found.IsFlatAfter = f.isFlat(after, component)
			shadows = append(shadows, found)
			components = append(components, component)
		} else {
			f.setLabels(component, rejected)
		}
		label++
	}
	// Between two boxes a shadow has no room to fade out, so another one must vouch for it.
	if !slices.ContainsFunc(shadows, (*Shadow).fadesOut) {
		return nil
	}
	for i, found := range shadows {
		for _, index := range f.addFringe(components[i], found.label) {
			found.box = found.box.Union(f.getPixelBox(index))
		}
	}
	return shadows
}

// Bounds returns the bounding box of the pixels that the shadow reproduces.
func (s *Shadow) Bounds() image.Rectangle { return s.box }

// Reproduces reports whether the shadow accounts for the difference at position.
func (s *Shadow) Reproduces(position image.Point) bool {
	return position.In(s.box) && s.field.labels[s.field.getIndex(position)] == s.label
}

// measureComponent returns the shadow that consists of component, if it is a ramp beside a straight edge.
func (f *field) measureComponent(component []int) (*Shadow, bool) {
	if len(component) < 2*minLength {
		return nil, false
	}
	found := &Shadow{field: f}
	var histogram [256]int
	modeCount := 0
	for _, index := range component {
		level := f.getMagnitude(index)
		histogram[level]++
		modeCount = max(modeCount, histogram[level])
		if level > abs(found.Peak) {
			found.Peak = int(f.deltas[index])
		}
		found.box = found.box.Union(f.getPixelBox(index))
	}
	boundaryCount := 0
	hasStraightEdge := false
	for _, index := range component {
		level := f.getMagnitude(index)
		if level <= max(faintLevel, abs(found.Peak)/3) && f.isOuterBoundary(index) {
			boundaryCount++
		}
		hasStraightEdge = hasStraightEdge || 2*level >= abs(found.Peak) && f.startsStraightRun(index)
	}
	found.boundaryCount = boundaryCount
	found.Extent = min(found.box.Dx(), found.box.Dy())
	if boundaryCount >= minLength {
		found.Extent = min(found.Extent, len(component)/boundaryCount)
	}
	isFlat := 100*modeCount > maxFlatPercent*len(component)
	return found, !isFlat && found.Extent <= maxExtent && hasStraightEdge && abs(found.Peak) > 1
}

func (s *Shadow) fadesOut() bool { return s.boundaryCount >= minLength }

// isFlat reports whether nearly all neighbouring pixels of component are equal in img.
func (f *field) isFlat(img *raster.Image, component []int) bool {
	const sampleCount, maxSlopedShare = 256, 8
	step := len(component)/sampleCount + 1
	slopedCount := 0
	for i := 0; i+1 < len(component); i += step {
		position := f.getPixelBox(component[i]).Min
		for _, neighbor := range []image.Point{position.Add(image.Pt(2, 0)), position.Add(image.Pt(0, 2))} {
			isInside := neighbor.In(f.box) && f.labels[f.getIndex(neighbor)] == f.labels[component[i]]
			if isInside && img.Pixel(position.X, position.Y) != img.Pixel(neighbor.X, neighbor.Y) {
				slopedCount++
			}
		}
	}
	return slopedCount*step*maxSlopedShare <= len(component)
}

func abs(value int) int { return max(value, -value) }
