package compare

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"redline/compare/raster"
	"redline/internal/testpage"
)

// canvas draws test images. Coordinates are multiplied by scale, the device pixel ratio.
type canvas struct {
	*image.NRGBA
	scale int
}

func newCanvas(width, height, scale int, background uint32) canvas {
	c := canvas{image.NewNRGBA(image.Rect(0, 0, width*scale, height*scale)), scale}
	testpage.FillRect(c.NRGBA, c.Rect, colorFromHex(background))
	return c
}

func (c canvas) scaleRect(area image.Rectangle) image.Rectangle {
	return image.Rectangle{Min: area.Min.Mul(c.scale), Max: area.Max.Mul(c.scale)}
}

func (c canvas) fillRect(area image.Rectangle, rgb uint32) {
	testpage.FillRect(c.NRGBA, c.scaleRect(area), colorFromHex(rgb))
}

// drawText draws 14 px anti-aliased text with whole-pixel advances. y is the text's baseline.
func (c canvas) drawText(x, y int, rgb uint32, text string) {
	c.drawStyledText(x, y, rgb, text, typography{file: goregular.TTF, size: 14, hinting: font.HintingFull})
}

// typography is a font file, with its size and letter spacing in pixels.
type typography struct {
	file           []byte
	size, tracking float64
	hinting        font.Hinting
}

// drawStyledText returns the x at which the text ends.
func (c canvas) drawStyledText(x, y int, rgb uint32, text string, style typography) int {
	parsed, _ := opentype.Parse(style.file)
	face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: style.size * float64(c.scale), DPI: 72, Hinting: style.hinting})
	drawer := font.Drawer{Dst: c.NRGBA, Src: image.NewUniform(colorFromHex(rgb)), Face: face, Dot: fixed.P(x*c.scale, y*c.scale)}
	for _, letter := range text {
		drawer.DrawString(string(letter))
		drawer.Dot.X += fixed.Int26_6(64 * style.tracking * float64(c.scale))
	}
	return drawer.Dot.X.Ceil() / c.scale
}

// drawShadow darkens the surroundings of area, by opacity at its edge and by nothing at blur pixels from it.
func (c canvas) drawShadow(area image.Rectangle, blur int, opacity float64) {
	area = c.scaleRect(area)
	bounds := area.Inset(-blur * c.scale).Intersect(c.Rect)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			distance := math.Hypot(float64(max(area.Min.X-x, x+1-area.Max.X, 0)), float64(max(area.Min.Y-y, y+1-area.Max.Y, 0)))
			strength := max(1-distance/float64(blur*c.scale), 0)
			paint := raster.Opaque.WithAlpha(uint8(255 * opacity * strength * strength))
			c.SetNRGBA(x, y, paint.CompositeOver(toPixel(c.NRGBAAt(x, y))).NRGBA())
		}
	}
}

// fillRoundedRect takes each pixel's coverage from samples x samples points.
func (c canvas) fillRoundedRect(area image.Rectangle, radius, samples int, rgb uint32) {
	area = c.scaleRect(area)
	r := float64(radius * c.scale)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			isBetweenArcs := min(x-area.Min.X, area.Max.X-1-x) >= int(r) || min(y-area.Min.Y, area.Max.Y-1-y) >= int(r)
			if isBetweenArcs {
				c.SetNRGBA(x, y, colorFromHex(rgb))
				continue
			}
			inside := 0
			for i := range samples * samples {
				px := float64(x) + (float64(i%samples)+0.5)/float64(samples)
				py := float64(y) + (float64(i/samples)+0.5)/float64(samples)
				dx := max(float64(area.Min.X)+r-px, px-float64(area.Max.X)+r, 0)
				dy := max(float64(area.Min.Y)+r-py, py-float64(area.Max.Y)+r, 0)
				if math.Hypot(dx, dy) <= r {
					inside++
				}
			}
			paint := toPixel(colorFromHex(rgb)).WithAlpha(uint8(255 * inside / (samples * samples)))
			c.SetNRGBA(x, y, paint.CompositeOver(toPixel(c.NRGBAAt(x, y))).NRGBA())
		}
	}
}

func toPixel(c color.NRGBA) raster.Pixel { return raster.RGBA(c.R, c.G, c.B, c.A) }
