package scene

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"redline/compare"
)

// These are in points. The contour keeps its distance, so that it hides none of the pixels that it marks.
const (
	contourDistance = 5
	contourWidth    = 1.25
)

// clusterGap separates the letters and words of one change, which share an outline, from another change.
const clusterGap = 14

// findClusters returns the bounding boxes of the nonzero pixels of marks, merged wherever they are within gap.
func findClusters(marks *image.Alpha, gap int) []image.Rectangle {
	var clusters []image.Rectangle
	width := marks.Rect.Dx()
	for index := 0; index < len(marks.Pix); index++ {
		if marks.Pix[index] == 0 {
			continue
		}
		box := image.Rect(0, 0, 1, 1).Add(image.Pt(index%width, index/width))
		for box.Max.X < width && marks.Pix[index+1] != 0 {
			box.Max.X++
			index++
		}
		isNear := func(other image.Rectangle) bool { return other.Overlaps(box.Inset(-gap)) }
		for near := slices.IndexFunc(clusters, isNear); near >= 0; near = slices.IndexFunc(clusters, isNear) {
			box = box.Union(clusters[near])
			clusters = slices.Delete(clusters, near, near+1)
		}
		clusters = append(clusters, box)
	}
	return clusters
}

// drawContour returns a copy of pixels with a rounded outline around each cluster of marks.
func drawContour(pixels *image.RGBA, marks *image.Alpha, scale float64) *image.RGBA {
	coverage := image.NewAlpha(marks.Rect)
	for _, box := range findClusters(marks, int(clusterGap*scale)) {
		area := box.Inset(-int((contourDistance+contourWidth)*scale) - 1).Intersect(coverage.Rect)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				distance := math.Hypot(float64(max(box.Min.X-x, x+1-box.Max.X, 0)), float64(max(box.Min.Y-y, y+1-box.Max.Y, 0)))
				fraction := contourWidth*scale/2 + 0.5 - math.Abs(distance-contourDistance*scale)
				coverage.Pix[coverage.PixOffset(x, y)] |= uint8(math.MaxUint8 * min(max(fraction, 0), 1))
			}
		}
	}
	marked := &image.RGBA{Pix: slices.Clone(pixels.Pix), Stride: pixels.Stride, Rect: pixels.Rect}
	draw.DrawMask(marked, marked.Rect, image.NewUniform(compare.ChangeColor.NRGBA()), image.Point{}, coverage, image.Point{}, draw.Over)
	return marked
}
