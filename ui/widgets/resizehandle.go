package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"redline/ui/theme"
)

const resizeHandleWidth = 5

// ResizeHandle is a vertical strip that is dragged to change the width of a pane.
type ResizeHandle struct {
	widget.BaseWidget
	highlight *canvas.Rectangle
	onDragged func(x float32)
}

// NewResizeHandle returns a handle that passes the pointer's horizontal position in the window to onDragged.
func NewResizeHandle(onDragged func(x float32)) *ResizeHandle {
	h := &ResizeHandle{highlight: NewRectangle(theme.Transparent, 0), onDragged: onDragged}
	h.highlight.SetMinSize(fyne.NewSize(resizeHandleWidth, 0))
	h.ExtendBaseWidget(h)
	return h
}

// CreateRenderer implements fyne.Widget.
func (h *ResizeHandle) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(h.highlight)
}

// Dragged implements fyne.Draggable.
func (h *ResizeHandle) Dragged(event *fyne.DragEvent) { h.onDragged(event.AbsolutePosition.X) }

// DragEnd implements fyne.Draggable.
func (h *ResizeHandle) DragEnd() {}

// Cursor implements desktop.Cursorable.
func (h *ResizeHandle) Cursor() desktop.Cursor { return desktop.HResizeCursor }

// MouseIn implements desktop.Hoverable.
func (h *ResizeHandle) MouseIn(*desktop.MouseEvent) { h.setHighlight(theme.Selected) }

// MouseMoved implements desktop.Hoverable.
func (h *ResizeHandle) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (h *ResizeHandle) MouseOut() { h.setHighlight(theme.Transparent) }

func (h *ResizeHandle) setHighlight(role theme.Role) {
	h.highlight.FillColor = role.Color()
	h.highlight.Refresh()
}
