package detect

import (
	"image"
	"math/rand/v2"
	"slices"
	"testing"
)

// findComponentsByFloodFill is the obvious version of FindComponents.
func findComponentsByFloodFill(marks *Marks, area image.Rectangle) []image.Rectangle {
	isVisited := map[image.Point]bool{}
	var visitPixel func(position image.Point) image.Rectangle
	visitPixel = func(position image.Point) image.Rectangle {
		if isVisited[position] || !position.In(area) || !marks.HasPixel(position.X, position.Y) {
			return image.Rectangle{}
		}
		isVisited[position] = true
		box := image.Rect(0, 0, 1, 1).Add(position)
		for i := range 9 {
			box = box.Union(visitPixel(position.Add(image.Pt(i%3-1, i/3-1))))
		}
		return box
	}
	var components []image.Rectangle
	for position := range marks.Points(area) {
		if box := visitPixel(position); !box.Empty() {
			components = append(components, box)
		}
	}
	return components
}

func TestComponentsAndSamplesAgreeWithThePixels(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		marks := NewMarks(image.Pt(100, 50))
		for range random.IntN(300) {
			marks.MarkArea(image.Rect(0, 0, 1+random.IntN(1+int(seed)%40), 1).Add(image.Pt(random.IntN(100), random.IntN(50))))
		}
		area := image.Rect(random.IntN(40), random.IntN(20), 60+random.IntN(41), 30+random.IntN(21))
		actual, expected := marks.FindComponents(area), findComponentsByFloodFill(marks, area)
		isMissing := func(box image.Rectangle) bool { return !slices.Contains(actual, box) }
		if len(actual) != len(expected) || slices.ContainsFunc(expected, isMissing) {
			t.Fatalf("seed %d: got the components %v, expected %v", seed, actual, expected)
		}
		points := slices.Collect(marks.Points(area))
		step := len(points)/10 | 1
		var expectedSamples []image.Point
		for i := step / 2; i < len(points); i += step {
			expectedSamples = append(expectedSamples, points[i])
		}
		if samples := slices.Collect(marks.SamplePoints(area, 10)); !slices.Equal(samples, expectedSamples) {
			t.Fatalf("seed %d: got the samples %v, expected %v", seed, samples, expectedSamples)
		}
	}
}
