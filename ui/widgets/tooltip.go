package widgets

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/ui/theme"
)

const (
	tooltipDelay    = 450 * time.Millisecond
	tooltipTimeout  = 6 * time.Second
	tooltipOffset   = 6
	tooltipMaxWidth = 720
)

// Tooltip displays a label for the object under the pointer.
type Tooltip struct {
	// Layer must be stacked over the window's content.
	Layer *fyne.Container
	// generation counts hover changes, so that an outdated timer does nothing.
	generation int
}

// NewTooltip returns a hidden Tooltip.
func NewTooltip() *Tooltip { return &Tooltip{Layer: container.NewWithoutLayout()} }

// AttachTo displays text while the pointer rests on button.
func (t *Tooltip) AttachTo(button *Button, text string) {
	button.OnHover = func(hovered bool) {
		t.HideLabel()
		if hovered {
			t.ScheduleLabel(button, text)
		}
	}
}

// ScheduleLabel displays text next to target after a delay, unless HideLabel is called first.
func (t *Tooltip) ScheduleLabel(target fyne.CanvasObject, text string) {
	t.scheduleCallback(tooltipDelay, func() { t.showLabel(target, text) })
	// An object that is replaced under the pointer never receives MouseOut.
	t.scheduleCallback(tooltipTimeout, t.HideLabel)
}

// HideLabel hides the label, and cancels a scheduled one.
func (t *Tooltip) HideLabel() {
	t.generation++
	if len(t.Layer.Objects) > 0 {
		SetChildren(t.Layer)
	}
}

func (t *Tooltip) scheduleCallback(delay time.Duration, callback func()) {
	generation := t.generation
	time.AfterFunc(delay, func() {
		fyne.Do(func() {
			if t.generation == generation {
				callback()
			}
		})
	})
}

func (t *Tooltip) showLabel(target fyne.CanvasObject, text string) {
	driver := fyne.CurrentApp().Driver()
	anchor := driver.AbsolutePositionForObject(target)
	if anchor.IsZero() {
		return
	}
	anchor = anchor.Subtract(driver.AbsolutePositionForObject(t.Layer))
	style := CaptionText.WithRole(theme.OnPrimary)
	var content fyne.CanvasObject = NewText(text, style)
	if !style.Fits(text, tooltipMaxWidth) {
		content = NewParagraph(text, style, tooltipMaxWidth)
	}
	label := WithBackground(theme.Primary, 5, WithPadding(theme.SpaceSmall, 5, content))
	size, available := label.MinSize(), t.Layer.Size()
	x := anchor.X + (target.Size().Width-size.Width)/2
	x = min(max(x, theme.SpaceTiny), available.Width-size.Width-theme.SpaceTiny)
	y := anchor.Y + target.Size().Height + tooltipOffset
	if y+size.Height > available.Height {
		y = anchor.Y - size.Height - tooltipOffset
	}
	label.Resize(size)
	label.Move(fyne.NewPos(x, y))
	SetChildren(t.Layer, label)
}
