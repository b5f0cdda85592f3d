package raster

import (
	"fmt"
	"image/color"
)

// Pixel is an 8-bit colour with straight alpha, red in the low byte.
type Pixel uint32

// Opaque is the alpha channel at its maximum.
const Opaque Pixel = 0xFF000000

// RGBA packs four channels.
func RGBA(r, g, b, a uint8) Pixel {
	return Pixel(r) | Pixel(g)<<8 | Pixel(b)<<16 | Pixel(a)<<24
}

// R returns the red channel.
func (p Pixel) R() int { return int(p & 0xFF) }

// G returns the green channel.
func (p Pixel) G() int { return int(p >> 8 & 0xFF) }

// B returns the blue channel.
func (p Pixel) B() int { return int(p >> 16 & 0xFF) }

// A returns the alpha channel.
func (p Pixel) A() int { return int(p >> 24) }

// NRGBA converts to the standard library's type.
func (p Pixel) NRGBA() color.NRGBA {
	return color.NRGBA{R: uint8(p), G: uint8(p >> 8), B: uint8(p >> 16), A: uint8(p >> 24)}
}

// Distance is the largest difference in any channel, alpha included.
func (p Pixel) Distance(q Pixel) int {
	if p == q {
		return 0 // the usual case, which is inlined
	}
	return computeDistance(p, q)
}

func computeDistance(p, q Pixel) int {
	r, g, b, a := p.R()-q.R(), p.G()-q.G(), p.B()-q.B(), p.A()-q.A()
	return max(r, -r, g, -g, b, -b, a, -a)
}

// CompositeOver composites p over an opaque background.
func (p Pixel) CompositeOver(background Pixel) Pixel {
	if p >= Opaque {
		return p
	}
	a := p.A()
	mix := func(top, bottom int) uint8 { return uint8((top*a + bottom*(255-a) + 127) / 255) }
	return RGBA(mix(p.R(), background.R()), mix(p.G(), background.G()), mix(p.B(), background.B()), 255)
}

// WithAlpha returns the same colour at another opacity.
func (p Pixel) WithAlpha(a uint8) Pixel { return p&^Opaque | Pixel(a)<<24 }

// String returns the colour in CSS notation. Signatures hash it, so the format is frozen.
func (p Pixel) String() string {
	switch p.A() {
	case 0:
		return "transparent"
	case 255:
		return fmt.Sprintf("#%02X%02X%02X", p.R(), p.G(), p.B())
	}
	return fmt.Sprintf("#%02X%02X%02X%02X", p.R(), p.G(), p.B(), p.A())
}

// Unpremultiply packs channels that were multiplied by alpha, and clamps each to its valid range.
func Unpremultiply(r, g, b, alpha int) Pixel {
	if alpha <= 0 {
		return 0
	}
	alpha = min(alpha, 255)
	divide := func(v int) uint8 { return uint8(min((max(v, 0)*255+alpha/2)/alpha, 255)) }
	return RGBA(divide(r), divide(g), divide(b), uint8(alpha))
}
