package textstyle

// plane is a grid of coverages, each from 0 to 1.
type plane struct {
	width, height int
	values        []float32
}

func newPlane(width, height int) plane { return plane{width, height, make([]float32, width*height)} }

func (p plane) getRow(y int) []float32 { return p.values[y*p.width:][:p.width] }

// addRow adds row y, multiplied by weight, to sums. A row outside the plane is blank.
func (p plane) addRow(sums []float32, y int, weight float32) {
	if y < 0 || y >= p.height {
		return
	}
	for x, value := range p.getRow(y) {
		sums[x] += weight * value
	}
}

// blurValues returns the plane after a 3×3 binomial filter.
func (p plane) blurValues() plane {
	blurred := newPlane(p.width, p.height)
	sums := make([]float32, p.width+2)
	for y := range p.height {
		clear(sums)
		p.addRow(sums[1:], y-1, 1)
		p.addRow(sums[1:], y, 2)
		p.addRow(sums[1:], y+1, 1)
		row := blurred.getRow(y)
		for x := range row {
			row[x] = (sums[x] + 2*sums[x+1] + sums[x+2]) / 16
		}
	}
	return blurred
}

// sumRows returns the ink of each row.
func (p plane) sumRows() []float64 {
	sums := make([]float64, p.height)
	for y := range sums {
		for _, value := range p.getRow(y) {
			sums[y] += float64(value)
		}
	}
	return sums
}

// sumColumns returns the ink of each column.
func (p plane) sumColumns() []float64 {
	sums := make([]float64, p.width)
	for y := range p.height {
		for x, value := range p.getRow(y) {
			sums[x] += float64(value)
		}
	}
	return sums
}

// removeGaps returns the plane without the columns between glyphs.
func (p plane) removeGaps() plane {
	const maxGapInk = 0.5
	var columns []int
	for x, sum := range p.sumColumns() {
		if sum > maxGapInk {
			columns = append(columns, x)
		}
	}
	if len(columns) == 0 {
		return p
	}
	narrowed := newPlane(len(columns), p.height)
	for y := range p.height {
		for i, x := range columns {
			narrowed.getRow(y)[i] = p.getRow(y)[x]
		}
	}
	return narrowed
}

// findExtent returns the range of sums that holds more than traces of ink.
func findExtent(sums []float64) (start, end int) {
	const minInk = 1.0 / 6
	start, end = 0, len(sums)
	for start+1 < end && sums[start] < minInk {
		start++
	}
	for start+1 < end && sums[end-1] < minInk {
		end--
	}
	return start, end
}
