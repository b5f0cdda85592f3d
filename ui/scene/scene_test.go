package scene

import (
	"bytes"
	"image"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"redline/compare"
	"redline/compare/raster"
	"redline/internal/testpage"
)

type page = testpage.Page

var backdrop = Backdrop{Checkerboard: [2]raster.Pixel{0xFFFFFFFF, 0xFFCCCCCC}, Hatch: [2]raster.Pixel{0xFF0000AA, 0xFF0000BB}, Pitch: 8}

func newScene(t *testing.T, before, after page) *Scene {
	s, err := New([2]*raster.Image{before.Raster(), after.Raster()}, [2]string{}, compare.DefaultSettings(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAlignedSidesDifferOnlyInTheGaps(t *testing.T) {
	s := newScene(t, page{ExtraRow: 8}, page{Banner: 60})
	frame := s.Frame(true)
	gaps := [2]int{}
	for y := range frame.Size.Y {
		_, before, hasBefore := frame.PixelAt(Before, image.Pt(300, y))
		_, after, hasAfter := frame.PixelAt(After, image.Pt(300, y))
		for side, has := range []bool{hasBefore, hasAfter} {
			if drawn := frame.Layers[side].imageAtLevel(0).Pixel(300, y); has == (drawn == gapPixel) {
				t.Fatalf("row %d of side %d is drawn as %v", y, side, drawn)
			} else if !has {
				gaps[side]++
			}
		}
		if hasBefore && hasAfter && before != after {
			t.Fatalf("row %d does not line up", y)
		}
	}
	if removed := frame.ToView(After, s.Changes()[1]); gaps != [2]int{60, testpage.RowHeight} || removed.Dy() != testpage.RowHeight {
		t.Fatalf("the gaps are %v, and the removed row shows as %v", gaps, removed)
	}
}

func TestMaskRoundTripsThroughEitherSide(t *testing.T) {
	s := newScene(t, page{}, page{Banner: 60})
	price := page{}.PriceBox()
	for _, frame := range []*Frame{s.Frame(true), s.Frame(false)} {
		for _, side := range []Side{Before, After} {
			if shown := s.MaskToView(frame, side, compare.MaskFromRect(price)); s.MaskFromView(frame, side, shown) != price {
				t.Errorf("%v shows at %v, which maps back to %v", price, shown, s.MaskFromView(frame, side, shown))
			}
		}
	}
	if box := s.MaskFromView(s.Frame(true), After, image.Rect(300, 70, 400, 100)); !box.Empty() {
		t.Errorf("the banner is at %v of a baseline that lacks it", box)
	}
}

func TestTilesMeetWithoutSeams(t *testing.T) {
	layer := NewLayer(page{}.Raster())
	rapid.Check(t, func(t *rapid.T) {
		zoom := rapid.Float64Range(0.03, MaxZoom).Draw(t, "zoom")
		size := layer.ScaledSize(zoom)
		offset := image.Pt(rapid.IntRange(0, size.X-1).Draw(t, "x"), rapid.IntRange(0, size.Y-1).Draw(t, "y"))
		whole := layer.DrawArea(image.Rect(0, 0, 64, 64).Add(offset), zoom, backdrop)
		part := image.Rect(rapid.IntRange(0, 63).Draw(t, "left"), rapid.IntRange(0, 63).Draw(t, "top"), 64, 64)
		if !bytes.Equal(layer.DrawArea(part.Add(offset), zoom, backdrop).Pix, raster.FromImage(whole).Crop(part).Pix) {
			t.Fatal("a part is drawn differently from the whole")
		}
	})
}

func TestZoomedPixelsAreSharpOverACheckerboard(t *testing.T) {
	source := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	source.SetNRGBA(0, 0, testpage.ColorFromHex(0x123456))
	drawn := raster.FromImage(NewLayer(raster.FromImage(source)).DrawArea(image.Rect(0, 0, 70, 32), MaxZoom, backdrop))
	for point, expected := range map[image.Point]string{{0, 0}: "#123456", {31, 31}: "#123456", {32, 0}: "#FFFFFF", {40, 0}: "#CCCCCC", {64, 0}: "transparent"} {
		if actual := drawn.Pixel(point.X, point.Y).String(); actual != expected {
			t.Errorf("%v is %s, expected %s", point, actual, expected)
		}
	}
}

func TestZoomKeepsThePixelUnderThePointer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		camera := Camera{ViewSize: image.Pt(2880, 30000), Viewport: image.Pt(800, 600), Scale: 2, Zoom: 1, Offset: image.Pt(1000, 9000)}
		pointer := image.Pt(rapid.IntRange(0, 799).Draw(t, "x"), rapid.IntRange(0, 599).Draw(t, "y"))
		if moved := camera.ZoomAbout(rapid.Float64Range(1, MaxZoom).Draw(t, "zoom"), pointer).ToView(pointer).Sub(camera.ToView(pointer)); !moved.In(image.Rect(-1, -1, 2, 2)) {
			t.Fatalf("the pixel under the pointer moved by %v", moved)
		}
	})
}

func TestAnyChangeIsFramedVisibly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		camera := Camera{ViewSize: image.Pt(2880, 30000), Viewport: image.Pt(700, 500), Scale: 1}
		change := image.Rect(0, 0, 3, 2).Add(image.Pt(rapid.IntRange(0, 2877).Draw(t, "x"), rapid.IntRange(0, 29998).Draw(t, "y")))
		if screenArea := camera.FrameChange(change).ToScreen(change); !screenArea.In(image.Rectangle{Max: camera.Viewport}) || screenArea.Dx() != change.Dx() {
			t.Fatalf("the change is displayed at %v", screenArea)
		}
	})
}

func TestAStoredResultIsShownInsteadOfANewComparison(t *testing.T) {
	images := [2]*raster.Image{testpage.Page{}.Raster(), testpage.Page{Price: "$78.00", Banner: 40}.Raster()}
	compared, err := New(images, [2]string{}, compare.DefaultSettings(), nil)
	if err != nil {
		t.Fatal(err)
	}
	stored := compared.Comparison.Result
	stored.Regions = slices.Clone(stored.Regions)
	stored.Regions[0].Signature = "as stored"
	restored, err := New(images, [2]string{}, compare.DefaultSettings(), &stored)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(restored.Regions(), stored.Regions) || restored.Frame(true).Size != compared.Frame(true).Size {
		t.Errorf("regions are %v in a frame of %v, expected %v in %v",
			restored.Regions(), restored.Frame(true).Size, stored.Regions, compared.Frame(true).Size)
	}
}

func TestRedrawnGlyphsAreChangesAfterTheMoves(t *testing.T) {
	s := newScene(t, page{}, page{})
	move, glyph := image.Rect(0, 40, 300, 200), image.Rect(20, 50, 28, 62)
	s.Comparison.Moves = []compare.Move{{Box: compare.BoxFromRect(move), DY: 2}}
	s.Comparison.RedrawnGlyphs = []compare.RedrawnGlyph{{Box: compare.BoxFromRect(glyph)}}
	if !slices.Equal(s.Changes(), []image.Rectangle{move, glyph}) || s.GetChangeStatus(0) != compare.Moved || s.GetChangeStatus(1) != compare.Redrawn {
		t.Errorf("got the changes %v, expected the move and then the glyph", s.Changes())
	}
}
