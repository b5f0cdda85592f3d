// Package inflate decompresses DEFLATE streams (RFC 1951). It is tuned for filtered screenshots,
// which are mostly runs of zeros, and accepts exactly the streams that compress/flate accepts.
//
// The entry function is New. Input is pushed into an Inflater, so Clone can fork one after a prefix
// that two streams share.
package inflate

import (
	"errors"
	"io"
)

// The errors for a stream that violates RFC 1951. A truncated one gives io.ErrUnexpectedEOF.
var (
	errBlockType    = errors.New("a DEFLATE block has the reserved type 3")
	errStoredLength = errors.New("LEN and NLEN of a stored DEFLATE block do not match")
	errCodeLengths  = errors.New("the code lengths of a DEFLATE block do not define a Huffman code")
	errSymbol       = errors.New("a DEFLATE block holds an undefined symbol")
	errDistance     = errors.New("a DEFLATE distance is undefined or points before the start of the output")
)

// state is the part of the stream that comes next.
type state int

const (
	stateBlockHeader state = iota
	stateStoredBytes
	stateSymbols
	stateTrailer
)

// Inflater decompresses one stream. It must not be used after a method has returned an error.
type Inflater struct {
	output       io.Writer
	state        state
	isFinalBlock bool
	// storedByteCount is the number of bytes that remain in a stored block.
	storedByteCount int
	input           bitReader
	literalLengths  huffmanCode
	distances       huffmanCode
	window          window
}

// New returns an Inflater that writes the decompressed bytes to output, in batches.
func New(output io.Writer) *Inflater { return &Inflater{output: output} }

// Clone returns an independent Inflater in the same state, which writes its further batches to output.
func (f *Inflater) Clone(output io.Writer) *Inflater {
	clone := new(Inflater)
	*clone = *f
	clone.output = output
	return clone
}

// AddInput decompresses the next part of the stream, up to its last lookaheadSize bytes.
func (f *Inflater) AddInput(compressed []byte) error {
	for len(compressed) > 0 {
		copiedCount := f.input.appendBytes(compressed)
		if copiedCount == 0 {
			break // the trailer fills the buffer
		}
		compressed = compressed[copiedCount:]
		if err := f.decodeUntil(8 * (f.input.byteCount - lookaheadSize)); err != nil {
			return err
		}
	}
	return nil
}

// Finish decompresses the rest of the stream. It returns the input that follows the final block, of
// which it keeps at most inputBufferSize bytes.
func (f *Inflater) Finish() (trailer []byte, err error) {
	bitCount := 8 * f.input.byteCount
	f.input.padWithZeros()
	err = f.decodeUntil(bitCount)
	if f.input.position > bitCount || err == nil && f.state != stateTrailer {
		return nil, io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, err
	}
	return f.input.readBytes(inputBufferSize), f.window.flushTo(f.output)
}

// decodeUntil decodes every block header and symbol that starts before the bit position limit.
func (f *Inflater) decodeUntil(limit int) (err error) {
	for err == nil && f.state != stateTrailer && f.input.position < limit {
		switch {
		case f.window.end >= flushThreshold:
			err = f.window.flushTo(f.output)
		case f.state == stateBlockHeader:
			err = f.readBlockHeader()
		case f.state == stateStoredBytes:
			f.copyStoredBytes()
		default:
			err = f.decodeSymbols(limit)
		}
	}
	return err
}

func (f *Inflater) endBlock() {
	f.state = stateBlockHeader
	if f.isFinalBlock {
		f.state = stateTrailer
	}
}

func (f *Inflater) copyStoredBytes() {
	stored := f.input.readBytes(min(f.storedByteCount, flushThreshold-f.window.end))
	f.window.end += copy(f.window.bytes[f.window.end:], stored)
	f.storedByteCount -= len(stored)
	if f.storedByteCount == 0 {
		f.endBlock()
	}
}
