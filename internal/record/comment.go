package record

import (
	"crypto/rand"

	"redline/compare"
	"redline/internal/shot"
)

// CommentID identifies a comment, and is safe in a file name.
type CommentID string

// NewCommentID returns a random ID.
func NewCommentID() CommentID { return CommentID(rand.Text()) }

// AnchorKind is the kind of thing that a comment is pinned to.
type AnchorKind string

// The kinds of anchor.
const (
	AnchorShot   AnchorKind = "shot"
	AnchorPoint  AnchorKind = "point"
	AnchorRegion AnchorKind = "region"
	AnchorCause  AnchorKind = "cause"
)

// Anchor is what a comment is pinned to. That of a cause also holds one of its occurrences, which
// identifies the cause in a run that gives it another ID.
type Anchor struct {
	Kind AnchorKind `json:"kind"`
	Shot shot.Name  `json:"shot"`
	// Baseline and Capture are the images that the author saw.
	Baseline Hash `json:"baseline,omitempty"`
	Capture  Hash `json:"capture,omitempty"`
	// Box is in the capture. It is one pixel for AnchorPoint, and zero for AnchorShot.
	Box       compare.Box       `json:"box,omitzero"`
	Cause     CauseID           `json:"cause,omitempty"`
	Signature compare.Signature `json:"signature,omitempty"`
}

// NewAnchor returns an anchor at box in the images of result.
func NewAnchor(kind AnchorKind, result Result, box compare.Box) Anchor {
	return Anchor{Kind: kind, Shot: result.Shot, Baseline: result.Baseline.Hash, Capture: result.Capture.Hash, Box: box}
}

// Comment is a reviewer's text. It affects no verdict, and stays on this machine until the review is exported.
type Comment struct {
	ID CommentID `json:"id"`
	Attribution
	Text   string `json:"text"`
	Anchor Anchor `json:"anchor"`
	// Branch is that of the run under review.
	Branch string `json:"branch,omitempty"`
}

// AppliesTo reports whether the comment belongs to the review of result, on branch. On its own branch it
// outlasts a new capture or an approval, but not both.
func (c Comment) AppliesTo(result Result, branch string) bool {
	hasBaseline := c.Anchor.Baseline == result.Baseline.Hash
	hasCapture := c.Anchor.Capture == result.Capture.Hash
	return c.Anchor.Shot == result.Shot && (hasBaseline && hasCapture || c.Branch == branch && (hasBaseline || hasCapture))
}
