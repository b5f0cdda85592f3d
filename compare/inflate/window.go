package inflate

import (
	"encoding/binary"
	"io"
)

const (
	// windowSize fits in the L2 cache. It is a power of two, so that a mask replaces the bounds check.
	windowSize = 1 << 17
	// vectorSize is the number of bytes that amd64 and arm64 move with one instruction.
	vectorSize = 16
	// maxWriteSize bounds the bytes that one match writes. Those after its length are overwritten later.
	maxWriteSize   = maxMatchLength + 2*vectorSize
	flushThreshold = windowSize - maxWriteSize
)

// window is the sliding window: the history that distances refer to, and then the bytes not yet flushed.
type window struct {
	flushedEnd, end int
	bytes           [windowSize + maxWriteSize]byte
}

// flushTo writes the new bytes to output, and keeps the last maxDistance bytes as history.
func (w *window) flushTo(output io.Writer) error {
	_, err := output.Write(w.bytes[w.flushedEnd:w.end])
	w.end = copy(w.bytes[:], w.bytes[max(w.end-maxDistance, 0):w.end])
	w.flushedEnd = w.end
	return err
}

func (w *window) getByte(index int) byte { return w.bytes[index&(windowSize-1)] }

func (w *window) setByte(index int, value byte) { w.bytes[index&(windowSize-1)] = value }

func (w *window) getVector(index int) *[vectorSize]byte {
	index &= windowSize - 1
	return (*[vectorSize]byte)(w.bytes[index : index+vectorSize : index+vectorSize])
}

// copyVectors writes a match at index whose distance is at least vectorSize.
func (w *window) copyVectors(index, distance, length int) {
	for end := index + length; index < end; index += vectorSize {
		*w.getVector(index) = *w.getVector(index - distance)
	}
}

// writeZeros writes the longest match of zeros at index, which needs no branch on the actual length.
func (w *window) writeZeros(index int) {
	index &= windowSize - 1
	*(*[maxMatchLength]byte)(w.bytes[index : index+maxMatchLength : index+maxMatchLength]) = [maxMatchLength]byte{}
}

// repeatPattern writes a match at index whose distance is less than vectorSize.
func (w *window) repeatPattern(index, distance, length int) {
	const wordSize = 8
	end := index + length
	if distance >= wordSize {
		for ; index < end; index += wordSize {
			*(*[wordSize]byte)(w.getVector(index)[:]) = [wordSize]byte(w.getVector(index - distance)[:])
		}
		return
	}
	pattern := binary.LittleEndian.Uint64(w.getVector(index - distance)[:]) & (1<<(8*distance) - 1)
	for shift := 8 * distance; shift < 64; shift *= 2 {
		pattern |= pattern << shift
	}
	// The stride is the largest multiple of distance that fits in a word.
	stride := int([wordSize]uint8{1: 8, 2: 8, 3: 6, 4: 8, 5: 5, 6: 6, 7: 7}[distance])
	for ; index < end; index += stride {
		binary.LittleEndian.PutUint64(w.getVector(index)[:], pattern)
	}
}
