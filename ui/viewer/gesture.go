package viewer

import (
	"image"

	"fyne.io/fyne/v2/driver/desktop"

	"redline/ui/scene"
	"redline/ui/theme"
)

// dragTarget is what a drag manipulates.
type dragTarget int

const (
	dragImage dragTarget = iota
	dragSwipe
	dragSlider
	dragMinimap
	dragRuler
	dragPin
	dragNewMask
	dragMask
)

// hitTolerance is the maximum distance, in points, at which the pointer hits a line or an edge.
const hitTolerance = 7

// gesture is the state of one mouse press.
type gesture struct {
	target dragTarget
	side   scene.Side
	// start is in screen pixels, and startOffset is the camera's offset at that time.
	start, startOffset image.Point
	// maskIndex is the mask under start, or -1.
	maskIndex int
	// edges selects, for each axis, the mask's Min edge with -1 or its Max edge with 1. If both are 0,
	// the whole mask moves.
	edges image.Point
	// draftMask and draftPin are the areas being drawn, in the view.
	draftMask, draftPin image.Rectangle
}

// beginGesture returns the gesture that a press at point starts.
func beginGesture(g *geometry, point image.Point) gesture {
	result := gesture{side: g.sideAt(point), start: point, startOffset: g.camera.Offset, maskIndex: -1}
	mode, tool := g.currentMode(), g.content.Tool
	isOnDivider := tool == scene.Pan && max(point.X-g.dividerX(), g.dividerX()-point.X) <= g.toPixels(hitTolerance)
	switch {
	case point.X >= g.imageAreaSize().X:
		result.target = dragMinimap
	case mode == scene.Onion && point.In(g.expandArea(g.sliderArea(), theme.SpaceMedium)):
		result.target = dragSlider
	case mode == scene.Swipe && (point.In(g.swipeHandleArea()) || isOnDivider):
		result.target = dragSwipe
	case tool == scene.Ruler:
		result.target = dragRuler
	case tool == scene.Pin:
		result.target = dragPin
	case g.content.MasksEditable:
		result.maskIndex, result.edges = hitTestMasks(g, result.side, g.toViewport(point))
		if result.maskIndex >= 0 && (tool == scene.Mask || result.maskIndex == g.content.MaskIndex) {
			result.target = dragMask
		} else if tool == scene.Mask {
			result.target = dragNewMask
		}
	}
	return result
}

// hitTestMasks returns the mask at point, in viewport pixels, and its edges there. It prefers the
// selected mask, and then the last one.
func hitTestMasks(g *geometry, side scene.Side, point image.Point) (maskIndex int, edges image.Point) {
	findEdge := func(coordinate, low, high int) int {
		// The limit leaves a small mask a center to move it by.
		edgeWidth := min(g.toPixels(hitTolerance), (high-low)/4)
		switch {
		case coordinate < low+edgeWidth:
			return -1
		case coordinate >= high-edgeWidth:
			return 1
		}
		return 0
	}
	maskIndex = -1
	for i := range g.content.Masks {
		area := g.camera.ToScreen(g.maskArea(side, i))
		if !point.In(g.expandArea(area, hitTolerance)) {
			continue
		}
		maskIndex = i
		edges = image.Pt(findEdge(point.X, area.Min.X, area.Max.X), findEdge(point.Y, area.Min.Y, area.Max.Y))
		if i == g.content.MaskIndex {
			break
		}
	}
	return maskIndex, edges
}

// moveEdges moves the edges of box, as in gesture.edges, by delta, and keeps it within bounds.
func moveEdges(box image.Rectangle, edges, delta, bounds image.Point) image.Rectangle {
	if edges == (image.Point{}) {
		dx := max(min(delta.X, bounds.X-box.Max.X), -box.Min.X)
		dy := max(min(delta.Y, bounds.Y-box.Max.Y), -box.Min.Y)
		return box.Add(image.Pt(dx, dy))
	}
	moveEdge := func(low, high *int, edge, distance int) {
		if edge < 0 {
			*low += distance
		} else if edge > 0 {
			*high += distance
		}
	}
	moveEdge(&box.Min.X, &box.Max.X, edges.X, delta.X)
	moveEdge(&box.Min.Y, &box.Max.Y, edges.Y, delta.Y)
	return box.Canon().Intersect(image.Rectangle{Max: bounds})
}

func (g gesture) cursor() desktop.Cursor {
	switch g.target {
	case dragSwipe:
		return desktop.HResizeCursor
	case dragSlider:
		return desktop.PointerCursor
	case dragRuler, dragNewMask, dragPin:
		return desktop.CrosshairCursor
	case dragMask:
		switch {
		case g.edges == image.Point{}:
			return desktop.PointerCursor
		case g.edges.Y == 0:
			return desktop.HResizeCursor
		case g.edges.X == 0:
			return desktop.VResizeCursor
		}
		return desktop.CrosshairCursor
	}
	return desktop.DefaultCursor
}
