package compare

import (
	"image"
	"slices"

	"redline/compare/stretch"
)

// explainStretch returns the change of spacing or position that reproduces the box of current, or else current.
func (d difference) explainStretch(current change) change {
	for _, axis := range [...]stretch.Axis{stretch.Horizontal, stretch.Vertical} {
		found, isStretch := stretch.FindStretch(d.before, d.after, current.box, axis)
		offset := image.Point(axis).Mul(found.Offset)
		growth := image.Point(axis).Mul(found.Growth)
		switch {
		case !isStretch:
		case found.Growth == 0:
			return change{box: current.box, kind: KindDisplaced, offset: offset}
		default:
			measurement := Measurement{Type: MeasurementSpacing, Offset: Offset{growth.X, growth.Y}}
			return change{box: current.box, kind: KindChanged, offset: offset, measurement: measurement}
		}
	}
	return current
}

// pairEdges turns two changes of spacing into displacements if they are the opposite edges of one element
// that moved: it grew at one edge by as much as it shrank at the other.
func pairEdges(changes []change) {
	isEdge := func(c change) bool { return c.measurement.Type == MeasurementSpacing && c.offset != image.Point{} }
	for i, first := range changes {
		if !isEdge(first) {
			continue
		}
		index := slices.IndexFunc(changes, func(second change) bool {
			isInLine := first.box.Min.Y == second.box.Min.Y && first.box.Max.Y == second.box.Max.Y && first.offset.Y == 0 ||
				first.box.Min.X == second.box.Min.X && first.box.Max.X == second.box.Max.X && first.offset.X == 0
			return isEdge(second) && isInLine && second.offset == first.offset && second.measurement != first.measurement
		})
		if index >= 0 {
			changes[i] = change{box: first.box, kind: KindDisplaced, offset: first.offset}
			changes[index] = change{box: changes[index].box, kind: KindDisplaced, offset: first.offset}
		}
	}
}

// pairTranslations turns a change that disappeared and one that appeared into displacements, if they
// have the same pixels. That is content which moved farther than its own size.
func (d difference) pairTranslations(changes []change) {
	removedByPixels := map[Signature][]int{}
	for i, current := range changes {
		if current.kind == KindRemoved {
			pixels := computeSignature(KindChanged, Measurement{}, current.box, d.before)
			removedByPixels[pixels] = append(removedByPixels[pixels], i)
		}
	}
	for i, current := range changes {
		if current.kind != KindAdded || len(removedByPixels) == 0 {
			continue
		}
		pixels := computeSignature(KindChanged, Measurement{}, current.box, d.after)
		if sources := removedByPixels[pixels]; len(sources) > 0 {
			source := &changes[sources[0]]
			removedByPixels[pixels] = sources[1:]
			offset := current.box.Min.Sub(source.box.Min)
			*source = change{box: source.box, kind: KindDisplaced, offset: offset}
			changes[i] = change{box: current.box, kind: KindDisplaced, offset: offset}
		}
	}
}
