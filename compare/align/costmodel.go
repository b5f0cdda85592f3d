package align

import (
	"image"
	"slices"
	"sync"

	"redline/compare/raster"
)

const (
	stripWidth = raster.SpanWidth
	// ditherTolerance separates the dithering of shadows and gradients from a mismatch, in levels per pixel.
	ditherTolerance = 2
)

// interval is a half-open range of strips, rows or pixels.
type interval struct{ start, end int }

func (i interval) length() int { return i.end - i.start }

func abs(value int) int { return max(value, -value) }

// costModel holds a pair of images, the candidate offsets and a cost grid for each.
type costModel struct {
	Options
	// baseline and capture are the section of fullBaseline and fullCapture that starts at row sectionTop.
	baseline, capture         *raster.Image
	fullBaseline, fullCapture *raster.Image
	sectionTop                int
	// fullHeight is the height of fullCapture.
	fullHeight int
	// offsets[0] is zero, and offsets[endOffsetIndex] aligns the bottom edges of the images.
	offsets        []image.Point
	endOffsetIndex int
	// costs is parallel to offsets.
	costs []costGrid
	// isContentReplaced is set if too little content matches to find columns.
	isContentReplaced bool
	// baselineDetail and captureDetail return the cost of each span against the span above it.
	baselineDetail, captureDetail func() costGrid
	// lowerBounds returns computeLowerBounds(costs).
	lowerBounds func() []int
}

// newCostModel covers rows of the capture. The baseline's section has as many rows above
// and below it as the capture's.
func newCostModel(baseline, capture *raster.Image, rows interval, options Options) *costModel {
	m := &costModel{
		Options:      options,
		baseline:     baseline.SliceRows(rows.start, rows.end+baseline.Height-capture.Height),
		capture:      capture.SliceRows(rows.start, rows.end),
		fullBaseline: baseline,
		fullCapture:  capture,
		sectionTop:   rows.start,
		fullHeight:   capture.Height,
	}
	m.baselineDetail = sync.OnceValue(func() costGrid {
		detail := computeCostGrid(m.baseline, m.baseline, downward)
		return m.clearMasked(detail, image.Point{}, m.baseline.Bounds())
	})
	m.captureDetail = sync.OnceValue(func() costGrid { return computeCostGrid(m.capture, m.capture, downward) })
	m.lowerBounds = sync.OnceValue(func() []int { return computeLowerBounds(m.costs) })
	m.addOffset(image.Point{})
	m.endOffsetIndex = m.addOffset(image.Pt(0, m.capture.Height-m.baseline.Height))
	return m
}

// addOffset makes an offset a candidate, and returns its index.
func (m *costModel) addOffset(offset image.Point) int {
	if i := slices.Index(m.offsets, offset); i >= 0 {
		return i
	}
	costs := m.clearMasked(computeCostGrid(m.baseline, m.capture, offset), offset, m.capture.Bounds())
	m.offsets = append(m.offsets, offset)
	m.costs = append(m.costs, costs)
	return len(m.offsets) - 1
}

// clearMasked zeroes the cost of each span within bounds that a mask, moved by offset, touches.
func (m *costModel) clearMasked(costs costGrid, offset image.Point, bounds image.Rectangle) costGrid {
	for _, mask := range m.Masks {
		area := mask.Add(offset).Intersect(bounds)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			clear(costs.row(y)[area.Min.X/stripWidth : (area.Max.X-1)/stripWidth+1])
		}
	}
	return costs
}

func (m *costModel) computeGap(above, below segment) gap {
	offsetAbove := m.offsets[above.offsetIndex].Y
	g := gap{size: m.offsets[below.offsetIndex].Y - offsetAbove, y: above.bottom, baselineY: above.bottom - offsetAbove}
	if g.size < 0 {
		g.rows = interval{g.baselineY, g.baselineY - g.size}
	} else {
		g.rows = interval{g.y, g.y + g.size}
	}
	return g
}

// getMinBlockHeight returns the minimum height of a block that can reflow by itself.
func (m *costModel) getMinBlockHeight() int { return min(m.Band, (m.fullHeight+1)/2) }

// getMinReflowHeight returns the height below which a difference between images of one size is not aligned.
// A quarter of a band separates reflow from the edge and label that move when a chart's bar grows.
func getMinReflowHeight(band, height int) int { return min(band/4, height/2) }
