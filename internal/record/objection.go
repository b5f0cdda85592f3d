package record

import (
	"slices"

	"redline/compare"
	"redline/internal/shot"
)

// Objection is a rejection with the changes that it objects to.
type Objection struct {
	Shot      shot.Name           `json:"shot"`
	Rejection Rejection           `json:"rejection"`
	Changes   []compare.Signature `json:"changes"`
}

// FindChangeBox returns the box of the first change that has one of signatures, or nil.
func (r Result) FindChangeBox(signatures []compare.Signature) *compare.Box {
	for signature, box := range r.iterateChangeBoxes {
		if slices.Contains(signatures, signature) {
			return &box
		}
	}
	return nil
}

// ListChanges returns the signature of the change whose box is pin, or else those of the regions that
// overlap pin, or of all if pin is nil or overlaps none. A result without regions is described by its moves
// and redrawn text.
func (r Result) ListChanges(pin *compare.Box) []compare.Signature {
	for signature, box := range r.iterateChangeBoxes {
		if pin != nil && box == *pin {
			return []compare.Signature{signature}
		}
	}
	var all, pinned []compare.Signature
	for _, region := range r.Regions {
		all = append(all, region.Signature)
		if pin != nil && region.Rect().Overlaps(pin.Rect()) {
			pinned = append(pinned, region.Signature)
		}
	}
	if len(pinned) > 0 {
		return pinned
	}
	if len(all) == 0 {
		for _, move := range r.Moves {
			all = append(all, move.Signature())
		}
		if len(r.RedrawnGlyphs) > 0 {
			all = append(all, compare.RedrawnSignature)
		}
	}
	return all
}

// ListRejectedChanges returns the signatures that the result's rejection objects to.
func (r Result) ListRejectedChanges() []compare.Signature {
	if r.Rejection == nil {
		return nil
	}
	var signatures []compare.Signature
	for _, note := range r.Rejection.ListNotes() {
		signatures = append(signatures, r.ListChanges(note.Region)...)
	}
	return signatures
}

// NewObjection describes a rejected result.
func NewObjection(result Result) Objection {
	return Objection{Shot: result.Shot, Rejection: *result.Rejection, Changes: result.ListRejectedChanges()}
}
