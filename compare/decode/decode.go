// Package decode turns image files into sRGB pixels. It detects the format from the content: PNG,
// JPEG, WebP, GIF, BMP or TIFF.
//
// The entry functions are Decode and Pair. For the 8-bit PNGs that browsers write, a streamDecoder
// inflates and unfilters row by row. Other files use the standard decoders.
package decode

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"strings"

	_ "golang.org/x/image/bmp"  // registers the format
	_ "golang.org/x/image/tiff" // registers the format
	_ "golang.org/x/image/webp" // registers the format

	"redline/compare/raster"
)

// Limits on one image. A 2880 px wide page can be 86,000 px tall within them.
const (
	MaxPixels = 250_000_000
	MaxSide   = 200_000
	MaxBytes  = 1 << 30
)

// The errors that callers distinguish. Each is worded to follow a file name and a colon.
var (
	ErrEmpty      = errors.New("the file is empty")
	ErrTruncated  = errors.New("the image is cut off; it may still be being written")
	ErrLFSPointer = errors.New("this is a Git LFS pointer, not the image; run `git lfs pull`")
	ErrNotImage   = errors.New("not a PNG, JPEG, WebP, GIF, BMP or TIFF image")
	ErrDamaged    = errors.New("the image is damaged")
	ErrTooLarge   = errors.New("the image is too large")
	ErrAnimated   = errors.New("the image is animated; save one frame of it")
)

// Decode returns a file's pixels as displayed: oriented, and converted to sRGB. An image in another
// colour space also keeps its unclamped colours.
func Decode(data []byte) (*raster.Image, error) {
	file, err := parseFile(data)
	if err != nil {
		return nil, err
	}
	stored, err := file.decodeStoredPixels()
	if err != nil {
		return nil, err
	}
	return file.readMetadata().transformImage(stored)
}

// VerifySize returns the displayed size of a whole, readable image. For a PNG it trusts the file's own checksums
// and decodes nothing.
func VerifySize(data []byte) (image.Point, error) {
	file, err := parseFile(data)
	if err != nil {
		return image.Point{}, err
	}
	if file.png != nil {
		return parseOrientation(file.png.exif).transformSize(file.png.size), nil
	}
	stored, err := file.decodeStoredPixels()
	if err != nil {
		return image.Point{}, err
	}
	return file.readMetadata().orientation.transformSize(stored.Size()), nil
}

// encodedFile is the content of an image file.
type encodedFile struct {
	data []byte
	// png is nil for any other format.
	png *pngFile
}

// parseFile verifies the chunks of a PNG. Other formats are verified as they are decoded.
func parseFile(data []byte) (encodedFile, error) {
	if !isPNG(data) {
		return encodedFile{data: data}, nil
	}
	png, err := parsePNG(data)
	if err != nil {
		return encodedFile{}, err
	}
	return encodedFile{data: data, png: &png}, nil
}

// decodeStoredPixels returns the pixels as the file holds them, before orientation and colour conversion.
func (f encodedFile) decodeStoredPixels() (*raster.Image, error) {
	if f.png != nil && f.png.isStreamable() {
		return f.png.decodeStream()
	}
	img, err := decodeWithLibrary(f.data)
	if err != nil {
		return nil, err
	}
	return raster.FromImage(img), nil
}

func decodeWithLibrary(data []byte) (image.Image, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if errors.Is(err, image.ErrFormat) {
		return nil, diagnoseUnknownFormat(data)
	} else if err != nil {
		return nil, classifyError(err)
	}
	if err := checkSize(config.Width, config.Height); err != nil {
		return nil, err
	}
	if format == "gif" {
		return decodeStillGIF(data)
	}
	if format == "webp" {
		return decodeStillWebP(data)
	}
	img, _, err := image.Decode(bytes.NewReader(data))
	if err != nil && format == "jpeg" && !bytes.HasSuffix(data, []byte{0xFF, 0xD9}) {
		return nil, ErrTruncated // image/jpeg calls a missing end "short Huffman data"
	}
	return img, classifyError(err)
}

func decodeStillGIF(data []byte) (image.Image, error) {
	all, err := gif.DecodeAll(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, classifyError(err)
	case len(all.Image) > 1:
		return nil, ErrAnimated
	}
	size := all.Image[0].Bounds().Size()
	return all.Image[0], checkSize(size.X, size.Y)
}

func checkSize(width, height int) error {
	if width <= 0 || height <= 0 {
		return fmt.Errorf("%w: its size is %dx%d", ErrDamaged, width, height)
	}
	if width > MaxSide || height > MaxSide || width*height > MaxPixels {
		return fmt.Errorf("%w: %dx%d, and the limit is %d megapixels and %d px a side",
			ErrTooLarge, width, height, MaxPixels/1_000_000, MaxSide)
	}
	return nil
}

func diagnoseUnknownFormat(data []byte) error {
	switch {
	case len(data) == 0:
		return ErrEmpty
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return ErrLFSPointer
	case strings.HasPrefix(pngSignature, string(data)):
		return ErrTruncated
	case bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")):
		return fmt.Errorf("%w: it holds HTML or XML", ErrNotImage)
	}
	return ErrNotImage
}

func classifyError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return ErrTruncated
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}
