package dialog

import (
	"context"

	"fyne.io/fyne/v2"
)

// PickerKind is what a file picker selects.
type PickerKind int

// The kinds of picker.
const (
	PickFile PickerKind = iota
	PickDirectory
	PickSavePath
)

// PickerRequest describes a file picker.
type PickerRequest struct {
	Kind  PickerKind
	Title string
	// Extensions, such as ".png", restricts the files that are offered.
	Extensions []string
	// FileName is the name that PickSavePath suggests.
	FileName string
}

// Picker displays a file picker, and blocks until it closes. The path is empty if the user cancelled.
type Picker func(ctx context.Context, request PickerRequest) (path string, err error)

// ChoosePath opens a file picker, unless one is open, and passes the chosen path to onChosen.
func (h *Host) ChoosePath(request PickerRequest, onChosen func(path string)) {
	if h.cancelPicker != nil {
		return
	}
	onClosed := func(path string, err error) {
		h.cancelPicker = nil
		if err != nil {
			h.toasts.ShowError(err)
		} else if path != "" {
			onChosen(path)
		}
	}
	if h.Picker == nil {
		h.cancelPicker = showFynePicker(h.window, request, onClosed)
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	h.cancelPicker = cancel
	picker := h.Picker
	go func() {
		path, err := picker(ctx, request)
		fyne.Do(func() {
			defer cancel()
			if ctx.Err() != nil {
				onClosed("", nil) // the screen that asked for it may be gone
				return
			}
			onClosed(path, err)
		})
	}()
}

// CancelPicker closes the open file picker, if any.
func (h *Host) CancelPicker() {
	if h.cancelPicker != nil {
		h.cancelPicker()
	}
}

// ChooseDirectory opens a directory picker, and passes the chosen path to onChosen.
func (h *Host) ChooseDirectory(onChosen func(path string)) {
	h.ChoosePath(PickerRequest{Kind: PickDirectory, Title: "Choose a folder"}, onChosen)
}

// ChooseReport opens a picker for a zip file, or for the summary.json that represents a report directory.
func (h *Host) ChooseReport(onChosen func(path string)) {
	h.ChoosePath(PickerRequest{Title: "Choose a zip, or a report's summary.json", Extensions: []string{".zip", ".json"}}, onChosen)
}
