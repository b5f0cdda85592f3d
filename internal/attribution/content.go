package attribution

import (
	"image"
	"slices"
	"strings"

	"redline/capture/dom"
	"redline/compare/raster"
	"redline/internal/record"
	"redline/internal/redact"
)

// mediaTolerance separates another picture from the same one, decoded or composited again, in levels.
const mediaTolerance = 16

// contentKind is what differs in a contentEdit.
type contentKind int

const (
	// contentText is an element's own text.
	contentText contentKind = iota
	// contentElement is an element that only one image shows, or whose Digest differs.
	contentElement
	// contentPixels is a picture that may have changed, since its pixels differ.
	contentPixels
	// contentGeometry is an element that moved or was resized for no recorded reason.
	contentGeometry
)

// contentEdit is a difference that no style accounts for.
type contentEdit struct {
	kind contentKind
	area
	// subject is a node of the capture or, if it was removed, of the baseline.
	subject *node
	// anchor is the matched node of the capture at which the edit affects layout, or nil if it does not.
	anchor *node
}

// findContentEdits returns the differences in text and structure.
func findContentEdits(before, after []*node) (edits []contentEdit) {
	for _, current := range before {
		if isUnmatchedRoot(current) {
			edit := contentEdit{kind: contentElement, area: area{before: measureSubtree(current)}, subject: current}
			edit.anchor = current.parent.partner
			edits = append(edits, edit)
		}
	}
	for _, current := range after {
		switch {
		case isUnmatchedRoot(current):
			edits = append(edits, contentEdit{contentElement, area{after: measureSubtree(current)}, current, current.parent})
		case current.partner == nil:
		case current.isHidden() != current.partner.isHidden() && !isToggledByRule(current):
			edits = append(edits, contentEdit{contentElement, area{measureSubtree(current.partner), measureSubtree(current)}, current, current})
		case measureSubtree(current).Empty() || measureSubtree(current.partner).Empty():
		case current.Digest != current.partner.Digest:
			edits = append(edits, contentEdit{contentElement, current.getArea(), current, current})
		case hasChangedText(current):
			edits = append(edits, contentEdit{contentText, current.getTextArea(), current, current})
		}
	}
	return edits
}

// isUnmatchedRoot reports whether current is the root of a visible subtree that the other snapshot lacks,
// although that shows the parent.
func isUnmatchedRoot(current *node) bool {
	parent := current.parent
	return current.partner == nil && parent != nil && parent.partner != nil &&
		!measureSubtree(current).Empty() && !measureSubtree(parent.partner).Empty()
}

// measureSubtree returns the element's box or, if it has none, the bounds of its content.
func measureSubtree(current *node) image.Rectangle {
	if current.IsVisible() {
		return current.Box.Rect()
	}
	bounds := current.getTextBounds()
	for _, child := range current.children {
		bounds = bounds.Union(measureSubtree(child))
	}
	return bounds
}

// isToggledByRule reports whether an edit to a style sheet showed or hid the element. A class or an attribute
// that does so is a change of state, which unrelated elements share.
func isToggledByRule(current *node) bool {
	if current.getStyle("visibility") == "hidden" && current.parent.hasChangedStyle("visibility") {
		return true
	}
	return slices.ContainsFunc([]string{"display", "opacity", "visibility"}, func(property string) bool {
		edit, found := current.findDeclarationEdit(slot{property: property})
		return found && edit.isSheetEdit
	})
}

// hasChangedText allows for an edge that cuts the text off elsewhere.
func hasChangedText(current *node) bool {
	isClipped := func(side *node) bool {
		return side.Clipped || slices.ContainsFunc(side.runs, func(run dom.TextRun) bool { return run.Clipped })
	}
	before, after := strings.ReplaceAll(current.partner.getText(), " ", ""), strings.ReplaceAll(current.getText(), " ", "")
	if isClipped(current) || isClipped(current.partner) {
		return !strings.Contains(before, after) && !strings.Contains(after, before)
	}
	return before != after
}

// isMedia reports whether a matched node shows pixels that its snapshot does not describe.
func isMedia(current *node) bool {
	hasOnlyBackground := len(current.children)+len(current.runs) == 0 && strings.Contains(current.getStyle("background-image"), "url(")
	return current.IsVisible() && current.partner.IsVisible() &&
		(hasOnlyBackground || slices.Contains([]string{"img", "canvas", "video", "iframe", "object", "embed"}, current.Tag()))
}

// ImagePair is the decoded baseline and capture.
type ImagePair struct{ Baseline, Capture *raster.Image }

// hasEqualPixels compares the pixels of a box that has the same size in both images, except for its outermost ones.
func (p ImagePair) hasEqualPixels(box area) bool {
	if box.isResized() || !box.before.In(p.Baseline.Bounds()) || !box.after.In(p.Capture.Bounds()) {
		return false
	}
	width, height := min(box.before.Dx(), box.after.Dx())-2, min(box.before.Dy(), box.after.Dy())-2
	if width <= 0 {
		return true
	}
	before, after := make([]raster.Pixel, width), make([]raster.Pixel, width)
	for y := 1; y <= height; y++ {
		p.Baseline.ReadRow(before, box.before.Min.X+1, box.before.Min.Y+y)
		p.Capture.ReadRow(after, box.after.Min.X+1, box.after.Min.Y+y)
		if !slices.EqualFunc(before, after, func(a, b raster.Pixel) bool { return a.Distance(b) <= mediaTolerance }) {
			return false
		}
	}
	return true
}

// removeMasked returns the edits that no ignore region of result covers.
func removeMasked(edits []contentEdit, result record.Result) []contentEdit {
	inBaseline, inCapture := redact.FindInBaseline(result).Rects, redact.FindInCapture(result).Rects
	isCovered := func(rect image.Rectangle, masks []image.Rectangle) bool {
		return !rect.Empty() && slices.ContainsFunc(masks, func(mask image.Rectangle) bool { return rect.In(mask.Inset(-inkMargin)) })
	}
	return slices.DeleteFunc(slices.Clone(edits), func(edit contentEdit) bool {
		return isCovered(edit.before, inBaseline) || isCovered(edit.after, inCapture)
	})
}
