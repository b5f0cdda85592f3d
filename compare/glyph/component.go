package glyph

import (
	"image"

	"redline/compare/detect"
	"redline/compare/raster"
)

const (
	// edgeContrast separates an outline from a shadow or a gradient, in levels between adjacent pixels.
	edgeContrast = 16
	// maxGlyphHeight separates a heading at three times the scale from a picture, in pixels.
	maxGlyphHeight = 128
	// minFrameHeight separates the outline of a badge from that of a dash or a small letter, in pixels.
	minFrameHeight = 13
)

// component is a connected set of pixels that differ from their left or upper neighbour.
type component struct {
	box, center image.Rectangle
	// These are the longest runs in each half of box.
	maxUpperRunLength, maxLowerRunLength int
	// centerPixelCount is the number of the component's pixels in center.
	centerPixelCount int
}

// isGlyph reports whether the component can be a glyph, several that touch, or an icon. The others are rules,
// and the frames of boxes. following is the components that start no higher, in order.
func (c component) isGlyph(following []component) bool {
	width, height := c.box.Dx(), c.box.Dy()
	isRule := height <= 4 && width > 3*maxGlyphHeight || width <= 4 && height > 2*minFrameHeight
	isPanel := height > maxGlyphHeight/2 && max(c.maxUpperRunLength, c.maxLowerRunLength) > 2*height
	if isRule || isPanel || height > maxGlyphHeight {
		return false
	}
	hasStraightSides := min(c.maxUpperRunLength, c.maxLowerRunLength) >= max(width-height, width/3)
	isHollow := 12*c.centerPixelCount <= c.center.Dx()*c.center.Dy()
	if height < minFrameHeight || !hasStraightSides || !isHollow {
		return true
	}
	// A solid icon or a square letter is hollow too, but it is narrow and has no label.
	return 2*width < 3*height && width < maxGlyphHeight/2 && (height < 2*minFrameHeight || !c.hasLabel(following))
}

// hasLabel reports whether one of following lies well inside the component.
func (c component) hasLabel(following []component) bool {
	interior := c.box.Inset(c.box.Dy() / 5)
	for _, other := range following {
		if other.box.Min.Y >= interior.Max.Y {
			break
		}
		if other.box.In(interior) && 5*other.box.Dy() >= c.box.Dy() {
			return true
		}
	}
	return false
}

// findComponents returns the bounding boxes of the components of img, by connected-component labelling of its edges.
func findComponents(img *raster.Image) (glyphs, frames []image.Rectangle) {
	labeling := detect.MarkEdges(img, img.Bounds(), edgeContrast).LabelComponents(img.Bounds())
	components := make([]component, len(labeling.Boxes))
	for i, box := range labeling.Boxes {
		components[i] = component{box: box, center: box.Inset(min(box.Dx(), box.Dy()) / 4)}
	}
	for i, run := range labeling.Runs {
		c, bounds := &components[labeling.Labels[i]], run.GetBounds()
		if 2*(bounds.Min.Y-c.box.Min.Y) < c.box.Dy() {
			c.maxUpperRunLength = max(c.maxUpperRunLength, bounds.Dx())
		} else {
			c.maxLowerRunLength = max(c.maxLowerRunLength, bounds.Dx())
		}
		c.centerPixelCount += c.center.Intersect(bounds).Dx()
	}
	for i, c := range components {
		if c.isGlyph(components[i+1:]) {
			glyphs = append(glyphs, c.box)
		} else {
			frames = append(frames, c.box)
		}
	}
	return glyphs, frames
}
