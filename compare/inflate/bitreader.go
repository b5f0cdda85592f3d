package inflate

import "encoding/binary"

const (
	// inputBufferSize is a power of two, so that a mask replaces the bounds check.
	inputBufferSize = 1 << 14
	// lookaheadSize exceeds the longest block header, so no read needs to test for the end of the input.
	lookaheadSize = 1 << 10
)

// bitReader reads buffered input, least significant bit first.
type bitReader struct {
	// position is the index of the next bit. It passes the last buffered bit only in a truncated stream.
	position  int
	byteCount int
	bytes     [inputBufferSize + 8]byte
}

// appendBytes discards the consumed bytes, and returns how many bytes of data it then had room for.
func (r *bitReader) appendBytes(data []byte) int {
	r.byteCount = copy(r.bytes[:], r.bytes[r.position/8:r.byteCount])
	r.position %= 8
	copiedCount := copy(r.bytes[r.byteCount:inputBufferSize-lookaheadSize], data)
	r.byteCount += copiedCount
	return copiedCount
}

func (r *bitReader) padWithZeros() { clear(r.bytes[r.byteCount:][:lookaheadSize]) }

// peekBits returns at least 57 bits from position. A length and a distance together take at most 48.
func (r *bitReader) peekBits(position int) uint64 {
	index := position >> 3 & (inputBufferSize - 1)
	return binary.LittleEndian.Uint64(r.bytes[index:index+8:index+8]) >> (position & 7)
}

func (r *bitReader) readBits(count int) int {
	value := r.peekBits(r.position) & (1<<count - 1)
	r.position += count
	return int(value)
}

// readSymbol returns the value of the next symbol plus its extra bits.
func (r *bitReader) readSymbol(code *huffmanCode) (symbol, int) {
	bits := r.peekBits(r.position)
	next := code.searchSymbol(bits, 1)
	r.position += next.bitCount()
	return next, next.decodeValue(bits)
}

func (r *bitReader) alignToByte() { r.position = (r.position + 7) &^ 7 }

// readBytes returns up to maxCount buffered bytes from the next byte boundary.
func (r *bitReader) readBytes(maxCount int) []byte {
	r.alignToByte()
	start := r.position / 8
	data := r.bytes[start:min(start+maxCount, r.byteCount)]
	r.position += 8 * len(data)
	return data
}
