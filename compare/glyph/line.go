package glyph

import (
	"image"
	"slices"

	"redline/compare/raster"
	"redline/compare/unionfind"
	"redline/internal/parallel"
)

// The indexes of the two images in an array.
const (
	before = iota
	after
	sideCount
)

// line is glyphs that are adjacent along one row of text, in either image. Grouping both images at once
// gives them the same lines, however a gap is rounded.
type line struct {
	box        image.Rectangle
	glyphBoxes [sideCount][]image.Rectangle
	// background is the colour above the line's first glyph.
	background raster.Pixel
}

// findLines returns the lines of two images, from the top.
func findLines(images [sideCount]*raster.Image) []line {
	var glyphs, frames [sideCount][]image.Rectangle
	parallel.For(sideCount, func(side int) { glyphs[side], frames[side] = findComponents(images[side]) })
	// A small frame can pass for a glyph in one image, and must then be left out of both.
	framesByRows := map[[2]int][]image.Rectangle{}
	for _, frame := range slices.Concat(frames[:]...) {
		rows := [2]int{frame.Min.Y, frame.Max.Y}
		framesByRows[rows] = append(framesByRows[rows], frame)
	}
	var lines []line
	for side, boxes := range glyphs {
		for _, box := range boxes {
			isSameFrame := func(frame image.Rectangle) bool { return 2*frame.Intersect(box).Dx() > frame.Dx() }
			if slices.ContainsFunc(framesByRows[[2]int{box.Min.Y, box.Max.Y}], isSameFrame) {
				continue
			}
			// The capture gives the colour for both sides, so that a new fill does not separate them.
			single := line{box: box, background: images[after].Pixel(box.Min.X, max(box.Min.Y-1, 0))}
			single.glyphBoxes[side] = []image.Rectangle{box}
			lines = append(lines, single)
		}
	}
	return mergeLines(attachMarks(mergeLines(lines, areAdjacent)), areAdjacent)
}

// measureGaps returns the horizontal and vertical distance between two boxes, negative where they overlap.
func measureGaps(first, second image.Rectangle) image.Point {
	return image.Pt(
		max(first.Min.X, second.Min.X)-min(first.Max.X, second.Max.X),
		max(first.Min.Y, second.Min.Y)-min(first.Max.Y, second.Max.Y),
	)
}

// areAdjacent reports whether two lines have a similar height and centre, and at most a wide space between them.
func areAdjacent(first, second line) bool {
	gaps := measureGaps(first.box, second.box)
	minHeight, maxHeight := min(first.box.Dy(), second.box.Dy()), max(first.box.Dy(), second.box.Dy())
	centerDistance := first.box.Min.Y + first.box.Max.Y - second.box.Min.Y - second.box.Max.Y
	isAligned := 10*maxHeight <= 19*minHeight && 10*max(centerDistance, -centerDistance) <= 7*maxHeight
	sharesBackground := gaps.X <= maxHeight/2 || first.background.Distance(second.background) <= edgeContrast
	return isAligned && gaps.X <= maxHeight && sharesBackground
}

// forEachNearbyPair calls visit with each pair of lines that are at most a quarter of maxGlyphHeight
// apart vertically. It first sorts lines from the top.
func forEachNearbyPair(lines []line, visit func(i, j int)) {
	slices.SortStableFunc(lines, func(first, second line) int { return first.box.Min.Y - second.box.Min.Y })
	for i := range lines {
		box := lines[i].box
		for j := i + 1; j < len(lines) && lines[j].box.Min.Y <= box.Max.Y+maxGlyphHeight/16; j++ {
			if measureGaps(box, lines[j].box).X <= maxGlyphHeight {
				visit(i, j)
			}
		}
	}
}

func mergeLines(lines []line, canMerge func(first, second line) bool) []line {
	sets := unionfind.NewSets(len(lines))
	forEachNearbyPair(lines, func(i, j int) {
		if canMerge(lines[i], lines[j]) {
			sets.MergeSets(i, j)
		}
	})
	return collectLines(lines, sets)
}

// attachMarks merges each dot, accent, dash or underline with the nearest line that is much higher.
func attachMarks(lines []line) []line {
	type host struct{ index, distance int }
	hosts := map[int]host{}
	proposeHost := func(markIndex, hostIndex int) {
		mark, box := lines[markIndex].box, lines[hostIndex].box
		gaps := measureGaps(mark, box)
		isDot := 3*mark.Dy() <= 2*box.Dy() && mark.Dx() <= box.Dy()
		isUnderline := mark.Dy() <= 4 && 3*mark.Dy() <= box.Dy() && mark.Dx() <= box.Dx()+box.Dy()
		isLowercase := -gaps.Y == mark.Dy() && mark.Dy() < box.Dy() && 5*mark.Dy() >= 2*box.Dy()
		isNear := gaps.X <= box.Dy()*2/3 && gaps.Y <= box.Dy()/5
		if !mark.In(box) && (!isNear || !isDot && !isUnderline && !isLowercase) {
			return
		}
		distance := max(gaps.X, 0) + 4*gaps.Y
		if current, exists := hosts[markIndex]; !exists || distance < current.distance {
			hosts[markIndex] = host{hostIndex, distance}
		}
	}
	forEachNearbyPair(lines, func(i, j int) {
		proposeHost(i, j)
		proposeHost(j, i)
	})
	sets := unionfind.NewSets(len(lines))
	for markIndex, nearest := range hosts {
		sets.MergeSets(markIndex, nearest.index)
	}
	return collectLines(lines, sets)
}

// collectLines returns the union of the lines in each set.
func collectLines(lines []line, sets unionfind.Sets) []line {
	labels, count := sets.LabelElements()
	merged := make([]line, count)
	for i, part := range lines {
		whole := &merged[labels[i]]
		if whole.box.Empty() {
			whole.background = part.background
		}
		whole.box = whole.box.Union(part.box)
		for side, boxes := range part.glyphBoxes {
			whole.glyphBoxes[side] = append(whole.glyphBoxes[side], boxes...)
		}
	}
	return merged
}
