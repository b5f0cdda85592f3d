package align

import (
	"bytes"
	"image"
	"iter"
	"slices"

	"redline/compare/raster"
	"redline/internal/parallel"
)

const (
	// A probe is a patch one span wide and probeRows tall, which holds a few letters.
	probeRows = 8
	// unmatchedCost separates a mismatched span from a noisy one.
	unmatchedCost = 6
	// minProbeEdges separates a span whose horizontal position can be determined from a flat one.
	minProbeEdges = 2
	// minProbeVotes separates an offset from a chance match of one probe.
	minProbeVotes = 2
	// minProbeGain separates a new offset from the known ones: it must divide a probe's distance by this.
	minProbeGain = 3
	// maxProbes bounds the search, and one probe in wideSearchInterval also searches the wide areas.
	maxProbes          = 48
	wideSearchInterval = 6
	// maxSearchRadius bounds the horizontal and diagonal search if Shift is very large.
	maxSearchRadius = 24
	// maxVerticalSearch bounds the vertical search for a noisy block.
	maxVerticalSearch = 2000
)

// voteWithProbes finds by block matching the offsets that anchors cannot: horizontal ones, and any on a noisy page.
func (f offsetFinder) voteWithProbes(unmatched []spanPosition, knownOffsets []image.Point) offsetVotes {
	unmatched = slices.DeleteFunc(slices.Clone(unmatched), func(position spanPosition) bool {
		return countColorChanges(f.capture.Row(int(position.y))[position.strip]) < minProbeEdges
	})
	matches := make([]*image.Point, min(len(unmatched), maxProbes))
	parallel.For(len(matches), func(i int) {
		position := unmatched[i*len(unmatched)/len(matches)]
		origin := image.Pt(int(position.strip)*stripWidth, int(position.y)-probeRows/2)
		matches[i] = f.matchProbe(origin, knownOffsets, i%wideSearchInterval == 0)
	})
	votes := offsetVotes{}
	for _, offset := range matches {
		if offset != nil {
			votes[*offset]++
		}
	}
	return votes
}

func countColorChanges(span *raster.Span) int {
	count := 0
	for i := 1; i < stripWidth; i++ {
		if span[i] != span[i-1] {
			count++
		}
	}
	return count
}

// matchProbe returns the best offset for the probe at origin, or nil unless it improves on
// knownOffsets by minProbeGain.
func (f offsetFinder) matchProbe(origin image.Point, knownOffsets []image.Point, isWide bool) *image.Point {
	var patch [probeRows]raster.Span
	for i := range patch {
		f.capture.ReadRow(patch[i][:], origin.X, origin.Y+i)
	}
	var buffer raster.SpanBuffer
	computeDistance := func(offset image.Point, limit int) int {
		distance := 0
		// The middle row has the detail, so starting there usually reaches limit after one row.
		for i := probeRows / 2; i < probeRows*3/2 && distance < limit; i++ {
			span := f.baseline.ReadSpan(&buffer, origin.X-offset.X, origin.Y+i%probeRows-offset.Y)
			distance += computeSpanDistance(span, &patch[i%probeRows])
		}
		return distance
	}
	limit := infiniteCost
	for _, offset := range knownOffsets {
		limit = min(limit, computeDistance(offset, limit))
	}
	limit /= minProbeGain
	var best *image.Point
	for offset := range f.generateSearchOffsets(origin, knownOffsets, &patch[probeRows/2], isWide) {
		if distance := computeDistance(offset, limit); distance < limit {
			limit = distance
			best = new(offset)
		}
		if limit == 0 {
			break
		}
	}
	return best
}

// generateSearchOffsets yields the offsets to test for the probe at origin, the most likely first.
func (f offsetFinder) generateSearchOffsets(
	origin image.Point, knownOffsets []image.Point, middleRow *raster.Span, isWide bool,
) iter.Seq[image.Point] {
	// The radius exceeds a small Shift, so that content that moved slightly too far is reported as moved.
	radius := min(max(f.Shift, probeRows), maxSearchRadius)
	horizontal := image.Rect(-radius, 0, radius+1, 1)
	areas := []image.Rectangle{horizontal, image.Rect(0, -radius, 1, radius+1)}
	if isWide {
		for _, offset := range knownOffsets[1:] {
			areas = append(areas, horizontal.Add(offset))
		}
		if f.Scroll {
			areas = append(areas, image.Rect(0, -maxVerticalSearch, 1, maxVerticalSearch))
		}
		areas = append(areas, image.Rect(-radius, -radius, radius+1, radius+1))
		heightChange := min(max(f.capture.Height-f.baseline.Height, -maxVerticalSearch), maxVerticalSearch)
		if heightChange != 0 {
			margin := f.getMinBlockHeight()
			areas = append(areas, image.Rect(0, min(heightChange, 0)-margin, 1, max(heightChange, 0)+margin))
		}
	}
	return func(yield func(image.Point) bool) {
		for _, area := range areas {
			for i := range area.Dx() * area.Dy() {
				if !yield(area.Min.Add(image.Pt(i%area.Dx(), i/area.Dx()))) {
					return
				}
			}
		}
		if isWide && f.Scroll {
			middleStart := origin.Add(image.Pt(0, probeRows/2))
			f.forEachOccurrence(middleRow, func(source image.Point) bool { return yield(middleStart.Sub(source)) })
		}
	}
}

// forEachOccurrence calls yield with the first exact match of span in each row of the baseline.
func (f offsetFinder) forEachOccurrence(span *raster.Span, yield func(image.Point) bool) {
	row := make([]raster.Pixel, f.baseline.Width)
	for y := range f.baseline.Height {
		if f.baseline.IsRepeatedRow(y) {
			continue
		}
		f.baseline.ReadRow(row, 0, y)
		if i := bytes.Index(raster.ViewAsBytes(row), span.Bytes()); i >= 0 && !yield(image.Pt(i/4, y)) {
			return
		}
	}
}
