package glyph

import (
	"image"
	"math"
	"math/bits"
	"slices"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// A shift must remove all but 1/pushedErrorShare of the difference in a box.
	pushedErrorShare = 5
	// pushSampleCount is the number of pixels on which a shift is tried first.
	pushSampleCount = 24
)

// prediction is the baseline while accepted differences are applied to it.
type prediction struct {
	images [sideCount]*raster.Image
	// base is the baseline with the capture's text. rows has a copy of each of its rows that was written since.
	base *raster.Image
	rows map[int][]raster.Pixel
	// text marks the pixels of the accepted lines.
	text *detect.Marks
}

// predictCapture returns the baseline with the capture's pixels for the accepted lines, except their edits,
// and with the edges of the boxes that those lines pushed moved along.
func predictCapture(images [sideCount]*raster.Image, accepted []*linePair) *raster.Image {
	p := prediction{images: images, rows: map[int][]raster.Pixel{}, text: detect.NewMarks(images[after].Size())}
	for _, pair := range accepted {
		for _, boxes := range pair.glyphBoxes {
			for _, box := range boxes {
				// The fringe of LCD text is too faint for an edge, and reaches further sideways.
				box = padGlyphBox(box)
				box.Min.X--
				box.Max.X++
				p.text.MarkArea(box)
			}
		}
	}
	p.base = mergeImages(images, p.text)
	for _, pair := range accepted {
		if pair.fillChange != (color{}) {
			p.restoreFill(pair)
		}
		for _, edit := range pair.edits {
			x := (edit.Min.X+edit.Max.X)/2 - pair.box.Min.X + margin
			p.restoreArea(edit, x-pair.getSourceColumn(x))
		}
	}
	differing := detect.MarkDifferences(p.buildImage(), images[after], maxBackgroundStep)
	differing = differing.FilterPixels(func(x, y int) bool { return !p.text.HasPixel(x, y) })
	for _, box := range differing.FindComponents(images[after].Bounds()) {
		p.applyPush(box, findMaxPush(accepted, box), differing)
	}
	return p.buildImage()
}

// mergeImages returns the baseline with the capture's pixels at marks. It shares their spans where it can.
func mergeImages(images [sideCount]*raster.Image, marks *detect.Marks) *raster.Image {
	builder := raster.NewBuilder(images[before].Width, images[before].Height)
	row := make([]*raster.Span, images[before].StripCount())
	for y := range images[before].Height {
		copy(row, images[before].Row(y))
		for start, bitset := range marks.Spans(image.Rect(0, y, images[before].Width, y+1)) {
			strip := start.X / raster.SpanWidth
			captured := images[after].Row(y)[strip]
			unmarked := row[strip].FindDifferences(captured, 0) &^ bitset
			if unmarked == 0 {
				row[strip] = captured
				continue
			}
			merged := *captured
			for ; unmarked != 0; unmarked &= unmarked - 1 {
				x := bits.TrailingZeros32(unmarked)
				merged[x] = row[strip][x]
			}
			row[strip] = builder.InternSpan(strip, &merged)
		}
		builder.AddSpans(row)
	}
	return builder.Image()
}

func (p *prediction) getRow(y int) []raster.Pixel {
	if p.rows[y] == nil {
		p.rows[y] = make([]raster.Pixel, p.base.Width)
		p.base.ReadRow(p.rows[y], 0, y)
	}
	return p.rows[y]
}

// restoreArea fills area from the baseline, moved right by offset.
func (p *prediction) restoreArea(area image.Rectangle, offset int) {
	area = area.Intersect(p.base.Bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		p.images[before].ReadRow(p.getRow(y)[area.Min.X:area.Max.X], area.Min.X-offset, y)
	}
}

func (p *prediction) buildImage() *raster.Image {
	if len(p.rows) == 0 {
		return p.base
	}
	builder := raster.NewBuilder(p.base.Width, p.base.Height)
	for y := range p.base.Height {
		if row, isWritten := p.rows[y]; isWritten {
			builder.AddPixels(row)
		} else {
			builder.AddSpans(p.base.Row(y))
		}
	}
	return builder.Image()
}

// applyPush moves the baseline's pixels in box by up to maxPush, if that reproduces the capture. It moves
// them instead of copying the capture's, so any other change in the box remains.
func (p *prediction) applyPush(box image.Rectangle, maxPush image.Point, differing *detect.Marks) {
	if maxPush == (image.Point{}) {
		return
	}
	// A few of the differing pixels rule out most offsets, without reading the inside of a frame.
	samples := slices.Collect(differing.SamplePoints(box, pushSampleCount))
	measureSamples := func(offset image.Point) (sum int) {
		for _, sample := range samples {
			sum += p.getPushedPixel(sample.X, sample.Y, offset).Distance(p.images[after].Pixel(sample.X, sample.Y))
		}
		return sum
	}
	var bestOffset image.Point
	maxSampleError := measureSamples(bestOffset) / 2
	minError := -1
	for y := -maxPush.Y; y <= maxPush.Y; y++ {
		for x := -maxPush.X; x <= maxPush.X; x++ {
			if measureSamples(image.Pt(x, y)) > maxSampleError {
				continue
			}
			if minError < 0 {
				minError = p.measureError(box, image.Point{}, math.MaxInt) / pushedErrorShare
			}
			// The wider area includes both positions of a thin line, so one that vanished or grew is not accepted.
			area := box.Union(box.Add(image.Pt(x, y))).Union(box.Sub(image.Pt(x, y)))
			if sum := p.measureError(area, image.Pt(x, y), minError); sum < minError {
				minError = sum
				bestOffset = image.Pt(x, y)
			}
		}
	}
	for y := box.Min.Y; y < box.Max.Y && bestOffset != (image.Point{}); y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if !p.text.HasPixel(x, y) {
				p.getRow(y)[x] = p.getPushedPixel(x, y, bestOffset)
			}
		}
	}
}

// getPushedPixel returns the baseline's pixel for (x, y), or the capture's if text hides that.
func (p *prediction) getPushedPixel(x, y int, offset image.Point) raster.Pixel {
	if p.text.HasPixel(x, y) || p.text.HasPixel(x-offset.X, y-offset.Y) {
		return p.images[after].Pixel(x, y)
	}
	baseline := p.images[before]
	return baseline.Pixel(min(max(x-offset.X, 0), baseline.Width-1), min(max(y-offset.Y, 0), baseline.Height-1))
}

// measureError sums the differences in area at offset, and stops once the sum reaches limit.
func (p *prediction) measureError(area image.Rectangle, offset image.Point, limit int) (sum int) {
	area = area.Intersect(p.images[after].Bounds())
	for y := area.Min.Y; y < area.Max.Y && sum < limit; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			sum += p.getPushedPixel(x, y, offset).Distance(p.images[after].Pixel(x, y))
		}
	}
	return sum
}
