package raster

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
)

// FromImage copies src, and clears the colour of its fully transparent pixels.
func FromImage(src image.Image) *Image {
	bounds := src.Bounds()
	b := NewBuilder(bounds.Dx(), bounds.Dy())
	readRow := newRowReader(src)
	row := make([]Pixel, bounds.Dx())
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		readRow(row, y)
		b.AddPixels(row)
	}
	b.TransformPixels(ClearTransparentColors)
	return b.Image()
}

// ClearTransparentColors sets each fully transparent pixel to zero, since its colour is invisible.
func ClearTransparentColors(pixels []Pixel) {
	for chunk := range slices.Chunk(pixels, 8) {
		if len(chunk) == 8 && chunk[0]&chunk[1]&chunk[2]&chunk[3]&chunk[4]&chunk[5]&chunk[6]&chunk[7] >= 1<<24 {
			continue
		}
		for i, p := range chunk {
			if p < 1<<24 {
				chunk[i] = 0
			}
		}
	}
}

func newRowReader(src image.Image) func(row []Pixel, y int) {
	left := src.Bounds().Min.X
	switch m := src.(type) {
	case *image.NRGBA:
		return func(row []Pixel, y int) { copy(ViewAsBytes(row), m.Pix[m.PixOffset(left, y):]) }
	case *image.Paletted:
		var palette [256]Pixel
		for i, c := range m.Palette[:min(len(m.Palette), len(palette))] {
			palette[i] = toPixel(c)
		}
		return func(row []Pixel, y int) {
			for x, index := range m.Pix[m.PixOffset(left, y):][:len(row)] {
				row[x] = palette[index]
			}
		}
	case interface{ Opaque() bool }:
		// With no transparency, premultiplied and straight alpha agree, and draw has fast paths.
		if m.Opaque() {
			return func(row []Pixel, y int) {
				line := image.RGBA{Pix: ViewAsBytes(row), Stride: 4 * len(row), Rect: image.Rect(0, 0, len(row), 1)}
				draw.Draw(&line, line.Rect, src, image.Pt(left, y), draw.Src)
			}
		}
	}
	return func(row []Pixel, y int) {
		for x := range row {
			row[x] = toPixel(src.At(left+x, y))
		}
	}
}

func toPixel(c color.Color) Pixel {
	// Going through premultiplied alpha would round a translucent 16-bit colour twice.
	if wide, ok := c.(color.NRGBA64); ok {
		return RGBA(uint8(wide.R>>8), uint8(wide.G>>8), uint8(wide.B>>8), uint8(wide.A>>8))
	}
	n, _ := color.NRGBAModel.Convert(c).(color.NRGBA)
	return RGBA(n.R, n.G, n.B, n.A)
}
