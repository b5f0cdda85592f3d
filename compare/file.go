package compare

import (
	"bytes"
	"cmp"
	"fmt"
	"image"

	"redline/compare/decode"
	"redline/compare/raster"
)

// File is an encoded image, with the name to use in errors.
type File struct {
	Name string
	Data []byte
}

// Decode returns the file's pixels.
func (f File) Decode() (*raster.Image, error) {
	img, err := decode.Decode(f.Data)
	return img, f.wrapError(err)
}

// VerifySize returns the image's size, or an error if the file is incomplete or unreadable.
func (f File) VerifySize() (image.Point, error) {
	size, err := decode.VerifySize(f.Data)
	return size, f.wrapError(err)
}

// HashPixels returns a hash of the pixels that does not depend on the encoding.
func (f File) HashPixels() (decode.PixelHash, error) {
	hash, err := decode.HashPixels(f.Data)
	return hash, f.wrapError(err)
}

// wrapError prefixes a non-nil err with the file's name.
func (f File) wrapError(err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", f.Name, err)
	}
	return nil
}

// DiffFiles compares two encoded images, and decodes neither if their bytes are equal.
func DiffFiles(baseline, capture File, settings Settings) (Result, error) {
	if settings.Mode == ModeOff {
		return NewResult(Skipped, VerdictNone, image.Point{}), nil
	}
	if bytes.Equal(baseline.Data, capture.Data) {
		size, err := baseline.VerifySize()
		if err != nil {
			return Result{}, err
		}
		return NewIdenticalResult(size, settings), capture.wrapError(settings.CheckMasks(size))
	}
	comparison, err := DecodeAndCompare(baseline, capture, settings)
	if err != nil {
		return Result{}, err
	}
	return comparison.Result, nil
}

// NewIdenticalResult returns the result for two images of the given size that are known to be equal.
func NewIdenticalResult(size image.Point, settings Settings) Result {
	result := NewResult(Identical, VerdictPass, size)
	result.MaskedPixels = countCoveredPixels(size, resolveMasks(settings.Ignore, size))
	return result
}

// DecodeAndCompare decodes and compares two images. Unlike DiffFiles, it returns their pixels too.
func DecodeAndCompare(baseline, capture File, settings Settings) (*Comparison, error) {
	images, errs := decode.Pair([2][]byte{baseline.Data, capture.Data})
	if err := cmp.Or(baseline.wrapError(errs[0]), capture.wrapError(errs[1])); err != nil {
		return nil, err
	}
	capture.Data = nil // only the name is needed from here on, so the garbage collector may free the file
	if err := settings.CheckMasks(images[0].Size()); err != nil {
		return nil, capture.wrapError(err)
	}
	comparison, err := DiffImages(images[0], images[1], settings)
	return comparison, capture.wrapError(err)
}
