// Package pngwrite encodes screenshots as PNG several times faster than image/png, which tries every
// filter on every row and needs the whole image in memory. Most of a screenshot repeats the row above,
// so this package uses only the Up filter.
package pngwrite

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"io"
	"sync"

	"github.com/klauspost/compress/zlib"

	"redline/compare/raster"
)

const (
	signature     = "\x89PNG\r\n\x1a\n"
	bitDepth      = 8
	colorTypeRGB  = 2
	colorTypeRGBA = 6
	filterUp      = 2
	// maxChunkSize keeps an IDAT chunk far below the format's limit of 2 GB.
	maxChunkSize = 1 << 20
)

// compressorPool saves allocating about a megabyte for each image, however small.
var compressorPool = sync.Pool{New: func() any {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // fails only for an invalid level
	return compressor
}}

// RowReader fills row with the pixels of the row at index y.
type RowReader func(row []raster.Pixel, y int)

// Encode writes an image of size as an 8-bit PNG, which has an alpha channel only if a pixel needs one.
func Encode(w io.Writer, size image.Point, readRow RowReader) error {
	if size.X <= 0 || size.Y <= 0 {
		return fmt.Errorf("cannot encode a PNG of %dx%d pixels", size.X, size.Y)
	}
	colorType, channelCount := byte(colorTypeRGB), 3
	if !isOpaque(size, readRow) {
		colorType, channelCount = colorTypeRGBA, 4
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(size.Y))
	header = append(header, bitDepth, colorType, 0, 0, 0)

	file := appendChunk([]byte(signature), "IHDR", header)
	for compressed := compressRows(size, channelCount, readRow); compressed.Len() > 0; {
		file = appendChunk(file, "IDAT", compressed.Next(maxChunkSize))
	}
	_, err := w.Write(appendChunk(file, "IEND", nil))
	return err
}

func isOpaque(size image.Point, readRow RowReader) bool {
	row := make([]raster.Pixel, size.X)
	for y := range size.Y {
		readRow(row, y)
		commonBits := raster.Opaque
		for _, pixel := range row {
			commonBits &= pixel
		}
		if commonBits != raster.Opaque {
			return false
		}
	}
	return true
}

func compressRows(size image.Point, channelCount int, readRow RowReader) *bytes.Buffer {
	var compressed bytes.Buffer
	compressor := compressorPool.Get().(*zlib.Writer)
	defer compressorPool.Put(compressor)
	compressor.Reset(&compressed)
	row, above := make([]raster.Pixel, size.X), make([]raster.Pixel, size.X)
	scanline := make([]byte, 1+channelCount*size.X)
	scanline[0] = filterUp
	for y := range size.Y {
		readRow(row, y)
		subtractRows(scanline[1:], raster.ViewAsBytes(row), raster.ViewAsBytes(above), channelCount)
		_, _ = compressor.Write(scanline) // a bytes.Buffer cannot fail
		row, above = above, row
	}
	_ = compressor.Close()
	return &compressed
}

// subtractRows fills filtered with the first channelCount channels of row minus above, which are RGBA.
func subtractRows(filtered, row, above []byte, channelCount int) {
	const pixelSize, blockSize = 4, 4 * raster.SpanWidth
	clear(filtered)
	for start := 0; start < len(row); start += blockSize {
		end := min(start+blockSize, len(row))
		if bytes.Equal(row[start:end], above[start:end]) {
			continue
		}
		for offset := start; offset < end; offset += pixelSize {
			pixel := filtered[offset/pixelSize*channelCount:][:channelCount]
			for channel := range pixel {
				pixel[channel] = row[offset+channel] - above[offset+channel]
			}
		}
	}
}

func appendChunk(file []byte, chunkType string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, chunkType...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
