package decode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"redline/compare/inflate"
	"redline/compare/raster"
)

const zlibHeaderSize, zlibTrailerSize = 2, 4

// streamDecoder inflates and unfilters a PNG in batches that fit in the CPU's cache, so the uncompressed
// image is never in memory. It reads the zlib framing itself, because the checksum is much faster to
// compute during unfiltering, which already finds the runs of zeros.
type streamDecoder struct {
	file *pngFile
	// input is the part of the DEFLATE stream that inflater has not been given.
	input    chunkBodies
	inflater *inflate.Inflater
	rows     *rowDecoder
}

func newStreamDecoder(file *pngFile) (*streamDecoder, error) {
	rows := newRowDecoder(file.size, file.getPixelFormat())
	d := &streamDecoder{file: file, input: file.data, inflater: inflate.New(rows), rows: rows}
	if file.isCgBI {
		return d, nil
	}
	var header chunkBodies
	header, d.input = file.data.splitAt(zlibHeaderSize)
	return d, checkZlibHeader(header.joinBytes())
}

func checkZlibHeader(header []byte) error {
	if len(header) < zlibHeaderSize {
		return io.ErrUnexpectedEOF
	}
	const deflate, presetDictionary = 8, 0x20
	isDeflate := header[0]&0x0F == deflate && header[0]>>4 <= 7
	hasValidChecksum := binary.BigEndian.Uint16(header)%31 == 0
	if !isDeflate || !hasValidChecksum || header[1]&presetDictionary != 0 {
		return fmt.Errorf("the zlib header %#x is invalid", header)
	}
	return nil
}

// forkAfterPrefix decodes the first prefixSize bytes of the IDAT data, and returns a decoder that continues
// from there in other, whose data and row format must match up to that point.
func (d *streamDecoder) forkAfterPrefix(prefixSize int, other *pngFile) (*streamDecoder, error) {
	var prefix chunkBodies
	prefix, d.input = d.input.splitAt(prefixSize - zlibHeaderSize)
	if err := d.inflateChunks(prefix); err != nil {
		return nil, err
	}
	rows := d.rows.forkWithHeight(other.size.Y)
	_, input := other.data.splitAt(prefixSize)
	return &streamDecoder{file: other, input: input, inflater: d.inflater.Clone(rows), rows: rows}, nil
}

func (d *streamDecoder) inflateChunks(chunks chunkBodies) error {
	for _, chunk := range chunks {
		if err := d.inflater.AddInput(chunk); err != nil {
			return err
		}
	}
	return nil
}

// decodeRest decodes the remaining input, and verifies the number of rows and the checksum.
func (d *streamDecoder) decodeRest() error {
	if err := d.inflateChunks(d.input); err != nil {
		return err
	}
	trailer, err := d.inflater.Finish()
	switch {
	case err != nil:
		return err
	case d.rows.builder.RowCount() != d.file.size.Y || len(d.rows.partialRow) > 0:
		return d.rows.newRowCountError()
	case d.file.isCgBI:
		return nil
	case len(trailer) < zlibTrailerSize:
		return io.ErrUnexpectedEOF
	case binary.BigEndian.Uint32(trailer) != d.rows.checksum.value():
		return errors.New("the Adler-32 checksum of the IDAT data does not match")
	}
	return nil
}

// finishImage normalizes the pixels in place, so a fork must have finished decodeRest too.
func (d *streamDecoder) finishImage() *raster.Image {
	if d.file.isCgBI {
		d.rows.builder.TransformPixels(convertCgBIPixels)
	} else if d.rows.pixelFormat == formatRGBA {
		d.rows.builder.TransformPixels(raster.ClearTransparentColors)
	}
	return d.rows.builder.Image()
}

// decodeStream returns the stored pixels of a file for which isStreamable holds.
func (f *pngFile) decodeStream() (*raster.Image, error) {
	decoder, err := newStreamDecoder(f)
	if err == nil {
		err = decoder.decodeRest()
	}
	if err != nil {
		return nil, classifyError(err)
	}
	return decoder.finishImage(), nil
}
