package viewer

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"redline/ui/theme"
)

// shapeLayer is an immediate-mode drawing surface. It reuses its canvas objects in every frame.
type shapeLayer struct {
	geometry             *geometry
	root                 *fyne.Container
	rectPool             []*canvas.Rectangle
	textPool             []*canvas.Text
	rectCount, textCount int
}

func newShapeLayer(g *geometry) *shapeLayer {
	return &shapeLayer{geometry: g, root: container.NewWithoutLayout()}
}

func (l *shapeLayer) beginFrame() {
	l.root.Objects = l.root.Objects[:0]
	l.rectCount = 0
	l.textCount = 0
}

func (l *shapeLayer) endFrame() { clear(l.root.Objects[len(l.root.Objects):cap(l.root.Objects)]) }

// rectStyle has its width and radius in points.
type rectStyle struct {
	fill, stroke  color.NRGBA
	width, radius float32
}

// drawRect draws the visible part of area, which is in screen pixels.
func (l *shapeLayer) drawRect(area image.Rectangle, style rectStyle) {
	// At 3200%, an unclipped region can exceed the sizes that a GPU supports.
	area = area.Intersect(l.geometry.expandArea(image.Rectangle{Max: l.geometry.imageAreaSize()}, theme.SpaceLarge))
	if area.Empty() {
		return
	}
	if l.rectCount == len(l.rectPool) {
		l.rectPool = append(l.rectPool, &canvas.Rectangle{})
	}
	rect := l.rectPool[l.rectCount]
	l.rectCount++
	rect.FillColor = style.fill
	rect.StrokeColor = style.stroke
	rect.StrokeWidth = style.width
	rect.CornerRadius = style.radius
	l.addObject(rect, area)
}

// labelAnchor is the fraction of a label's width that lies left of its position.
type labelAnchor float32

const (
	anchorLeft   labelAnchor = 0
	anchorCenter labelAnchor = 0.5
	anchorRight  labelAnchor = 1
)

var labelTextStyle = fyne.TextStyle{Bold: true}

// drawLabel draws text on a rounded background whose top edge is at position.
func (l *shapeLayer) drawLabel(text string, position image.Point, anchor labelAnchor, background color.NRGBA) {
	const height, padding = 20, 7
	width := l.geometry.toPixels(fyne.MeasureText(text, theme.FontSizeSmall, labelTextStyle).Width + 2*padding)
	position.X -= int(float32(anchor) * float32(width))
	area := image.Rect(0, 0, width, l.geometry.toPixels(height)).Add(position)
	l.drawRect(area, rectStyle{fill: background, radius: 5})
	l.drawText(text, area)
}

// drawText draws white text centered in area.
func (l *shapeLayer) drawText(text string, area image.Rectangle) {
	if l.textCount == len(l.textPool) {
		l.textPool = append(l.textPool, &canvas.Text{
			Color: white, TextSize: theme.FontSizeSmall, TextStyle: labelTextStyle, Alignment: fyne.TextAlignCenter,
		})
	}
	object := l.textPool[l.textCount]
	l.textCount++
	object.Text = text
	l.addObject(object, area)
}

func (l *shapeLayer) addObject(object fyne.CanvasObject, area image.Rectangle) {
	l.geometry.setBounds(object, area)
	l.root.Objects = append(l.root.Objects, object)
}
