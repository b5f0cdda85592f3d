package raster

import "encoding/binary"

// The comparisons of two spans have a portable version here, and SSE2 and NEON versions in assembly.

// FindDifferences returns a bit for each pixel in which some channel differs from other by more than
// tolerance levels. The leftmost pixel is the lowest bit.
func (s *Span) FindDifferences(other *Span, tolerance uint8) uint32 {
	if s == other {
		return 0
	}
	return findDifferences(s, other, tolerance)
}

// SumGreenDifferences sums, over the pixels, the levels by which the difference in green exceeds tolerance.
func (s *Span) SumGreenDifferences(other *Span, tolerance uint8) int {
	return sumGreenDifferences(s, other, tolerance)
}

// findDifferencesPortable tests two pixels at a time.
func findDifferencesPortable(a, b *Span, tolerance uint8) uint32 {
	if *a == *b {
		return 0
	}
	const lowBytes, carry = 0x00FF00FF00FF00FF, 0x0100010001000100
	// A lane keeps its carry bit where x + tolerance >= y.
	bias := carry + uint64(tolerance)*(carry>>8)
	exceeds := func(x, y uint64) uint64 {
		const highBits = 0x7F007F007F007F00
		return ^(((x+bias-y)&highBits + highBits) & ((y+bias-x)&highBits + highBits)) & (carry << 7)
	}
	var bitset uint32
	bytesA, bytesB := a.Bytes(), b.Bytes()
	for i := 0; i < SpanWidth; i += 2 {
		x, y := binary.LittleEndian.Uint64(bytesA[4*i:]), binary.LittleEndian.Uint64(bytesB[4*i:])
		excess := x ^ y
		if tolerance > 0 {
			excess = exceeds(x&lowBytes, y&lowBytes) | exceeds(x>>8&lowBytes, y>>8&lowBytes)
		}
		const nonZero = 0xFFFFFFFF
		bitset |= uint32((excess&nonZero+nonZero)>>32|(excess>>32+nonZero)>>32<<1) << i
	}
	return bitset
}

// sumGreenDifferencesPortable sums four pixels at a time.
func sumGreenDifferencesPortable(a, b *Span, tolerance uint8) int {
	const laneOnes = 0x0001000100010001
	packGreens := func(pixels []Pixel) uint64 {
		first, second := uint64(pixels[0])|uint64(pixels[1])<<32, uint64(pixels[2])|uint64(pixels[3])<<32
		return first>>8&0x000000FF000000FF | second<<8&0x00FF000000FF0000
	}
	var sums uint64
	for i := 0; i < SpanWidth; i += 4 {
		differences := SubtractAbsolute(packGreens(a[i:i+4]), packGreens(b[i:i+4]))
		sums += SubtractSaturating(differences, uint64(tolerance)*laneOnes)
	}
	return int(sums * laneOnes >> 48)
}
