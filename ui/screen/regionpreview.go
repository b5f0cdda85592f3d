package screen

import (
	"context"
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"redline/compare"
	"redline/ui/scene"
	"redline/ui/task"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const (
	regionPreviewGap    = 6
	regionPreviewWidth  = (inspectorContentWidth - regionPreviewGap - 4) / 2
	regionPreviewHeight = 76
)

// regionPreview displays a region enlarged, before and after. It outlives the inspector's rebuilds,
// so that each region is rendered once.
type regionPreview struct {
	scene  *scene.Scene
	box    compare.Box
	images [2]*canvas.Image
}

// setRegion starts rendering box of source in the background, unless that is already displayed.
func (p *regionPreview) setRegion(scope *task.Scope, source *scene.Scene, box compare.Box, scale float64) {
	if p.scene == source && p.box == box {
		return
	}
	var images [2]*canvas.Image
	for side := range images {
		images[side] = &canvas.Image{ScaleMode: canvas.ImageScaleFastest, CornerRadius: 5}
	}
	*p = regionPreview{scene: source, box: box, images: images}
	size := image.Pt(int(regionPreviewWidth*scale), int(regionPreviewHeight*scale))
	backdrop := theme.Backdrop(scale)
	task.Run(scope, func(context.Context) (rendered [2]*image.RGBA, _ error) {
		frame := source.Frame(true)
		for side, layer := range frame.Layers {
			rendered[side] = layer.DrawCrop(frame.ToView(scene.After, box.Rect()), size, 4*scale, backdrop)
		}
		return rendered, nil
	}, func(rendered [2]*image.RGBA, err error) {
		if err != nil {
			return
		}
		for side, pixels := range rendered {
			images[side].Image = pixels
			images[side].Refresh()
		}
	})
}

func (p *regionPreview) buildRow() fyne.CanvasObject {
	var cells []fyne.CanvasObject
	for _, view := range p.images {
		content := widgets.WithPadding(1, 1, widgets.WithMinSize(regionPreviewWidth, regionPreviewHeight, view))
		cells = append(cells, widgets.WithBackground(theme.Border, theme.CornerRadius, content))
	}
	return widgets.NewRow(regionPreviewGap, cells...)
}
