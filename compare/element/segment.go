package element

import (
	"image"
	"math/bits"
	"slices"
	"sync"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// edgeContrast separates the faintest edge of a card from dithering and the slope of a shadow, in levels.
	edgeContrast = 4
	// maxArea separates a component or a paragraph from a whole page, in pixels.
	maxArea = 3 << 18
	// The area around the seed starts with initialMargin, and grows at most maxGrowthCount times, by at least minGrowth.
	initialMargin, maxGrowthCount, minGrowth = 3, 4, 32
	// seedMargin includes the unchanged glyph beside a change, which may touch it in only one image.
	seedMargin = 6
	// maxControlHeight separates a button or a field, at twice the pixel density, from a card.
	maxControlHeight = 96
)

// label identifies the component of a pixel, from 1 up.
type label int16

const (
	flatLabel       label = 0
	unassignedLabel label = -1
)

// segmentationPool reuses the labels, which are the largest allocation of most comparisons.
var segmentationPool = sync.Pool{New: func() any { return new(segmentation) }}

// segmentation is the connected components of the edges in an area of one image.
type segmentation struct {
	image  *raster.Image
	area   image.Rectangle
	labels []label
	// components has only those that reach into the seed.
	components []component
}

// component is a set of connected pixels that each differ from a neighbour, so its box is the element's plus one pixel.
type component struct {
	box        image.Rectangle
	label      label
	pixelCount int
}

// segmentImage finds the components of img that reach into seed, each whole. It fails if they extend too far,
// or are too many.
func (s *segmentation) segmentImage(img *raster.Image, seed image.Rectangle) bool {
	seed = image.Rect(seed.Min.X-seedMargin, seed.Min.Y, seed.Max.X+seedMargin, seed.Max.Y).Intersect(img.Bounds())
	area := seed.Inset(-initialMargin).Intersect(img.Bounds())
	for range maxGrowthCount + 1 {
		if seed.Empty() || area.Dx()*area.Dy() > maxArea {
			break
		}
		*s = segmentation{image: img, area: area, labels: s.labels}
		s.labelEdges()
		s.findComponents(seed)
		grown := s.growArea()
		if grown == area {
			s.includeLabels()
			return len(s.components) <= maxComponentCount
		}
		area = grown
	}
	return false
}

// releaseLabels returns s to segmentationPool.
func (s *segmentation) releaseLabels() {
	*s = segmentation{labels: s.labels}
	segmentationPool.Put(s)
}

// labelEdges gives unassignedLabel to each pixel that differs from a neighbour in the area by edgeContrast.
func (s *segmentation) labelEdges() {
	pixelCount := s.area.Dx() * s.area.Dy()
	s.labels = slices.Grow(s.labels[:0], pixelCount)[:pixelCount]
	clear(s.labels)
	labelPairs := func(start image.Point, bitset uint32, step image.Point) {
		for ; bitset != 0; bitset &= bitset - 1 {
			position := start.Add(image.Pt(bits.TrailingZeros32(bitset), 0))
			if neighbor := position.Sub(step); neighbor.In(s.area) {
				s.labels[s.getIndex(position)] = unassignedLabel
				s.labels[s.getIndex(neighbor)] = unassignedLabel
			}
		}
	}
	for edges := range detect.IterateEdges(s.image, s.area, edgeContrast-1) {
		labelPairs(edges.Start, edges.Left, image.Pt(1, 0))
		labelPairs(edges.Start, edges.Above, image.Pt(0, 1))
	}
}

func (s *segmentation) getIndex(position image.Point) int {
	return (position.Y-s.area.Min.Y)*s.area.Dx() + position.X - s.area.Min.X
}

// getLabel returns flatLabel outside the area.
func (s *segmentation) getLabel(position image.Point) label {
	if !position.In(s.area) {
		return flatLabel
	}
	return s.labels[s.getIndex(position)]
}

// findComponents labels the 4-connected components that have a pixel in seed. It stops above maxComponentCount.
func (s *segmentation) findComponents(seed image.Rectangle) {
	for y := seed.Min.Y; y < seed.Max.Y; y++ {
		for i, current := range s.labels[s.getIndex(image.Pt(seed.Min.X, y)):][:seed.Dx()] {
			if current == unassignedLabel && len(s.components) <= maxComponentCount {
				s.components = append(s.components, s.fillComponent(image.Pt(seed.Min.X+i, y)))
			}
		}
	}
}

// fillComponent gives the next label to the component of start, by scanline flood fill.
func (s *segmentation) fillComponent(start image.Point) component {
	found := component{label: label(len(s.components) + 1)}
	width, height := s.area.Dx(), s.area.Dy()
	var initialStack [64]image.Point
	stack := append(initialStack[:0], start.Sub(s.area.Min))
	for len(stack) > 0 {
		position := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		row := s.labels[position.Y*width:][:width]
		left, right := position.X, position.X
		for ; right < width && row[right] == unassignedLabel; right++ {
			row[right] = found.label
		}
		for ; left < right && left > 0 && row[left-1] == unassignedLabel; left-- {
			row[left-1] = found.label
		}
		found.pixelCount += right - left
		found.box = found.box.Union(image.Rect(left, position.Y, right, position.Y+1).Add(s.area.Min))
		for _, y := range [...]int{position.Y - 1, position.Y + 1} {
			for x := left; x < right && y >= 0 && y < height; x++ {
				if index := y*width + x; s.labels[index] == unassignedLabel && (x == left || s.labels[index-1] != unassignedLabel) {
					stack = append(stack, image.Pt(x, y))
				}
			}
		}
	}
	return found
}

// includeLabels adds the components inside each frame of a control, so that its label is compared whole.
func (s *segmentation) includeLabels() {
	for _, current := range slices.Clone(s.components) {
		if current.box.Dy() <= maxControlHeight && s.isFrame(current) {
			s.findComponents(current.box)
		}
	}
}

// growArea returns the area, extended on each side that a component touches.
func (s *segmentation) growArea() image.Rectangle {
	grown := s.area
	for _, current := range s.components {
		growth := image.Pt(max(2*s.area.Dx(), minGrowth), max(2*s.area.Dy(), minGrowth))
		if current.box.Min.X == s.area.Min.X {
			grown.Min.X = s.area.Min.X - growth.X
		}
		if current.box.Max.X == s.area.Max.X {
			grown.Max.X = s.area.Max.X + growth.X
		}
		if current.box.Min.Y == s.area.Min.Y {
			grown.Min.Y = s.area.Min.Y - growth.Y
		}
		if current.box.Max.Y == s.area.Max.Y {
			grown.Max.Y = s.area.Max.Y + growth.Y
		}
	}
	return grown.Intersect(s.image.Bounds())
}

// getPixel returns the nearest pixel for a position outside the image.
func (s *segmentation) getPixel(position image.Point) raster.Pixel {
	return s.image.Pixel(min(max(position.X, 0), s.image.Width-1), min(max(position.Y, 0), s.image.Height-1))
}
