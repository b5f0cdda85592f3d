package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// TextField is a text entry that forwards Escape to the window and, if single-line, also Up and Down.
type TextField struct {
	widget.Entry
	// OnEnter, if set, receives Enter in a multi-line field, where Shift+Enter then starts a line.
	OnEnter func()
}

// NewTextField returns a single-line field.
func NewTextField(placeholder, text string) *TextField {
	f := &TextField{}
	f.ExtendBaseWidget(f)
	f.PlaceHolder = placeholder
	f.Text = text
	f.CursorColumn = len([]rune(text))
	f.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	f.Scroll = fyne.ScrollHorizontalOnly
	return f
}

// NewTextArea returns a multi-line field that is rowCount lines tall.
func NewTextArea(text string, rowCount int) *TextField {
	f := NewTextField("", text)
	f.MultiLine = true
	f.Wrapping = fyne.TextWrapWord
	f.Scroll = fyne.ScrollVerticalOnly
	f.CursorColumn = 0
	f.SetMinRowsVisible(rowCount)
	return f
}

// AcceptsTab implements fyne.Tabbable, so that Tab always leaves the field.
func (f *TextField) AcceptsTab() bool { return false }

// TypedKey implements fyne.Focusable.
func (f *TextField) TypedKey(event *fyne.KeyEvent) {
	isEnter := event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter
	if isEnter && f.OnEnter != nil && !IsShiftDown() {
		f.OnEnter()
		return
	}
	shouldForward := event.Name == fyne.KeyEscape
	if !f.MultiLine {
		shouldForward = shouldForward || event.Name == fyne.KeyUp || event.Name == fyne.KeyDown ||
			f.OnSubmitted == nil && isEnter
	}
	if c := fyne.CurrentApp().Driver().CanvasForObject(f); shouldForward && c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(event)
	} else {
		f.Entry.TypedKey(event)
	}
}
