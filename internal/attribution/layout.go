package attribution

import (
	"slices"
	"strings"
)

// layoutSource is an edit that can move other elements. effect is nil for a content edit.
type layoutSource struct {
	anchor *node
	effect *effect
}

// layoutModel traces a moved or resized element to the edit that pushed it.
type layoutModel struct {
	// sources is in document order.
	sources []layoutSource
	// isInherited marks the nodes with an edit whose effect on descendants is not recorded.
	isInherited map[*node]bool
}

func newLayoutModel(effects []effect, contentEdits []contentEdit) layoutModel {
	model := layoutModel{isInherited: map[*node]bool{}}
	for i := range effects {
		if current := &effects[i]; affectsLayout(current.property) {
			model.sources = append(model.sources, layoutSource{current.target, current})
			model.isInherited[current.target] = model.isInherited[current.target] || !current.isComputed
		}
	}
	for _, edit := range contentEdits {
		if edit.kind != contentText || edit.isResized() {
			model.sources = append(model.sources, layoutSource{anchor: edit.anchor})
		}
	}
	slices.SortStableFunc(model.sources, func(a, b layoutSource) int { return a.anchor.index - b.anchor.index })
	return model
}

// countSourcesBefore returns the number of sources whose anchor precedes index.
func (m layoutModel) countSourcesBefore(index int) int {
	count, _ := slices.BinarySearchFunc(m.sources, index, func(source layoutSource, index int) int { return source.anchor.index - index })
	return count
}

func (m layoutModel) listSourcesIn(root *node) []layoutSource {
	return m.sources[m.countSourcesBefore(root.index):m.countSourcesBefore(root.endIndex)]
}

// findSource returns the source that is nearest to current in the tree, preferring one that precedes it.
func (m layoutModel) findSource(current *node) (_ layoutSource, found bool) {
	for ancestor := current; ancestor != nil; ancestor = ancestor.parent {
		if sources := m.listSourcesIn(ancestor); len(sources) > 0 {
			precedingCount := m.countSourcesBefore(current.index+1) - m.countSourcesBefore(ancestor.index)
			return sources[max(precedingCount-1, 0)], true
		}
	}
	return layoutSource{}, false
}

// isUnexplained reports whether a matched node moved in its container, or was resized, although that has no
// source and kept its size.
func (m layoutModel) isUnexplained(current *node) bool {
	container := findContainer(current)
	if container == nil || current.Clipped || current.partner.Clipped || !current.IsVisible() || !current.partner.IsVisible() {
		return false
	}
	box, frame := current.getArea(), container.getArea()
	shift := box.after.Min.Sub(frame.after.Min).Sub(box.before.Min.Sub(frame.before.Min))
	if !box.isResized() && !exceedsRounding(shift) || frame.isResized() || container.Clipped || len(m.listSourcesIn(container)) > 0 {
		return false
	}
	for ancestor := container; ancestor != nil; ancestor = ancestor.parent {
		if m.isInherited[ancestor] {
			return false
		}
	}
	return true
}

// findContainer returns the nearest ancestor whose content alone decides the layout of current, or nil for the root.
func findContainer(current *node) *node {
	isOutOfFlow := slices.Contains([]string{"absolute", "fixed"}, current.getStyle("position"))
	container := current.parent
	for container != nil && container.parent != nil {
		display := container.getStyle("display")
		// A table's columns depend on all of its rows.
		sharesLayout := display == "inline" || strings.HasPrefix(display, "table-") || !container.IsVisible()
		if !sharesLayout && (!isOutOfFlow || container.getStyle("position") != "static") {
			break
		}
		container = container.parent
	}
	return container
}
