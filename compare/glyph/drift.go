package glyph

import (
	"image"
	"slices"
)

// minColumnLineCount is the number of lines above each other, with one offset, that make a column of a table.
const minColumnLineCount = 3

// sumDrift returns how far the accepted lines that share rows with area can push other content, in pixels.
func sumDrift(accepted []*linePair, area image.Rectangle) (drift float32) {
	for _, pair := range accepted {
		if pair.box != area && measureGaps(pair.box, area).Y < 0 {
			drift += computeAbsolute(pair.getWidthChange())
		}
	}
	return drift
}

// getAnchorOffset returns how far the line moved, whether it is aligned left, right or centred.
func (p *linePair) getAnchorOffset() float32 {
	return min(computeAbsolute(p.leftOffset), computeAbsolute(p.rightOffset), computeAbsolute(p.leftOffset+p.rightOffset)/2)
}

// isLeftAligned reports whether, in the baseline, pair starts where other lines near it do that did not move.
func isLeftAligned(accepted []*linePair, pair *linePair) bool {
	getStart := func(p *linePair) int { return p.box.Min.X + p.inks[before].left }
	lineCount := 1
	for _, other := range accepted {
		distance := getStart(other) - getStart(pair)
		isNear := measureGaps(other.box, pair.box).Y <= 6*pair.box.Dy()
		if isNear && max(distance, -distance) <= 1 && computeAbsolute(other.leftOffset) <= roundingOffset/2 {
			lineCount++
		}
	}
	return lineCount >= minColumnLineCount
}

// hasDrift reports whether glyphs moved relative to each other, or many lines were rounded to another row.
// Rounding moves a glyph here and there, so it takes a tenth of the text.
func hasDrift(accepted []*linePair) bool {
	unedited := slices.DeleteFunc(slices.Clone(accepted), func(pair *linePair) bool { return len(pair.edits) > 0 })
	driftRange := findTypicalValue(unedited, 90, func(p *linePair) float32 { return p.driftRange })
	verticalOffset := findTypicalValue(unedited, 70, func(p *linePair) float32 { return computeAbsolute(p.verticalOffset) })
	return driftRange >= 0.75 || len(unedited) > 1 && verticalOffset > minRowShift
}

// hasResizedGap reports whether one gap changed by more than rounding and the drift of the rest of the line
// explain, as when a label moves away from its icon.
func (p *linePair) hasResizedGap() bool {
	return computeAbsolute(p.largestStep) > 2*roundingOffset+computeAbsolute(p.getWidthChange()-p.largestStep)
}

// hasWholeOffset reports whether the line moved by whole pixels, and so kept its pixels.
func (p *linePair) hasWholeOffset() bool { return p.deviation < 0.004 && p.driftRange == 0 }

// findFractionalOffset returns the horizontal offset of nearly all text, if that is about halfway between
// two pixels, where alignment finds no equal rows. Otherwise it returns 0.
func findFractionalOffset(pairs []*linePair, maxOffset int) float32 {
	const minLineCount = 5
	accepted := selectPairs(pairs, stateAccepted)
	getOffset := func(p *linePair) float32 { return (p.leftOffset + p.rightOffset) / 2 }
	offset := findTypicalValue(accepted, 50, getOffset)
	spread := findTypicalValue(accepted, 90, getOffset) - findTypicalValue(accepted, 10, getOffset)
	isCommon := len(accepted) >= minLineCount && spread <= 0.5 && sumWidths(accepted) > sumWidths(selectPairs(pairs, stateIdentical))
	if !isCommon || offset == float32(int(offset)) || computeAbsolute(offset) > float32(maxOffset) {
		return 0
	}
	return offset
}

// rejectDisplacedLines rejects each accepted line that moved further than the text around it can have pushed
// it, unless it moved by pageOffset.
func rejectDisplacedLines(pairs []*linePair, pageOffset float32) {
	accepted := selectPairs(pairs, stateAccepted)
	isPushed := make([]bool, len(accepted))
	for i, pair := range accepted {
		offset := pair.getAnchorOffset()
		if computeAbsolute(pair.leftOffset) > roundingOffset && isLeftAligned(accepted, pair) {
			offset = computeAbsolute(pair.leftOffset)
		}
		isPushed[i] = offset <= roundingOffset || computeAbsolute(pair.leftOffset-pageOffset) <= roundingOffset ||
			offset <= roundingOffset+sumDrift(accepted, pair.box)
	}
	for i, pair := range accepted {
		if isPushed[i] {
			continue
		}
		// The widest cell of any row determines where a column of a table starts.
		cellCount, hasPushedCell := 0, false
		for j, cell := range accepted {
			if measureGaps(cell.box, pair.box).X < 0 && computeAbsolute(cell.getAnchorOffset()-pair.getAnchorOffset()) <= roundingOffset {
				cellCount++
				hasPushedCell = hasPushedCell || isPushed[j] && cell.getAnchorOffset() > roundingOffset
			}
		}
		if cellCount < minColumnLineCount || !hasPushedCell {
			pair.state = stateRejected
		}
	}
}

// findMaxPush returns how far the accepted lines beside area can have moved it, in whole pixels.
func findMaxPush(accepted []*linePair, area image.Rectangle) (push image.Point) {
	var maxOffset float32
	for _, pair := range accepted {
		if measureGaps(pair.box, area).Y < 2*pair.box.Dy() {
			maxOffset = max(maxOffset, computeAbsolute(pair.leftOffset), computeAbsolute(pair.rightOffset), 0.01)
			if computeAbsolute(pair.verticalOffset) > minRowShift {
				push.Y = 1
			}
		}
	}
	if maxOffset > 0 {
		push.X = int(max(maxOffset, sumDrift(accepted, area)) + roundingOffset)
	}
	return push
}
