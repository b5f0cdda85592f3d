package record

import (
	"iter"
	"slices"

	"redline/compare"
	"redline/internal/shot"
)

// CauseID identifies a cause. It depends only on the run's changes, so every machine agrees on it.
type CauseID string

// causeIDLength is in hexadecimal digits. Among 10,000 causes, two share an ID once in 20,000 runs.
const causeIDLength = 10

// NewCauseID returns the ID of the cause that key identifies.
func NewCauseID(key string) CauseID { return CauseID(HashBytes([]byte(key))[:causeIDLength]) }

// Cause is one change as its author would describe it, with every occurrence in a run.
type Cause struct {
	ID     CauseID
	Aspect compare.Aspect
	// Region is that of Example, and zero if that is no region.
	Region compare.Region
	// Move is the longest move of a cause whose Example is a move. IsMoveUniform is set if all have its offset.
	Move          compare.Move
	IsMoveUniform bool
	Shots         []shot.Name
	// Occurrences has the least typical first.
	Occurrences []Occurrence
	// Example is the occurrence that shows the cause most clearly.
	Example Occurrence
	// Colors are the colours that the cause replaced, the most noticeable first.
	Colors      []compare.ColorChange
	RegionCount int
	// Element is that of Example, and Styles has the declarations that changed, the most frequent first.
	// Both need DOM snapshots.
	Element RegionElement
	Styles  []StyleChange
}

// Occurrence is one region, move or redrawn glyph of a cause.
type Occurrence struct {
	Shot      shot.Name
	Signature compare.Signature
	// Box is in the capture, and BaselineBox has the same content in the baseline.
	Box, BaselineBox compare.Box
}

// ChangeSet selects regions and moves, by shot and signature.
type ChangeSet map[shot.Name][]compare.Signature

// NewChangeSet selects occurrences, and every change of the same shot with an equal signature.
func NewChangeSet(occurrences []Occurrence) ChangeSet {
	set := ChangeSet{}
	for _, occurrence := range occurrences {
		if !set.Contains(occurrence.Shot, occurrence.Signature) {
			set[occurrence.Shot] = append(set[occurrence.Shot], occurrence.Signature)
		}
	}
	return set
}

// Contains reports whether the set selects the changes of a shot that have signature.
func (s ChangeSet) Contains(name shot.Name, signature compare.Signature) bool {
	return slices.Contains(s[name], signature)
}

// ExcludeOccurrences deselects occurrences. Equal changes of one shot are decided together, so it
// deselects those too.
func (s ChangeSet) ExcludeOccurrences(occurrences []Occurrence) {
	for _, occurrence := range occurrences {
		s[occurrence.Shot] = slices.DeleteFunc(s[occurrence.Shot], func(signature compare.Signature) bool {
			return signature == occurrence.Signature
		})
	}
}

// ListCauseMoves returns the moves that need a decision: those of a shot in which content only moved.
func (r Result) ListCauseMoves() []compare.Move {
	if r.Status != compare.Moved || len(r.Regions) > 0 {
		return nil
	}
	return r.Moves
}

// iterateChangeBoxes yields the signature and the box of each region, of each of ListCauseMoves, and of the
// first of ListCauseGlyphs.
func (r Result) iterateChangeBoxes(yield func(compare.Signature, compare.Box) bool) {
	for i := range r.Regions {
		if !yield(r.Regions[i].Signature, r.Regions[i].Box) {
			return
		}
	}
	for _, move := range r.ListCauseMoves() {
		if !yield(move.Signature(), move.Box) {
			return
		}
	}
	if glyphs := r.ListCauseGlyphs(); len(glyphs) > 0 {
		yield(compare.RedrawnSignature, glyphs[0].Box)
	}
}

// IterateSignatures yields the signature of each change that needs a decision.
func (r Result) IterateSignatures() iter.Seq[compare.Signature] {
	return func(yield func(compare.Signature) bool) {
		r.iterateChangeBoxes(func(signature compare.Signature, _ compare.Box) bool { return yield(signature) })
	}
}

// HasChange reports whether IterateSignatures yields signature.
func (r Result) HasChange(signature compare.Signature) bool {
	for other := range r.IterateSignatures() {
		if other == signature {
			return true
		}
	}
	return false
}
