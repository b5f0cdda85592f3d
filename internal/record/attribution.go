package record

import (
	"reflect"
	"slices"
	"time"

	"redline/compare"
	"redline/compare/decode"
)

// Attribution is who did something, and when.
type Attribution struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Approval records that a person accepted a baseline.
type Approval struct {
	Attribution
	Note     string `json:"note,omitempty"`
	Commit   string `json:"commit,omitempty"`
	Platform string `json:"platform,omitempty"`
	// SecretsAbsent and Problems are copied from the approved result.
	SecretsAbsent []string      `json:"secrets_absent,omitempty"`
	Problems      []PageProblem `json:"problems,omitempty"`
}

// Rejection fails a capture for everyone. With empty Pixels, it rejects the shot's removal.
type Rejection struct {
	Pixels decode.PixelHash `json:"pixels,omitempty"`
	Attribution
	Note string `json:"note,omitempty"`
	// Region is the box that the note is pinned to.
	Region *compare.Box `json:"region,omitempty"`
	// Further holds the other changes of the capture that were rejected after that one.
	Further []PinnedNote `json:"further,omitempty"`
}

// PinnedNote is one reason for a rejection. With a nil Region, it concerns the whole shot.
type PinnedNote struct {
	Note   string       `json:"note,omitempty"`
	Region *compare.Box `json:"region,omitempty"`
}

// ListNotes returns every reason for the rejection, oldest first.
func (r Rejection) ListNotes() []PinnedNote {
	return append([]PinnedNote{{Note: r.Note, Region: r.Region}}, r.Further...)
}

// WithEarlierNotes returns the rejection added to earlier, which may be nil. It replaces an earlier
// note with the same pin, unless its own note is empty.
func (r Rejection) WithEarlierNotes(earlier *Rejection) Rejection {
	if earlier == nil {
		return r
	}
	notes := earlier.ListNotes()
	index := slices.IndexFunc(notes, func(other PinnedNote) bool { return reflect.DeepEqual(other.Region, r.Region) })
	if index < 0 {
		notes = append(notes, PinnedNote{Note: r.Note, Region: r.Region})
	} else if r.Note != "" {
		notes[index].Note = r.Note
	}
	return r.WithNotes(notes)
}

// WithNotes returns the rejection with notes, of which there is at least one, as its reasons.
func (r Rejection) WithNotes(notes []PinnedNote) Rejection {
	r.Note = notes[0].Note
	r.Region = notes[0].Region
	r.Further = notes[1:]
	return r
}
