package glyph

import "redline/compare/raster"

// maxTextColorChange separates the error in estimating a thin stroke's colour from a new colour, in levels.
const maxTextColorChange = 20

// matchRefilledLines accepts each line that kept its glyphs and their colour while the fill behind it changed.
// predictCapture keeps the old fill, so that remains a change.
func (l rasterizerLimits) matchRefilledLines(pairs []*linePair) {
	for _, pair := range selectPairs(pairs, stateUnpaired) {
		first, second := pair.inks[before], pair.inks[after]
		if first.right == 0 || second.right == 0 {
			continue
		}
		colorChange := second.estimateTextColor().subtractColor(first.estimateTextColor())
		candidate := linePair{line: pair.line, inks: [sideCount]ink{first.adoptColors(second), second}}
		if findPeakMagnitude(colorChange[:]) > maxTextColorChange || !canAlign(candidate.inks) {
			continue
		}
		candidate.measurement = measureLine(candidate.inks)
		candidate.residuals = candidate.computeResiduals(candidate.sources, l.strokeTolerance)
		l.judgeLine(&candidate)
		if candidate.state == stateAccepted && len(candidate.edits) == 0 && candidate.getAnchorOffset() <= roundingOffset {
			candidate.fillChange = second.background.subtractColor(first.background)
			*pair = candidate
		}
	}
}

func (k ink) estimateTextColor() color {
	whole := k.measureStyle(0, k.contrast.width)
	result := k.background
	addScaled(result[:], whole.sum[:], whole.peak/whole.getMass())
	return result
}

// adoptColors returns the glyphs of k with the background and the text colour of other.
func (k ink) adoptColors(other ink) ink {
	otherStyle := other.measureStyle(0, other.contrast.width)
	k.contrast = k.contrast.scaleValues(otherStyle.peak / k.measureStyle(0, k.contrast.width).peak)
	k.background = other.background
	k.columnColors = make([]color, k.contrast.width)
	for x := range k.columnColors {
		addScaled(k.columnColors[x][:], otherStyle.sum[:], sumValues(k.contrast.getColumn(x))/otherStyle.getMass())
	}
	return k
}

// restoreFill puts the baseline's fill behind the capture's glyphs of an accepted line.
func (p *prediction) restoreFill(pair *linePair) {
	capture := pair.inks[after]
	peak := capture.measureStyle(0, capture.contrast.width).peak
	area := capture.area.Intersect(p.images[after].Bounds())
	for position := range p.text.Points(area) {
		pixel := p.images[after].Pixel(position.X, position.Y)
		channels := newColor(pixel)
		coverage := min(channels.subtractColor(capture.background).computeMagnitude()/peak, 1)
		addScaled(channels[:], pair.fillChange[:], coverage-1)
		toLevel := func(value float32) uint8 { return uint8(min(max(value+0.5, 0), 255)) }
		p.getRow(position.Y)[position.X] = raster.RGBA(toLevel(channels[0]), toLevel(channels[1]), toLevel(channels[2]), 255)
	}
}
