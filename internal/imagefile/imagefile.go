// Package imagefile reads image files from disk, so that package compare needs no I/O.
package imagefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"redline/compare/decode"
)

// Read reads an image file of at most decode.MaxBytes. Its errors omit path, which the caller adds.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, unwrapPathError(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("this is a folder or a device, not an image file")
	case info.Size() > decode.MaxBytes:
		return nil, fmt.Errorf("%w: %d MB, and the limit is %d MB", decode.ErrTooLarge, info.Size()>>20, decode.MaxBytes>>20)
	}
	data, err := os.ReadFile(path)
	return data, unwrapPathError(err)
}

func unwrapPathError(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
