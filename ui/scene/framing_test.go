package scene

import (
	"image"
	"testing"

	"redline/compare"
	"redline/compare/raster"
)

func compareWithDefaultPage(t *testing.T, capture page) *Scene {
	t.Helper()
	images := [2]*raster.Image{page{Width: capture.Width}.Raster(), capture.Raster()}
	source, err := New(images, [2]string{}, compare.DefaultSettings(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestOnlyATallGapIsHatched(t *testing.T) {
	for capture, expected := range map[page]bool{{Padding: 3}: false, {Banner: 60}: true} {
		layer := compareWithDefaultPage(t, capture).Frame(true).Layers[Before].imageAtLevel(0)
		hasGap := false
		for y := range layer.Height {
			hasGap = hasGap || layer.Pixel(300, y) == gapPixel
		}
		if hasGap != expected {
			t.Errorf("%+v has a gap: %t, expected %t", capture, hasGap, expected)
		}
	}
}

func TestASmallShotOpensSideBySideWithoutChangingThePreference(t *testing.T) {
	small := compareWithDefaultPage(t, page{Width: 400, Banner: 30})
	large := compareWithDefaultPage(t, page{Banner: 30})
	options := Options{Mode: Swipe}.ForScene(small)
	if options.Mode != SideBySide || options.PreferredMode() != Swipe || options.ForScene(large).Mode != Swipe {
		t.Errorf("the options are %+v, and then %+v", options, options.ForScene(large))
	}
	for _, mode := range []Mode{SideBySide, Blink} {
		options.ChooseMode(mode)
		if actual := options.ForScene(small).ForScene(large).Mode; actual != mode {
			t.Errorf("the mode is %s after choosing %s", actual, mode)
		}
	}
}

func TestResizingRefitsOnlyAFittedView(t *testing.T) {
	camera := Camera{ViewSize: image.Pt(2000, 3000), Viewport: image.Pt(700, 500), Scale: 1, Zoom: 1}
	viewport := image.Pt(1200, 900)
	for _, getZoom := range []func(Camera) float64{Camera.FitZoom, Camera.FitWidthZoom} {
		if resized := camera.ZoomAbout(getZoom(camera), image.Point{}).Refit(viewport); resized.Zoom != getZoom(resized) {
			t.Errorf("the zoom is %v, expected %v", resized.Zoom, getZoom(resized))
		}
	}
	camera.Offset = image.Pt(600, 900)
	resized := camera.Refit(viewport)
	if resized.Zoom != 1 || resized.ToView(viewport.Div(2)) != camera.ToView(camera.Viewport.Div(2)) {
		t.Errorf("%+v became %+v", camera, resized)
	}
}

func TestACropShowsItsWholeBox(t *testing.T) {
	layer := NewLayer(page{}.Raster())
	pixels := layer.DrawCrop(image.Rectangle{Max: layer.Size}, image.Pt(400, 40), 4, backdrop)
	if pixels.RGBAAt(0, 20).A != 0 || pixels.RGBAAt(200, 20).A == 0 {
		t.Error("a page in a wide crop is not letterboxed")
	}
}
