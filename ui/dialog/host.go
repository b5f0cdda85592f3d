// Package dialog contains the app's modal dialogs. Each reads and writes only through models of package state.
package dialog

import (
	"fyne.io/fyne/v2"

	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

// Host displays one dialog at a time over a window.
type Host struct {
	// Picker is the system's file picker. If it is nil, Fyne's own is used.
	Picker Picker

	window fyne.Window
	toasts *state.Toasts
	// modal is nil unless it is open, and cancelPicker unless a file picker is.
	modal        *widgets.Modal
	cancelPicker func()
	// onStateChanged, if set, updates the open modal.
	onStateChanged func()
}

// NewHost returns a Host that reports errors through toasts when their dialog has closed.
func NewHost(window fyne.Window, toasts *state.Toasts) *Host {
	return &Host{Picker: findSystemPicker(), window: window, toasts: toasts}
}

// IsModalOpen reports whether a dialog other than a file picker is open.
func (h *Host) IsModalOpen() bool { return h.modal != nil }

// CloseModal closes the open dialog, if any.
func (h *Host) CloseModal() {
	if h.modal != nil {
		h.modal.Close()
	}
}

// UpdateModal must be called after each state.Change.
func (h *Host) UpdateModal() {
	if h.onStateChanged != nil {
		h.onStateChanged()
	}
}

// HandleKey applies Escape and Return to the open dialog. It reports whether any overlay is open,
// in which case the key must not reach the window's actions.
func (h *Host) HandleKey(name fyne.KeyName) bool {
	topOverlay := h.window.Canvas().Overlays().Top()
	isModalOnTop := h.modal != nil && topOverlay == fyne.CanvasObject(h.modal)
	switch {
	case isModalOnTop && name == fyne.KeyEscape:
		h.modal.Close()
	case isModalOnTop && name == fyne.KeyReturn:
		h.modal.Submit()
	case h.cancelPicker != nil && name == fyne.KeyEscape:
		h.cancelPicker()
	default:
		return topOverlay != nil
	}
	return true
}

// modalSpec describes a dialog. confirm, focus and onClosed are optional.
type modalSpec struct {
	title    string
	width    float32
	body     fyne.CanvasObject
	confirm  *widgets.Button
	focus    fyne.Focusable
	onClosed func()
}

func (h *Host) showModal(spec modalSpec) *widgets.Modal {
	canvas := h.window.Canvas()
	h.CloseModal()
	canvas.Unfocus()
	h.modal = widgets.ShowModal(canvas, spec.title, spec.width, spec.body, spec.confirm)
	h.modal.OnClosed = func() {
		h.modal = nil
		h.onStateChanged = nil
		if spec.onClosed != nil {
			spec.onClosed()
		}
	}
	if spec.focus != nil {
		canvas.Focus(spec.focus)
	}
	return h.modal
}

func (h *Host) relayoutModal() {
	if h.modal != nil {
		h.modal.Relayout()
	}
}

func (h *Host) windowHeight() float32 { return h.window.Canvas().Size().Height }

// newConfirmButton returns a primary button that closes the dialog and then calls onConfirm.
func (h *Host) newConfirmButton(label string, onConfirm func()) *widgets.Button {
	return newPrimaryButton(label, func() {
		h.CloseModal()
		onConfirm()
	})
}

func newPrimaryButton(label string, onTap func()) *widgets.Button {
	return widgets.NewButton(widgets.ButtonProps{Label: label, Emphasis: widgets.Primary}, onTap)
}

// beginSubmit disables the open dialog's confirm button, and returns the callback for the operation's
// result. That closes the dialog on success, and otherwise displays the error in errorSlot.
func (h *Host) beginSubmit(errorSlot *fyne.Container, width float32) func(error) {
	modal := h.modal
	modal.Confirm.SetEnabled(false)
	return func(err error) {
		isOpen := h.modal == modal
		switch {
		case err == nil && isOpen:
			modal.Close()
		case err != nil && isOpen:
			modal.Confirm.SetEnabled(true)
			widgets.SetChildren(errorSlot, newErrorNotice(err, width))
			modal.Relayout()
		case err != nil:
			h.toasts.ShowError(err)
		}
	}
}

func newErrorNotice(err error, width float32) fyne.CanvasObject {
	return widgets.NewNotice(theme.Problem, widgets.FormatSentence(err.Error()), width)
}

func newDescription(text string, width float32) fyne.CanvasObject {
	return widgets.NewParagraph(text, widgets.MutedText, width)
}

const (
	formRowHeight  = 32
	formRowGap     = 3
	formLabelWidth = 130
	// shortFieldWidth fits a number.
	shortFieldWidth = 70
)

func newFormRow(label string, height float32, control fyne.CanvasObject) fyne.CanvasObject {
	labelCell := widgets.WithMinSize(formLabelWidth, 0, widgets.NewText(label, widgets.BodyText))
	return widgets.WithMinSize(0, height, widgets.NewRow(0, labelCell, widgets.WithFlexGrow(control)))
}

// newToggle returns a segmented control with the labels for false and true, in that order.
func newToggle(falseLabel, trueLabel string, value bool, onChanged func(bool)) fyne.CanvasObject {
	selectedIndex := 0
	if value {
		selectedIndex = 1
	}
	return widgets.NewSegmentedControl([]string{falseLabel, trueLabel}, selectedIndex, func(index int) { onChanged(index == 1) })
}
