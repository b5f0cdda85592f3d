package viewer

import (
	"fmt"
	"image"
	"strings"

	"redline/compare/raster"
	"redline/ui/scene"
)

// Readout describes the pixel under the pointer.
type Readout struct {
	// ImagePosition is in the image that the pointer is over.
	ImagePosition image.Point
	// Colors and HasColor are indexed by scene.Side.
	Colors   [2]raster.Pixel
	HasColor [2]bool
	// Pinned keeps the readout after the pointer moves away, so that it can be copied.
	Pinned       bool
	viewPosition image.Point
}

// HasPixel reports whether either image has a pixel at the position.
func (r Readout) HasPixel() bool { return r.HasColor != [2]bool{} }

// Position formats ImagePosition, or returns "" unless HasPixel.
func (r Readout) Position() string {
	if !r.HasPixel() {
		return ""
	}
	return fmt.Sprintf("%d, %d", r.ImagePosition.X, r.ImagePosition.Y)
}

// String formats the readout for the clipboard.
func (r Readout) String() string {
	var colors []string
	for side, hasColor := range r.HasColor {
		if hasColor {
			colors = append(colors, r.Colors[side].String())
		}
	}
	return strings.TrimSpace(r.Position() + "  " + strings.Join(colors, " → "))
}

// Readout returns the pixel under the pointer, or the pinned one.
func (v *Viewer) Readout() Readout { return v.readout }

func readPixel(g *geometry, point image.Point) Readout {
	readout := Readout{viewPosition: g.camera.ToView(g.toViewport(point))}
	// The side under the pointer is read last, so that its position takes precedence.
	pointerSide := g.sideAt(point)
	for _, side := range []scene.Side{1 - pointerSide, pointerSide} {
		if position, color, found := g.currentFrame().PixelAt(side, readout.viewPosition); found {
			readout.ImagePosition = position
			readout.Colors[side] = color
			readout.HasColor[side] = true
		}
	}
	return readout
}
