package compare

import (
	"image"
	"slices"

	"redline/compare/border"
	"redline/compare/corner"
	"redline/compare/detect"
	"redline/compare/raster"
	"redline/compare/shadow"
	"redline/internal/parallel"
)

// maxShapeNoise separates the rendering noise beside a shape from the part of an edit that is too small
// to be detected once the shape's pixels are taken out of it, in levels.
const maxShapeNoise = 6

// shapeModel is a fitted shadow, border or corner. It accounts for single pixels, so the marks of a box can
// be divided between several of them and a residual.
type shapeModel interface {
	Bounds() image.Rectangle
	Reproduces(position image.Point) bool
}

// shape is a model and its measurement.
type shape struct {
	shapeModel
	measurement Measurement
	// anchor decides between two shapes that both reproduce a pixel: the nearer has it.
	anchor image.Rectangle
}

// shapeFinder returns the shapes of one kind among the marks of changes.
type shapeFinder func(changes []change) []shape

// boxSearch returns the models among the marks in box.
type boxSearch[T shapeModel] func(before, after *raster.Image, marks *detect.Marks, box image.Rectangle) []T

// searchBoxes calls find for the box of each change that can hold a shape, and joins the results.
func searchBoxes[T shapeModel](d difference, changes []change, find boxSearch[T]) []T {
	found := make([][]T, len(changes))
	parallel.For(len(changes), func(i int) {
		if changes[i].kind != KindDisplaced {
			found[i] = find(d.before, d.after, d.marks, changes[i].box)
		}
	})
	return slices.Concat(found...)
}

func (e *explainer) findShadows(changes []change) []shape {
	var shapes []shape
	for _, found := range searchBoxes(e.difference, slices.DeleteFunc(slices.Clone(changes), change.isRecoloredFill), shadow.FindShadows) {
		measured := ShadowChange{Peak: found.Peak, Extent: found.Extent, Appeared: found.IsFlatBefore, Vanished: found.IsFlatAfter}
		shapes = append(shapes, shape{found, Measurement{Type: MeasurementShadow, Shadow: measured}, found.Bounds()})
	}
	return shapes
}

func (e *explainer) findBorders(changes []change) []shape {
	var shapes []shape
	for _, found := range searchBoxes(e.difference, slices.DeleteFunc(slices.Clone(changes), change.isRecoloredFill), border.FindBorders) {
		shapes = append(shapes, shape{found, e.comparison.measureBorder(found.Before, found.After), found.Bounds()})
	}
	return shapes
}

func (c *Comparison) measureBorder(before, after border.Stroke) Measurement {
	newStroke := func(stroke border.Stroke) Stroke {
		if stroke.Width == 0 {
			return Stroke{}
		}
		return Stroke{stroke.Width, newColor(stroke.Color, c.gamut)}
	}
	return Measurement{Type: MeasurementBorder, Border: BorderChange{newStroke(before), newStroke(after)}}
}

func (e *explainer) findCorners(changes []change) []shape {
	// A lone change of the size of a glyph cannot hold both ends of a side.
	if len(changes) == 1 && max(changes[0].box.Dx(), changes[0].box.Dy()) < corner.MinSideLength {
		return nil
	}
	var shapes []shape
	for _, found := range corner.SelectPaired(searchBoxes(e.difference, changes, corner.FindCorners)) {
		before, after := found.Radii()
		shapes = append(shapes, shape{found, Measurement{Type: MeasurementCorner, Corner: RadiusChange{before, after}}, getPixelBox(found.Vertex())})
	}
	return shapes
}

// extractShapes applies shapes to the baseline. It returns a change for each, and the rest: the changes that
// no shape reaches, and new ones for the marks that the shapes do not reproduce.
func (e *explainer) extractShapes(changes []change, shapes []shape) (shapeChanges, rest []change) {
	if len(shapes) == 0 {
		return nil, changes
	}
	assignment := markAssignment{e.difference, shapes, make([]image.Rectangle, len(shapes))}
	var areas, restAreas []image.Rectangle
	for _, current := range changes {
		if assignment.reproducesAny(current.box) {
			areas = append(areas, current.box)
		} else {
			rest = append(rest, current)
			restAreas = append(restAreas, current.box)
		}
	}
	residual := assignment.applyShapes(areas)
	residualBoxes := clusterMarks(residual.marks)
	residual.marks.AddMarks(e.marks.ClipToAreas(restAreas))
	e.difference = residual
	for i, box := range assignment.boxes {
		if !box.Empty() {
			shapeChanges = append(shapeChanges, change{box: box, kind: KindChanged, measurement: shapes[i].measurement})
		}
	}
	return shapeChanges, append(rest, e.classifyChanges(residualBoxes, e.settings.Shift)...)
}

// markAssignment divides marks between shapes.
type markAssignment struct {
	difference
	shapes []shape
	// boxes is the bounding box of the marks of each shape.
	boxes []image.Rectangle
}

// reproducesAny reports whether a shape reproduces a mark in area.
func (a markAssignment) reproducesAny(area image.Rectangle) bool {
	for i := range a.shapes {
		current := &a.shapes[i]
		if overlap := current.Bounds().Intersect(area); !overlap.Empty() {
			for position := range a.marks.Points(overlap) {
				if current.Reproduces(position) {
					return true
				}
			}
		}
	}
	return false
}

// applyShapes returns what is left of the difference in areas once the shapes are applied to the baseline.
// It omits the rendering noise that detection marked together with a shape.
func (a markAssignment) applyShapes(areas []image.Rectangle) difference {
	reproduced := a.assignReproducedMarks(a.marks.ClipToAreas(areas))
	predicted := copyMarkedPixels(a.before, a.after, reproduced)
	unreproduced := a.marks.ClipToAreas(areas).FilterPixels(func(x, y int) bool { return !reproduced.HasPixel(x, y) })
	if unreproduced.IsEmpty() {
		return difference{predicted, a.after, unreproduced}
	}
	// Strict thresholds keep what is left of many shapes from raising the noise estimate above a faint edit.
	strict := detect.Context{Displaced: true}
	detected := detect.MarkAboveNoise(predicted, a.after, detect.MarkDifferences(predicted, a.after, 0), strict)
	isResidual := func(x, y int) bool {
		return detected.HasPixel(x, y) || predicted.Pixel(x, y).Distance(a.after.Pixel(x, y)) > maxShapeNoise
	}
	// RestoreComparison draws only the marks inside regions, so the noise needs a box too.
	a.assignNoise(unreproduced.FilterPixels(func(x, y int) bool { return !isResidual(x, y) }))
	return difference{predicted, a.after, unreproduced.FilterPixels(isResidual)}
}

// assignReproducedMarks adds each of marks to the box of the nearest shape that reproduces it, and returns those.
func (a markAssignment) assignReproducedMarks(marks *detect.Marks) *detect.Marks {
	assigned := detect.NewMarks(a.after.Size())
	for i := range a.shapes {
		current := &a.shapes[i]
		bounds := current.Bounds()
		var rivals []*shape
		for j := range a.shapes {
			if j != i && a.shapes[j].Bounds().Overlaps(bounds) {
				rivals = append(rivals, &a.shapes[j])
			}
		}
		for position := range marks.Points(bounds) {
			isNearerRival := func(rival *shape) bool {
				return measureDistance(rival.anchor, position) < measureDistance(current.anchor, position) && rival.Reproduces(position)
			}
			if current.Reproduces(position) && !assigned.HasPixel(position.X, position.Y) && !slices.ContainsFunc(rivals, isNearerRival) {
				a.boxes[i] = a.boxes[i].Union(getPixelBox(position))
				assigned.MarkPixel(position)
			}
		}
	}
	return assigned
}

// assignNoise adds the marks of each cell of noise to the box of the nearest shape.
func (a markAssignment) assignNoise(noise *detect.Marks) {
	cells, _ := noise.ComputeCellBounds()
	for _, cell := range cells {
		nearest := 0
		for i := range a.shapes {
			if measureDistance(a.shapes[i].anchor, cell.Min) < measureDistance(a.shapes[nearest].anchor, cell.Min) {
				nearest = i
			}
		}
		a.boxes[nearest] = a.boxes[nearest].Union(cell)
	}
}

// measureDistance returns the Chebyshev distance from box to position.
func measureDistance(box image.Rectangle, position image.Point) int {
	return max(box.Min.X-position.X, position.X+1-box.Max.X, box.Min.Y-position.Y, position.Y+1-box.Max.Y, 0)
}

func getPixelBox(position image.Point) image.Rectangle {
	return image.Rectangle{position, position.Add(image.Pt(1, 1))}
}

// copyMarkedPixels returns base with the pixels of source at marks.
func copyMarkedPixels(base, source *raster.Image, marks *detect.Marks) *raster.Image {
	builder := raster.NewBuilder(base.Width, base.Height)
	row := make([]*raster.Span, base.StripCount())
	for y := range base.Height {
		copy(row, base.Row(y))
		for start, bitset := range marks.Spans(image.Rect(0, y, base.Width, y+1)) {
			strip := start.X / raster.SpanWidth
			span, sourceSpan := *row[strip], source.Row(y)[strip]
			for x := range span {
				if bitset>>x&1 != 0 {
					span[x] = sourceSpan[x]
				}
			}
			row[strip] = sourceSpan
			if span != *sourceSpan {
				row[strip] = builder.InternSpan(strip, &span)
			}
		}
		builder.AddSpans(row)
	}
	return builder.Image()
}
