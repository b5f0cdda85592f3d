package decode

import (
	"fmt"

	"github.com/kovidgoyal/imaging/prism/meta"
	"github.com/kovidgoyal/imaging/prism/meta/icc"

	"redline/compare/raster"
)

// Code points from ITU-T H.273.
const (
	primariesSRGB      = 1
	primariesRec2020   = 9
	primariesDisplayP3 = 12
)

// colorSpace defines a file's channel values, if they are not sRGB.
type colorSpace struct {
	// gamut is the narrowest wide gamut that holds the file's primaries.
	gamut     raster.Gamut
	linearize func(red, green, blue float64) raster.Linear
}

var displayP3 = colorSpace{raster.DisplayP3, raster.DisplayP3.Linearize}

// convertImage returns the sRGB pixels of stored, together with their unclamped colours.
func (s colorSpace) convertImage(stored *raster.Image) *raster.Image {
	if s.isDisplayP3() {
		s = displayP3 // the same pixels whether cICP or an ICC profile names the space
	}
	encode := func(gamut raster.Gamut) *raster.Image {
		return stored.MapColors(func(p raster.Pixel) raster.Pixel {
			return gamut.Encode(s.linearize(p.Fractions())).WithAlpha(uint8(p.A()))
		})
	}
	return encode(raster.SRGB).WithUnclamped(encode(s.gamut), s.gamut)
}

// isDisplayP3 reports whether the space is Display P3, within the precision of a profile's numbers.
func (s colorSpace) isDisplayP3() bool {
	const tolerance = 2
	levels := [...]uint8{0, 16, 128, 255}
	for i := range 64 {
		p := raster.RGBA(levels[i%4], levels[i/4%4], levels[i/16], 255)
		if raster.DisplayP3.Encode(s.linearize(p.Fractions())).Distance(p) > tolerance {
			return false
		}
	}
	return s.gamut == raster.DisplayP3
}

// parseColorSpace returns nil where the pixels are to be taken as sRGB. Browsers do that for a
// profile that they cannot read, and so does this.
func (m metadata) parseColorSpace() (*colorSpace, error) {
	if c := m.codePoints; len(c) == 4 {
		return parseCodePoints(meta.CodingIndependentCodePoints{
			ColorPrimaries: c[0], TransferCharacteristics: c[1], MatrixCoefficients: c[2], VideoFullRange: c[3], IsSet: true,
		})
	}
	if m.profile == nil || m.profile.Header.DataColorSpace != icc.ColorSpaceRGB || m.profile.IsSRGB() {
		return nil, nil
	}
	const compensateBlackPoint, channelCount, clamp, mapGamut, optimize = true, 3, false, false, true
	pipeline, err := m.profile.CreateTransformerToSRGB(
		icc.RelativeColorimetricRenderingIntent, compensateBlackPoint, channelCount, clamp, mapGamut, optimize)
	if err != nil {
		return nil, err
	}
	space := newColorSpace(raster.DisplayP3, pipeline, raster.SRGB)
	for _, primary := range []raster.Linear{space.linearize(1, 0, 0), space.linearize(0, 1, 0), space.linearize(0, 0, 1)} {
		if !raster.DisplayP3.Contains(primary) {
			space.gamut = raster.Rec2020
		}
	}
	return space, nil
}

func parseCodePoints(points meta.CodingIndependentCodePoints) (*colorSpace, error) {
	if points.IsSRGB() {
		return nil, nil
	}
	// The library clamps to its target, so the target is the wide gamut.
	gamut := raster.DisplayP3
	target := meta.DISPLAY_P3
	if points.ColorPrimaries != primariesSRGB && points.ColorPrimaries != primariesDisplayP3 {
		gamut = raster.Rec2020
		target.ColorPrimaries = primariesRec2020
	}
	if points == target {
		return &colorSpace{gamut, gamut.Linearize}, nil
	}
	pipeline := points.PipelineTo(target)
	if pipeline == nil {
		return nil, fmt.Errorf("unknown colour space %s", points)
	}
	return newColorSpace(gamut, pipeline, gamut), nil
}

// newColorSpace wraps a pipeline whose results are encoded in the gamut output.
func newColorSpace(gamut raster.Gamut, pipeline *icc.Pipeline, output raster.Gamut) *colorSpace {
	return &colorSpace{gamut, func(red, green, blue float64) raster.Linear {
		return output.Linearize(pipeline.Transform(red, green, blue))
	}}
}
