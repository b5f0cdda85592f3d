package compare

import (
	"image"
	"math"
	"math/bits"
	"slices"

	"redline/compare/raster"
	"redline/compare/recolor"
	"redline/internal/parallel"
)

const (
	// maxSampleCount bounds the pixels that are read to classify one region.
	maxSampleCount = 1024
	// The search radius for a displacement is twice Settings.Shift, clamped to this range.
	minDisplacement, maxDisplacement = 16, 32
	// colorTolerance separates the rounding of a moved or blended pixel from another colour, in levels.
	colorTolerance = 6
	// A displacement may leave 1/outlierShare of its samples unmatched: those that moved under a
	// neighbour or over a gradient.
	outlierShare = 16
	// A candidate offset is rejected early once its outliers exceed initialOutlierCount plus
	// 1/earlyOutlierShare of the samples tested so far.
	initialOutlierCount, earlyOutlierShare = 2, 4
	// Diagonal offsets are rare, so they are searched within 1/diagonalRadiusShare of the radius.
	diagonalRadiusShare = 4
)

// change is a classified group of changed pixels.
type change struct {
	box  image.Rectangle
	kind Kind
	// offset is set for KindDisplaced, and for a change of spacing that moved one edge.
	offset image.Point
	// isPartial is set for a displacement that does not reproduce every mark.
	isPartial bool
	// transforms is set for KindRecolored. Its last element belongs to this change, and
	// isConclusive refers to that element.
	transforms   recolor.Chain
	isConclusive bool
	// measurement is set for KindChanged if a transform reproduces the change.
	measurement Measurement
	// baselineBox is set for an element that was paired with one elsewhere in the baseline.
	baselineBox image.Rectangle
}

// isExplained reports whether a transform reproduces the change.
func (c change) isExplained() bool {
	return c.kind == KindRecolored || c.kind == KindDisplaced && !c.isPartial || c.measurement.Type != ""
}

// isRecoloredFill reports whether the change is a recolour of a whole surface, such as a page's background.
func (c change) isRecoloredFill() bool {
	if c.kind != KindRecolored {
		return false
	}
	_, isSubstitution := c.transforms[0].(recolor.Substitution)
	return !isSubstitution
}

// sample is one changed pixel.
type sample struct {
	position      image.Point
	before, after raster.Pixel
}

func (d difference) classifyChanges(boxes []image.Rectangle, shift int) []change {
	changes := make([]change, len(boxes))
	parallel.For(len(boxes), func(i int) {
		changes[i] = d.classifyChange(boxes[i], nil, shift)
	})
	return changes
}

// classifyChange classifies the marks in box. If they are a residual, outer is the transforms that left it.
func (d difference) classifyChange(box image.Rectangle, outer recolor.Chain, shift int) change {
	radius := min(max(2*shift, minDisplacement), maxDisplacement)
	if offset, ok := d.findDisplacement(d.collectSamples(box), radius); ok {
		return change{box: box, kind: KindDisplaced, offset: offset, isPartial: !d.isMovedExactly(box, offset)}
	}
	padded := box.Inset(-1).Intersect(d.after.Bounds())
	isBlankBefore := isBlank(d.before, padded)
	isBlankAfter := isBlank(d.after, padded)
	switch {
	case isBlankBefore && !isBlankAfter:
		return change{box: box, kind: KindAdded}
	case isBlankAfter && !isBlankBefore:
		return change{box: box, kind: KindRemoved}
	}
	if len(outer) < maxRecolorDepth {
		pair := recolor.Pair{Before: d.before, After: d.after}
		if estimate, ok := recolor.EstimateTransform(pair, d.marks, box, outer); ok {
			transforms := append(slices.Clip(outer), estimate.Transform)
			return change{box: box, kind: KindRecolored, transforms: transforms, isConclusive: estimate.IsConclusive}
		}
	}
	return change{box: box, kind: KindChanged}
}

// collectSamples returns the marked pixels of box or, if it is large, those of evenly spaced spans.
func (d difference) collectSamples(box image.Rectangle) []sample {
	samples := make([]sample, 0, min(box.Dx()*box.Dy(), maxSampleCount))
	// An odd step avoids aliasing with the rows of a table. The first row always has a mark.
	step := int(math.Sqrt(float64(box.Dx()*box.Dy()/maxSampleCount))) | 1
	spanIndex := -1
	for y := box.Min.Y; y < box.Max.Y; y += step {
		for start, bitset := range d.marks.Spans(image.Rect(box.Min.X, y, box.Max.X, y+1)) {
			spanIndex++
			if spanIndex%step != 0 {
				continue
			}
			for ; bitset != 0; bitset &= bitset - 1 {
				x := start.X + bits.TrailingZeros32(bitset)
				samples = append(samples, sample{image.Pt(x, y), d.before.Pixel(x, y), d.after.Pixel(x, y)})
			}
		}
	}
	return samples
}

// isBlank reports whether area of img has one colour.
func isBlank(img *raster.Image, area image.Rectangle) bool {
	first := img.Pixel(area.Min.X, area.Min.Y)
	row := make([]raster.Pixel, area.Dx())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if y > area.Min.Y && img.IsRepeatedRow(y) {
			continue
		}
		img.ReadRow(row, area.Min.X, y)
		for _, pixel := range row {
			if pixel != first && pixel.Distance(first) > colorTolerance/2 {
				return false
			}
		}
	}
	return true
}

// findDisplacement returns the shortest offset within radius that explains the samples, by block matching.
func (d difference) findDisplacement(samples []sample, radius int) (image.Point, bool) {
	significant := slices.DeleteFunc(samples, func(s sample) bool { return s.before.Distance(s.after) <= colorTolerance })
	if len(significant) == 0 {
		return image.Point{}, false
	}
	squareLength := func(p image.Point) int { return p.X*p.X + p.Y*p.Y }
	var best image.Point
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			offset := image.Pt(x, y)
			isCandidate := x == 0 || y == 0 || max(x, -x, y, -y) <= radius/diagonalRadiusShare
			isShorter := best == image.Point{} || squareLength(offset) < squareLength(best)
			if isCandidate && isShorter && d.isDisplacedBy(significant, offset) {
				best = offset
			}
		}
	}
	return best, best != image.Point{}
}

// isMovedExactly reports whether offset accounts for every mark in box that could be part of an edit.
func (d difference) isMovedExactly(box image.Rectangle, offset image.Point) bool {
	isNear := func(img *raster.Image, position image.Point, expected raster.Pixel) bool {
		return !position.In(img.Bounds()) || img.Pixel(position.X, position.Y).Distance(expected) <= colorTolerance
	}
	for position := range d.marks.Points(box) {
		before, after := d.before.Pixel(position.X, position.Y), d.after.Pixel(position.X, position.Y)
		if before.Distance(after) <= colorTolerance {
			continue
		}
		if !isNear(d.before, position.Sub(offset), after) || !isNear(d.after, position.Add(offset), before) {
			return false
		}
	}
	return true
}

// isDisplacedBy reports whether nearly every sample has its new colour at -offset in the baseline,
// and its old colour at +offset in the capture.
func (d difference) isDisplacedBy(samples []sample, offset image.Point) bool {
	// A prime stride spreads the first tests over the region, so a wrong offset fails fast.
	const stride = 7919
	hasColor := func(img *raster.Image, position image.Point, expected raster.Pixel) bool {
		return position.In(img.Bounds()) && img.Pixel(position.X, position.Y).Distance(expected) <= colorTolerance/2
	}
	outlierCount := 0
	for i := range samples {
		s := &samples[i*stride%len(samples)]
		if hasColor(d.before, s.position.Sub(offset), s.after) && hasColor(d.after, s.position.Add(offset), s.before) {
			continue
		}
		outlierCount++
		if outlierCount > min(len(samples)/outlierShare, initialOutlierCount+i/earlyOutlierShare) {
			return false
		}
	}
	return true
}
