package corner

import (
	"image"
	"iter"

	"redline/compare/raster"
)

const (
	// minEdgeContrast separates the edge of a box from the slope of a wide shadow, in levels.
	minEdgeContrast = 5
	// maxHairlineContrast separates an edge that the search for endpoints can miss from one that it finds, in levels.
	maxHairlineContrast = 12
	// minEdgeLength is the number of pixels for which an edge must continue beyond an endpoint.
	minEdgeLength = 3
	// A difference ends where it falls below 1/endpointContrastShare of the edge's contrast.
	endpointContrastShare = 8
	// maxEndpointCount and maxCandidateCount bound the search in a region of changed text.
	maxEndpointCount, maxCandidateCount = 96, 256
)

var directions = [...]image.Point{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}

// candidate is the position and orientation of a possible corner.
type candidate struct {
	before, after frame
	// extent is the distance from the vertex at which the difference ends. The larger radius is slightly more.
	extent int
}

// includeHairline returns c with its vertex moved outwards to offset, and whether each edge that moved
// is now a faint line: one that stands out from the background, and by more than the background varies.
func (c candidate) includeHairline(offset image.Point) (candidate, bool) {
	c.before.origin = c.before.toImage(offset)
	c.after.origin = c.before.origin
	c.extent++
	isHairline := func(tangent, normal image.Point) bool {
		source := c.selectStraighterFrame(tangent, normal)
		p := tangent.Mul(c.extent)
		contrast := measureContrast(source, p, normal)
		slope := measureContrast(source, p.Sub(normal), normal)
		return contrast > max(colorTolerance, 2*slope) && contrast <= maxHairlineContrast
	}
	return c, (offset.Y == 0 || isHairline(xAxis, yAxis)) && (offset.X == 0 || isHairline(yAxis, xAxis))
}

// selectStraighterFrame returns the frame in which the edge along tangent comes closer to the vertex.
// In the other, that edge can still be curved at c.extent.
func (c candidate) selectStraighterFrame(tangent, normal image.Point) frame {
	balance := 0
	for i := range c.extent {
		balance += measureContrast(c.after, tangent.Mul(i), normal) - measureContrast(c.before, tangent.Mul(i), normal)
	}
	if balance > 0 {
		return c.after
	}
	return c.before
}

// findCandidates pairs an endpoint on a horizontal edge with one on a vertical edge. The pixels
// between two arcs taper to such endpoints, at about the same distance from the vertex.
func findCandidates(before, after *raster.Image, points iter.Seq[image.Point]) []candidate {
	var horizontal, vertical [len(directions)][]image.Point
	for p := range points {
		if before.Pixel(p.X, p.Y).Distance(after.Pixel(p.X, p.Y)) <= colorTolerance || isFlat(before, p) || isFlat(after, p) {
			continue
		}
		for i, direction := range directions {
			c := candidate{before: frame{before, p, direction}, after: frame{after, p, direction}}
			if c.isEndpoint(xAxis, yAxis) {
				horizontal[i] = append(horizontal[i], p)
			}
			if c.isEndpoint(yAxis, xAxis) {
				vertical[i] = append(vertical[i], p)
			}
			if max(len(horizontal[i]), len(vertical[i])) > maxEndpointCount {
				return nil
			}
		}
	}
	var candidates []candidate
	for i, direction := range directions {
		for _, first := range horizontal[i] {
			for _, second := range vertical[i] {
				vertex := image.Pt(second.X, first.Y)
				view := frame{before, vertex, direction}
				width := view.toLocal(first).X + 1
				height := view.toLocal(second).Y + 1
				extent := max(width, height)
				if min(width, height) >= max(minRadius/2, extent*2/3-1) && extent <= maxRadius {
					candidates = append(candidates, candidate{view, frame{after, vertex, direction}, extent})
				}
			}
		}
	}
	if len(candidates) > maxCandidateCount {
		return nil
	}
	return candidates
}

// isFlat reports whether the neighbours of p are too similar to hold an edge. It only saves calls of isEndpoint.
func isFlat(img *raster.Image, p image.Point) bool {
	if !p.In(img.Bounds().Inset(1)) {
		return false
	}
	center := img.Pixel(p.X, p.Y)
	for y := p.Y - 1; y <= p.Y+1; y++ {
		for x := p.X - 1; x <= p.X+1; x++ {
			if neighbor := img.Pixel(x, y); neighbor != center && 2*neighbor.Distance(center) >= minEdgeContrast {
				return false
			}
		}
	}
	return true
}

var xAxis, yAxis = image.Pt(1, 0), image.Pt(0, 1)

// isEndpoint reports whether the frames' origin is the last differing pixel, in the direction of
// tangent, on an edge that both images have. normal points into the box.
func (c candidate) isEndpoint(tangent, normal image.Point) bool {
	contrast := 255
	for i := 1; i <= minEdgeLength; i++ {
		p := tangent.Mul(i)
		contrast = min(contrast, measureContrast(c.before, p, normal))
		if contrast < minEdgeContrast || measureContrast(c.after, p, normal) < minEdgeContrast {
			return false
		}
	}
	// Subtracting the difference outside the edge cancels that of a shadow.
	measureDifference := func(p image.Point) int {
		step := subtractFrames(c.before, c.after, p).subtract(subtractFrames(c.before, c.after, p.Sub(normal)))
		return int(step.computeMaxNorm())
	}
	// The two tests overlap, or an endpoint could fall between the thresholds of adjacent pixels.
	threshold := contrast / endpointContrastShare
	return measureDifference(tangent) <= max(colorTolerance, threshold) &&
		measureDifference(image.Point{}) > max(colorTolerance, threshold*3/4)
}

// measureContrast returns the distance between the pixel at p and its neighbour against normal.
func measureContrast(f frame, p, normal image.Point) int {
	return f.getPixel(p).Distance(f.getPixel(p.Sub(normal)))
}
