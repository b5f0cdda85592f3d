package cause

import (
	"image"
	"slices"

	"redline/compare"
	"redline/compare/textstyle"
)

const (
	// noRegion is the index of a region that does not exist.
	noRegion = -1
	// maxPushGap separates the next element of a row from an unrelated one, in pixels.
	maxPushGap = 64
	// minPanelRatio separates a sidebar from a neighbour in the same row, by its height over the element's.
	minPanelRatio = 4
	// maxSliverWidth separates the edge of a frame from a column of content, in pixels.
	maxSliverWidth = 4
	// minPanelHeight separates a sidebar from a control, in pixels.
	minPanelHeight = 256
)

// findPusher returns the index of the region whose change of size moved regions[index], or noRegion.
func findPusher(regions []compare.Region, index int) int {
	region := &regions[index]
	m, area := &region.Measurement, region.Rect()
	switch {
	case m.Type == compare.MeasurementOffset && !m.IsPartial:
		return findPusherOfArea(regions, area, m.Offset)
	case m.Type == compare.MeasurementLayout, m.Block.IsRestyled:
		// With a style and an edit in one element, the edit stays a cause of its own.
		if pusher := findNearest(regions, area, isRestyled); pusher != noRegion && measureGap(regions[pusher].Rect(), area) <= maxPushGap {
			return pusher
		}
		return findNearest(regions, area, func(other *compare.Region) bool { return other != region && other.Rect().Overlaps(area) })
	case m.Block.Sideways:
		// A change of width is found in pieces, on either side.
		first := slices.IndexFunc(regions, func(other compare.Region) bool { return other.Measurement.Block.Sideways && other.Kind == region.Kind })
		if first < index && max(m.Block.Thickness(), regions[first].Measurement.Block.Thickness()) <= maxSliverWidth {
			return first
		}
		return noRegion
	case m.Type == compare.MeasurementEdge:
		// A change also redraws the edges beside it.
		return findNearest(regions, area, func(other *compare.Region) bool {
			return other.Measurement.Type != compare.MeasurementEdge && measureGap(other.Rect(), area) <= maxPushGap
		})
	case m.Type == compare.MeasurementSpacing && m.Offset.DX != 0:
		// A frame follows its label's width, and a field that fills a row follows the panel beside it.
		return findNearest(regions, area, func(other *compare.Region) bool {
			isPanel := other.Aspect() == compare.AspectContent && other.Height >= minPanelRatio*region.Height
			return (isPanel || isRestyled(other)) && canPushSideways(other, area, m.Offset.DX)
		})
	case m.Type == compare.MeasurementSpacing, m.Block.IsSpace:
		// Space appears beside a part that grew, or absorbs its growth.
		return findNearest(regions, area, func(other *compare.Region) bool {
			isPanel := other.Aspect() == compare.AspectContent && other.Height >= minPanelHeight && other.Rect().Overlaps(area)
			return isPanel || canChangeHeight(other) && other.Aspect() != compare.AspectSpacing
		})
	default:
		return noRegion
	}
}

// isRestyled reports whether a region has a change of style that resizes its element.
func isRestyled(region *compare.Region) bool {
	return region.Measurement.Type == compare.MeasurementText || region.Measurement.Type == compare.MeasurementBorder
}

// findPusherOfArea returns the index of the nearest region that can have moved area by offset, or noRegion.
func findPusherOfArea(regions []compare.Region, area image.Rectangle, offset compare.Offset) int {
	return findNearest(regions, area, func(other *compare.Region) bool {
		if offset.DY != 0 {
			return canChangeHeight(other) && other.Y < area.Max.Y
		}
		return canPushSideways(other, area, offset.DX)
	})
}

func canPushSideways(region *compare.Region, area image.Rectangle, distance int) bool {
	sharesRows := region.Y < area.Max.Y && area.Min.Y < region.Y+region.Height
	// A tall change, such as a sidebar's, moves content that is centred far from it.
	isNear := measureGap(region.Rect(), area) <= max(maxPushGap, region.Height)
	return canChangeWidth(region) && sharesRows && isNear && region.Width >= abs(distance)
}

func canChangeHeight(region *compare.Region) bool {
	m := &region.Measurement
	switch m.Type {
	case compare.MeasurementBlock:
		return !m.Block.Sideways
	case compare.MeasurementBorder:
		return true
	case compare.MeasurementSpacing:
		return m.Offset.DY != 0
	case compare.MeasurementText:
		return m.Text.Property == textstyle.PropertySize || m.Text.Property == textstyle.PropertyFont
	default:
		return false
	}
}

func canChangeWidth(region *compare.Region) bool {
	switch region.Aspect() {
	case compare.AspectContent, compare.AspectSpacing, compare.AspectWeight, compare.AspectSize, compare.AspectFont, compare.AspectBorder:
		return true
	default:
		return false
	}
}

// findNearest returns the index of the region nearest to area that accepts accepts, or noRegion.
func findNearest(regions []compare.Region, area image.Rectangle, accepts func(*compare.Region) bool) int {
	nearest, nearestGap := noRegion, 0
	for i := range regions {
		if gap := measureGap(regions[i].Rect(), area); (nearest == noRegion || gap < nearestGap) && accepts(&regions[i]) {
			nearest = i
			nearestGap = gap
		}
	}
	return nearest
}

// measureGap returns the Manhattan distance between two boxes.
func measureGap(a, b image.Rectangle) int {
	return max(a.Min.X-b.Max.X, b.Min.X-a.Max.X, 0) + max(a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y, 0)
}
