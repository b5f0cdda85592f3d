package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"redline/ui/theme"
)

// Modal is a dialog that covers the whole window.
type Modal struct {
	widget.BaseWidget
	// Confirm is the button that Enter activates. If it is nil, Enter closes the dialog.
	Confirm *Button
	// OnClosed is called whenever the dialog closes.
	OnClosed func()

	canvas fyne.Canvas
	root   *fyne.Container
}

// ShowModal opens a dialog on c whose body is width points wide. confirm may be nil.
func ShowModal(c fyne.Canvas, title string, width float32, body fyne.CanvasObject, confirm *Button) *Modal {
	m := &Modal{Confirm: confirm, canvas: c}
	m.ExtendBaseWidget(m)
	closeButton := NewButton(ButtonProps{Icon: theme.IconCross}, m.Close)
	closeButton.Name = "Close"
	content := NewColumn(theme.SpaceMedium+theme.SpaceTiny, NewRow(theme.SpaceSmall, WithFlexGrow(NewText(title, TitleText)), closeButton), body)
	if confirm != nil {
		cancel := NewButton(ButtonProps{Label: "Cancel", Emphasis: Normal}, m.Close)
		content.Objects = append(content.Objects, NewRow(theme.SpaceSmall, WithFlexGrow(), cancel, confirm))
	}
	padded := WithPadding(theme.SpaceLarge, theme.SpaceLarge-theme.SpaceTiny, WithMinSize(width, 0, content))
	m.root = WithBackground(theme.Scrim, 0, container.NewCenter(NewCard(theme.SpaceMedium, padded)))
	c.Overlays().Add(m)
	m.Resize(c.Size())
	return m
}

// Close removes the dialog.
func (m *Modal) Close() {
	m.canvas.Overlays().Remove(m)
	if m.OnClosed != nil {
		m.OnClosed()
	}
}

// Submit activates Confirm, or closes the dialog if there is none.
func (m *Modal) Submit() {
	if m.Confirm != nil {
		m.Confirm.invokeOnTap()
	} else {
		m.Close()
	}
}

// Relayout must be called after the body's content changes.
func (m *Modal) Relayout() { Relayout(m.root) }

// CreateRenderer implements fyne.Widget.
func (m *Modal) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(m.root) }

// WithLabel returns control under a heading.
func WithLabel(label string, control fyne.CanvasObject) fyne.CanvasObject {
	return NewColumn(6, NewText(label, HeadingText), control)
}
