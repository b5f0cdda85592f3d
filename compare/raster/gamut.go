package raster

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Gamut is a set of RGB primaries with sRGB's white point and transfer function. A greater value is wider.
type Gamut int

// The gamuts in which images are compared.
const (
	SRGB Gamut = iota
	DisplayP3
	Rec2020
)

var gamutNames = []string{SRGB: "srgb", DisplayP3: "display-p3", Rec2020: "rec2020"}

// MarshalText implements encoding.TextMarshaler, with the names that CSS uses.
func (g Gamut) MarshalText() ([]byte, error) { return []byte(gamutNames[g]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (g *Gamut) UnmarshalText(text []byte) error {
	index := slices.Index(gamutNames, string(text))
	if index < 0 {
		return fmt.Errorf("gamut is %q, and must be one of %s", text, strings.Join(gamutNames, ", "))
	}
	*g = Gamut(index)
	return nil
}

// Linear is a colour in linear sRGB. A channel outside 0 to 1 means that sRGB cannot show it.
type Linear [3]float64

type matrix [3][3]float64

func (m *matrix) multiplyVector(v [3]float64) (product [3]float64) {
	for i, row := range m {
		product[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return product
}

var gamutMatrices = [...]struct{ fromSRGB, toSRGB matrix }{
	SRGB: {matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
	DisplayP3: {
		matrix{{0.8224620, 0.1775380, 0}, {0.0331942, 0.9668058, 0}, {0.0170826, 0.0723974, 0.9105199}},
		matrix{{1.2249402, -0.2249402, 0}, {-0.0420570, 1.0420570, 0}, {-0.0196376, -0.0786360, 1.0982736}},
	},
	Rec2020: {
		matrix{{0.6274039, 0.3292830, 0.0433131}, {0.0690973, 0.9195404, 0.0113623}, {0.0163914, 0.0880133, 0.8955953}},
		matrix{{1.6604910, -0.5876411, -0.0728499}, {-0.1245505, 1.1328999, -0.0083494}, {-0.0181508, -0.1005789, 1.1187297}},
	},
}

// Linearize converts a colour of this gamut, with encoded channels from 0 to 1.
func (g Gamut) Linearize(red, green, blue float64) Linear {
	channels := [3]float64{red, green, blue}
	for i, v := range channels {
		if v <= 0.04045 {
			channels[i] = v / 12.92
		} else {
			channels[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return gamutMatrices[g].toSRGB.multiplyVector(channels)
}

// Encode returns the opaque pixel of a colour, clamped to this gamut.
func (g Gamut) Encode(c Linear) Pixel {
	var levels [3]uint8
	for i, v := range gamutMatrices[g].fromSRGB.multiplyVector(c) {
		encoded := 12.92 * v
		if v > 0.0031308 {
			encoded = 1.055*math.Pow(v, 1/2.4) - 0.055
		}
		levels[i] = uint8(min(max(encoded, 0), 1)*255 + 0.5)
	}
	return RGBA(levels[0], levels[1], levels[2], 255)
}

// Contains reports whether a colour is inside the gamut, within the precision of a colour profile.
func (g Gamut) Contains(c Linear) bool {
	const tolerance = 0.002
	v := gamutMatrices[g].fromSRGB.multiplyVector(c)
	return min(v[0], v[1], v[2]) >= -tolerance && max(v[0], v[1], v[2]) <= 1+tolerance
}

// Convert returns a pixel of this gamut in the target gamut.
func (g Gamut) Convert(p Pixel, target Gamut) Pixel {
	return target.Encode(g.Linearize(p.Fractions())).WithAlpha(uint8(p.A()))
}

// FormatColor returns a pixel of this gamut in CSS notation, which is hexadecimal if sRGB has the
// colour. Signatures hash it, so the format is frozen.
func (g Gamut) FormatColor(p Pixel) string {
	if g == SRGB {
		return p.String()
	}
	if clamped := g.Convert(p, SRGB); SRGB.Convert(clamped, g).Distance(p) <= 1 {
		return clamped.String()
	}
	c := g.Linearize(p.Fractions())
	if g != DisplayP3 {
		return fmt.Sprintf("color(srgb-linear %.3f %.3f %.3f%s)", c[0], c[1], c[2], formatAlpha(p))
	}
	red, green, blue := p.Fractions()
	return fmt.Sprintf("color(display-p3 %.3g %.3g %.3g%s)", red, green, blue, formatAlpha(p))
}

func formatAlpha(p Pixel) string {
	if p >= Opaque {
		return ""
	}
	return fmt.Sprintf(" / %.3g", float64(p.A())/255)
}

// Fractions returns red, green and blue from 0 to 1.
func (p Pixel) Fractions() (red, green, blue float64) {
	return float64(p.R()) / 255, float64(p.G()) / 255, float64(p.B()) / 255
}

// Gamut returns the gamut that holds the image's colours. The image's own pixels are always sRGB.
func (m *Image) Gamut() Gamut { return m.gamut }

// WithUnclamped returns the image together with its unclamped pixels, which are encoded in gamut.
func (m *Image) WithUnclamped(unclamped *Image, gamut Gamut) *Image {
	return &Image{
		Width:     m.Width,
		Height:    m.Height,
		rows:      m.rows,
		byteCount: m.byteCount + unclamped.byteCount,
		unclamped: unclamped,
		gamut:     gamut,
	}
}

// ConvertToGamut returns the unclamped pixels, encoded in a gamut that is at least as wide as m.Gamut().
func (m *Image) ConvertToGamut(gamut Gamut) *Image {
	source := cmp.Or(m.unclamped, m)
	if gamut == m.gamut {
		return source
	}
	return source.MapColors(func(p Pixel) Pixel { return m.gamut.Convert(p, gamut) })
}

// MapColors returns a copy with convert applied to each pixel that is not fully transparent.
// It caches the results of convert, since a screenshot has few colours.
func (m *Image) MapColors(convert func(Pixel) Pixel) *Image {
	type conversion struct{ from, to Pixel }
	cache := make([]conversion, 1<<16)
	out := NewBuilder(m.Width, m.Height)
	row := make([]*Span, m.StripCount())
	var span Span
	for y := range m.Height {
		for strip, source := range m.Row(y) {
			if y > 0 && source == m.Row(y - 1)[strip] {
				continue
			}
			for x, p := range source {
				cached := &cache[p*fibonacciMultiplier>>16]
				if cached.from != p {
					*cached = conversion{from: p}
					if p != 0 {
						cached.to = convert(p)
					}
				}
				span[x] = cached.to
			}
			row[strip] = out.InternSpan(strip, &span)
		}
		out.AddSpans(row)
	}
	return out.Image()
}
