package decode

import (
	"math/rand/v2"
	"testing"

	"redline/compare/raster"
)

func TestPaethAgreesWithTheSpecification(t *testing.T) {
	abs := func(v int) int { return max(v, -v) }
	for i := range 1 << 24 {
		a, b, c := i&0xFF, i>>8&0xFF, i>>16
		expected := c
		if pa, pb, pc := abs(b-c), abs(a-c), abs(a+b-2*c); pa <= pb && pa <= pc {
			expected = a
		} else if pb <= pc {
			expected = b
		}
		const everyChannel = 0x01010101
		if actual := predictPaeth(raster.Pixel(a*everyChannel), raster.Pixel(b*everyChannel), raster.Pixel(c*everyChannel)); actual != raster.Pixel(expected*everyChannel) {
			t.Fatalf("predictPaeth(%d, %d, %d) = %v, expected %d", a, b, c, actual, expected)
		}
	}
}

// The spans hold twice as many samples as there are combinations of left, up and corner.
func TestNativePaethAgreesWithPortable(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for i := range 300_000 {
		format := [...]pixelFormat{formatRGB, formatRGBA}[i%2]
		var residuals spanResiduals
		var above, actual, expected raster.Span
		_, _ = random.Read(residuals[:])
		_, _ = random.Read(above.Bytes())
		around := neighbors{&above, raster.Pixel(random.Uint64()), raster.Pixel(random.Uint64())}
		reversePaeth(&actual, &residuals, around, format)
		reversePaethPortable(&expected, &residuals, around, format)
		if actual != expected {
			t.Fatalf("%+v: got %v, expected %v", format, actual, expected)
		}
	}
}
