package llm

import (
	"cmp"
	"image"
	"slices"

	"redline/compare"
)

const (
	// cropMargin is enough around a region to read the word or the price that it is part of.
	cropMargin = 48
	// maxDoubledCropSize is the size up to which a crop is doubled, since a model sees in patches of many pixels.
	maxDoubledCropSize = 256
)

// crop is one changed area, in both images.
type crop struct {
	before, after image.Rectangle
	// origin and zoom are its position and scale on the sheet.
	origin image.Point
	zoom   float64
}

func (c crop) size() image.Point {
	return image.Pt(max(c.before.Dx(), c.after.Dx()), max(c.before.Dy(), c.after.Dy()))
}

// cropSheet is the layout that the baseline's close-ups and the capture's share.
type cropSheet struct {
	crops        []crop
	size         image.Point
	omittedCount int
}

func findCrops(c *compare.Comparison) []crop {
	var areas []image.Rectangle
	for _, region := range c.Regions {
		area := region.Rect().Inset(-cropMargin).Intersect(c.Capture.Bounds())
		// Neighbours share a crop, for as long as it stays small enough to be shown at full size.
		i := slices.IndexFunc(areas, func(other image.Rectangle) bool {
			union := other.Union(area)
			return other.Overlaps(area) && max(union.Dx(), union.Dy()) <= maxEdge/2
		})
		if i < 0 {
			areas = append(areas, area)
		} else {
			areas[i] = areas[i].Union(area)
		}
	}
	crops := make([]crop, len(areas))
	for i, area := range areas {
		// Top and bottom are mapped separately, so that the crop includes a removed block, which has no height in the capture.
		centerX := (area.Min.X + area.Max.X) / 2
		top, bottom := c.Layout.OffsetAt(image.Pt(centerX, area.Min.Y)), c.Layout.OffsetAt(image.Pt(centerX, area.Max.Y-1))
		before := area.Sub(top)
		before.Max.Y = max(area.Max.Y-bottom.Y, before.Max.Y)
		if area.Min.Y == 0 {
			before.Min.Y = 0
		}
		if area.Max.Y == c.Capture.Height {
			before.Max.Y = c.Baseline.Height
		}
		crops[i] = crop{before: before.Intersect(c.Baseline.Bounds()), after: area}
	}
	return crops
}

// layOutCrops shrinks the crops until all fit, down to half size. Beyond that it omits the largest,
// which the overviews show best.
func layOutCrops(c *compare.Comparison) (s cropSheet) {
	crops := findCrops(c)
	slices.SortStableFunc(crops, func(x, y crop) int { return cmp.Compare(x.size().Y, y.size().Y) })
	for _, zoom := range []float64{2, 1, 0.75, 0.5} {
		s = packCrops(crops, zoom)
		if s.omittedCount == 0 {
			break
		}
	}
	return s
}

// packCrops places crops in rows, by next-fit shelf packing.
func packCrops(crops []crop, zoom float64) (s cropSheet) {
	var origin image.Point
	for _, c := range crops {
		size := c.size()
		c.zoom = zoom
		if max(size.X, size.Y) > maxDoubledCropSize {
			c.zoom = min(zoom, 1) * min(1, maxEdge/float64(size.X), maxEdge/float64(size.Y))
		}
		size = scaleSize(size, c.zoom)
		c.origin = origin
		if origin.X+size.X > maxEdge {
			c.origin = image.Pt(0, s.size.Y+gutter)
		}
		if c.origin.Y+size.Y > maxEdge {
			s.omittedCount++
			continue
		}
		origin = c.origin.Add(image.Pt(size.X+gutter, 0))
		s.crops = append(s.crops, c)
		s.size = image.Pt(max(s.size.X, c.origin.X+size.X), max(s.size.Y, c.origin.Y+size.Y))
	}
	return s
}

func (s cropSheet) renderPair(baseline, capture maskedImage) (before, after *image.RGBA) {
	before, after = newCanvas(s.size), newCanvas(s.size)
	for _, c := range s.crops {
		baseline.drawArea(before, c.origin, c.before, c.zoom)
		capture.drawArea(after, c.origin, c.after, c.zoom)
	}
	return before, after
}
