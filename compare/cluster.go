package compare

import (
	"image"
	"slices"

	"redline/compare/detect"
)

// horizontalRadius is the distance in grid cells over which boxes connect horizontally. It separates
// a word space from the gap between two elements. Vertically only adjacent cells connect, which
// keeps consecutive lines of text apart.
const horizontalRadius = 2

// clusterMarks returns the bounding box of each connected group of marks. It doubles the grid's
// pitch until there are at most maxRegions.
func clusterMarks(marks *detect.Marks) []image.Rectangle {
	boxes, pitch := marks.ComputeCellBounds()
	for ; len(boxes) > 0; pitch *= 2 {
		boxes = findConnectedComponents(boxes, pitch)
		if len(boxes) <= maxRegions {
			break
		}
	}
	return mergePairwise(boxes, func(first, second image.Rectangle) (image.Rectangle, bool) {
		return first.Union(second), first.Overlaps(second)
	})
}

// findConnectedComponents merges the boxes whose top left corners lie in neighbouring cells of a
// grid with the given pitch, by depth-first search. It overwrites boxes.
func findConnectedComponents(boxes []image.Rectangle, pitch int) []image.Rectangle {
	// Each cell holds an index into boxes plus 1, or 0. Padding makes bounds checks unnecessary.
	var bounds image.Rectangle
	for _, box := range boxes {
		bounds = bounds.Union(box)
	}
	firstCell, lastCell := bounds.Min.Div(pitch), bounds.Max.Div(pitch)
	columnCount := lastCell.X - firstCell.X + 1 + 2*horizontalRadius
	grid := make([]int32, columnCount*(lastCell.Y-firstCell.Y+3))
	locateCell := func(box image.Rectangle) int {
		cell := box.Min.Div(pitch).Sub(firstCell)
		return (cell.Y+1)*columnCount + cell.X + horizontalRadius
	}
	for i, box := range boxes {
		cell := locateCell(box)
		if grid[cell] == 0 {
			grid[cell] = int32(i + 1)
		} else {
			boxes[grid[cell]-1] = boxes[grid[cell]-1].Union(box)
		}
	}
	var components []image.Rectangle
	var stack []int
	for _, seed := range boxes {
		var component image.Rectangle
		visitCell := func(cell int) {
			if grid[cell] != 0 {
				component = component.Union(boxes[grid[cell]-1])
				grid[cell] = 0
				stack = append(stack, cell)
			}
		}
		visitCell(locateCell(seed))
		for len(stack) > 0 {
			cell := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for center := cell - columnCount; center <= cell+columnCount; center += columnCount {
				for neighbor := center - horizontalRadius; neighbor <= center+horizontalRadius; neighbor++ {
					visitCell(neighbor)
				}
			}
		}
		if !component.Empty() {
			components = append(components, component)
		}
	}
	return components
}

// mergePairwise merges items until merge returns false for every pair.
func mergePairwise[T any](items []T, merge func(first, second T) (T, bool)) []T {
	var result []T
	for _, item := range items {
		for i := 0; i < len(result); {
			merged, ok := merge(result[i], item)
			if !ok {
				i++
				continue
			}
			item = merged
			result = slices.Delete(result, i, i+1)
			i = 0 // the larger item may now merge with an earlier one
		}
		result = append(result, item)
	}
	return result
}
