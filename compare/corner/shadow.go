package corner

import "image"

const (
	// maxShadowLength bounds the distance from a box at which its shadow can change, in pixels.
	maxShadowLength = 64
	// maxShadowSlope separates a shadow from the edge of another element, in levels per pixel.
	maxShadowSlope = 24
)

// shadow bounds the variation of the background around a corner. On a plain background its amplitude,
// slopes and length are 0, and its range is one colour.
type shadow struct {
	// low and high are the range of each channel.
	low, high vector
	// amplitude is the largest variation along one path, in levels.
	amplitude int
	// slopes is the largest step between two pixels at or beyond each distance from the box, in levels.
	slopes [maxShadowLength + 1]uint8
	// length is the distance from the box within which the background can change.
	length int
}

// measureShadow reads the background outwards from both edges and from the vertex.
func measureShadow(c candidate) shadow {
	first := c.before.getColor(image.Pt(c.extent, -1))
	s := shadow{low: first, high: first}
	for _, path := range [...]struct{ start, step image.Point }{
		{image.Pt(c.extent, -1), image.Pt(0, -1)},
		{image.Pt(-1, c.extent), image.Pt(-1, 0)},
		{image.Pt(-1, -1), image.Pt(-1, -1)},
	} {
		// A shadow is in both images, and an edit in only one.
		before := tracePath(c.before, path.start, path.step)
		after := tracePath(c.after, path.start, path.step)
		if after.amplitude < before.amplitude {
			before = after
		}
		s.includeColor(before.low)
		s.includeColor(before.high)
		s.amplitude = max(s.amplitude, before.amplitude)
		s.length = max(s.length, before.length)
		for i, slope := range before.slopes {
			s.slopes[i] = max(s.slopes[i], slope)
		}
	}
	for i := maxShadowLength; i > 0; i-- {
		s.slopes[i-1] = max(s.slopes[i-1], s.slopes[i])
	}
	return s
}

// getSlope returns the largest step of the background at distance pixels outside the box, in levels.
func (s *shadow) getSlope(distance float64) float64 {
	// An offset shadow reaches further beside an arc than beside an edge.
	const margin = 1
	return float64(s.slopes[min(max(int(distance)-margin, 0), maxShadowLength)])
}

// tracePath measures the background from start in steps of step, up to the next element.
func tracePath(f frame, start, step image.Point) shadow {
	previous := f.getColor(start)
	s := shadow{low: previous, high: previous}
	slopeLimit := float64(maxShadowSlope)
	for i := 1; i <= maxShadowLength; i++ {
		color := f.getColor(start.Add(step.Mul(i)))
		slope := color.subtract(previous).computeMaxNorm()
		if slope > slopeLimit {
			break
		}
		if slope > 0 {
			s.includeColor(color)
			s.slopes[i] = uint8(slope)
			s.length = i + 1
		}
		slopeLimit = min(slope*1.5+colorTolerance-1, maxShadowSlope)
		previous = color
	}
	s.amplitude = int(s.high.subtract(s.low).computeMaxNorm())
	return s
}

func (s *shadow) includeColor(color vector) {
	for i, value := range color {
		s.low[i] = min(s.low[i], value)
		s.high[i] = max(s.high[i], value)
	}
}

// containsColor reports whether color is in the range. A rounder corner casts less shadow than any
// path crossed, so the margin grows with the amplitude.
func (s *shadow) containsColor(color vector) bool {
	margin := float64(colorTolerance + s.amplitude/4)
	for i, value := range color {
		if value < s.low[i]-margin || value > s.high[i]+margin {
			return false
		}
	}
	return true
}
