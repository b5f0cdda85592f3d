package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"redline/compare"
	"redline/compare/decode"
	"redline/internal/config"
	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/store"
)

const sealFormat = 1

// Seal is the committed record of a baseline. One with no hashes holds only masks or rejections.
type Seal struct {
	Format int              `json:"format"`
	Hash   record.Hash      `json:"sha256,omitempty"`
	Pixels decode.PixelHash `json:"pixels,omitempty"`
	// Kind is that of the capture that became the baseline, or "" if that is unknown.
	Kind record.CaptureKind `json:"captured_from,omitempty"`
	// Approval is nil until a person has reviewed the baseline.
	Approval *record.Approval `json:"approved,omitempty"`
	// Sources holds the digests of the sources that the approval is valid for, under pin: head.
	Sources []string       `json:"sources,omitempty"`
	Masks   []compare.Mask `json:"masks,omitempty"`
	// MaskNames holds the optional names of Masks.
	MaskNames map[compare.Mask]string `json:"mask_names,omitempty"`
	// MaskElements holds the elements that some of Masks follow.
	MaskElements map[compare.Mask]MaskElement `json:"mask_elements,omitempty"`
	// IgnoredChanges are exact changes that do not count, unlike any other change in their boxes.
	IgnoredChanges []IgnoredChange `json:"ignored_changes,omitempty"`
	// SharedMasks lists the masks of redline.yaml whose content is elsewhere in this baseline, or gone.
	SharedMasks []MaskOverride `json:"shared_masks,omitempty"`
	// MasksHash detects a mask that was edited by hand. It covers Pixels too, because git would
	// otherwise merge one branch's new mask with another's new image, where it hides something else.
	MasksHash  record.Hash        `json:"masks_sha256,omitempty"`
	Rejections []record.Rejection `json:"rejected,omitempty"`
}

// MaskOverride replaces a shared mask's box for one baseline.
type MaskOverride struct {
	Declared compare.Mask `json:"declared"`
	// Box is nil if the masked content was removed.
	Box *compare.Mask `json:"box"`
}

// SealPath returns the path of a shot's seal, relative to the project.
func SealPath(name shot.Name) string { return store.SealsDir + "/" + string(name) + ".json" }

// ParseSeal parses a seal file. Nil text gives the empty seal.
func ParseSeal(text []byte) (Seal, error) {
	if text == nil {
		return Seal{}, nil
	}
	var seal Seal
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &seal)
	switch {
	case seal.Format > sealFormat:
		return Seal{}, store.ErrNewerFormat
	case err != nil:
		return Seal{}, fmt.Errorf("it is damaged: %w", err)
	case seal.Format < 1:
		return Seal{}, errors.New(`it is damaged: it has no "format"`)
	}
	return seal, nil
}

// PeekSeal returns a shot's seal without validating it, or the empty seal if it cannot be read.
func PeekSeal(projectStore *store.Store, name shot.Name) Seal {
	text, _ := projectStore.ReadText(SealPath(name))
	seal, _ := ParseSeal(text)
	return seal
}

// Text returns the content of the seal's file, or nil for an empty seal.
func (s Seal) Text() []byte {
	if s.Hash == "" && !s.hasMasks() && len(s.Rejections) == 0 {
		return nil
	}
	s.Format = sealFormat
	s.MasksHash = s.computeMasksHash()
	return record.EncodeIndented(s)
}

func (s Seal) hasMasks() bool { return len(s.Masks)+len(s.SharedMasks)+len(s.IgnoredChanges) > 0 }

// computeMasksHash omits the names, which affect no verdict.
func (s Seal) computeMasksHash() record.Hash {
	if !s.hasMasks() {
		return ""
	}
	text := fmt.Append(nil, s.Masks, s.Pixels)
	for _, override := range s.SharedMasks {
		text = fmt.Append(text, override.Declared, override.Box)
	}
	for _, change := range s.IgnoredChanges {
		text = fmt.Append(text, change.Box, change.States)
	}
	for _, box := range s.Masks {
		if element, found := s.MaskElements[box]; found {
			text = fmt.Append(text, box, element.Selector, element.IsTextOnly)
		}
	}
	return record.HashBytes(text)
}

// HasIntactMasks reports whether the masks are those that a decision wrote.
func (s Seal) HasIntactMasks() bool { return s.MasksHash == s.computeMasksHash() }

// ResolveSharedMask returns the box of a shared mask in this baseline, or false if it no longer applies.
func (s Seal) ResolveSharedMask(declared compare.Mask) (compare.Mask, bool) {
	index := slices.IndexFunc(s.SharedMasks, func(override MaskOverride) bool { return override.Declared == declared })
	if index < 0 {
		return declared, true
	}
	if box := s.SharedMasks[index].Box; box != nil {
		return *box, true
	}
	return compare.Mask{}, false
}

// ResolveMasks returns the seal's own masks, followed by the shared ones as they apply to this baseline.
func (s Seal) ResolveMasks(shared []compare.Mask) []compare.Mask {
	masks := slices.Clone(s.Masks)
	for _, declared := range shared {
		if mask, applies := s.ResolveSharedMask(declared); applies {
			masks = append(masks, mask)
		}
	}
	return masks
}

// FindRejection returns the rejection of a capture's pixels, or nil. Empty pixels stand for the shot's removal.
func (s Seal) FindRejection(pixels decode.PixelHash) *record.Rejection {
	index := slices.IndexFunc(s.Rejections, func(rejection record.Rejection) bool { return rejection.Pixels == pixels })
	if index < 0 {
		return nil
	}
	return &s.Rejections[index]
}

// FindCaptureRejection returns the rejection of a capture, or of the shot's removal if capture is zero.
func (s Seal) FindCaptureRejection(images *project.Images, capture record.Image) (*record.Rejection, error) {
	if len(s.Rejections) == 0 || capture.Path == "" {
		return s.FindRejection(""), nil
	}
	pixels, err := images.HashPixels(capture)
	if err != nil {
		return nil, err
	}
	return s.FindRejection(pixels), nil
}

// WithoutRejection returns the seal without the rejection of pixels.
func (s Seal) WithoutRejection(pixels decode.PixelHash) Seal {
	s.Rejections = slices.DeleteFunc(slices.Clone(s.Rejections), func(rejection record.Rejection) bool {
		return rejection.Pixels == pixels
	})
	return s
}

// WithoutImage returns the part of the seal that refers to no baseline: its kind, masks and rejections.
func (s Seal) WithoutImage() Seal {
	return Seal{Kind: s.Kind, SharedMasks: s.SharedMasks, Rejections: s.Rejections}.WithOwnMasks(s.OwnMasks())
}

// OwnMasks returns the seal's masks, followed by its ignored changes.
func (s Seal) OwnMasks() []Mask {
	masks := []Mask{}
	for _, box := range s.Masks {
		masks = append(masks, Mask{SharedMask: config.SharedMask{Box: box, Name: s.MaskNames[box]}, Element: s.MaskElements[box]})
	}
	for _, change := range s.IgnoredChanges {
		masks = append(masks, Mask{SharedMask: config.SharedMask{Box: change.Box, Name: change.Name}, States: change.States})
	}
	return masks
}

// WithOwnMasks returns the seal with masks as its OwnMasks.
func (s Seal) WithOwnMasks(masks []Mask) Seal {
	s.Masks = nil
	s.IgnoredChanges = nil
	s.MaskNames = map[compare.Mask]string{}
	s.MaskElements = map[compare.Mask]MaskElement{}
	for _, mask := range masks {
		if mask.IsExact() {
			s.IgnoredChanges = append(s.IgnoredChanges, IgnoredChange{Box: mask.Box, States: mask.States, Name: mask.Name})
			continue
		}
		s.Masks = append(s.Masks, mask.Box)
		if mask.FollowsElement() {
			s.MaskElements[mask.Box] = mask.Element
		}
		if mask.Name != "" {
			s.MaskNames[mask.Box] = mask.Name
		}
	}
	return s
}

// PeekSealMasks returns a seal that has only the masks of a shot's seal. It is for a comparison of two
// revisions, in which no baseline can be reported as stale, so masks that were edited by hand are omitted.
func PeekSealMasks(projectStore *store.Store, name shot.Name) Seal {
	seal := PeekSeal(projectStore, name)
	if !seal.HasIntactMasks() {
		return Seal{}
	}
	return Seal{SharedMasks: seal.SharedMasks}.WithOwnMasks(seal.OwnMasks())
}
