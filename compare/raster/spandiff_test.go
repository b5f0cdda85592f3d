package raster

import (
	"math/rand/v2"
	"testing"
)

func TestSpanComparisonsAgreeWithScalars(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 20000 {
		var a, b Span
		tolerance := uint8(random.Uint32() >> random.IntN(32))
		var expectedBits uint32
		expectedSum := 0
		for i := range a {
			a[i] = Pixel(random.Uint32())
			b[i] = a[i] ^ Pixel(random.Uint32()&random.Uint32()&(0xFFFF<<random.IntN(40)))
			if a[i].Distance(b[i]) > int(tolerance) {
				expectedBits |= 1 << i
			}
			expectedSum += max(a[i].G()-b[i].G()-int(tolerance), b[i].G()-a[i].G()-int(tolerance), 0)
		}
		actualBits := [...]uint32{a.FindDifferences(&b, tolerance), findDifferencesPortable(&a, &b, tolerance)}
		if actualBits != [...]uint32{expectedBits, expectedBits} {
			t.Fatalf("tolerance %d: the native and portable bits are %08X, expected %08X", tolerance, actualBits, expectedBits)
		}
		actualSums := [...]int{a.SumGreenDifferences(&b, tolerance), sumGreenDifferencesPortable(&a, &b, tolerance)}
		if actualSums != [...]int{expectedSum, expectedSum} {
			t.Fatalf("tolerance %d: the native and portable sums are %d, expected %d", tolerance, actualSums, expectedSum)
		}
	}
}
