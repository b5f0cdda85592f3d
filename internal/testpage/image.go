package testpage

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"slices"
	"strconv"
)

// ColorFromHex returns the opaque colour 0xRRGGBB.
func ColorFromHex(rgb uint32) color.NRGBA {
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
}

// FillRect sets every pixel of area to fillColor.
func FillRect(img *image.NRGBA, area image.Rectangle, fillColor color.NRGBA) {
	draw.Draw(img, area, image.NewUniform(fillColor), image.Point{}, draw.Src)
}

// EncodePNG encodes img as PNG.
func EncodePNG(img image.Image, level png.CompressionLevel) []byte {
	var encoded bytes.Buffer
	encoder := png.Encoder{CompressionLevel: level}
	if err := encoder.Encode(&encoded, img); err != nil {
		panic(err)
	}
	return encoded.Bytes()
}

// WithUniqueHash returns the image file with number appended, which changes its hash but not its pixels.
func WithUniqueHash(file []byte, number int) []byte {
	return strconv.AppendInt(slices.Clip(file), int64(number), 10)
}
