package dialog

import (
	"fyne.io/fyne/v2"
	fynedialog "fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
)

// showFynePicker is the fallback for a system without a picker. It returns a function that closes it.
func showFynePicker(window fyne.Window, request PickerRequest, onClosed func(path string, err error)) (cancel func()) {
	var picker *fynedialog.FileDialog
	switch request.Kind {
	case PickDirectory:
		picker = fynedialog.NewFolderOpen(func(directory fyne.ListableURI, err error) {
			if directory == nil {
				onClosed("", err)
			} else {
				onClosed(directory.Path(), err)
			}
		}, window)
	case PickSavePath:
		picker = fynedialog.NewFileSave(func(file fyne.URIWriteCloser, err error) { onClosed(closeAndGetPath(file), err) }, window)
		picker.SetFileName(request.FileName)
	default:
		picker = fynedialog.NewFileOpen(func(file fyne.URIReadCloser, err error) { onClosed(closeAndGetPath(file), err) }, window)
	}
	picker.SetTitleText(request.Title)
	if len(request.Extensions) > 0 {
		picker.SetFilter(storage.NewExtensionFileFilter(request.Extensions))
	}
	picker.Show()
	picker.Resize(window.Canvas().Size().SubtractWidthHeight(240, 120))
	return func() {
		picker.Hide()
		onClosed("", nil)
	}
}

// openedFile is a file that Fyne's picker has opened for reading or writing.
type openedFile interface {
	URI() fyne.URI
	Close() error
}

func closeAndGetPath(file openedFile) string {
	if file == nil {
		return ""
	}
	_ = file.Close() // nothing was read or written
	return file.URI().Path()
}
