package screen

import (
	"fyne.io/fyne/v2"

	"redline/internal/baseline"
	"redline/internal/format"
	"redline/ui/imagecache"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// baselineStrip is a row with a sample of the baselines, which leads to the baselines screen.
type baselineStrip struct {
	app        *state.App
	controls   *widgets.Controls
	thumbnails *imagecache.Thumbnails
	root, row  *fyne.Container
}

func newBaselineStrip(options Options) *baselineStrip {
	s := &baselineStrip{app: options.App, controls: options.Controls, row: widgets.NewRow(theme.SpaceTiny)}
	s.thumbnails = options.App.Session.NewThumbnails(theme.Backdrop(1), s.rebuildContent)
	s.root = widgets.NewColumn(0, widgets.WithPadding(pageMargin, 0, s.row), widgets.WithMinSize(0, theme.SpaceMedium))
	return s
}

func (s *baselineStrip) rebuildContent() {
	// This many fit in the narrowest window.
	const maxThumbnailCount = 7
	items := s.app.Baselines.Items
	var objects []fyne.CanvasObject
	// Neighbours in name order tend to look alike.
	thumbnailCount := min(len(items), maxThumbnailCount)
	for i := range thumbnailCount {
		objects = append(objects, s.newThumbnailButton(items[i*len(items)/thumbnailCount]))
	}
	if len(items) > 0 {
		props := widgets.ButtonProps{Label: format.Count(len(items), "baseline"), Emphasis: widgets.Normal}
		objects = append(objects, widgets.WithFlexGrow(), widgets.NewButton(props, func() { s.app.ShowScreen(state.ScreenBaselines) }))
	} else if s.app.Baselines.IsLoaded && s.app.Branches.LacksSettings {
		props := widgets.ButtonProps{Label: "Choose the folders…", Emphasis: widgets.Normal}
		objects = append(objects,
			widgets.NewText("Redline does not know where this project keeps its baselines.", widgets.MutedText),
			widgets.WithFlexGrow(), widgets.NewButton(props, s.app.ShowSetup),
		)
	}
	widgets.SetVisible(s.root, len(objects) > 0)
	widgets.SetChildren(s.row, objects...)
}

func (s *baselineStrip) newThumbnailButton(info baseline.Info) fyne.CanvasObject {
	size := fyne.NewSize(112, 72)
	thumbnail := widgets.NewThumbnail(s.thumbnails, imagecache.ThumbnailRequest{Image: info.Image}, size, float64(s.controls.Canvas.Scale()))
	button := widgets.NewContentButton("Open baseline "+string(info.Shot), widgets.WithPadding(2, 2, thumbnail), false, func() {
		s.app.ShowBaseline(info.Shot)
	})
	s.controls.Tooltip.AttachTo(button, string(info.Shot))
	return button
}
