package compare

import (
	"image"

	"redline/compare/raster"
)

// The colours of a diff image, which the app uses for the same things.
const (
	ChangeColor raster.Pixel = 0xFF4A38F0 // #F0384A
	MoveColor   raster.Pixel = 0xFF0B9EF5 // #F59E0B
	MaskColor   raster.Pixel = 0xFFF6823B // #3B82F6
	NoiseColor  raster.Pixel = 0xFFF65C8B // #8B5CF6
	white       raster.Pixel = 0xFFFFFFFF
)

// Opacities in a diff image, out of 255.
const (
	fadedAlpha = 64
	moveAlpha  = 36
	maskAlpha  = 80
	editAlpha  = 120
)

// overlay is a translucent colour over an area.
type overlay struct {
	area  image.Rectangle
	color raster.Pixel
}

// RenderDiff draws the capture faded, with changes red, moves amber and ignore regions blue. If
// showNoise is set, the pixels that differ only by noise are violet.
func (c *Comparison) RenderDiff(showNoise bool) *raster.Image {
	overlays := c.listOverlays()
	capture := c.Capture
	builder := raster.NewBuilder(capture.Width, capture.Height)
	row := make([]*raster.Span, capture.StripCount())
	var span raster.Span
	for y := range capture.Height {
		var rowOverlays []overlay
		isBoundary := y == 0
		for _, layer := range overlays {
			isBoundary = isBoundary || y == layer.area.Min.Y || y == layer.area.Max.Y
			if layer.area.Min.Y <= y && y < layer.area.Max.Y {
				rowOverlays = append(rowOverlays, layer)
			}
		}
		for strip, source := range capture.Row(y) {
			changed := c.changed.Bits(strip, y)
			differing := c.differing.Bits(strip, y)
			isRepeated := !isBoundary && source == capture.Row(y - 1)[strip] &&
				changed == c.changed.Bits(strip, y-1) && differing == c.differing.Bits(strip, y-1)
			if isRepeated {
				continue
			}
			drawBackground(&span, source, strip*raster.SpanWidth, rowOverlays)
			for x := range span {
				if changed>>x&1 != 0 {
					span[x] = ChangeColor
				} else if showNoise && differing>>x&1 != 0 {
					span[x] = NoiseColor
				}
			}
			row[strip] = builder.InternSpan(strip, &span)
		}
		builder.AddSpans(row)
	}
	return builder.Image()
}

func (c *Comparison) listOverlays() []overlay {
	var overlays []overlay
	for _, move := range c.Moves {
		overlays = append(overlays, overlay{move.Rect(), MoveColor.WithAlpha(moveAlpha)})
	}
	for _, area := range c.Masked {
		overlays = append(overlays, overlay{area, MaskColor.WithAlpha(maskAlpha)})
	}
	for _, edit := range c.Edits {
		if edit.Removed {
			overlays = append(overlays, overlay{edit.Area, ChangeColor})
		} else {
			overlays = append(overlays, overlay{edit.Area, ChangeColor.WithAlpha(editAlpha)})
		}
	}
	return overlays
}

// drawBackground fills span, whose first pixel is at x = left, with source in faded grey under the overlays.
func drawBackground(span, source *raster.Span, left int, overlays []overlay) {
	for x, p := range source {
		p = p.CompositeOver(white)
		grey := uint8((p.R()*77 + p.G()*150 + p.B()*29) >> 8)
		span[x] = raster.RGBA(grey, grey, grey, fadedAlpha).CompositeOver(white)
	}
	for _, layer := range overlays {
		for x := max(layer.area.Min.X-left, 0); x < min(layer.area.Max.X-left, len(span)); x++ {
			span[x] = layer.color.CompositeOver(span[x])
		}
	}
}

// cropMargin is the context around a region in its crop.
const cropMargin = 32

// RenderCrop draws region three times side by side: from the baseline, the capture and diff, the result of RenderDiff.
func (c *Comparison) RenderCrop(region Box, diff *raster.Image) *image.NRGBA {
	const gutter = 8
	area := region.Rect().Inset(-cropMargin).Intersect(c.Capture.Bounds())
	before := area.Sub(c.Layout.OffsetAt(region.Rect().Min))
	width := area.Dx()
	out := image.NewNRGBA(image.Rect(0, 0, 3*width+2*gutter, area.Dy()))
	for y := range area.Dy() {
		row := raster.ViewAsPixels(out.Pix[y*out.Stride:][:out.Stride])
		c.Baseline.ReadRow(row[:width], before.Min.X, before.Min.Y+y)
		c.Capture.ReadRow(row[width+gutter:][:width], area.Min.X, area.Min.Y+y)
		diff.ReadRow(row[2*(width+gutter):], area.Min.X, area.Min.Y+y)
	}
	return out
}
