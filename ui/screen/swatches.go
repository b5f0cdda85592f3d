package screen

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"redline/compare"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// newSwatchPair displays a colour beside the one that replaced it.
func newSwatchPair(change compare.ColorChange) fyne.CanvasObject {
	const size = 14
	pair := widgets.NewRow(1)
	for _, value := range []compare.Color{change.Before, change.After} {
		swatch := &canvas.Rectangle{FillColor: color.NRGBA{R: value.R, G: value.G, B: value.B, A: value.A}, StrokeColor: theme.Selected.Color(), StrokeWidth: 1, CornerRadius: 3}
		pair.Objects = append(pair.Objects, widgets.WithMinSize(size, size, swatch))
	}
	return pair
}

// newSwatches returns a swatch pair for each of the first maxCount of changes.
func newSwatches(changes []compare.ColorChange, maxCount int) []fyne.CanvasObject {
	var pairs []fyne.CanvasObject
	for _, change := range changes[:min(len(changes), maxCount)] {
		pairs = append(pairs, newSwatchPair(change))
	}
	return pairs
}
