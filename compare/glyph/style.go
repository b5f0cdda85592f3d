package glyph

// style is the colour and weight of some columns of a line, whatever their shape.
type style struct {
	// sum is the total difference from the background, in which the fringes of LCD text cancel.
	sum color
	// peak is the highest contrast, in levels.
	peak float32
}

// styleChange is how the style of the capture's columns from left up to right changed.
type styleChange struct {
	left, right int
	// inkChange is the relative difference in the total contrast. Weight, size and lightness affect it.
	inkChange float32
	// peakChange is the relative difference in the highest contrast, which lightness affects and weight does not.
	peakChange float32
	// hueChange is the largest difference in a channel of the text's colour at equal contrast, in levels.
	hueChange float32
}

func (k ink) measureStyle(left, right int) style {
	var result style
	for _, column := range k.columnColors[left:right] {
		result.sum = result.sum.addColor(column)
	}
	result.peak = max(findPeakMagnitude(k.contrast.sliceColumns(left, right).values), 1)
	return result
}

func (s style) getMass() float32 { return max(s.sum.computeMagnitude(), 1) }

func compareStyles(first, second style) styleChange {
	peak := max(first.peak, second.peak)
	var hueDifference color
	addScaled(hueDifference[:], second.sum[:], peak/second.getMass())
	addScaled(hueDifference[:], first.sum[:], -peak/first.getMass())
	return styleChange{
		inkChange:  computeRelativeChange(first.getMass(), second.getMass()),
		peakChange: computeRelativeChange(first.peak, second.peak),
		hueChange:  findPeakMagnitude(hueDifference[:]),
	}
}

// measureFringe returns the share of the ink that is not of the line's mean colour, which LCD text raises.
func (k ink) measureFringe() float32 {
	whole := k.measureStyle(0, k.contrast.width)
	var fringe float32
	for _, column := range k.columnColors {
		addScaled(column[:], whole.sum[:], -column.computeMagnitude()/whole.getMass())
		fringe += column.computeMagnitude()
	}
	return fringe / whole.getMass()
}

func computeRelativeChange(from, to float32) float32 { return 2 * (to - from) / (to + from) }
