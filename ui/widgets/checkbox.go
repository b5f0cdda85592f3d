package widgets

import (
	"fyne.io/fyne/v2/canvas"

	"redline/ui/theme"
)

// Checkbox is a button that displays a tick. Its owner holds the value.
type Checkbox struct {
	*Button
	box  *canvas.Rectangle
	tick *IconView
}

// NewCheckbox returns an unticked checkbox.
func NewCheckbox(onTap func()) *Checkbox {
	c := &Checkbox{box: &canvas.Rectangle{CornerRadius: 4, StrokeWidth: 1.5}, tick: NewIconView(theme.IconCheck, theme.OnPrimary)}
	c.Button = NewContentButton("", WithPadding(5, 5, WithMinSize(iconSize, iconSize, c.box, c.tick.Image)), false, onTap)
	c.updateBox(false)
	return c
}

// SetTicked shows or hides the tick.
func (c *Checkbox) SetTicked(ticked bool) {
	if ticked != (c.box.FillColor == theme.Primary.Color()) {
		c.updateBox(ticked)
	}
}

func (c *Checkbox) updateBox(ticked bool) {
	fill, stroke := theme.Transparent, theme.Faint
	if ticked {
		fill, stroke = theme.Primary, theme.Primary
	}
	c.box.FillColor = fill.Color()
	c.box.StrokeColor = stroke.Color()
	SetVisible(c.tick.Image, ticked)
	canvas.Refresh(c.box)
}
