package compare

import (
	"image"

	"redline/compare/raster"
	"redline/compare/recolor"
)

const (
	// maxEdgeNoiseCount separates the anti-aliasing of a corner or an icon from a restyled element, in pixels.
	maxEdgeNoiseCount = 48
	// maxEdgeNoiseArea bounds the boxes that are searched for it.
	maxEdgeNoiseArea = 48 * 48
	// edgeNoiseShare separates anti-aliasing from ink: a pixel differs by at most 1/edgeNoiseShare of its edge's contrast.
	edgeNoiseShare = 4
	// Up to maxRoundingCount pixels may differ by roundingLevel, which nobody can see, on an edge or not.
	maxRoundingCount, roundingLevel = 256, 2
	// maxLoneLevel separates the pixel that a shadow leaves at a corner from a dot, in levels.
	maxLoneLevel = 32
	// A change of up to maxSpeckCount pixels, or by up to maxSpeckLevel, can fit edge noise by chance.
	maxSpeckCount, maxSpeckLevel = 12, 8
)

func newEdgeNoise(box image.Rectangle) change {
	return change{box: box, kind: KindChanged, measurement: Measurement{Type: MeasurementEdge}}
}

// relabelEdgeNoise returns current, or edge noise if that explains it and nothing else does.
func (d difference) relabelEdgeNoise(current change) change {
	if !current.isExplained() && d.isEdgeNoise(current.box) {
		return newEdgeNoise(current.box)
	}
	return current
}

// isSpeck reports whether a recolour or a displacement is too small or too faint to be told from edge noise.
func (d difference) isSpeck(current change) bool {
	if !current.isExplained() || !d.isEdgeNoise(current.box) {
		return false
	}
	if current.kind == KindRecolored {
		substitution, isSubstitution := current.transforms[0].(recolor.Substitution)
		if isSubstitution && substitution.From.Distance(substitution.To) <= maxSpeckLevel {
			return true
		}
	}
	return d.marks.CountIn(current.box) <= maxSpeckCount
}

// isEdgeNoise reports whether box differs only in a few pixels, each a little, on edges that both images have.
// Detection marks those together with a neighbouring change, or when a rounded corner is drawn by another code path.
func (d difference) isEdgeNoise(box image.Rectangle) bool {
	if box.Dx()*box.Dy() > maxEdgeNoiseArea || d.marks.CountIn(box) > maxRoundingCount {
		return false
	}
	count := 0
	for position := range d.marks.Points(box) {
		distance := d.before.Pixel(position.X, position.Y).Distance(d.after.Pixel(position.X, position.Y))
		if distance <= roundingLevel {
			continue
		}
		count++
		contrast := min(measureContrast(d.before, position), measureContrast(d.after, position))
		isLonePixel := box.Size() == image.Pt(1, 1) && distance <= maxLoneLevel
		if count > maxEdgeNoiseCount || distance*edgeNoiseShare > contrast && !isLonePixel {
			return false
		}
	}
	return true
}

// measureContrast returns the largest difference between two opposite neighbours of position.
func measureContrast(img *raster.Image, position image.Point) int {
	readPixel := func(p image.Point) raster.Pixel {
		return img.Pixel(min(max(p.X, 0), img.Width-1), min(max(p.Y, 0), img.Height-1))
	}
	contrast := 0
	for _, step := range [...]image.Point{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
		contrast = max(contrast, readPixel(position.Add(step)).Distance(readPixel(position.Sub(step))))
	}
	return contrast
}
