package decode

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
)

const pngSignature = "\x89PNG\r\n\x1a\n"

// PNG colour types.
const (
	colorRGB  = 2
	colorRGBA = 6
)

// pngFile is a PNG whose chunks are all there and match their checksums.
type pngFile struct {
	size   image.Point
	header []byte
	data   chunkBodies
	// codePoints is the cICP chunk, which names a colour space.
	codePoints []byte
	exif       []byte
	hasProfile bool
	isCgBI     bool
	// needsLibraryDecoder is set by chunks that change the pixels' meaning or order, which image/png handles.
	needsLibraryDecoder bool
}

func isPNG(data []byte) bool { return bytes.HasPrefix(data, []byte(pngSignature)) }

func parsePNG(data []byte) (pngFile, error) {
	const framing = 12 // length, name and checksum
	var file pngFile
	previous := ""
	for rest := data[len(pngSignature):]; ; {
		if len(rest) < framing || uint64(binary.BigEndian.Uint32(rest)) > uint64(len(rest)-framing) {
			return file, ErrTruncated
		}
		end := 8 + int(binary.BigEndian.Uint32(rest))
		name, body := string(rest[4:8]), rest[8:end]
		if crc32.ChecksumIEEE(rest[4:end]) != binary.BigEndian.Uint32(rest[end:]) {
			return file, fmt.Errorf("%w: the CRC of the %q chunk does not match", ErrDamaged, name)
		}
		if err := file.addChunk(name, previous, body); err != nil || name == "IEND" {
			return file, err
		}
		previous = name
		rest = rest[end+4:]
	}
}

func (f *pngFile) addChunk(name, previous string, body []byte) error {
	if name == "CgBI" && previous == "" {
		f.isCgBI = true
		return nil
	}
	if (name == "IHDR") != (f.header == nil) || name == "IHDR" && len(body) != 13 {
		return fmt.Errorf("%w: the IHDR chunk is missing, repeated or not 13 bytes long", ErrDamaged)
	}
	switch name {
	case "IHDR":
		f.header = body
		f.size = image.Pt(int(binary.BigEndian.Uint32(body)), int(binary.BigEndian.Uint32(body[4:])))
		return checkSize(f.size.X, f.size.Y)
	case "IDAT":
		f.needsLibraryDecoder = f.needsLibraryDecoder || len(f.data) > 0 && previous != "IDAT"
		f.data = append(f.data, body)
	case "PLTE", "tRNS":
		f.needsLibraryDecoder = true
	case "cICP":
		f.codePoints = body
	case "iCCP":
		f.hasProfile = true
	case "eXIf":
		f.exif = body
	case "acTL":
		if len(body) >= 4 && binary.BigEndian.Uint32(body) > 1 {
			return ErrAnimated
		}
	case "IEND":
		if len(f.data) == 0 || len(body) > 0 {
			return fmt.Errorf("%w: the IEND chunk is not empty, or no IDAT chunk precedes it", ErrDamaged)
		}
		if f.isCgBI && !f.isStreamable() {
			return ErrUnsupportedCgBI
		}
	}
	return nil
}

// isStreamable reports whether this is the type of PNG that browsers write: 8-bit RGB or RGBA, with
// the standard compression and filters, not interlaced.
func (f *pngFile) isStreamable() bool {
	depth, colorType, methods := f.header[8], f.header[9], f.header[10:]
	return !f.needsLibraryDecoder && depth == 8 && (colorType == colorRGB || colorType == colorRGBA) &&
		bytes.Equal(methods, []byte{0, 0, 0})
}

// getPixelFormat describes the rows of a file for which isStreamable holds.
func (f *pngFile) getPixelFormat() pixelFormat {
	if f.header[9] == colorRGBA {
		return formatRGBA
	}
	return formatRGB
}
