package decode

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"slices"

	"redline/compare/raster"
)

// rowDecoder is a writer that takes inflated PNG rows and builds the image from them.
type rowDecoder struct {
	pixelFormat
	builder  *raster.Builder
	checksum adler
	// zeros has the length of a row's residuals.
	zeros []byte
	// partialRow is the start of a row whose rest comes in the next Write.
	partialRow []byte
	row        []*raster.Span
	above      []*raster.Span
}

func newRowDecoder(size image.Point, format pixelFormat) *rowDecoder {
	d := &rowDecoder{builder: raster.NewBuilder(size.X, size.Y), pixelFormat: format, checksum: adler{low: 1}}
	d.zeros = make([]byte, size.X*d.bytesPerPixel)
	d.row = make([]*raster.Span, d.builder.Image().StripCount())
	d.above = slices.Repeat([]*raster.Span{d.builder.InternSolidSpan(d.alpha)}, len(d.row))
	return d
}

// forkWithHeight returns an independent decoder in the same state, for an image of the same width.
func (d *rowDecoder) forkWithHeight(height int) *rowDecoder {
	fork := *d
	fork.builder = d.builder.ForkWithHeight(height)
	fork.partialRow = slices.Clone(d.partialRow)
	fork.row = slices.Clone(d.row)
	return &fork
}

func (d *rowDecoder) newRowCountError() error {
	return fmt.Errorf("the IDAT data does not hold exactly the %d rows that IHDR specifies", d.builder.Image().Height)
}

func (d *rowDecoder) Write(data []byte) (int, error) {
	total := len(data)
	rowLength := 1 + len(d.zeros)
	for len(data) > 0 {
		byteCount := min(len(data), rowLength-len(d.partialRow))
		line := data[:byteCount]
		data = data[byteCount:]
		if byteCount < rowLength {
			d.partialRow = append(d.partialRow, line...)
			if len(d.partialRow) < rowLength {
				break
			}
			line = d.partialRow
			d.partialRow = d.partialRow[:0]
		}
		if err := d.addRow(line); err != nil {
			return 0, err
		}
	}
	return total, nil
}

func (d *rowDecoder) addRow(line []byte) error {
	if d.builder.RowCount() >= d.builder.Image().Height {
		return d.newRowCountError()
	}
	kind, residuals := filter(line[0]), line[1:]
	if kind > filterPaeth {
		return fmt.Errorf("the row filter type %d is unknown", kind)
	}
	d.checksum.writeBytes(line[:1])
	if (kind == filterUp || kind == filterPaeth) && d.builder.LastRow() != nil && bytes.Equal(residuals, d.zeros) {
		d.checksum.writeZeros(len(residuals))
		d.builder.RepeatLastRow()
	} else {
		d.decodeSpans(kind, residuals)
		d.builder.AddSpans(d.row)
		d.above = d.builder.LastRow()
	}
	d.checksum.reduceSums()
	return nil
}

// decodeSpans fills d.row. It alternates between a run of spans whose residuals are zero, which is nine
// spans in ten, and one span that has others.
func (d *rowDecoder) decodeSpans(kind filter, residuals []byte) {
	for strip := 0; len(residuals) > 0; strip++ {
		if runLength := d.countZeroSpans(residuals); runLength > 0 {
			zeroCount := min(runLength*d.getSpanSize(), len(residuals))
			d.checksum.writeZeros(zeroCount)
			d.decodeZeroRun(kind, strip, strip+runLength)
			strip += runLength
			residuals = residuals[zeroCount:]
		}
		if byteCount := min(d.getSpanSize(), len(residuals)); byteCount > 0 {
			d.checksum.writeBytes(residuals[:byteCount])
			d.decodeSpan(kind, strip, residuals)
			residuals = residuals[byteCount:]
		}
	}
}

// decodeZeroRun fills the strips from start up to end, whose residuals are zero. The filter alone
// usually determines all of them.
func (d *rowDecoder) decodeZeroRun(kind filter, start, end int) {
	for strip := start; strip < end; strip++ {
		around := d.getNeighbors(strip)
		switch {
		case kind == filterUp, kind == filterPaeth && around.left == around.corner:
			copy(d.row[strip:end], d.above[strip:])
			return
		case kind == filterSub:
			solid := d.builder.InternSolidSpan(around.left)
			for i := range d.row[strip:end] {
				d.row[strip+i] = solid
			}
			return
		}
		d.decodeSpan(kind, strip, d.zeros)
	}
}

// decodeSpan fills one strip of d.row from the start of residuals.
func (d *rowDecoder) decodeSpan(kind filter, strip int, residuals []byte) {
	if len(residuals) < len(spanResiduals{}) {
		var padded spanResiduals
		copy(padded[:], residuals)
		residuals = padded[:]
	}
	var span raster.Span
	d.reverseFilter(kind, &span, (*spanResiduals)(residuals), d.getNeighbors(strip))
	d.row[strip] = d.builder.InternSpan(strip, &span)
}

func (d *rowDecoder) getNeighbors(strip int) neighbors {
	if strip == 0 {
		return neighbors{d.above[0], d.alpha, d.alpha}
	}
	return neighbors{d.above[strip], d.row[strip-1][raster.SpanWidth-1], d.above[strip-1][raster.SpanWidth-1]}
}

// countZeroSpans returns how many spans at the start of residuals are all zero. The last may be partial.
func (d *rowDecoder) countZeroSpans(residuals []byte) int {
	count := 0
	for spanSize := d.getSpanSize(); len(residuals) >= spanSize; residuals = residuals[spanSize:] {
		words := orWords(residuals) | orWords(residuals[32:]) | orWords(residuals[64:])
		if d.bytesPerPixel == 4 {
			words |= orWords(residuals[96:])
		}
		if words != 0 {
			return count
		}
		count++
	}
	if len(residuals) > 0 && bytes.HasPrefix(d.zeros, residuals) {
		count++
	}
	return count
}

// getSpanSize returns the number of bytes in a span's residuals.
func (d *rowDecoder) getSpanSize() int { return raster.SpanWidth * d.bytesPerPixel }

// orWords returns the bitwise OR of the first four words of data.
func orWords(data []byte) uint64 {
	order := binary.LittleEndian
	return order.Uint64(data[24:32]) | order.Uint64(data[16:]) | order.Uint64(data[8:]) | order.Uint64(data)
}
