package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/ui/theme"
)

// NewProgressBar returns a bar of width points, of which the fraction done/total is filled.
func NewProgressBar(width float32, done, total int) fyne.CanvasObject {
	const height = 4
	filled := NewRectangle(theme.Green, height/2)
	filled.Resize(fyne.NewSize(width*float32(done)/float32(max(total, 1)), height))
	return WithMinSize(width, height, NewRectangle(theme.Selected, height/2), container.NewWithoutLayout(filled))
}
