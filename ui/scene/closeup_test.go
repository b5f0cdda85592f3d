package scene

import (
	"image"
	"image/color"
	"image/draw"
	"testing"

	"pgregory.net/rapid"

	"redline/compare"
	"redline/compare/raster"
)

var closeupBackdrop = Backdrop{Pitch: 8}

// newWhiteImage returns an image of size with each of boxes in black.
func newWhiteImage(size image.Point, boxes ...image.Rectangle) *raster.Image {
	pixels := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(pixels, pixels.Rect, image.White, image.Point{}, draw.Src)
	for _, box := range boxes {
		draw.Draw(pixels, box, image.Black, image.Point{}, draw.Src)
	}
	return raster.FromImage(pixels)
}

func findColorBounds(pixels *image.RGBA, target color.Color) (bounds image.Rectangle) {
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			if pixels.RGBAAt(x, y) == color.RGBAModel.Convert(target) {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

func TestACloseupAlignsItsSidesAndOutlinesOnlyTheChangedPixels(t *testing.T) {
	size, shift := image.Pt(800, 3000), image.Pt(0, 56)
	kept, added := image.Rect(400, 2000, 410, 2010), image.Rect(430, 2000, 440, 2010)
	images := [2]*raster.Image{newWhiteImage(size, kept.Sub(shift)), newWhiteImage(size, kept, added)}
	box := kept.Union(added)
	closeup := CloseupSpec{Boxes: [2]image.Rectangle{box.Sub(shift), box}, Size: image.Pt(260, 120), Scale: 1}.Draw(images, closeupBackdrop)

	before, after := findColorBounds(closeup.Sides[Before], color.Black), findColorBounds(closeup.Sides[After], color.Black)
	if before.Min != after.Min || after.Size() != box.Size().Mul(2) {
		t.Fatalf("got %v before and %v after, expected the same corner and a zoom of 2", before, after)
	}
	outline := findColorBounds(closeup.Marked, compare.ChangeColor.NRGBA())
	changed := image.Rectangle{Min: after.Max.Sub(added.Size().Mul(2)), Max: after.Max}
	if !changed.In(outline.Inset(1)) || outline.Overlaps(before) || findColorBounds(closeup.Marked, color.Black) != after {
		t.Fatalf("got the outline %v, expected it around %v alone", outline, changed)
	}
}

func TestACloseupOfALargeChangeShowsItsDetail(t *testing.T) {
	size := image.Pt(2000, 3000)
	images := [2]*raster.Image{newWhiteImage(size), newWhiteImage(size, image.Rect(1700, 2500, 1740, 2540))}
	page := image.Rectangle{Max: size}
	closeup := CloseupSpec{Boxes: [2]image.Rectangle{page, page}, Size: image.Pt(160, 120), Scale: 1}.Draw(images, closeupBackdrop)
	if detail := findColorBounds(closeup.Sides[After], color.Black); detail.Dx() < 20 || detail.Dy() < 20 {
		t.Fatalf("got %v, expected the whole square at a legible zoom", detail)
	}
}

func TestACloseupHasTheRequestedSizeForAnyBoxes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawPoint := func(low, high int) image.Point {
			return image.Pt(rapid.IntRange(low, high).Draw(t, "x"), rapid.IntRange(low, high).Draw(t, "y"))
		}
		spec := CloseupSpec{Size: drawPoint(1, 90), Scale: rapid.SampledFrom([]float64{1, 1.5, 2}).Draw(t, "scale")}
		var images [2]*raster.Image
		for side := range images {
			spec.Boxes[side] = image.Rectangle{Max: drawPoint(0, 400)}.Add(drawPoint(-50, 350))
			images[side] = newWhiteImage(drawPoint(1, 300), image.Rectangle{Max: drawPoint(0, 300)})
		}
		closeup := spec.Draw(images, closeupBackdrop)
		for _, pixels := range []*image.RGBA{closeup.Sides[Before], closeup.Sides[After], closeup.Marked} {
			if pixels.Rect != (image.Rectangle{Max: spec.Size}) {
				t.Fatalf("got %v, expected the size %v", pixels.Rect, spec.Size)
			}
		}
	})
}
