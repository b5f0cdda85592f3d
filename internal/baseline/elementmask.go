package baseline

import (
	"errors"
	"image"

	"redline/compare"
	"redline/internal/attribution"
	"redline/internal/project"
	"redline/internal/record"
	"redline/store"
)

// elementMaskMargin covers the anti-aliasing around an element or its glyphs, in pixels.
const elementMaskMargin = 1

// MaskElement is the element that a mask follows.
type MaskElement struct {
	// Selector identifies it in the baseline's DOM snapshot.
	Selector string `json:"selector"`
	// IsTextOnly is set if its styles and its size still count.
	IsTextOnly bool `json:"text_only,omitempty"`
}

func (e MaskElement) String() string {
	if e.IsTextOnly {
		return "the text of " + e.Selector
	}
	return e.Selector
}

// FollowsElement reports whether the mask belongs to an element, and not to a fixed box.
func (m Mask) FollowsElement() bool { return m.Element.Selector != "" }

// SelectRect returns what the mask covers of one side of its element. It is empty if that side shows none of it.
func (e MaskElement) SelectRect(side attribution.ElementSide) image.Rectangle {
	rect := side.Box
	if e.IsTextOnly {
		rect = side.TextBox
	}
	if rect.Empty() {
		return rect
	}
	rect = rect.Inset(-elementMaskMargin)
	rect.Min = image.Pt(max(rect.Min.X, 0), max(rect.Min.Y, 0))
	return rect
}

// NewElementMask returns the mask of an element of the baseline, or of only its text.
func NewElementMask(side attribution.ElementSide, isTextOnly bool) (Mask, error) {
	element := MaskElement{Selector: side.Selector, IsTextOnly: isTextOnly}
	rect := element.SelectRect(side)
	switch {
	case side.Box.Empty():
		return Mask{}, errors.New("an ignore region must cover part of the baseline, and this element is only in the capture")
	case side.Selector == "":
		return Mask{}, errors.New("this element has no selector that can be stored; draw the ignore region instead")
	case rect.Empty():
		return Mask{}, errors.New("this element has no text")
	}
	mask := NewOwnMask(compare.MaskFromRect(rect))
	mask.Element = element
	return mask, nil
}

// LoadElementDiff matches the elements of two stored images, or returns nil unless both have a DOM snapshot.
func LoadElementDiff(projectStore *store.Store, from, to record.Image) *attribution.Diff {
	before, hasBefore := project.LoadDOMSnapshot(projectStore, from.Hash)
	after, hasAfter := project.LoadDOMSnapshot(projectStore, to.Hash)
	if !hasBefore || !hasAfter {
		return nil
	}
	return attribution.NewDiff(before, after)
}

// followOwnMask returns the mask that covers the same element or content in a result's capture. It reports
// false if the capture no longer has that.
func (s *Set) followOwnMask(mask Mask, result record.Result) (_ Mask, hasContent bool) {
	if element, found := s.findMaskedElement(mask, result); found {
		followed, err := NewElementMask(element.After, mask.Element.IsTextOnly)
		followed.Name = mask.Name
		return followed, err == nil
	}
	mask.Box, hasContent = followMask(mask.Box, result)
	return mask, hasContent
}

func (s *Set) findMaskedElement(mask Mask, result record.Result) (_ attribution.Element, found bool) {
	if !mask.FollowsElement() {
		return attribution.Element{}, false
	}
	before, hasBefore := LoadDOMSnapshot(s.Snapshot, result)
	after, hasAfter := project.LoadDOMSnapshot(s.Snapshot.Store, result.Capture.Hash)
	if !hasBefore || !hasAfter {
		return attribution.Element{}, false
	}
	return attribution.NewDiff(before, after).FindBySelector(mask.Element.Selector)
}
