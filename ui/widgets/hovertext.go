package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// HoverText is a Text that displays a longer form of itself in a tooltip.
type HoverText struct {
	widget.BaseWidget
	text     *Text
	fullText string
	tooltip  *Tooltip
}

// NewHoverText returns an empty HoverText.
func NewHoverText(style TextStyle, tooltip *Tooltip) *HoverText {
	h := &HoverText{text: NewText("", style), tooltip: tooltip}
	h.ExtendBaseWidget(h)
	return h
}

// SetTexts sets the displayed text, and that of the tooltip.
func (h *HoverText) SetTexts(text, fullText string) {
	h.text.SetText(text)
	h.fullText = fullText
}

// CreateRenderer implements fyne.Widget.
func (h *HoverText) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(h.text) }

// MouseIn implements desktop.Hoverable.
func (h *HoverText) MouseIn(*desktop.MouseEvent) {
	if h.fullText != "" {
		h.tooltip.ScheduleLabel(h, h.fullText)
	}
}

// MouseMoved implements desktop.Hoverable.
func (h *HoverText) MouseMoved(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (h *HoverText) MouseOut() { h.tooltip.HideLabel() }
