package align

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"redline/compare/raster"
	"redline/internal/parallel"
)

const (
	// maxOffsets bounds the time and memory of alignment. Content at any further offset is reported as changed.
	maxOffsets = 32
	// maxAnchorOffsets reserves a quarter of maxOffsets for the offsets that probes find.
	maxAnchorOffsets = maxOffsets * 3 / 4
	// minAnchorVotes separates a block that moved from spans that recur by chance, such as one letter.
	minAnchorVotes = 4
	// One span in minSampling votes or, with one more for each spansPerSampling spans in the image,
	// as few as one in maxSampling. Spans are selected by content, so both images select the same ones.
	minSampling, maxSampling = 2, 4
	spansPerSampling         = 32768
	// The 1/trimmedShare of an offset's votes at each extreme are treated as chance matches.
	trimmedShare = 8
	// An offset that matches 1/supportShare of the changed spans around its votes is a moved block.
	// One that matches fewer has only aligned similar borders.
	supportShare = 2
	// supportMargin extends the rows around the votes by one line of text, since a border is only a few rows.
	supportMargin = 24
	// If the offsets together match less than 1/movedShare of the changed spans, the content was replaced.
	movedShare = 2
	// These sample sizes bound the work of findUnmatchedSpans and isOffsetSupported.
	unmatchedSampleSize, supportSampleSize = 1024, 256
	// minJitterGain is the factor by which one-pixel offsets must reduce the cost. It separates a
	// move of one pixel from a sub-pixel offset.
	minJitterGain = 3
)

// offsetFinder adds the candidate offsets to a cost model.
type offsetFinder struct{ *costModel }

// offsetVotes counts the votes for each offset.
type offsetVotes map[image.Point]int

// spanPosition locates one span of an image.
type spanPosition struct{ strip, y int32 }

// spanOccurrence is the first position of a span's content in its strip, and its frequency there.
type spanOccurrence struct {
	spanPosition
	count int32
}

// changedSpans is the spans of one image that differ both from the span above and from the other
// image at offset zero.
type changedSpans struct {
	// positions is in reading order.
	positions []spanPosition
	// occurrences holds a sample of the spans, keyed by a hash of their content and strip.
	occurrences map[uint64]spanOccurrence
}

// findCandidateOffsets adds the offsets that the path search will consider: first by anchor voting,
// which is fast at any distance, and then by block matching around the spans that remain unmatched.
func (f offsetFinder) findCandidateOffsets() {
	images := [...]*raster.Image{f.baseline, f.capture}
	var spans [len(images)]changedSpans
	parallel.For(len(images), func(i int) { spans[i] = f.collectChangedSpans(images[i]) })
	before, after := spans[0], spans[1]

	offsets := selectOffsets(slices.Clone(f.offsets), f.voteWithAnchors(before, after), minAnchorVotes, maxAnchorOffsets)
	if widthChange := f.capture.Width - f.baseline.Width; widthChange != 0 {
		offsets = append(offsets, image.Pt(widthChange/2, 0)) // centred content
	}
	unmatched, sampleCount := f.findUnmatchedSpans(after.positions, offsets)
	offsets = selectOffsets(offsets, f.voteWithProbes(unmatched, offsets), minProbeVotes, maxOffsets)

	// If most content was replaced, any alignment would consist of chance matches. A change of size
	// implies some new content, so it lowers the required share.
	unmatched, _ = f.findUnmatchedSpans(unmatched, offsets)
	share := movedShare
	if f.baseline.Size() != f.capture.Size() {
		share *= 2 * max(f.capture.Height/f.baseline.Height, 1)
	}
	f.isContentReplaced = share*(sampleCount-len(unmatched)) < sampleCount
	if f.isContentReplaced {
		return
	}
	for _, offset := range offsets {
		if f.IsVerticalOnly {
			offset.X = 0
		}
		f.addOffset(offset)
	}
	f.removeJitterOffsets()
}

// selectOffsets appends the offsets that have at least minVotes, most votes first, until offsets has maxCount.
func selectOffsets(offsets []image.Point, votes offsetVotes, minVotes, maxCount int) []image.Point {
	ranked := slices.SortedFunc(maps.Keys(votes), func(first, second image.Point) int {
		return cmp.Or(votes[second]-votes[first], first.Y-second.Y, first.X-second.X)
	})
	for _, offset := range ranked {
		if votes[offset] >= minVotes && len(offsets) < maxCount && !slices.Contains(offsets, offset) {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}

// findUnmatchedSpans samples the positions that cost at least unmatchedCost at offset zero. It
// returns those that match at none of offsets, and the size of the sample.
func (f offsetFinder) findUnmatchedSpans(positions []spanPosition, offsets []image.Point) (unmatched []spanPosition, sampleCount int) {
	step := len(positions)/unmatchedSampleSize | 1
	for i := 0; i < len(positions); i += step {
		position := positions[i]
		if f.costs[0].row(int(position.y))[position.strip] < unmatchedCost {
			continue
		}
		sampleCount++
		isMatch := func(offset image.Point) bool { return f.matchesAtOffset(position, offset) }
		if !slices.ContainsFunc(offsets[1:], isMatch) {
			unmatched = append(unmatched, position)
		}
	}
	return unmatched, sampleCount
}

// matchesAtOffset reports whether the capture's span at position equals the baseline's at offset, apart from noise.
func (f offsetFinder) matchesAtOffset(position spanPosition, offset image.Point) bool {
	strip, y := int(position.strip), int(position.y)
	source := f.baseline.ReadSpan(new(raster.SpanBuffer), strip*stripWidth-offset.X, y-offset.Y)
	return computeSpanCost(source, f.capture.Row(y)[strip]) < max(unmatchedCost, f.costs[0].row(y)[strip]/2)
}

// removeJitterOffsets removes the one-pixel offsets unless they reduce the cost by minJitterGain.
// Under a sub-pixel offset, each line of text matches one of them slightly better without having moved.
func (f offsetFinder) removeJitterOffsets() {
	var offsets []image.Point
	var costs []costGrid
	for i, offset := range f.offsets {
		isJitter := i > f.endOffsetIndex && offset.In(image.Rect(-1, -1, 2, 2))
		if !isJitter {
			offsets = append(offsets, offset)
			costs = append(costs, f.costs[i])
		}
	}
	if len(costs) < len(f.costs) && sumLowerBounds(costs) < minJitterGain*sumLowerBounds(f.costs) {
		f.offsets = offsets
		f.costs = costs
	}
}

func sumLowerBounds(costs []costGrid) int {
	sum := 0
	for _, bound := range computeLowerBounds(costs) {
		sum += bound
	}
	return sum
}

// voteWithAnchors counts a vote for each anchor: a changed span that occurs equally often in the
// same strip of both images.
func (f offsetFinder) voteWithAnchors(before, after changedSpans) offsetVotes {
	anchorsByOffset := map[int][]spanPosition{}
	for key, inCapture := range after.occurrences {
		if inBaseline := before.occurrences[key]; inBaseline.count == inCapture.count {
			dy := int(inCapture.y - inBaseline.y)
			anchorsByOffset[dy] = append(anchorsByOffset[dy], inCapture.spanPosition)
		}
	}
	votes := offsetVotes{}
	for dy, anchors := range anchorsByOffset {
		if len(anchors) >= minAnchorVotes && f.isOffsetSupported(dy, computeTrimmedBounds(anchors), after.positions) {
			votes[image.Pt(0, dy)] = len(anchors)
		}
	}
	return votes
}

func (f offsetFinder) collectChangedSpans(img *raster.Image) changedSpans {
	positions := make([]spanPosition, 0, img.Height)
	zeroOffsetCosts := f.costs[0]
	commonHeight := min(f.baseline.Height, f.capture.Height)
	for y := 1; y < img.Height; y++ {
		if img.IsRepeatedRow(y) {
			continue
		}
		row, above := img.Row(y), img.Row(y-1)
		for strip := range min(f.baseline.StripCount(), f.capture.StripCount()) {
			if (y >= commonHeight || zeroOffsetCosts.row(y)[strip] != 0) && row[strip] != above[strip] {
				positions = append(positions, spanPosition{int32(strip), int32(y)})
			}
		}
	}
	sampling := min(max(f.capture.StripCount()*f.capture.Height/spansPerSampling, minSampling), maxSampling)
	occurrences := make(map[uint64]spanOccurrence, len(positions)/sampling)
	for _, position := range positions {
		span := img.Row(int(position.y))[position.strip]
		if computeSamplingHash(span, position.strip)%uint32(sampling) != 0 {
			continue
		}
		key := xxhash.Sum64(span.Bytes()) + uint64(position.strip)
		occurrence, exists := occurrences[key]
		if !exists {
			occurrence.spanPosition = position
		}
		occurrence.count++
		occurrences[key] = occurrence
	}
	return changedSpans{positions, occurrences}
}

// computeSamplingHash is a multiplicative hash of five pixels, which is faster than hashing the span.
func computeSamplingHash(span *raster.Span, strip int32) uint32 {
	sum := span[1] + 3*span[4] + 5*span[7] + 7*span[10] + 9*span[13] + raster.Pixel(strip)
	return uint32(sum) * 0x9E3779B1 >> 16
}

// computeTrimmedBounds returns the bounds of positions in strips and rows, without outliers. It reorders positions.
func computeTrimmedBounds(positions []spanPosition) image.Rectangle {
	computeRange := func(getCoordinate func(spanPosition) int32) (start, end int) {
		slices.SortFunc(positions, func(first, second spanPosition) int {
			return int(getCoordinate(first) - getCoordinate(second))
		})
		outlierCount := len(positions) / trimmedShare
		first, last := positions[outlierCount], positions[len(positions)-1-outlierCount]
		return int(getCoordinate(first)), int(getCoordinate(last)) + 1
	}
	left, right := computeRange(func(position spanPosition) int32 { return position.strip })
	top, bottom := computeRange(func(position spanPosition) int32 { return position.y })
	return image.Rect(left, top, right, bottom)
}

// isOffsetSupported reports whether dy matches 1/supportShare of the positions in area, which is in strips and rows.
func (f offsetFinder) isOffsetSupported(dy int, area image.Rectangle, positions []spanPosition) bool {
	findRowStart := func(y int) int {
		index, _ := slices.BinarySearchFunc(positions, y, func(position spanPosition, y int) int { return int(position.y) - y })
		return index
	}
	positions = positions[findRowStart(area.Min.Y-supportMargin):findRowStart(area.Max.Y+supportMargin)]
	sampleCount, matchCount := 0, 0
	step := len(positions)*area.Dx()/f.capture.StripCount()/supportSampleSize | 1
	for i := 0; i < len(positions); i += step {
		if strip := int(positions[i].strip); strip >= area.Min.X && strip < area.Max.X {
			sampleCount++
			if f.matchesAtOffset(positions[i], image.Pt(0, dy)) {
				matchCount++
			}
		}
	}
	return matchCount*supportShare >= sampleCount
}
