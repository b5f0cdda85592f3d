package raster

import (
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

const (
	white Pixel = 0xFFFFFFFF
	red   Pixel = 0xFF0000FF
)

func newImageFromRows(rows ...[]Pixel) *Image {
	builder := NewBuilder(len(rows[0]), len(rows))
	for _, row := range rows {
		builder.AddPixels(row)
	}
	return builder.Image()
}

// drawRandomNRGBA returns an image of few colours, so that spans and rows repeat.
func drawRandomNRGBA(t *rapid.T) *image.NRGBA {
	width := rapid.IntRange(1, 3*SpanWidth+1).Draw(t, "width")
	height := rapid.IntRange(1, 8).Draw(t, "height")
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for _, index := range rapid.SliceOfN(rapid.IntRange(0, width*height-1), 0, 12).Draw(t, "indexes") {
		ViewAsPixels(img.Pix)[index] = rapid.SampledFrom([]Pixel{white, red, 0x80102030}).Draw(t, "color")
	}
	return img
}

func TestPixelOperations(t *testing.T) {
	for name, c := range map[string]struct{ actual, expected Pixel }{
		"RGBA":                  {RGBA(1, 2, 3, 4), 0x04030201},
		"WithAlpha":             {red.WithAlpha(7), 0x070000FF},
		"opaque over":           {red.CompositeOver(white), red},
		"translucent over":      {red.WithAlpha(128).CompositeOver(white), RGBA(255, 127, 127, 255)},
		"transparent over":      {Pixel(0).CompositeOver(red), red},
		"unpremultiply":         {Unpremultiply(64, 0, 128, 128), RGBA(128, 0, 255, 128)},
		"unpremultiply clamps":  {Unpremultiply(300, -5, 10, 400), RGBA(255, 0, 10, 255)},
		"unpremultiply alpha 0": {Unpremultiply(9, 9, 9, 0), 0},
		"sRGB to Display P3":    {SRGB.Convert(red, DisplayP3), RGBA(234, 51, 35, 255)},
		"Display P3 is clamped": {DisplayP3.Convert(red, SRGB), red},
	} {
		if c.actual != c.expected {
			t.Errorf("%s: got %08X, expected %08X", name, uint32(c.actual), uint32(c.expected))
		}
	}
}

// Signatures hash these strings, so they must never change.
func TestFormatColor(t *testing.T) {
	for expected, actual := range map[string]string{
		"transparent":                            SRGB.FormatColor(0),
		"#0A0B0C":                                SRGB.FormatColor(RGBA(10, 11, 12, 255)),
		"#0A0B0C80":                              SRGB.FormatColor(RGBA(10, 11, 12, 128)),
		"#FFFFFF":                                DisplayP3.FormatColor(white),
		"color(display-p3 1 0 0 / 0.2)":          DisplayP3.FormatColor(red.WithAlpha(51)),
		"color(srgb-linear 1.660 -0.125 -0.018)": Rec2020.FormatColor(red),
	} {
		if actual != expected {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
}

func TestReadRepeatsEdgePixels(t *testing.T) {
	img := newImageFromRows([]Pixel{1, 2, 3}, []Pixel{4, 5, 6})
	for start, expected := range map[image.Point][]Pixel{
		{-2, -1}: {1, 1, 1, 2, 3, 3},
		{1, 9}:   {5, 6, 6},
		{99, 0}:  {3, 3},
	} {
		actual := make([]Pixel, len(expected))
		img.ReadRow(actual, start.X, start.Y)
		if !slices.Equal(actual, expected) {
			t.Errorf("from %v: got %d, expected %d", start, actual, expected)
		}
	}
}

func TestReadSpanAgreesWithReadRow(t *testing.T) {
	row := make([]Pixel, 3*SpanWidth+5)
	for x := range row {
		row[x] = Pixel(x)
	}
	img := newImageFromRows(row)
	for x := -2 * SpanWidth; x < img.Width+2*SpanWidth; x++ {
		var expected Span
		img.ReadRow(expected[:], x, x)
		if actual := img.ReadSpan(new(SpanBuffer), x, x); *actual != expected {
			t.Fatalf("from %d: got %d, expected %d", x, *actual, expected)
		}
	}
}

func TestBuilderInternsRepeatedSpansAndRows(t *testing.T) {
	plain := slices.Repeat([]Pixel{white}, 2*SpanWidth)
	edited := slices.Clone(plain)
	edited[SpanWidth] = red
	img := newImageFromRows(plain, plain, edited)
	repeats := []bool{img.IsRepeatedRow(0), img.IsRepeatedRow(1), img.IsRepeatedRow(2)}
	if !slices.Equal(repeats, []bool{false, true, false}) {
		t.Errorf("the repeated rows are %v, expected only row 1", repeats)
	}
	solid := img.Row(0)[0]
	if img.Row(0)[1] != solid || img.Row(2)[0] != solid || img.Row(2)[1] == solid {
		t.Error("expected every span except the edited one to share one pointer")
	}
}

func TestShareEqualSpansKeepsPixelsAndRepeats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := drawRandomNRGBA(t)
		original, img, other := FromImage(source), FromImage(source), FromImage(drawRandomNRGBA(t))
		img.ShareEqualSpans(other)
		if !img.Equal(original) {
			t.Fatal("the pixels changed")
		}
		for y := 1; y < img.Height; y++ {
			for strip, span := range img.Row(y) {
				if wasRepeated := original.Row(y)[strip] == original.Row(y - 1)[strip]; wasRepeated != (span == img.Row(y - 1)[strip]) {
					t.Fatalf("strip %d of row %d: got repeated = %t, expected %t", strip, y, !wasRepeated, wasRepeated)
				}
			}
		}
		img.ShareEqualSpans(original)
		if !slices.Equal(img.Row(img.Height-1), original.Row(img.Height-1)) {
			t.Fatal("expected the spans of an equal image")
		}
	})
}

func TestFromClearsOnlyTransparentColors(t *testing.T) {
	source := image.NewNRGBA(image.Rect(5, 5, 7, 6))
	copy(ViewAsPixels(source.Pix), []Pixel{red.WithAlpha(0), red.WithAlpha(1)})
	if img := FromImage(source); !img.Equal(newImageFromRows([]Pixel{0, red.WithAlpha(1)})) {
		t.Fatalf("got %v", img.Crop(img.Bounds()).Pix)
	}
}

func TestImageAgreesWithNRGBA(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := drawRandomNRGBA(t)
		img := FromImage(source)
		if !slices.Equal(img.Crop(img.Bounds()).Pix, source.Pix) || !img.Equal(FromImage(source)) {
			t.Fatal("the copy differs from its source")
		}
		invertColor := func(pixel Pixel) Pixel { return pixel ^ 0xFFFFFF }
		inverted := img.MapColors(invertColor)
		for i, expected := range ViewAsPixels(source.Pix) {
			if expected != 0 {
				expected = invertColor(expected)
			}
			if actual := inverted.Pixel(i%img.Width, i/img.Width); actual != expected {
				t.Fatalf("MapColors gives %v at index %d, expected %v", actual, i, expected)
			}
		}
		index := rapid.IntRange(0, img.Width*img.Height-1).Draw(t, "editedIndex")
		ViewAsPixels(source.Pix)[index] = 0xFF123456
		if img.Equal(FromImage(source)) {
			t.Fatalf("Equal misses an edit at index %d", index)
		}
	})
}

func TestLaneArithmeticAgreesWithScalars(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		first := Pixel(rapid.Uint32().Draw(t, "first"))
		second := Pixel(rapid.Uint32().Draw(t, "second"))
		saturated := FromLanes(SubtractSaturating(first.Lanes(), second.Lanes()))
		absolute := FromLanes(SubtractAbsolute(first.Lanes(), second.Lanes()))
		for _, getChannel := range []func(Pixel) int{Pixel.R, Pixel.G, Pixel.B, Pixel.A} {
			difference := getChannel(first) - getChannel(second)
			if getChannel(saturated) != max(difference, 0) || getChannel(absolute) != max(difference, -difference) {
				t.Fatalf("a difference of %d gives %d and %d", difference, getChannel(saturated), getChannel(absolute))
			}
		}
		index := rapid.IntRange(0, SpanWidth-1).Draw(t, "index")
		var before, after Span
		before[index], after[index] = first, second
		distance := uint8(first.Distance(second))
		if before.FindDifferences(&after, distance) != 0 || distance > 0 && before.FindDifferences(&after, distance-1) != 1<<index {
			t.Fatalf("FindDifferences does not switch at the tolerance %d", distance)
		}
	})
}
