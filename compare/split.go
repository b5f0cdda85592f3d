package compare

import (
	"image"
	"slices"

	"redline/compare/detect"
)

// minColumnGap separates two elements of a row from two words of a line, in pixels.
const minColumnGap = 12

// splitAtGaps cuts box at every unmarked row and at every minColumnGap unmarked columns, recursively (XY-cut).
func splitAtGaps(marks *detect.Marks, box image.Rectangle) []image.Rectangle {
	components := marks.FindComponents(box)
	if len(components) > maxPartCount*maxPartCount {
		return []image.Rectangle{box}
	}
	return cutComponents(components)
}

// cutComponents returns the bounding box of each group of components that no gap divides.
func cutComponents(components []image.Rectangle) []image.Rectangle {
	getRows := func(box image.Rectangle) (start, end int) { return box.Min.Y, box.Max.Y + 1 }
	getColumns := func(box image.Rectangle) (start, end int) { return box.Min.X, box.Max.X + minColumnGap }
	for _, getRange := range []func(image.Rectangle) (int, int){getRows, getColumns} {
		slices.SortFunc(components, func(a, b image.Rectangle) int {
			first, _ := getRange(a)
			second, _ := getRange(b)
			return first - second
		})
		var parts []image.Rectangle
		groupStart, groupEnd := 0, 0
		for i, component := range components {
			start, end := getRange(component)
			if i > 0 && start >= groupEnd {
				parts = append(parts, cutComponents(components[groupStart:i])...)
				groupStart = i
			}
			groupEnd = max(groupEnd, end)
		}
		if groupStart > 0 {
			return append(parts, cutComponents(components[groupStart:])...)
		}
	}
	var bounds image.Rectangle
	for _, component := range components {
		bounds = bounds.Union(component)
	}
	return []image.Rectangle{bounds}
}
