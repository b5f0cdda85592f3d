package align

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"redline/compare/raster"
)

const testWidth = 256

var testOptions = Options{Shift: 8, Band: 120}

// generateRows returns rows of random pixels, which match only themselves.
func generateRows(seed uint64, rowCount int) [][]raster.Pixel {
	random := rand.New(rand.NewPCG(seed, 0))
	rows := make([][]raster.Pixel, rowCount)
	for y := range rows {
		for range testWidth {
			rows[y] = append(rows[y], raster.Pixel(random.Uint32())|raster.Opaque)
		}
	}
	return rows
}

func generateBlankRows(rowCount int) [][]raster.Pixel {
	return slices.Repeat([][]raster.Pixel{slices.Repeat([]raster.Pixel{0xFFFFFFFF}, testWidth)}, rowCount)
}

func stackRows(blocks ...[][]raster.Pixel) *raster.Image {
	rows := slices.Concat(blocks...)
	builder := raster.NewBuilder(len(rows[0]), len(rows))
	for _, row := range rows {
		builder.AddPixels(row)
	}
	return builder.Image()
}

func expectLayout(t *testing.T, actual, expected Layout) {
	t.Helper()
	if !actual.Equal(expected) {
		t.Errorf("the layout is %+v, expected %+v", actual, expected)
	}
}

func expectElements[T comparable](t *testing.T, name string, actual []T, expected ...T) {
	t.Helper()
	if !slices.Equal(actual, expected) {
		t.Errorf("%s: got %+v, expected %+v", name, actual, expected)
	}
}

func TestInsertedAndRemovedRows(t *testing.T) {
	top, block, bottom := generateRows(1, 100), generateRows(2, 30), generateRows(3, 200)
	short, tall := stackRows(top, bottom), stackRows(top, block, bottom)
	content := image.Rect(0, 100, testWidth, 130)

	inserted := FindAlignment(short, tall, testOptions)
	expectLayout(t, inserted.Layout, Layout{{Right: testWidth, Runs: []Run{{Bottom: 100}, {Top: 130, Bottom: 330, DY: 30}}}})
	expectElements(t, "inserted", inserted.Edits, Edit{Area: content, Content: content, CaptureRow: 100})
	expectElements(t, "moves", inserted.Moves, Move{image.Rect(0, 130, testWidth, 330), image.Pt(0, 30)})
	expectElements(t, "seams", inserted.Seams, image.Rect(-24, 76, testWidth+24, 154))

	removed := FindAlignment(tall, short, testOptions)
	expectLayout(t, removed.Layout, Layout{{Right: testWidth, Runs: []Run{{Bottom: 100}, {Top: 100, Bottom: 300, DY: -30}}}})
	expectElements(t, "removed", removed.Edits, Edit{Area: image.Rect(0, 99, testWidth, 101), Content: content, CaptureRow: 100, Removed: true})
}

func TestBlankRowsAreAnEditOnlyAboveShift(t *testing.T) {
	top, bottom := generateRows(1, 100), generateRows(2, 200)
	baseline := stackRows(top, generateBlankRows(20), bottom)
	for extraRows, expectedCount := range map[int]int{1: 0, 8: 0, 9: 1} {
		alignment := FindAlignment(baseline, stackRows(top, generateBlankRows(20+extraRows), bottom), testOptions)
		if len(alignment.Edits) != expectedCount || len(alignment.Moves) != 1 || alignment.Moves[0].Offset != image.Pt(0, extraRows) {
			t.Errorf("%d extra rows: got %+v, expected one move and %d edits", extraRows, alignment, expectedCount)
		}
	}
}

func TestBlockThatMovesAloneIsDisplaced(t *testing.T) {
	top, block, bottom := generateRows(1, 100), generateRows(2, 40), generateRows(3, 200)
	baseline := stackRows(top, generateBlankRows(20), block, generateBlankRows(20), bottom)
	capture := stackRows(top, generateBlankRows(24), block, generateBlankRows(16), bottom)
	alignment := FindAlignment(baseline, capture, testOptions)
	expectLayout(t, alignment.Layout, NewIdentityLayout(baseline.Size(), capture.Size()))
	if !alignment.Displaced || len(alignment.Moves)+len(alignment.Edits) > 0 {
		t.Errorf("got %+v, expected only Displaced", alignment)
	}
}

func TestStationarySidebarIsASeparateColumn(t *testing.T) {
	const sidebarWidth = 70
	before := generateRows(1, 300)
	after := slices.Concat(before[:100], generateRows(2, 30), before[100:270])
	for y := range after {
		after[y] = slices.Concat(before[y][:sidebarWidth], after[y][sidebarWidth:])
	}
	differingRows := make([]bool, len(after))
	for y := 100; y < len(after); y++ {
		differingRows[y] = true
	}
	alignment := FindSectionAlignment(differingRows, stackRows(before), stackRows(after), testOptions)
	expectLayout(t, alignment.Layout, Layout{
		{Right: sidebarWidth, Runs: []Run{{Bottom: 300}}},
		{Left: sidebarWidth, Right: testWidth, Runs: []Run{{Bottom: 100}, {Top: 130, Bottom: 300, DY: 30}}},
	})
}

func TestFindSectionsSplitsOnlyAtUnchangedDetail(t *testing.T) {
	differingRows := make([]bool, 400)
	for _, rows := range []interval{{10, 30}, {200, 220}, {390, 392}} {
		for y := rows.start; y < rows.end; y++ {
			differingRows[y] = true
		}
	}
	expectElements(t, "detail", findSections(differingRows, stackRows(generateRows(1, 400)), 20), interval{0, 50}, interval{180, 240})
	expectElements(t, "blank", findSections(differingRows, stackRows(generateBlankRows(400)), 20), interval{0, 400})
}

func TestComputeSpanCost(t *testing.T) {
	for green, expected := range map[uint8]uint8{0: 0, 2: 0, 3: 1, 12: 8, 255: 24} {
		var black, colored raster.Span
		for x := range colored {
			colored[x] = raster.RGBA(0, green, 0, 0)
		}
		if actual := computeSpanCost(&black, &colored); actual != expected {
			t.Errorf("green %d: the cost is %d, expected %d", green, actual, expected)
		}
	}
}

func TestAssignPathsSwitchesOnlyAboveThePenalty(t *testing.T) {
	expectElements(t, "large saving", assignPaths([][]int32{{0, 0, 9, 9}, {9, 9, 0, 0}}), 0, 0, 1, 1)
	expectElements(t, "small saving", assignPaths([][]int32{{0, 0, 2, 2}, {9, 9, 0, 0}}), 0, 0, 0, 0)
}

func TestLayoutMapsPointsAndMasks(t *testing.T) {
	layout := Layout{{Right: 50, Runs: []Run{{Bottom: 10}, {Top: 15, Bottom: 35, DY: 5}}}}
	for y, expected := range map[int]struct {
		dy        int
		hasSource bool
	}{9: {0, true}, 12: {2, false}, 15: {5, true}} {
		point := image.Pt(3, y)
		if layout.OffsetAt(point) != image.Pt(0, expected.dy) || layout.HasSourceAt(point) != expected.hasSource {
			t.Errorf("row %d: got %v and %t, expected %+v", y, layout.OffsetAt(point), layout.HasSourceAt(point), expected)
		}
	}
	masked := layout.MapMasks([]image.Rectangle{image.Rect(1, 8, 4, 12)})
	expectElements(t, "masked", masked, image.Rect(1, 8, 4, 10), image.Rect(1, 15, 4, 17))
}

func TestAnyInsertionIsRecovered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		rows := generateRows(seed, 200)
		top := rapid.IntRange(10, 190).Draw(t, "top")
		height := rapid.IntRange(1, 80).Draw(t, "height")
		baseline := stackRows(rows)
		capture := stackRows(rows[:top], generateRows(seed+1, height), rows[top:])
		alignment := FindAlignment(baseline, capture, testOptions)
		expected := image.Rect(0, top, testWidth, top+height)
		if len(alignment.Edits) != 1 || alignment.Edits[0].Content != expected {
			t.Fatalf("the edits are %+v, expected one at %v", alignment.Edits, expected)
		}
		if !alignment.Layout.WarpBaseline(baseline, capture, nil).Equal(capture) {
			t.Fatalf("the baseline warped by %+v differs from the capture", alignment.Layout)
		}
	})
}

func TestWarpAgreesWithAPixelLoop(t *testing.T) {
	baseline, capture := stackRows(generateRows(1, 20)), stackRows(generateRows(2, 20))
	rapid.Check(t, func(t *rapid.T) {
		drawRun := func() []Run {
			return []Run{{Top: 5, Bottom: 15, DX: rapid.IntRange(-40, 40).Draw(t, "dx"), DY: rapid.IntRange(-5, 5).Draw(t, "dy")}}
		}
		boundary := rapid.IntRange(1, testWidth-1).Draw(t, "boundary")
		layout := Layout{{Right: boundary, Runs: drawRun()}, {Left: boundary, Right: testWidth, Runs: drawRun()}}
		mask := image.Rect(0, 8, 45, 12).Add(image.Pt(rapid.IntRange(0, testWidth).Draw(t, "maskLeft"), 0))
		warped := layout.WarpBaseline(baseline, capture, []image.Rectangle{mask})
		for i := range testWidth * capture.Height {
			point := image.Pt(i%testWidth, i/testWidth)
			expected := capture.Pixel(point.X, point.Y)
			source := point.Sub(layout.OffsetAt(point))
			if layout.HasSourceAt(point) && source.In(baseline.Bounds()) && !point.In(mask) {
				expected = baseline.Pixel(source.X, source.Y)
			}
			if actual := warped.Pixel(point.X, point.Y); actual != expected {
				t.Fatalf("the pixel at %v is %v, expected %v", point, actual, expected)
			}
		}
	})
}
