package align

import "image"

const (
	// A box that keeps less than 1/minSurvivingShare of its rows has kept only its margin.
	minSurvivingShare = 4
	// maxMarginRows separates the margin that is drawn around masked content from a line of text.
	maxMarginRows = 10
)

// FollowBox returns the box that a box of the baseline occupies in the capture, or an empty rectangle
// if its content was removed. The result includes rows that were inserted inside the box, and no
// content from outside it: where its columns moved by different offsets, it is the largest
// rectangle that they have in common.
func (l Layout) FollowBox(box image.Rectangle) image.Rectangle {
	var parts []image.Rectangle
	for _, column := range l {
		if part := column.followBox(box); !part.Empty() {
			parts = append(parts, part)
		}
	}
	var largest image.Rectangle
	for first, common := range parts {
		for i, part := range parts[first:] {
			if i > 0 && part.Min.X != common.Max.X {
				break
			}
			common.Max.X = part.Max.X
			common.Min.Y = max(common.Min.Y, part.Min.Y)
			common.Max.Y = min(common.Max.Y, part.Max.Y)
			if common.Dx()*common.Dy() > largest.Dx()*largest.Dy() {
				largest = common
			}
		}
	}
	return largest
}

// EncloseBox returns the bounding box of everything that a box of the baseline covers in the capture.
func (l Layout) EncloseBox(box image.Rectangle) image.Rectangle {
	var bounds image.Rectangle
	for _, piece := range l.mapBox(box) {
		bounds = bounds.Union(piece)
	}
	return bounds
}

// followBox is Follow within one column.
func (c Column) followBox(box image.Rectangle) image.Rectangle {
	pieces := Layout{c}.mapBox(box)
	// Rows that were inserted between the content and its margin are not part of the content.
	isSeparatedMargin := func(edge, neighbor image.Rectangle) bool {
		separated := edge.Max.Y < neighbor.Min.Y || neighbor.Max.Y < edge.Min.Y
		return separated && edge.Dy() <= maxMarginRows && edge.Dy() < neighbor.Dy()
	}
	if len(pieces) > 1 && isSeparatedMargin(pieces[0], pieces[1]) {
		pieces = pieces[1:]
	}
	if last := len(pieces) - 1; last > 0 && isSeparatedMargin(pieces[last], pieces[last-1]) {
		pieces = pieces[:last]
	}
	var part image.Rectangle
	rowCount := 0
	for _, piece := range pieces {
		if rowCount == 0 {
			part = piece
		}
		part.Min.X = max(part.Min.X, piece.Min.X)
		part.Max.X = min(part.Max.X, piece.Max.X)
		part.Max.Y = piece.Max.Y
		rowCount += piece.Dy()
	}
	if rowCount*minSurvivingShare < box.Dy() {
		return image.Rectangle{}
	}
	return part
}

// mapBox returns the areas of the capture that a box of the baseline maps to.
func (l Layout) mapBox(box image.Rectangle) []image.Rectangle {
	var pieces []image.Rectangle
	for area, offset := range l.Areas() {
		if piece := box.Add(offset).Intersect(area); !piece.Empty() {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}
