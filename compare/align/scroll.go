package align

import (
	"image"
	"slices"
)

// canScroll reports whether a move may be a scroll, which clips the content at the edge. That needs
// an image larger than Band in both dimensions, and more than Band rows of moved content: a single
// line of text that loses its first digit moves exactly as a scrolled one does.
func (cl classifier) canScroll(columns []pathColumn) bool {
	if cl.Scroll {
		return true
	}
	if cl.isSmall() {
		return false
	}
	top, bottom := cl.capture.Height, 0
	for _, c := range columns {
		for _, s := range c.path {
			if s.offsetIndex == 0 {
				continue
			}
			if moved := cl.measureEvidence(c, s, 0); moved.gain > 0 {
				top = min(top, moved.rows.start)
				bottom = max(bottom, moved.rows.end)
			}
		}
	}
	return bottom-top > cl.Band
}

// isSmall reports whether either image is at most Band wide or high, as a shot of one component is.
func (cl classifier) isSmall() bool {
	return min(cl.baseline.Width, cl.capture.Width, cl.fullBaseline.Height, cl.fullCapture.Height) <= cl.Band
}

// findClippedContent returns the part of s that is neither masked nor background.
func (cl classifier) findClippedContent(s gapSlice, offset image.Point) image.Rectangle {
	var box image.Rectangle
	backgrounds := backgroundCache{}
	s.forEachLine(func(start image.Point) {
		line := s.getLineBounds(start)
		if !cl.isMasked(s, line, offset) && !s.isBackgroundLine(start, backgrounds) {
			box = box.Union(line)
		}
	})
	return box
}

// isMasked reports whether a mask overlaps area of s.image. offset is that of the adjacent content.
func (cl classifier) isMasked(s gapSlice, area image.Rectangle, offset image.Point) bool {
	return slices.ContainsFunc(cl.Masks, func(mask image.Rectangle) bool {
		if s.image == cl.capture {
			// What the capture adds has no position in the baseline, so a mask just after it counts too.
			return mask.Add(offset).Overlaps(area.Union(area.Add(s.across.Mul(s.thickness()))))
		}
		return mask.Overlaps(area)
	})
}

// isBackgroundLine reports whether the line through the slice at start has no edge, and is either a
// background colour or part of a run that is longer than any stroke of a glyph.
func (s gapSlice) isBackgroundLine(start image.Point, backgrounds backgroundCache) bool {
	// measureRun counts the steps from start in direction that cross no edge.
	measureRun := func(direction int) (count int, reachesBounds bool) {
		previous, _ := s.readPixel(start, 0)
		for ; count < s.thickness()+minRuleLength; count++ {
			pixel, inside := s.readPixel(start, direction*(count+1))
			if !inside || pixel.Distance(previous) > backgroundTolerance {
				return count, !inside
			}
			previous = pixel
		}
		return count, false
	}
	forward, reachesEnd := measureRun(1)
	if forward < s.thickness()-1 {
		return false
	}
	backward, reachesStart := measureRun(-1)
	first, _ := s.readPixel(start, 0)
	return forward+backward >= minRuleLength || reachesStart && reachesEnd || s.isBackgroundColor(first, backgrounds)
}
