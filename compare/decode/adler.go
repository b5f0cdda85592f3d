package decode

import "encoding/binary"

const adlerModulus = 65521

// adler computes zlib's Adler-32, with a fast path for runs of zeros. Call reduceSums after each row.
type adler struct{ low, high uint64 }

func (a *adler) writeZeros(n int) { a.high += a.low * uint64(n) }

// writeBytes takes up to one span's bytes, few enough that their sums fit in 16-bit lanes.
func (a *adler) writeBytes(data []byte) {
	const lanes = 0x00FF00FF00FF00FF
	var even, odd, prefixSums uint64
	a.writeZeros(len(data) &^ 7)
	for ; len(data) >= 8; data = data[8:] {
		word := binary.LittleEndian.Uint64(data)
		prefixSums += even + odd
		even += word & lanes
		odd += word >> 8 & lanes
	}
	// Each byte counts once for every byte from it to the end: eight for each later word, and
	// from eight down to one within its own.
	pairs := even + odd
	total := sumLanes(pairs)
	laterPairs := pairs * 0x0003000200010000 >> 48 // each lane times the number of lanes after it
	a.low += total
	a.high += 8*sumLanes(prefixSums) + 2*laterPairs + total + sumLanes(even)
	for _, b := range data {
		a.low += uint64(b)
		a.high += a.low
	}
}

// sumLanes returns the sum of four 16-bit lanes.
func sumLanes(lanes uint64) uint64 {
	const evenLanes = 0x0000FFFF0000FFFF
	return (lanes&evenLanes + lanes>>16&evenLanes) * (1<<32 + 1) >> 32
}

func (a *adler) reduceSums() { a.low, a.high = a.low%adlerModulus, a.high%adlerModulus }

func (a *adler) value() uint32 { return uint32(a.high<<16 | a.low) }
