package recolor

import (
	"image"
	"slices"

	"redline/compare/raster"
	"redline/internal/parallel"
)

// Area is a box in which a chain of transforms applies.
type Area struct {
	Box   image.Rectangle
	Chain Chain
}

// bandHeight is the number of rows that one goroutine predicts at a time.
const bandHeight = 32

// PredictImage returns base with each area redrawn as its transforms predict it from p.Before. A pixel
// that they reproduce equals p.After's. isExact is set if they reproduce every pixel of every area.
func PredictImage(p Pair, base *raster.Image, areas []Area) (predicted *raster.Image, isExact bool) {
	bandCount := (base.Height + bandHeight - 1) / bandHeight
	bands := make([]*raster.Image, bandCount)
	isBandExact := make([]bool, bandCount)
	parallel.For(bandCount, func(i int) {
		top := i * bandHeight
		bands[i], isBandExact[i] = predictBand(p, base, areas, top, min(top+bandHeight, base.Height))
	})
	out := raster.NewBuilder(base.Width, base.Height)
	for _, band := range bands {
		for y := range band.Height {
			out.ShareRow(band.Row(y))
		}
	}
	return out.Image(), !slices.Contains(isBandExact, false)
}

// predictBand is PredictImage for the rows from top up to bottom.
func predictBand(p Pair, base *raster.Image, areas []Area, top, bottom int) (predicted *raster.Image, isExact bool) {
	areas = slices.DeleteFunc(slices.Clone(areas), func(area Area) bool { return area.Box.Max.Y < top || area.Box.Min.Y >= bottom })
	if len(areas) == 0 {
		return base.SliceRows(top, bottom), true
	}
	isExact = true
	out := raster.NewBuilder(base.Width, bottom-top)
	row := make([]*raster.Span, base.StripCount())
	var span raster.Span
	for y := top; y < bottom; y++ {
		copy(row, base.Row(y))
		canReuse := y > top
		for _, area := range areas {
			canReuse = canReuse && y != area.Box.Min.Y && y != area.Box.Max.Y
		}
		for _, area := range areas {
			if y < area.Box.Min.Y || y >= area.Box.Max.Y {
				continue
			}
			for strip := area.Box.Min.X / raster.SpanWidth; strip*raster.SpanWidth < area.Box.Max.X; strip++ {
				if canReuse && base.Row(y)[strip] == base.Row(y - 1)[strip] && p.isNeighborhoodRepeated(strip, y) {
					row[strip] = out.LastRow()[strip]
					continue
				}
				span = *row[strip]
				if area.predictSpan(p, &span, strip, y) > 0 {
					isExact = false
				}
				row[strip] = p.After.Row(y)[strip]
				if span != *row[strip] {
					row[strip] = out.InternSpan(strip, &span)
				}
			}
		}
		out.AddSpans(row)
	}
	return out.Image(), isExact
}

// countResidual returns how many pixels of the area its transforms do not reproduce.
func (a Area) countResidual(p Pair) int {
	var span raster.Span
	total := 0
	for strip := a.Box.Min.X / raster.SpanWidth; strip*raster.SpanWidth < a.Box.Max.X; strip++ {
		count := 0
		for y := a.Box.Min.Y; y < a.Box.Max.Y; y++ {
			if y == a.Box.Min.Y || !p.isNeighborhoodRepeated(strip, y) {
				count = a.predictSpan(p, &span, strip, y)
			}
			total += count
		}
	}
	return total
}

// predictSpan overwrites the part of span that is in the area, and returns how many of those pixels differ from p.After.
func (a Area) predictSpan(p Pair, span *raster.Span, strip, y int) (residualCount int) {
	before, after := p.Before.Row(y)[strip], p.After.Row(y)[strip]
	left := strip * raster.SpanWidth
	// A run of one colour needs one prediction, unless a pixel's neighbours decide.
	var previous sample
	canReusePrevious := false
	for x := max(a.Box.Min.X-left, 0); x < min(a.Box.Max.X-left, raster.SpanWidth); x++ {
		s := sample{image.Pt(left+x, y), before[x], after[x]}
		if canReusePrevious && s.before == previous.before && s.after == previous.after {
			span[x] = s.after
			continue
		}
		span[x] = a.Chain.predictPixel(p, s)
		if span[x] != s.after {
			residualCount++
		}
		previous = s
		canReusePrevious = span[x] == s.after && !a.Chain.canSplitFill(s)
	}
	return residualCount
}

// isNeighborhoodRepeated reports whether a span and all its neighbours equal those one row up, in both images.
func (p Pair) isNeighborhoodRepeated(strip, y int) bool {
	if y < 2 || y+1 >= p.After.Height {
		return false
	}
	for _, m := range [...]*raster.Image{p.Before, p.After} {
		for row := y - 1; row <= y+1; row++ {
			here, above := m.Row(row), m.Row(row-1)
			for i := max(strip-1, 0); i < min(strip+2, len(here)); i++ {
				if here[i] != above[i] {
					return false
				}
			}
		}
	}
	return true
}
