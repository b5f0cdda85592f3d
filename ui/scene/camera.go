package scene

import (
	"image"
	"math"
)

const (
	// MaxZoom is 3200%.
	MaxZoom = 32
	// marginPoints is the padding around an image.
	marginPoints = 20
	// minChangeSize is the size, in points, up to which FrameChange enlarges a change.
	minChangeSize = 28
)

// Camera maps the view to a viewport. Its lengths are in screen pixels; at zoom 1, one image pixel is one screen pixel.
type Camera struct {
	// ViewSize is in the frame's pixels, and Viewport in screen pixels.
	ViewSize, Viewport image.Point
	// Scale is screen pixels per point.
	Scale float64
	Zoom  float64
	// Offset is the viewport's top left corner in the zoomed view. It is an integer, so tiles stay sharp.
	Offset image.Point
}

func (c Camera) marginPixels() int { return int(marginPoints * c.Scale) }

// VisibleArea is the part of the zoomed view that the viewport shows.
func (c Camera) VisibleArea() image.Rectangle { return image.Rectangle{Max: c.Viewport}.Add(c.Offset) }

// ToScreen converts an area of the view to the viewport's pixels.
func (c Camera) ToScreen(area image.Rectangle) image.Rectangle {
	return image.Rect(
		ScaleLength(area.Min.X, c.Zoom), ScaleLength(area.Min.Y, c.Zoom),
		ScaleLength(area.Max.X, c.Zoom), ScaleLength(area.Max.Y, c.Zoom),
	).Sub(c.Offset)
}

// ToView returns the pixel of the view under a pixel of the viewport.
func (c Camera) ToView(point image.Point) image.Point {
	toViewCoordinate := func(v int) int { return int(math.Floor((float64(v) + 0.5) / c.Zoom)) }
	return image.Pt(toViewCoordinate(point.X+c.Offset.X), toViewCoordinate(point.Y+c.Offset.Y))
}

// ToEdge returns the pixel corner of the view that is nearest to point, which is in the viewport.
func (c Camera) ToEdge(point image.Point) image.Point {
	toNearestEdge := func(v, limit int) int { return min(max(ScaleLength(v, 1/c.Zoom), 0), limit) }
	return image.Pt(toNearestEdge(point.X+c.Offset.X, c.ViewSize.X), toNearestEdge(point.Y+c.Offset.Y, c.ViewSize.Y))
}

// PanBy moves the viewport by delta, clamped to the image. An image smaller than the viewport is centered.
func (c Camera) PanBy(delta image.Point) Camera {
	clampOffset := func(offset, viewLength, viewportLength int) int {
		overflow := ScaleLength(viewLength, c.Zoom) - viewportLength
		if overflow+2*c.marginPixels() <= 0 {
			return overflow / 2
		}
		return min(max(offset, -c.marginPixels()), overflow+c.marginPixels())
	}
	c.Offset = image.Pt(clampOffset(c.Offset.X+delta.X, c.ViewSize.X, c.Viewport.X), clampOffset(c.Offset.Y+delta.Y, c.ViewSize.Y, c.Viewport.Y))
	return c
}

// ZoomAbout sets the zoom, keeping the content at anchor, in viewport pixels, stationary.
func (c Camera) ZoomAbout(zoom float64, anchor image.Point) Camera {
	zoom = min(max(zoom, min(c.FitZoom(), 1)/2), MaxZoom)
	zoomedAnchor := c.Offset.Add(anchor)
	c.Offset = image.Pt(ScaleLength(zoomedAnchor.X, zoom/c.Zoom), ScaleLength(zoomedAnchor.Y, zoom/c.Zoom)).Sub(anchor)
	c.Zoom = zoom
	return c.PanBy(image.Point{})
}

// NextZoom returns the next larger zoom step for direction 1, or the next smaller for -1.
func (c Camera) NextZoom(direction int) float64 {
	// The steps are the powers of two, and one and a half times each.
	const tolerance = 1.01
	next := float64(MaxZoom)
	previous := 1.0 / 1024
	for power := previous; power <= MaxZoom; power *= 2 {
		for _, step := range []float64{power, power * 1.5} {
			if step > c.Zoom*tolerance {
				next = min(next, step)
			} else if step < c.Zoom/tolerance {
				previous = step
			}
		}
	}
	if direction > 0 {
		return next
	}
	return previous
}

// FitWidthZoom returns the zoom at which the view's width fits.
func (c Camera) FitWidthZoom() float64 {
	return min(float64(max(c.Viewport.X-2*c.marginPixels(), 1))/float64(c.ViewSize.X), MaxZoom)
}

// FitZoom returns the zoom at which the whole view fits.
func (c Camera) FitZoom() float64 {
	return min(c.FitWidthZoom(), float64(max(c.Viewport.Y-2*c.marginPixels(), 1))/float64(c.ViewSize.Y))
}

// CenterOn centers area or, if it is nearly as tall as the viewport, displays its top.
func (c Camera) CenterOn(area image.Rectangle) Camera {
	screenArea := c.ToScreen(area)
	delta := screenArea.Min.Add(screenArea.Max).Sub(c.Viewport).Div(2)
	if screenArea.Dy() > c.Viewport.Y*3/4 {
		delta.Y = screenArea.Min.Y - c.Viewport.Y/4
	}
	return c.PanBy(delta)
}

// FrameChange displays a small image whole, at up to twice its size. In any other it displays change at the
// page's width or, if it would be too small there, at up to actual size, which keeps its context in view.
// For an empty change it displays the top of the page.
func (c Camera) FrameChange(change image.Rectangle) Camera {
	if fitZoom := c.FitZoom(); fitZoom >= c.Scale {
		// An integer zoom keeps the pixels sharp.
		c.Zoom = math.Floor(min(fitZoom, 2*c.Scale))
		return c.PanBy(image.Point{})
	}
	c.Zoom = min(c.FitWidthZoom(), c.Scale)
	c.Offset = image.Pt(0, -c.marginPixels())
	if change.Empty() {
		return c.PanBy(image.Point{})
	}
	// Text is illegible below half size, so zoom toward that as far as the change's width allows.
	if c.Zoom < 0.4*c.Scale {
		c.Zoom = max(c.Zoom, min(c.Scale/2, 0.8*float64(c.Viewport.X)/float64(change.Dx())))
	}
	if minZoom := minChangeSize * c.Scale / float64(max(change.Dx(), change.Dy())); minZoom > c.Zoom {
		c.Zoom = min(math.Ceil(minZoom), math.Ceil(c.Scale))
	}
	return c.CenterOn(change)
}

// Refit returns the camera for a viewport of another size. A view that fitted the old one fits the new
// one; any other keeps its zoom and its center.
func (c Camera) Refit(viewport image.Point) Camera {
	resized := c
	resized.Viewport = viewport
	switch c.Zoom {
	case c.FitZoom():
		return resized.ZoomAbout(resized.FitZoom(), image.Point{})
	case c.FitWidthZoom():
		return resized.ZoomAbout(resized.FitWidthZoom(), image.Point{})
	}
	return resized.PanBy(c.Viewport.Sub(viewport).Div(2))
}
