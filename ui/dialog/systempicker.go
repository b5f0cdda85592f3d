package dialog

import (
	"context"
	"errors"
	"strings"

	"github.com/ncruces/zenity"
)

// findSystemPicker returns nil on a Linux desktop that has no zenity program.
func findSystemPicker() Picker {
	if !zenity.IsAvailable() {
		return nil
	}
	return showSystemPicker
}

func showSystemPicker(ctx context.Context, request PickerRequest) (string, error) {
	options := []zenity.Option{zenity.Context(ctx), zenity.Title(request.Title)}
	if len(request.Extensions) > 0 {
		filter := zenity.FileFilter{Name: strings.Join(request.Extensions, " "), CaseFold: true}
		for _, extension := range request.Extensions {
			filter.Patterns = append(filter.Patterns, "*"+extension)
		}
		options = append(options, filter)
	}
	selectPath := zenity.SelectFile
	switch request.Kind {
	case PickDirectory:
		options = append(options, zenity.Directory())
	case PickSavePath:
		selectPath = zenity.SelectFileSave
		options = append(options, zenity.Filename(request.FileName), zenity.ConfirmOverwrite())
	}
	path, err := selectPath(options...)
	if errors.Is(err, zenity.ErrCanceled) {
		return "", nil
	}
	return path, err
}
