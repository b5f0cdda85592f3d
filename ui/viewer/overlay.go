package viewer

import (
	"fmt"
	"image"

	"redline/ui/scene"
	"redline/ui/theme"
)

// drawOverlay draws what does not move with the image: labels, handles and the minimap.
func drawOverlay(out *shapeLayer, blinkShowsBefore bool) {
	g := out.geometry
	labels := g.content.Scene.Labels
	size, inset := g.imageAreaSize(), g.toPixels(theme.SpaceMedium)
	drawCaption := func(text string, x int, anchor labelAnchor) {
		out.drawLabel(text, image.Pt(x, inset), anchor, labelBackground)
	}
	dividerX, lineWidth := g.dividerX(), g.toPixels(1)
	switch g.currentMode() {
	case scene.Swipe:
		handle := g.swipeHandleArea()
		// The line is dark within white, so that it is visible on any screenshot.
		out.drawRect(image.Rect(dividerX-lineWidth, 0, dividerX+2*lineWidth, size.Y), rectStyle{fill: withAlpha(white, 0xC0)})
		out.drawRect(image.Rect(dividerX, 0, dividerX+lineWidth, size.Y), rectStyle{fill: labelBackground})
		out.drawRect(handle, rectStyle{fill: withAlpha(labelBackground, 0xFF), stroke: white, width: 2, radius: swipeHandleSize / 2})
		out.drawText("‹ ›", handle.Sub(image.Pt(0, g.toPixels(1))))
		drawCaption(labels[scene.Before], inset, anchorLeft)
		drawCaption(labels[scene.After], size.X-inset, anchorRight)
	case scene.SideBySide:
		out.drawRect(image.Rect(dividerX, 0, dividerX+lineWidth, size.Y), rectStyle{fill: theme.Faint.Color()})
		drawCaption(labels[scene.Before], inset, anchorLeft)
		drawCaption(labels[scene.After], dividerX+inset, anchorLeft)
	case scene.Diff:
		drawCaption("Difference", inset, anchorLeft)
	case scene.Onion:
		drawSlider(out)
		drawCaption(fmt.Sprintf("%s at %.0f%% over %s", labels[scene.After], 100*g.opacity, labels[scene.Before]), inset, anchorLeft)
	case scene.Blink:
		side := scene.After
		if blinkShowsBefore {
			side = scene.Before
		}
		drawCaption(labels[side], inset, anchorLeft)
	default:
		drawCaption(labels[g.content.Scene.PrimarySide()], inset, anchorLeft)
	}
	drawMinimap(out)
}

func drawSlider(out *shapeLayer) {
	const handleRadius = 7
	g := out.geometry
	track := g.sliderArea()
	out.drawRect(g.expandArea(track, theme.SpaceMedium), rectStyle{fill: labelBackground, radius: 13})
	out.drawRect(track, rectStyle{fill: withAlpha(white, 0x70), radius: 1})
	handleCenter := image.Pt(track.Min.X+int(g.opacity*float64(track.Dx())), centerOf(track).Y)
	out.drawRect(g.squareAround(handleCenter, handleRadius), rectStyle{fill: white, radius: handleRadius})
}

// drawMinimap draws the whole page's height at the right edge, with the visible part, the changes and the masks.
func drawMinimap(out *shapeLayer) {
	g := out.geometry
	size, viewHeight, minHeight := g.imageAreaSize(), g.camera.ViewSize.Y, g.toPixels(3)
	toMinimapY := func(viewY int) int { return min(max(viewY*size.Y/viewHeight, 0), size.Y) }
	// top and bottom are in the view, and left and right in points from the minimap's left edge.
	drawMarker := func(top, bottom int, left, right float32, style rectStyle) {
		minY := min(toMinimapY(top), size.Y-minHeight)
		maxY := max(toMinimapY(bottom), minY+minHeight)
		out.drawRect(image.Rect(size.X+g.toPixels(left), minY, size.X+g.toPixels(right), maxY), style)
	}
	drawMarker(0, viewHeight, 0, minimapWidth+1, rectStyle{fill: theme.Panel.Color()})
	visibleTop, visibleBottom := g.camera.ToView(image.Point{}).Y, g.camera.ToView(size).Y
	if visibleTop > 0 || visibleBottom < viewHeight {
		drawMarker(visibleTop, visibleBottom, 1, minimapWidth-1, rectStyle{fill: theme.Selected.Color(), radius: 3})
	}
	for i := range g.content.Masks {
		area := g.maskArea(scene.Before, i)
		drawMarker(area.Min.Y, area.Max.Y, 4, minimapWidth-4, rectStyle{fill: maskColor, radius: 1})
	}
	changes := g.content.Scene.Changes()
	for i := len(changes) - 1; i >= 0; i-- {
		inset := float32(4)
		if i >= len(g.content.Scene.Regions()) {
			inset = 7
		} else if i == g.content.ChangeIndex {
			inset = 2
		}
		area := g.currentFrame().ToView(scene.After, changes[i])
		drawMarker(area.Min.Y, area.Max.Y, inset, minimapWidth-inset, rectStyle{fill: outlineColor(g.content, i), radius: 1})
	}
}
