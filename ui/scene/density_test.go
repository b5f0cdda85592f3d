package scene

import (
	"image"
	"testing"

	"redline/compare/raster"
)

func TestOnlyAHigherDensityIsScaled(t *testing.T) {
	for _, test := range []struct {
		name                  string
		size, other, expected image.Point
	}{
		{"home@2x.png", image.Pt(200, 900), image.Pt(100, 100), image.Pt(100, 450)},
		{"home@2x.png", image.Pt(216, 200), image.Pt(100, 100), image.Pt(108, 100)},
		{"Home@1.5X.png", image.Pt(150, 150), image.Pt(100, 100), image.Pt(100, 100)},
		{"home@2x.png", image.Pt(100, 120), image.Pt(100, 100), image.Pt(100, 120)},
		{"unnamed.png", image.Pt(301, 330), image.Pt(100, 100), image.Pt(100, 110)},
		{"desktop.png", image.Pt(200, 80), image.Pt(100, 100), image.Pt(200, 80)},
		{"wider.png", image.Pt(110, 110), image.Pt(100, 100), image.Pt(110, 110)},
	} {
		newImage := func(size image.Point) *raster.Image {
			return raster.FromImage(image.NewRGBA(image.Rectangle{Max: size}))
		}
		first := MatchDensities([2]*raster.Image{newImage(test.size), newImage(test.other)}, [2]string{test.name, "other.png"})
		second := MatchDensities([2]*raster.Image{newImage(test.other), newImage(test.size)}, [2]string{"other.png", test.name})
		if first[Before].Size() != test.expected || second[After].Size() != test.expected || first[After].Size() != test.other {
			t.Errorf("%s at %v became %v and %v, expected %v", test.name, test.size, first[Before].Size(), second[After].Size(), test.expected)
		}
	}
}
