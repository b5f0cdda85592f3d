package decode

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"redline/compare/raster"
)

// PixelHash identifies pixels independently of their encoding, so lossless optimisation preserves it.
// Its prefix names the definition, which must never change under that prefix.
type PixelHash string

// HashPixels returns the "p1" hash: SHA-256 of "WIDTHxHEIGHT\n" and then, for each row, a 0 byte if
// it equals the row above, or else a 1 byte and its 8-bit R, G, B, A values. Pixels are taken before
// orientation and colour conversion, and fully transparent ones are all zero.
func HashPixels(data []byte) (PixelHash, error) {
	file, err := parseFile(data)
	if err != nil {
		return "", err
	}
	img, err := file.decodeStoredPixels()
	if err != nil {
		return "", err
	}
	hasher := sha256.New()
	hasher.Write(fmt.Appendf(nil, "%dx%d\n", img.Width, img.Height))
	row := make([]raster.Pixel, img.Width)
	for y := range img.Height {
		if y > 0 && slices.EqualFunc(img.Row(y), img.Row(y-1), (*raster.Span).Equal) {
			hasher.Write([]byte{0})
			continue
		}
		img.ReadRow(row, 0, y)
		hasher.Write([]byte{1})
		hasher.Write(raster.ViewAsBytes(row))
	}
	return PixelHash(fmt.Sprintf("p1:%x", hasher.Sum(nil))), nil
}
