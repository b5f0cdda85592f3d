package detect

import (
	"image"
	"slices"

	"redline/compare/raster"
	"redline/internal/parallel"
)

// Context is the results of alignment that affect the thresholds.
type Context struct {
	// Seams are the areas where content that moved meets content that did not. Soft shadows overlap
	// differently there.
	Seams []image.Rectangle
	// Displaced is set if a block moved by whole pixels, which the noise estimate would mistake for noise.
	Displaced bool
}

// detector scores the cells of a pair of images lazily, one tile at a time.
type detector struct {
	baseline, capture *raster.Image
	// significant is differing without the pixels that differ only by roundingTolerance.
	differing, significant *Marks
	seams                  []image.Rectangle
	// scoresByTile is nil for a tile that has not been scored.
	scoresByTile []*tileScores
}

// MarkAboveNoise returns the pixels of differing that are not rendering noise. It estimates the
// noise level of the pair, and applies hysteresis thresholding to the scores of its cells.
func MarkAboveNoise(baseline, capture *raster.Image, differing *Marks, context Context) *Marks {
	significant := markDifferencesWithin(baseline, capture, roundingTolerance, differing)
	// An image that is narrower than a flat patch, or no larger than a cell, has too few pixels to score.
	if min(capture.Width, capture.Height) < patchSize || capture.Width*capture.Height <= cellSize*cellSize {
		return significant
	}
	d := &detector{
		baseline:     baseline,
		capture:      capture,
		differing:    differing,
		significant:  significant,
		seams:        context.Seams,
		scoresByTile: make([]*tileScores, len(differing.tiles)),
	}
	changed := NewMarks(differing.size)
	limits := strictThresholds
	if noise := d.estimateNoise(); noise != nil && !context.Displaced {
		limits = computeThresholds(noise)
	} else {
		d.markChangedComponents(changed)
	}
	d.measureTiles(d.significant.listMarkedTiles())
	reachesLow := func(cell image.Point) bool { return d.getCellScores(cell).reachesAny(limits.low) }
	markCell := func(cell image.Point) { d.markCell(changed, cell) }
	d.floodFill(d.findSeedCells(limits), reachesLow, markCell, d.newVisitedCells())
	return changed
}

// markCell copies the differing pixels of cell into changed.
func (d *detector) markCell(changed *Marks, cell image.Point) {
	tileIndex, cellIndex := d.locateCell(cell)
	for y := cell.Y * cellSize; y < (cell.Y+1)*cellSize; y++ {
		if bitset := d.differing.tiles[tileIndex][y%tileSize] & getCellMask(cellIndex); bitset != 0 {
			changed.setBits(cell.X/cellsPerSide, y, bitset)
		}
	}
}

func (d *detector) measureTiles(tileIndexes []int) {
	parallel.For(len(tileIndexes), func(i int) { d.getTileScores(tileIndexes[i]) })
}

func (d *detector) getTileScores(tileIndex int) *tileScores {
	if d.scoresByTile[tileIndex] == nil {
		var scorer tileScorer
		origin := d.significant.getTileBounds(tileIndex).Min
		d.scoresByTile[tileIndex] = scorer.measureTile(d.baseline, d.capture, origin, d.significant.tiles[tileIndex])
	}
	return d.scoresByTile[tileIndex]
}

// markChangedComponents is the fast path for a pair without noise: if one cell of a connected
// component of tiles is a change, all of its differences are. It moves those tiles from d to changed.
func (d *detector) markChangedComponents(changed *Marks) {
	components := d.significant.findTileComponents(func(area image.Rectangle) bool {
		return !slices.ContainsFunc(d.seams, area.Overlaps)
	})
	parallel.For(len(components), func(i int) {
		isChanged := slices.ContainsFunc(components[i], func(tileIndex int) bool {
			peak := d.getTileScores(tileIndex).computePeak()
			return peak.reachesAny(strictThresholds.high)
		})
		if !isChanged {
			return
		}
		for _, tileIndex := range components[i] {
			changed.tiles[tileIndex] = d.differing.tiles[tileIndex]
			d.significant.tiles[tileIndex] = nil
			d.scoresByTile[tileIndex] = nil
		}
	})
}

// findSeedCells returns the cells that reach limits.high, and those in runs of minRunCellCount weak cells.
func (d *detector) findSeedCells(limits thresholds) []image.Point {
	var seeds, weakCells []image.Point
	inner := image.Rectangle{Max: d.differing.size}.Inset(limits.margin)
	for i, cells := range d.scoresByTile {
		for cellIndex := 0; cells != nil && cellIndex < len(cells); cellIndex++ {
			score := &cells[cellIndex]
			isStrong := score.reachesAny(limits.high)
			if !isStrong && !limits.isRunCell(score) {
				continue
			}
			box := d.significant.tiles[i].computeCellBounds(cellIndex).Add(d.significant.getTileBounds(i).Min)
			cell := box.Min.Div(cellSize)
			switch {
			case !box.In(inner):
				if score[flatDelta] >= minRunFlatDelta {
					seeds = append(seeds, cell)
				}
			case slices.ContainsFunc(d.seams, box.Overlaps):
				if isStrong && score.reachesAny(seamThresholds) {
					seeds = append(seeds, cell)
				}
			case isStrong:
				seeds = append(seeds, cell)
			default:
				weakCells = append(weakCells, cell)
			}
		}
	}
	visited := d.newVisitedCells()
	for _, start := range weakCells {
		var run []image.Point
		isRunCell := func(cell image.Point) bool { return limits.isRunCell(d.getCellScores(cell)) }
		d.floodFill([]image.Point{start}, isRunCell, func(cell image.Point) { run = append(run, cell) }, visited)
		if len(run) >= minRunCellCount {
			seeds = append(seeds, run...)
		}
	}
	return seeds
}

// visitedCells has a bit for each cell of each tile.
type visitedCells []uint16

func (d *detector) newVisitedCells() visitedCells { return make(visitedCells, len(d.scoresByTile)) }

// floodFill visits seeds, and every scored cell that is 8-connected to them through cells that satisfy canConnect.
func (d *detector) floodFill(
	seeds []image.Point, canConnect func(image.Point) bool, visit func(image.Point), visited visitedCells,
) {
	grid := image.Rect(0, 0, d.differing.columnCount, len(d.scoresByTile)/d.differing.columnCount)
	grid.Max = grid.Max.Mul(cellsPerSide)
	var stack []image.Point
	push := func(cell image.Point, isSeed bool) {
		tileIndex, cellIndex := d.locateCell(cell)
		if d.scoresByTile[tileIndex] != nil && visited[tileIndex]>>cellIndex&1 == 0 && (isSeed || canConnect(cell)) {
			visited[tileIndex] |= 1 << cellIndex
			stack = append(stack, cell)
		}
	}
	for _, cell := range seeds {
		push(cell, true)
	}
	for len(stack) > 0 {
		cell := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		visit(cell)
		for i := range 9 {
			if next := cell.Add(image.Pt(i%3-1, i/3-1)); next.In(grid) {
				push(next, false)
			}
		}
	}
}

func (d *detector) locateCell(cell image.Point) (tileIndex, cellIndex int) {
	x, y := uint(cell.X), uint(cell.Y)
	tileIndex = int(y/cellsPerSide)*d.differing.columnCount + int(x/cellsPerSide)
	cellIndex = int(y%cellsPerSide*cellsPerSide + x%cellsPerSide)
	return tileIndex, cellIndex
}

func (d *detector) getCellScores(cell image.Point) *cellScores {
	tileIndex, cellIndex := d.locateCell(cell)
	return &d.scoresByTile[tileIndex][cellIndex]
}

// reachesAny reports whether any metric is at or above its value in limits.
func (s *cellScores) reachesAny(limits cellScores) bool {
	for m, value := range s {
		if value >= limits[m] {
			return true
		}
	}
	return false
}
