package detect

import (
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func newMarksFromAreas(size image.Point, areas ...image.Rectangle) *Marks {
	marks := NewMarks(size)
	for _, area := range areas {
		marks.MarkArea(area)
	}
	return marks
}

func TestComputeCellBounds(t *testing.T) {
	boxes, pitch := newMarksFromAreas(image.Pt(64, 64), image.Rect(30, 3, 35, 10)).ComputeCellBounds()
	expected := []image.Rectangle{
		image.Rect(30, 3, 32, 8), image.Rect(30, 8, 32, 10), image.Rect(32, 3, 35, 8), image.Rect(32, 8, 35, 10),
	}
	if pitch != 8 || !slices.Equal(boxes, expected) {
		t.Errorf("got %v at pitch %d, expected %v at pitch 8", boxes, pitch, expected)
	}
	boxes, pitch = newMarksFromAreas(image.Pt(1024, 1024), image.Rect(1, 2, 1024, 1024)).ComputeCellBounds()
	if pitch != 32 || len(boxes) != 1024 || boxes[0] != image.Rect(1, 2, 32, 32) {
		t.Errorf("got %d boxes from %v at pitch %d, expected one for each tile", len(boxes), boxes[0], pitch)
	}
}

func TestRemoveIsolatedPixelsKeepsDiagonalNeighbors(t *testing.T) {
	marks := newMarksFromAreas(image.Pt(64, 64), image.Rect(0, 0, 1, 1), image.Rect(31, 31, 32, 32), image.Rect(32, 32, 33, 33))
	actual := slices.Collect(marks.RemoveIsolatedPixels().Points(image.Rect(0, 0, 64, 64)))
	if expected := []image.Point{{31, 31}, {32, 32}}; !slices.Equal(actual, expected) {
		t.Fatalf("got %v, expected %v", actual, expected)
	}
}

func TestTileComponentsDoNotWrapAroundRows(t *testing.T) {
	// In a grid that is 4 tiles wide, these are the tiles 3, 4 and 9.
	marks := newMarksFromAreas(image.Pt(128, 96), image.Rect(100, 0, 101, 1), image.Rect(0, 40, 1, 41), image.Rect(40, 70, 41, 71))
	actual := marks.findTileComponents(func(image.Rectangle) bool { return true })
	if expected := [][]int{{3}, {4, 9}}; !slices.EqualFunc(actual, expected, slices.Equal) {
		t.Fatalf("got %v, expected %v", actual, expected)
	}
}

func TestMarksAgreeWithAPixelLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(1, 80).Draw(t, "width"), rapid.IntRange(1, 80).Draw(t, "height"))
		drawArea := func() image.Rectangle {
			corners := rapid.SliceOfN(rapid.IntRange(-5, 85), 4, 4).Draw(t, "corners")
			return image.Rect(corners[0], corners[1], corners[2], corners[3])
		}
		first, second, clip := drawArea(), drawArea(), drawArea()
		var expectedPoints []image.Point
		expectedRows := make([]bool, size.Y)
		for i := range size.X * size.Y {
			point := image.Pt(i%size.X, i/size.X)
			if (point.In(first) || point.In(second)) && point.In(clip) {
				expectedPoints = append(expectedPoints, point)
				expectedRows[point.Y] = true
			}
		}
		marks := newMarksFromAreas(size, first, second)
		clipped := marks.ClipToAreas([]image.Rectangle{clip})
		count := len(expectedPoints)
		if marks.CountIn(clip) != count || clipped.Count() != count || clipped.IsEmpty() != (count == 0) {
			t.Fatalf("CountIn is %d and Count is %d, expected %d", marks.CountIn(clip), clipped.Count(), count)
		}
		if !slices.Equal(slices.Collect(marks.Points(clip)), expectedPoints) || !slices.Equal(clipped.FindMarkedRows(), expectedRows) {
			t.Fatalf("Points or FindMarkedRows differs from %v", expectedPoints)
		}
	})
}
