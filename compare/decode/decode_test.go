package decode

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"redline/compare/raster"
	"redline/internal/testpage"
)

func encodeImage(t *testing.T, m image.Image, encode func(io.Writer, image.Image) error) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := encode(&file, m); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func readFixture(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustDecode(t *testing.T, data []byte) *raster.Image {
	t.Helper()
	m, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestLosslessFormatsGiveTheSamePixelsAndHash(t *testing.T) {
	plain := readFixture(t, "plain.png")
	expected := mustDecode(t, plain)
	expectedHash, _ := HashPixels(plain)
	sixteenBit := image.NewNRGBA64(expected.Bounds())
	draw.Draw(sixteenBit, sixteenBit.Rect, expected, image.Point{}, draw.Src)
	for name, file := range map[string][]byte{
		"interlaced":          readFixture(t, "interlaced.png"),
		"lossless WebP":       readFixture(t, "lossless.webp"),
		"16-bit":              encodeImage(t, sixteenBit, png.Encode),
		"BMP":                 encodeImage(t, expected.Crop(expected.Bounds()), bmp.Encode),
		"TIFF":                encodeImage(t, expected, func(w io.Writer, m image.Image) error { return tiff.Encode(w, m, nil) }),
		"bytes after the end": slices.Concat(plain, []byte("trailing")),
	} {
		if hash, _ := HashPixels(file); !mustDecode(t, file).Equal(expected) || hash != expectedHash {
			t.Errorf("%s differs", name)
		}
	}
}

func TestLossyAndProfiledFilesKeepTheirColours(t *testing.T) {
	expected := mustDecode(t, readFixture(t, "plain.png"))
	for name, file := range map[string][]byte{
		"lossy WebP": readFixture(t, "lossy.webp"),
		"Display P3": readFixture(t, "display-p3.png"),
		"JPEG":       encodeImage(t, expected, func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, &jpeg.Options{Quality: 95}) }),
	} {
		actual := mustDecode(t, file)
		for _, at := range []image.Point{{8, 8}, {40, 8}, {8, 40}, {40, 40}} {
			if p, q := actual.Pixel(at.X, at.Y), expected.Pixel(at.X, at.Y); p.Distance(q) > 3 {
				t.Errorf("%s has %v for %v", name, p, q)
			}
		}
	}
}

func TestThePixelHashNeverChanges(t *testing.T) {
	m := image.NewNRGBA(image.Rect(0, 0, 2, 3))
	m.SetNRGBA(0, 0, color.NRGBA{R: 1, G: 2, B: 3, A: 4})
	m.SetNRGBA(1, 2, color.NRGBA{R: 9})
	if hash, _ := HashPixels(testpage.EncodePNG(m, png.NoCompression)); hash != "p1:f467f5471d07ed5588c1dba20d68967eaaadeac3b5fbfc4c6ec00a6b0044722b" {
		t.Fatalf("got %s", hash)
	}
}

func TestInvalidFilesReturnTheirErrors(t *testing.T) {
	plain := readFixture(t, "plain.png")
	frame := image.NewPaletted(image.Rect(0, 0, 4, 4), palette.Plan9)
	photo := encodeImage(t, testpage.Page{}.Draw(), func(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) })
	var animation bytes.Buffer
	if err := gif.EncodeAll(&animation, &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{1, 1}}); err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		file     []byte
		expected error
	}{
		"empty":           {nil, ErrEmpty},
		"half a PNG":      {plain[:len(plain)/2], ErrTruncated},
		"no last byte":    {plain[:len(plain)-1], ErrTruncated},
		"half a JPEG":     {photo[:len(photo)/2], ErrTruncated},
		"an LFS pointer":  {[]byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\n"), ErrLFSPointer},
		"a login page":    {[]byte("<!doctype html><title>Sign in</title>"), ErrNotImage},
		"90000 px a side": {encodeHeader(90000, 90000, colorRGB), ErrTooLarge},
		"an animation":    {animation.Bytes(), ErrAnimated},
	} {
		_, decodeErr := Decode(c.file)
		_, verifyErr := VerifySize(c.file)
		if !errors.Is(decodeErr, c.expected) || !errors.Is(verifyErr, c.expected) {
			t.Errorf("%s: got %v and %v, expected %v", name, decodeErr, verifyErr, c.expected)
		}
	}
	if _, err := Decode(encodeHeader(90000, 90000, colorRGB)); !strings.Contains(err.Error(), "90000x90000") {
		t.Errorf("the size is not named in %q", err)
	}
}

// TestPngSuite needs Willem van Schaik's PngSuite, in the directory that PNGSUITE names.
func TestPngSuite(t *testing.T) {
	if os.Getenv("PNGSUITE") == "" {
		t.Skip("PNGSUITE is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PNGSUITE"), "*.png"))
	for _, path := range paths {
		file, readErr := os.ReadFile(path)
		_, decodeErr := Decode(file)
		if err := errors.Join(readErr, decodeErr, compareWithImagePNG(file)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	if len(paths) < 150 {
		t.Fatalf("only %d images were found", len(paths))
	}
}
