package compare

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"testing"

	"redline/compare/raster"
)

// scene draws an image in its old or new colours, with text at priceOrigin.
type scene func(scale int, isRecolored bool, text string) *image.NRGBA

var (
	bannerBox   = image.Rect(20, 40, 460, 200)
	priceOrigin = image.Pt(60, 120)
	priceBox    = image.Rect(50, 100, 260, 130)
)

func selectColor(isRecolored bool, colors [2]uint32) uint32 {
	if isRecolored {
		return colors[1]
	}
	return colors[0]
}

func newBannerScene(border, fill, textColor [2]uint32) scene {
	return func(scale int, isRecolored bool, text string) *image.NRGBA {
		c := newCanvas(480, 240, scale, 0xFFFFFF)
		c.drawText(20, 24, 0x222222, "Plans and prices")
		c.fillRoundedRect(bannerBox, 8, 2, selectColor(isRecolored, border))
		c.fillRoundedRect(bannerBox.Inset(1), 7, 2, selectColor(isRecolored, fill))
		c.drawText(priceOrigin.X, 70, selectColor(isRecolored, textColor), "Everything that a team needs")
		c.drawText(priceOrigin.X, priceOrigin.Y, selectColor(isRecolored, textColor), text)
		return c.NRGBA
	}
}

func drawGradientScene(scale int, isRecolored bool, text string) *image.NRGBA {
	c := newCanvas(480, 240, scale, 0xFFFFFF)
	start := toPixel(colorFromHex(selectColor(isRecolored, [2]uint32{0x2563EB, 0x7C3AED})))
	end := toPixel(colorFromHex(selectColor(isRecolored, [2]uint32{0x06B6D4, 0xDB2777})))
	box := c.scaleRect(bannerBox)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			c.SetNRGBA(x, y, end.WithAlpha(uint8(255*(x+y)/(box.Max.X+box.Max.Y))).CompositeOver(start).NRGBA())
		}
	}
	c.drawText(priceOrigin.X, priceOrigin.Y, 0xFFFFFF, text)
	return c.NRGBA
}

func newTintScene(tint func(raster.Pixel) raster.Pixel) scene {
	return func(scale int, isRecolored bool, text string) *image.NRGBA {
		c := newCanvas(480, 240, scale, 0xFFFFFF)
		c.fillRect(image.Rect(0, 0, 480, 40), 0x1F2A44)
		c.fillRoundedRect(image.Rect(300, 150, 420, 190), 6, 2, 0x28A745)
		c.drawText(20, 80, 0xDC2626, "Payment overdue")
		c.drawText(priceOrigin.X, priceOrigin.Y, 0x222222, text)
		if !isRecolored {
			return c.NRGBA
		}
		return mapPixels(c.NRGBA, func(_, _ int, old color.NRGBA) color.NRGBA { return tint(toPixel(old)).NRGBA() })
	}
}

var recolorScenes = map[string]scene{
	"banner":          newBannerScene([2]uint32{0x2563EB, 0x7C3AED}, [2]uint32{0x2563EB, 0x7C3AED}, [2]uint32{0xFFFFFF, 0xFFFFFF}),
	"pale banner":     newBannerScene([2]uint32{0xE0F2FE, 0xFEF3C7}, [2]uint32{0xE0F2FE, 0xFEF3C7}, [2]uint32{0x334155, 0x334155}),
	"greys":           newBannerScene([2]uint32{0x111111, 0x555555}, [2]uint32{0x111111, 0x555555}, [2]uint32{0xBBBBBB, 0xBBBBBB}),
	"border":          newBannerScene([2]uint32{0xDDDDDD, 0x7C3AED}, [2]uint32{0xFFFFFF, 0xFFFFFF}, [2]uint32{0x222222, 0x222222}),
	"border and fill": newBannerScene([2]uint32{0x93C5FD, 0xF87171}, [2]uint32{0xEFF6FF, 0xFEF2F2}, [2]uint32{0x222222, 0x222222}),
	"fill and text":   newBannerScene([2]uint32{0x2563EB, 0xFDE047}, [2]uint32{0x2563EB, 0xFDE047}, [2]uint32{0xFFFFFF, 0x111111}),
	"gradient":        drawGradientScene,
	"overlay":         newTintScene(func(p raster.Pixel) raster.Pixel { return raster.RGBA(255, 160, 0, 40).CompositeOver(p) }),
	"inversion":       newTintScene(func(p raster.Pixel) raster.Pixel { return p ^ 0xFFFFFF }),
	"multiply": newTintScene(func(p raster.Pixel) raster.Pixel {
		return raster.RGBA(uint8(p.R()), uint8((p.G()*245+127)/255), uint8((p.B()*230+127)/255), 255)
	}),
}

func formatRegions(regions []Region) (text string) {
	for _, region := range regions {
		text += fmt.Sprintf("[%v: %s]", region.Box, region.Describe())
	}
	return text
}

func TestAnEditInsideARecolorIsARegionOfItsOwn(t *testing.T) {
	const text = "Only $46.00 a month"
	for name, draw := range recolorScenes {
		for scale := 1; scale <= 2; scale++ {
			t.Run(fmt.Sprintf("%s at %dx", name, scale), func(t *testing.T) {
				baseline := draw(scale, false, text)
				plain := compareImages(t, baseline, draw(scale, true, text)).Regions
				if len(plain) == 0 || slices.ContainsFunc(plain, func(r Region) bool { return r.Kind != KindRecolored }) {
					t.Fatalf("the recolour alone gives %+v", plain)
				}
				seen := map[Signature]bool{}
				for _, edited := range []string{"Only $48.00 a month", "Only $46,00 a month", "Only $4,600 a year", ""} {
					regions := compareImages(t, baseline, draw(scale, true, edited)).Regions
					own := slices.DeleteFunc(slices.Clone(regions), func(r Region) bool {
						return slices.ContainsFunc(plain, func(p Region) bool { return p.Signature == r.Signature })
					})
					isMisplaced := func(r Region) bool { return !r.Rect().In(canvas{scale: scale}.scaleRect(priceBox)) }
					if len(own) == 0 || len(own) == len(regions) || slices.ContainsFunc(own, isMisplaced) || seen[own[0].Signature] {
						t.Errorf("%q gives %s, and the recolour alone %s", edited, formatRegions(regions), formatRegions(plain))
						continue
					}
					seen[own[0].Signature] = true
				}
			})
		}
	}
}

func TestARecolorSignatureCoversNoOtherChange(t *testing.T) {
	const text = "Only $46.00 a month"
	draw := recolorScenes["banner"]
	plain := compareImages(t, draw(1, false, text), draw(1, true, text)).Regions[0].Signature
	for name, edit := range map[string]func(canvas){
		"a block in the old colour": func(c canvas) { c.fillRect(image.Rect(300, 140, 360, 170), 0x2563EB) },
		"text in the old colour":    func(c canvas) { c.drawText(300, 160, 0x2563EB, "Sale") },
		"a faint block":             func(c canvas) { c.fillRect(image.Rect(300, 140, 360, 170), 0x7F3DF0) },
		"a hairline":                func(c canvas) { c.fillRect(image.Rect(40, 150, 400, 151), 0x9661F1) },
		"a wider banner":            func(c canvas) { c.fillRect(image.Rect(450, 60, 470, 180), 0x7C3AED) },
		"another text colour": func(c canvas) {
			c.fillRect(priceBox, 0x7C3AED)
			c.drawText(priceOrigin.X, priceOrigin.Y, 0xE9D5FF, text)
		},
	} {
		capture := canvas{draw(1, true, text), 1}
		edit(capture)
		regions := compareImages(t, draw(1, false, text), capture.NRGBA).Regions
		if !slices.ContainsFunc(regions, func(r Region) bool { return r.Signature != plain }) {
			t.Errorf("%s has only the recolour's signature: %+v", name, regions)
		}
	}
}
