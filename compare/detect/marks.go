// Package detect determines which pixels of two aligned images of one size have changed.
//
// There is one entry function for each mode, and each returns a sparse bitmap, Marks:
//
//   - MarkDifferences applies a per-channel tolerance.
//   - MarkYIQ applies pixelmatch's perceptual distance and anti-aliasing test.
//   - MarkAboveNoise applies adaptive hysteresis thresholding. measureTile scores each cell on
//     several metrics, estimateNoise and computeThresholds derive thresholds from a percentile of
//     those scores, and floodFill grows the changes from the cells that reach the high threshold.
package detect

import (
	"image"
	"iter"
	"math/bits"

	"redline/compare/raster"
	"redline/internal/parallel"
)

const (
	// tileSize is the side of a tile, the unit in which work is skipped and distributed.
	tileSize = raster.SpanWidth
	// cellSize is the side of a cell, the unit that is scored and thresholded.
	cellSize     = 8
	cellsPerSide = tileSize / cellSize
	// maxFineTileCount separates local changes from so many marked tiles that tile precision suffices.
	maxFineTileCount = 512
)

// tile has a bit per pixel, the leftmost lowest.
type tile [tileSize]uint32

// Marks is a sparse set of pixels.
type Marks struct {
	size        image.Point
	columnCount int
	tiles       []*tile
}

// NewMarks returns an empty set for an image of the given size.
func NewMarks(size image.Point) *Marks {
	columnCount := (size.X + tileSize - 1) / tileSize
	rowCount := (size.Y + tileSize - 1) / tileSize
	return &Marks{size: size, columnCount: columnCount, tiles: make([]*tile, columnCount*rowCount)}
}

func (m *Marks) setBits(strip, y int, bitset uint32) {
	slot := &m.tiles[y/tileSize*m.columnCount+strip]
	if *slot == nil {
		*slot = new(tile)
	}
	(*slot)[y%tileSize] |= bitset
}

// Bits returns the marks of one span of one row, the leftmost pixel lowest.
func (m *Marks) Bits(strip, y int) uint32 {
	if t := m.tiles[y/tileSize*m.columnCount+strip]; t != nil {
		return t[y%tileSize]
	}
	return 0
}

// HasPixel reports whether a pixel is marked. Outside the image, none is.
func (m *Marks) HasPixel(x, y int) bool {
	return x >= 0 && y >= 0 && x < m.size.X && y < m.size.Y && m.Bits(x/tileSize, y)>>(x%tileSize)&1 != 0
}

// MarkArea marks a whole area.
func (m *Marks) MarkArea(area image.Rectangle) {
	area = area.Intersect(image.Rectangle{Max: m.size})
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X &^ (tileSize - 1); x < area.Max.X; x += tileSize {
			m.setBits(x/tileSize, y, getSpanMask(area, x))
		}
	}
}

// getSpanMask returns the bits that are inside area, of the span that starts at column x and overlaps it.
func getSpanMask(area image.Rectangle, x int) uint32 {
	return uint32(1<<min(area.Max.X-x, tileSize) - 1<<max(area.Min.X-x, 0))
}

// Spans yields the start of each span with marks inside an area, and those marks.
func (m *Marks) Spans(area image.Rectangle) iter.Seq2[image.Point, uint32] {
	return func(yield func(image.Point, uint32) bool) {
		area := area.Intersect(image.Rectangle{Max: m.size})
		firstStrip, endStrip := area.Min.X/tileSize, (area.Max.X+tileSize-1)/tileSize
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for i, t := range m.tiles[y/tileSize*m.columnCount:][firstStrip:endStrip] {
				if t == nil || t[y%tileSize] == 0 {
					continue
				}
				x := (firstStrip + i) * tileSize
				if bitset := t[y%tileSize] & getSpanMask(area, x); bitset != 0 && !yield(image.Pt(x, y), bitset) {
					return
				}
			}
		}
	}
}

// Points yields the marked pixels of an area in reading order.
func (m *Marks) Points(area image.Rectangle) iter.Seq[image.Point] {
	return func(yield func(image.Point) bool) {
		for start, bitset := range m.Spans(area) {
			for ; bitset != 0; bitset &= bitset - 1 {
				if !yield(image.Pt(start.X+bits.TrailingZeros32(bitset), start.Y)) {
					return
				}
			}
		}
	}
}

// IsEmpty reports whether no pixel is marked.
func (m *Marks) IsEmpty() bool { return len(m.listMarkedTiles()) == 0 }

// Count is the number of marked pixels.
func (m *Marks) Count() int {
	count := 0
	for _, t := range m.tiles {
		if t != nil {
			for _, bitset := range t {
				count += bits.OnesCount32(bitset)
			}
		}
	}
	return count
}

// CountIn is the number of marked pixels in an area.
func (m *Marks) CountIn(area image.Rectangle) int {
	count := 0
	for _, bitset := range m.Spans(area) {
		count += bits.OnesCount32(bitset)
	}
	return count
}

// ClipToAreas returns the marks that lie in any of the areas.
func (m *Marks) ClipToAreas(areas []image.Rectangle) *Marks {
	result := NewMarks(m.size)
	for _, area := range areas {
		for start, bitset := range m.Spans(area) {
			result.setBits(start.X/tileSize, start.Y, bitset)
		}
	}
	return result
}

// ComputeCellBounds returns the bounding box of the marks in each square of a grid, and that grid's
// pitch: cellSize, or tileSize if more than maxFineTileCount tiles have marks.
func (m *Marks) ComputeCellBounds() (boxes []image.Rectangle, pitch int) {
	tileIndexes := m.listMarkedTiles()
	isCoarse := len(tileIndexes) > maxFineTileCount
	for _, i := range tileIndexes {
		origin := m.getTileBounds(i).Min
		if isCoarse {
			boxes = append(boxes, m.tiles[i].computeBounds(0, tileSize, 1<<tileSize-1).Add(origin))
			continue
		}
		for cell := range cellsPerSide * cellsPerSide {
			if box := m.tiles[i].computeCellBounds(cell); !box.Empty() {
				boxes = append(boxes, box.Add(origin))
			}
		}
	}
	if isCoarse {
		return boxes, tileSize
	}
	return boxes, cellSize
}

// listMarkedTiles lists the tiles that have marks.
func (m *Marks) listMarkedTiles() []int {
	var indexes []int
	for i, t := range m.tiles {
		if t != nil {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// findTileComponents returns the 8-connected components of the marked tiles that satisfy isIncluded.
func (m *Marks) findTileComponents(isIncluded func(area image.Rectangle) bool) [][]int {
	var components [][]int
	visited := make([]bool, len(m.tiles))
	for _, start := range m.listMarkedTiles() {
		var component []int
		visitTile := func(i int) {
			if i >= 0 && i < len(m.tiles) && m.tiles[i] != nil && !visited[i] && isIncluded(m.getTileBounds(i)) {
				visited[i] = true
				component = append(component, i)
			}
		}
		visitTile(start)
		for next := 0; next < len(component); next++ {
			x := component[next] % m.columnCount
			for neighborX := max(x-1, 0); neighborX <= min(x+1, m.columnCount-1); neighborX++ {
				for row := -1; row <= 1; row++ {
					visitTile(component[next] + row*m.columnCount + neighborX - x)
				}
			}
		}
		if len(component) > 0 {
			components = append(components, component)
		}
	}
	return components
}

func (t *tile) computeCellBounds(cell int) image.Rectangle {
	top := cell / cellsPerSide * cellSize
	return t.computeBounds(top, top+cellSize, getCellMask(cell))
}

func (t *tile) computeBounds(top, bottom int, mask uint32) image.Rectangle {
	var columns, rows uint32
	for y := top; y < bottom; y++ {
		if bitset := t[y] & mask; bitset != 0 {
			columns |= bitset
			rows |= 1 << y
		}
	}
	if rows == 0 {
		return image.Rectangle{}
	}
	return image.Rect(bits.TrailingZeros32(columns), bits.TrailingZeros32(rows), bits.Len32(columns), bits.Len32(rows))
}

func getCellMask(cell int) uint32 { return (1<<cellSize - 1) << (cell % cellsPerSide * cellSize) }

func (m *Marks) getTileBounds(index int) image.Rectangle {
	return image.Rect(0, 0, tileSize, tileSize).Add(image.Pt(index%m.columnCount, index/m.columnCount).Mul(tileSize))
}

// FilterPixels returns the marked pixels that satisfy keep, which is called from several goroutines.
func (m *Marks) FilterPixels(keep func(x, y int) bool) *Marks {
	result := NewMarks(m.size)
	parallel.For(len(m.tiles), func(i int) {
		if m.tiles[i] == nil {
			return
		}
		for p := range m.Points(m.getTileBounds(i)) {
			if keep(p.X, p.Y) {
				result.setBits(p.X/tileSize, p.Y, 1<<(p.X%tileSize))
			}
		}
	})
	return result
}

// RemoveIsolatedPixels drops the pixels that have no marked neighbour.
func (m *Marks) RemoveIsolatedPixels() *Marks {
	return m.FilterPixels(func(x, y int) bool {
		for i := range 9 {
			if i != 4 && m.HasPixel(x+i%3-1, y+i/3-1) {
				return true
			}
		}
		return false
	})
}

// FindMarkedRows reports, for each row, whether it has a mark.
func (m *Marks) FindMarkedRows() []bool {
	rows := make([]bool, m.size.Y)
	for i, t := range m.tiles {
		for y := 0; t != nil && y < tileSize; y++ {
			if t[y] != 0 {
				rows[i/m.columnCount*tileSize+y] = true
			}
		}
	}
	return rows
}
