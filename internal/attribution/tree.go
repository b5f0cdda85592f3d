// Package attribution compares two DOM snapshots, and names the element and the CSS rule behind each change of pixels.
//
// NewDiff matches the elements and finds the edits. Diff.ExplainResult assigns a result's regions to them.
package attribution

import (
	"image"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"redline/capture/dom"
)

// node is an element of one snapshot.
type node struct {
	*dom.Element
	snapshot *dom.Snapshot
	// index is the position in document order, and the subtree ends before endIndex.
	index, endIndex int
	parent          *node
	children        []*node
	// runs is the element's own text, and textHash covers that of its subtree.
	runs     []dom.TextRun
	textHash uint64
	// partner is the same element in the other snapshot, or nil.
	partner *node
	// cascade is filled by the first getCascade.
	cascade cascade
}

// buildTree returns the nodes of snapshot in document order.
func buildTree(snapshot *dom.Snapshot) []*node {
	nodes := make([]*node, len(snapshot.Elements))
	for i := range nodes {
		current := &node{Element: &snapshot.Elements[i], snapshot: snapshot, index: i, endIndex: i + 1}
		if current.Parent >= 0 {
			current.parent = nodes[current.Parent]
			current.parent.children = append(current.parent.children, current)
		}
		nodes[i] = current
	}
	for _, run := range snapshot.Texts {
		if run.Element >= 0 {
			nodes[run.Element].runs = append(nodes[run.Element].runs, run)
		}
	}
	for _, current := range slices.Backward(nodes) {
		if len(current.runs) > 0 {
			current.textHash += xxhash.Sum64String(current.getText())
		}
		if parent := current.parent; parent != nil {
			parent.textHash += current.textHash
			parent.endIndex = max(parent.endIndex, current.endIndex)
		}
	}
	return nodes
}

func (n *node) getText() string {
	if len(n.runs) == 0 {
		return ""
	}
	return strings.ReplaceAll(dom.JoinRuns(n.runs).Text, "\n", " ")
}

// getTextBounds returns the bounds of the element's own text.
func (n *node) getTextBounds() (bounds image.Rectangle) {
	for _, run := range n.runs {
		bounds = bounds.Union(run.Box.Rect())
	}
	return bounds
}

// getStyle returns a computed value, or "" if the snapshot does not record property.
func (n *node) getStyle(property string) string {
	index := slices.Index(n.snapshot.Properties, property)
	if index < 0 {
		return ""
	}
	return n.snapshot.Styles[n.Style][index]
}

// hasChangedStyle reports whether the node's partner has another computed value of property.
func (n *node) hasChangedStyle(property string) bool {
	return n != nil && n.partner != nil && n.getStyle(property) != n.partner.getStyle(property)
}

// isHidden reports whether the element's own style hides it.
func (n *node) isHidden() bool {
	return n.getStyle("display") == "none" || n.getStyle("opacity") == "0" || n.getStyle("visibility") == "hidden"
}

func (n *node) formatLabel() string { return n.snapshot.FormatLabel(n.index) }

// area is one thing's rectangle in the baseline and in the capture. Either may be empty.
type area struct{ before, after image.Rectangle }

// getArea returns the boxes of a node of the capture and of its partner.
func (n *node) getArea() area { return area{n.partner.Box.Rect(), n.Box.Rect()} }

func (n *node) getTextArea() area { return area{n.partner.getTextBounds(), n.getTextBounds()} }

// expand adds margin to each side of the rectangles that are not empty.
func (a area) expand(margin int) area {
	expandRect := func(rect image.Rectangle) image.Rectangle {
		if rect.Empty() {
			return rect
		}
		return rect.Inset(-margin)
	}
	return area{expandRect(a.before), expandRect(a.after)}
}

// measureOverlap returns the intersection over union, in the image where that is larger.
func (a area) measureOverlap(other area) float64 {
	measure := func(first, second image.Rectangle) float64 {
		shared := countPixels(first.Intersect(second))
		return float64(shared) / float64(max(countPixels(first)+countPixels(second)-shared, 1))
	}
	return max(measure(a.before, other.before), measure(a.after, other.after))
}

func (a area) overlaps(other area) bool {
	return a.before.Overlaps(other.before) || a.after.Overlaps(other.after)
}

// isResized ignores a difference of one pixel, which rounding gives a box that only moved.
func (a area) isResized() bool { return exceedsRounding(a.after.Size().Sub(a.before.Size())) }

func exceedsRounding(difference image.Point) bool { return !difference.In(image.Rect(-1, -1, 2, 2)) }

func countPixels(rect image.Rectangle) int { return rect.Dx() * rect.Dy() }
