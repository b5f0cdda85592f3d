package viewer

import (
	"fmt"
	"image"
	"image/color"

	"redline/compare"
	"redline/ui/scene"
	"redline/ui/theme"
)

// These are drawn over screenshots, so they are the same in both themes.
var (
	changeColor     = compare.ChangeColor.NRGBA()
	moveColor       = compare.MoveColor.NRGBA()
	maskColor       = compare.MaskColor.NRGBA()
	rulerColor      = compare.NoiseColor.NRGBA()
	approvedColor   = color.NRGBA{R: 0x22, G: 0xB0, B: 0x5C, A: 255}
	white           = color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	labelBackground = color.NRGBA{R: 23, G: 24, B: 28, A: 215}
)

// outlineMargin is the distance, in points, between a change and its outline, which must cover none of its pixels.
const outlineMargin = 5

func withAlpha(base color.NRGBA, alpha uint8) color.NRGBA {
	base.A = alpha
	return base
}

func outlineColor(content Content, changeIndex int) color.NRGBA {
	switch {
	case changeIndex >= len(content.Scene.Regions()):
		return moveColor
	case changeIndex < len(content.ApprovedChanges) && content.ApprovedChanges[changeIndex]:
		return approvedColor
	}
	return changeColor
}

// ruler is a measurement between two pixel corners of the view.
type ruler struct {
	visible  bool
	from, to image.Point
}

// annotations is the pointer-driven state that is drawn over the images.
type annotations struct {
	draftMask image.Rectangle
	draftPin  image.Rectangle
	ruler     ruler
	readout   Readout
	hovered   Element
}

// drawAnnotations draws the outlines, masks, ruler and pinned pixel. It must follow drawTiles.
func (p *pane) drawAnnotations(current annotations) {
	g, out := p.geometry, p.annotationLayer
	out.beginFrame()
	if !g.content.HideOutlines {
		p.drawOutlines()
	}
	if !g.content.HideOutlines || g.content.Tool == scene.Mask {
		p.drawMasks(current.draftMask)
	}
	p.drawElementOutline(current.hovered)
	p.drawPins(current.draftPin)
	if current.ruler.visible {
		p.drawRuler(current.ruler)
	}
	if current.readout.Pinned {
		pixel := g.camera.ToScreen(image.Rect(0, 0, 1, 1).Add(current.readout.viewPosition))
		out.drawRect(g.expandArea(pixel, 3), rectStyle{stroke: white, width: 3, radius: 2})
		out.drawRect(g.expandArea(pixel, 2), rectStyle{stroke: labelBackground, width: 1, radius: 1})
	}
	out.endFrame()
	p.content.Objects = append(p.content.Objects, out.root)
}

// drawOutlines outlines every region, and a move only while it is selected.
func (p *pane) drawOutlines() {
	g := p.geometry
	source, frame := g.content.Scene, g.currentFrame()
	for i, box := range source.Changes() {
		area := frame.ToView(scene.After, box)
		if frame != source.Frame(true) && p.side == scene.Before {
			area = box.Sub(source.Comparison.Layout.OffsetAt(box.Min))
		}
		screenArea := g.camera.ToScreen(area)
		stroke := outlineColor(g.content, i)
		if i == g.content.ChangeIndex {
			p.annotationLayer.drawRect(g.expandArea(screenArea, outlineMargin), rectStyle{stroke: stroke, width: 2, radius: 4})
		} else if i < len(source.Regions()) {
			p.annotationLayer.drawRect(g.expandArea(screenArea, outlineMargin-1), rectStyle{stroke: stroke, width: 1, radius: 4})
		}
	}
}

// drawMasks draws draftMask, unless it is empty, instead of the selected mask.
func (p *pane) drawMasks(draftMask image.Rectangle) {
	g := p.geometry
	for i := range g.content.Masks {
		isSelected := i == g.content.MaskIndex
		if !isSelected || draftMask.Empty() {
			p.drawMask(g.camera.ToScreen(g.maskArea(p.side, i)), isSelected)
		}
	}
	if !draftMask.Empty() {
		screenArea := g.camera.ToScreen(draftMask)
		p.drawMask(screenArea, true)
		p.drawLabelBelow(screenArea, fmt.Sprintf("%d × %d", draftMask.Dx(), draftMask.Dy()), maskColor)
	}
}

func (p *pane) drawMask(screenArea image.Rectangle, withHandles bool) {
	p.annotationLayer.drawRect(screenArea, rectStyle{fill: withAlpha(maskColor, 0x28), stroke: maskColor, width: 1})
	if !withHandles {
		return
	}
	for _, x := range []int{screenArea.Min.X, screenArea.Max.X} {
		for _, y := range []int{screenArea.Min.Y, screenArea.Max.Y} {
			handle := p.geometry.squareAround(image.Pt(x, y), 4)
			p.annotationLayer.drawRect(handle, rectStyle{fill: white, stroke: maskColor, width: 1.5, radius: 1})
		}
	}
}

func (p *pane) drawRuler(measurement ruler) {
	g := p.geometry
	screenArea := g.camera.ToScreen(image.Rectangle{Min: measurement.from, Max: measurement.to}.Canon())
	inclusiveArea := image.Rectangle{Min: screenArea.Min, Max: screenArea.Max.Add(image.Pt(1, 1))}
	p.annotationLayer.drawRect(inclusiveArea, rectStyle{fill: withAlpha(rulerColor, 0x24), stroke: rulerColor, width: 1})
	distance := g.currentFrame().MeasureDistance(p.side, measurement.from, measurement.to)
	p.drawLabelBelow(screenArea, fmt.Sprintf("%d × %d px", distance.X, distance.Y), rulerColor)
}

func (p *pane) drawLabelBelow(screenArea image.Rectangle, text string, background color.NRGBA) {
	position := image.Pt(centerOf(screenArea).X, screenArea.Max.Y+p.geometry.toPixels(theme.SpaceSmall))
	p.annotationLayer.drawLabel(text, position, anchorCenter, background)
}
