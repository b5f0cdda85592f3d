package raster

import (
	"slices"
	"unsafe"
)

// Spans and rows are allocated in blocks, which keeps the garbage collector's work small.
const (
	spansPerBlock = 512
	rowsPerBlock  = 64
)

// fibonacciMultiplier is 2^32 divided by the golden ratio, for multiplicative hashing of a pixel.
const fibonacciMultiplier = 0x9E3779B1

// Builder constructs an Image row by row, from top to bottom.
type Builder struct {
	image        *Image
	blocks       [][]Span
	freeRowSlots []*Span
	solidSpans   [64]*Span
	rowBuffer    []*Span
}

// NewBuilder starts an image of the given size, both sides at least one pixel.
func NewBuilder(width, height int) *Builder {
	m := &Image{Width: width, Height: height, rows: make([][]*Span, 0, height)}
	return &Builder{image: m, rowBuffer: make([]*Span, m.StripCount())}
}

// ForkWithHeight returns a builder for an image that starts with the rows added so far, and shares their memory.
// TransformPixels reaches the shared pixels only through b.
func (b *Builder) ForkWithHeight(height int) *Builder {
	fork := NewBuilder(b.image.Width, height)
	fork.image.rows = append(fork.image.rows, b.image.rows...)
	fork.image.byteCount = b.image.byteCount
	fork.solidSpans = b.solidSpans
	return fork
}

// RowCount is the number of rows added so far.
func (b *Builder) RowCount() int { return len(b.image.rows) }

// LastRow returns the last row added, or nil.
func (b *Builder) LastRow() []*Span {
	if len(b.image.rows) == 0 {
		return nil
	}
	return b.image.rows[len(b.image.rows)-1]
}

// InternSolidSpan returns a span of one colour.
func (b *Builder) InternSolidSpan(p Pixel) *Span {
	slot := &b.solidSpans[p*fibonacciMultiplier>>26]
	if *slot == nil || (*slot)[0] != p {
		*slot = b.allocateSpan()
		for i := range *slot {
			(*slot)[i] = p
		}
	}
	return *slot
}

// InternSpan interns span: it returns an equal span that the image owns, which is the one above it in strip if possible.
func (b *Builder) InternSpan(strip int, span *Span) *Span {
	for i := b.image.Width - strip*SpanWidth; i < SpanWidth; i++ {
		span[i] = span[i-1]
	}
	if above := b.LastRow(); above != nil && *above[strip] == *span {
		return above[strip]
	}
	isSolid := span[0] == span[SpanWidth-1] && *(*[SpanWidth - 1]Pixel)(span[:]) == *(*[SpanWidth - 1]Pixel)(span[1:])
	if isSolid {
		return b.InternSolidSpan(span[0])
	}
	stored := b.allocateSpan()
	*stored = *span
	return stored
}

func (b *Builder) allocateSpan() *Span {
	last := len(b.blocks) - 1
	if last < 0 || len(b.blocks[last]) == cap(b.blocks[last]) {
		size := min(spansPerBlock, b.image.StripCount()*b.image.Height)
		block := make([]Span, size)
		// Go's nil check reads through a new pointer. On an untouched page that causes one fault to
		// map it and a second, slower one to make it writable. Writing first causes only one.
		clear(block)
		b.blocks = append(b.blocks, block[:0])
		b.image.byteCount += size * int(unsafe.Sizeof(Span{}))
		last++
	}
	n := len(b.blocks[last])
	b.blocks[last] = b.blocks[last][:n+1]
	return &b.blocks[last][n]
}

// AddSpans adds a row of spans that came from InternSpan, InternSolidSpan or a finished image. It copies the slice.
func (b *Builder) AddSpans(spans []*Span) {
	if slices.Equal(spans, b.LastRow()) {
		b.RepeatLastRow()
		return
	}
	stripCount := len(spans)
	if len(b.freeRowSlots) < stripCount {
		b.freeRowSlots = make([]*Span, stripCount*min(rowsPerBlock, b.image.Height))
		b.image.byteCount += len(b.freeRowSlots) * int(unsafe.Sizeof(spans[0]))
	}
	row := b.freeRowSlots[:stripCount:stripCount]
	b.freeRowSlots = b.freeRowSlots[stripCount:]
	copy(row, spans)
	b.image.rows = append(b.image.rows, row)
}

// ShareRow adds a row of a finished image of the same width, without copying it.
func (b *Builder) ShareRow(row []*Span) {
	if slices.Equal(row, b.LastRow()) {
		row = b.LastRow()
	}
	b.image.rows = append(b.image.rows, row)
}

// RepeatLastRow adds the last row again.
func (b *Builder) RepeatLastRow() { b.image.rows = append(b.image.rows, b.LastRow()) }

// AddPixels adds a row given as pixels.
func (b *Builder) AddPixels(pixels []Pixel) {
	var span Span
	for strip := range b.rowBuffer {
		copy(span[:], pixels[strip*SpanWidth:])
		b.rowBuffer[strip] = b.InternSpan(strip, &span)
	}
	b.AddSpans(b.rowBuffer)
}

// TransformPixels calls transform on every pixel that this builder has stored, one block at a time.
// No row may be added afterwards.
func (b *Builder) TransformPixels(transform func([]Pixel)) {
	for _, block := range b.blocks {
		transform(unsafe.Slice(&block[0][0], len(block)*SpanWidth))
	}
}

// Image returns the finished image, once every row has been added.
func (b *Builder) Image() *Image { return b.image }
