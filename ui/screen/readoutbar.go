package screen

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"redline/ui/scene"
	"redline/ui/theme"
	"redline/ui/viewer"
	"redline/ui/widgets"
)

// readoutBar displays the position and both colors of the pixel under the pointer.
type readoutBar struct {
	root       *fyne.Container
	position   *widgets.Text
	copyButton *widgets.Button
	// These are indexed by scene.Side.
	sides    [2]*fyne.Container
	swatches [2]*canvas.Rectangle
	values   [2]*widgets.Text
}

func newReadoutBar(copyButton *widgets.Button) *readoutBar {
	b := &readoutBar{position: widgets.NewText("", widgets.CaptionText), copyButton: copyButton}
	for side := range b.sides {
		b.swatches[side] = &canvas.Rectangle{StrokeColor: theme.Faint.Color(), StrokeWidth: 1, CornerRadius: 3}
		b.values[side] = widgets.NewText("", widgets.CaptionText.WithRole(theme.Foreground))
		b.sides[side] = widgets.NewRow(theme.SpaceTiny, widgets.WithMinSize(12, 12, b.swatches[side]), widgets.WithMinSize(58, 0, b.values[side]))
	}
	b.root = widgets.NewRow(theme.SpaceTiny, widgets.WithMinSize(66, 0, b.position), b.sides[scene.Before], b.sides[scene.After], copyButton)
	return b
}

func (b *readoutBar) setReadout(readout viewer.Readout) {
	b.position.SetText(readout.Position())
	for side, color := range readout.Colors {
		b.swatches[side].FillColor = color.NRGBA()
		canvas.Refresh(b.swatches[side])
		b.values[side].SetText(color.String())
		widgets.SetVisible(b.sides[side], readout.HasColor[side])
	}
	b.copyButton.SetEnabled(true)
	widgets.SetVisible(b.copyButton, readout.Pinned)
	widgets.SetVisible(b.root, readout.HasPixel())
	widgets.Relayout(b.root)
}
