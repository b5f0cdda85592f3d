package decode

import (
	"bytes"
	"encoding/binary"
	"image"
	"slices"

	"redline/compare/raster"
)

// orientation is the transform from stored to displayed pixels. The flips apply after the transposition.
type orientation struct{ transpose, flipX, flipY bool }

// exifOrientations is indexed by the value of EXIF's Orientation tag.
var exifOrientations = [...]orientation{
	2: {flipX: true},
	3: {flipX: true, flipY: true},
	4: {flipY: true},
	5: {transpose: true},
	6: {transpose: true, flipX: true},
	7: {transpose: true, flipX: true, flipY: true},
	8: {transpose: true, flipY: true},
}

// parseOrientation reads the Orientation tag of an EXIF block, and returns the identity if it has no
// valid one. It reads only the first directory, so offsets that form a cycle are never followed.
func parseOrientation(exif []byte) orientation {
	const headerSize, entrySize, orientationTag, typeShort = 8, 12, 0x0112, 3
	exif = bytes.TrimPrefix(exif, []byte("Exif\x00\x00"))
	var order binary.ByteOrder
	switch {
	case len(exif) < headerSize:
		return orientation{}
	case string(exif[:4]) == "II*\x00":
		order = binary.LittleEndian
	case string(exif[:4]) == "MM\x00*":
		order = binary.BigEndian
	default:
		return orientation{}
	}
	offset := int64(order.Uint32(exif[4:]))
	if offset+2 > int64(len(exif)) {
		return orientation{}
	}
	entries := exif[offset+2:]
	entryCount := min(int(order.Uint16(exif[offset:])), len(entries)/entrySize)
	for entry := range slices.Chunk(entries[:entryCount*entrySize], entrySize) {
		value := int(order.Uint16(entry[8:]))
		if order.Uint16(entry) == orientationTag && order.Uint16(entry[2:]) == typeShort && value < len(exifOrientations) {
			return exifOrientations[value]
		}
	}
	return orientation{}
}

func (o orientation) transformSize(stored image.Point) image.Point {
	if o.transpose {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

func (o orientation) transformImage(stored *raster.Image) *raster.Image {
	if o == (orientation{}) {
		return stored
	}
	size := o.transformSize(stored.Size())
	out := raster.NewBuilder(size.X, size.Y)
	row := make([]raster.Pixel, size.X)
	for y := range size.Y {
		line := y
		if o.flipY {
			line = size.Y - 1 - y
		}
		if o.transpose {
			for x := range row {
				row[x] = stored.Pixel(line, x)
			}
		} else {
			stored.ReadRow(row, 0, line)
		}
		if o.flipX {
			slices.Reverse(row)
		}
		out.AddPixels(row)
	}
	return out.Image()
}
