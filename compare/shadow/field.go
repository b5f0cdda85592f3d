package shadow

import (
	"image"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// maxLevel separates the darkest shadow from ink, in levels.
	maxLevel = 160
	// smoothLength is the number of pixels over which a shadow is nearly constant along its edge.
	smoothLength = 7
	// margin keeps every neighbour that is read inside the field.
	margin = smoothLength
	// A box is searched if 1/rampShare of up to maxSampleCount samples lie on a ramp.
	rampShare, maxSampleCount = 5, 128
)

// The labels of a field's pixels. Each component has its own, from firstComponent up.
const (
	unmarked int32 = iota
	unvisited
	rejected
	firstComponent
)

// field is the signed difference of each pixel in a box, with a margin of zeros.
type field struct {
	box    image.Rectangle
	stride int
	deltas []int16
	labels []int32
}

func newField(before, after *raster.Image, marks *detect.Marks, box image.Rectangle) *field {
	stride := box.Dx() + 2*margin
	pixelCount := stride * (box.Dy() + 2*margin)
	f := &field{box: box, stride: stride, deltas: make([]int16, pixelCount), labels: make([]int32, pixelCount)}
	for position := range marks.Points(box) {
		index := f.getIndex(position)
		f.deltas[index] = int16(computeDelta(before, after, position))
		f.labels[index] = unvisited
	}
	return f
}

// computeDelta returns the signed difference in the channel that differs most, as seen on white.
func computeDelta(before, after *raster.Image, position image.Point) int {
	const white = ^raster.Pixel(0)
	from := before.Pixel(position.X, position.Y).CompositeOver(white)
	to := after.Pixel(position.X, position.Y).CompositeOver(white)
	delta := to.R() - from.R()
	for _, other := range [...]int{to.G() - from.G(), to.B() - from.B()} {
		if abs(other) > abs(delta) {
			delta = other
		}
	}
	return delta
}

// hasRamps reports whether enough sampled marks have a difference that is constant along one axis and
// changes gradually along the other. It spares most boxes a field.
func hasRamps(before, after *raster.Image, marks *detect.Marks, box image.Rectangle) bool {
	readDelta := func(position image.Point) int {
		if !position.In(after.Bounds()) {
			return 0
		}
		return computeDelta(before, after, position)
	}
	isRamp := func(position, across image.Point) bool {
		along := image.Pt(across.Y, across.X).Mul(smoothLength)
		center := readDelta(position)
		if abs(center) > maxLevel || abs(readDelta(position.Add(along))-center) > 1 || abs(readDelta(position.Sub(along))-center) > 1 {
			return false
		}
		for _, distance := range [...]int{1, 4} {
			if (readDelta(position.Add(across.Mul(distance)))-center)*(center-readDelta(position.Sub(across.Mul(distance)))) > 0 {
				return true
			}
		}
		return false
	}
	sampleCount, rampCount := 0, 0
	for position := range marks.SamplePoints(box, maxSampleCount) {
		sampleCount++
		if isRamp(position, image.Pt(1, 0)) || isRamp(position, image.Pt(0, 1)) {
			rampCount++
		}
	}
	return rampCount*rampShare >= sampleCount
}

func (f *field) getIndex(position image.Point) int {
	return (position.Y-f.box.Min.Y+margin)*f.stride + position.X - f.box.Min.X + margin
}

func (f *field) getPixelBox(index int) image.Rectangle {
	return image.Rect(0, 0, 1, 1).Add(f.box.Min).Add(image.Pt(index%f.stride-margin, index/f.stride-margin))
}

func (f *field) getMagnitude(index int) int { return abs(int(f.deltas[index])) }

// listSteps returns the index offsets of a pixel's four neighbours.
func (f *field) listSteps() [4]int { return [...]int{1, -1, f.stride, -f.stride} }

func (f *field) setLabels(indexes []int, label int32) {
	for _, index := range indexes {
		f.labels[index] = label
	}
}

// isSmooth reports whether the difference is nearly constant over smoothLength pixels, in some direction.
func (f *field) isSmooth(index int) bool {
	level := f.getMagnitude(index)
	tolerance := 1 + level/8
	for _, step := range [...]int{1, f.stride, f.stride + 1, f.stride - 1} {
		length := 1
		for _, signedStep := range [...]int{step, -step} {
			for other := index + signedStep; length < smoothLength && abs(int(f.deltas[other]-f.deltas[index])) <= tolerance; other += signedStep {
				length++
			}
		}
		if length == smoothLength {
			return level <= maxLevel
		}
	}
	return false
}

// isGradual reports whether the difference changes from index to index+step as a blur does, rather than at an edge.
func (f *field) isGradual(index, step int) bool {
	level := max(f.getMagnitude(index), f.getMagnitude(index+step))
	slope := int(f.deltas[index+step] - f.deltas[index])
	if abs(slope) <= 2+level/8 {
		return true
	}
	continuesSlope := func(other int) bool { return other*slope > 0 && 5*abs(other) >= abs(slope) }
	previousSlope := int(f.deltas[index] - f.deltas[index-step])
	nextSlope := int(f.deltas[index+2*step] - f.deltas[index+step])
	return 4*abs(slope) <= 8+3*level && (continuesSlope(previousSlope) || continuesSlope(nextSlope))
}

// growComponent labels and returns the smooth marks that gradual steps connect to seed, by breadth-first search.
func (f *field) growComponent(seed int, label int32) []int {
	component := []int{seed}
	f.labels[seed] = label
	for next := 0; next < len(component); next++ {
		index := component[next]
		for _, step := range f.listSteps() {
			if f.labels[index+step] == unvisited && f.isGradual(index, step) && f.isSmooth(index+step) {
				f.labels[index+step] = label
				component = append(component, index+step)
			}
		}
	}
	return component
}

// isOuterBoundary reports whether a pixel has an unmarked neighbour.
func (f *field) isOuterBoundary(index int) bool {
	for _, step := range f.listSteps() {
		if f.labels[index+step] == unmarked {
			return true
		}
	}
	return false
}

// startsStraightRun reports whether minLength pixels, to the right of index or below it, have its difference.
func (f *field) startsStraightRun(index int) bool {
	for _, step := range [...]int{1, f.stride} {
		length := 1
		for other := index + step; length < minLength && f.labels[other] == f.labels[index]; other += step {
			if abs(int(f.deltas[other]-f.deltas[index])) > 1+f.getMagnitude(index)/16 {
				break
			}
			length++
		}
		if length == minLength {
			return true
		}
	}
	return false
}

// addFringe labels and returns the marks within fringeDepth of a shadow whose difference is about that of the
// shadow, or less, beside them: its corners, and the edges of content that is drawn over it.
func (f *field) addFringe(component []int, label int32) []int {
	type source struct{ index, delta int }
	frontier := make([]source, len(component))
	for i, index := range component {
		frontier[i] = source{index, int(f.deltas[index])}
	}
	var fringe []int
	for range fringeDepth {
		var next []source
		for _, from := range frontier {
			tolerance := faintLevel + abs(from.delta)/2
			for _, step := range [...]int{1, -1, f.stride, -f.stride, f.stride + 1, f.stride - 1, 1 - f.stride, -1 - f.stride} {
				index := from.index + step
				delta := int(f.deltas[index])
				isFree := f.labels[index] == unvisited || f.labels[index] == rejected
				if isFree && min(from.delta, 0)-tolerance <= delta && delta <= max(from.delta, 0)+tolerance {
					f.labels[index] = label
					fringe = append(fringe, index)
					next = append(next, source{index, from.delta})
				}
			}
		}
		frontier = next
	}
	return fringe
}
