package compare

import (
	"image"

	"redline/compare/align"
)

// Version changes whenever the same images and settings could give another result, which
// invalidates the results that an older engine cached.
const Version = 4

// Box is a rectangle in the capture's pixels.
type Box struct {
	X      int `json:"x"`
	Y      int `json:"y"`
	Width  int `json:"width"`
	Height int `json:"height"`
}

// BoxFromRect converts a rectangle.
func BoxFromRect(r image.Rectangle) Box { return Box{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }

// Rect converts to the standard library's type.
func (b Box) Rect() image.Rectangle { return image.Rect(b.X, b.Y, b.X+b.Width, b.Y+b.Height) }

func (b Box) String() string { return MaskFromRect(b.Rect()).String() }

// Kind is the category of change in a region.
type Kind string

// The kinds of region.
const (
	KindChanged   Kind = "changed"
	KindRecolored Kind = "recolored"
	KindDisplaced Kind = "displaced"
	KindAdded     Kind = "added"
	KindRemoved   Kind = "removed"
)

// Region is a box that changed.
type Region struct {
	Box
	Kind Kind `json:"kind"`
	// Sentence is set only in a stored result that has no Measurement. Use Describe.
	Sentence  string    `json:"sentence,omitempty"`
	Signature Signature `json:"signature"`
	// Measurement is zero in a result that was stored before regions had one.
	Measurement Measurement `json:"measurement,omitzero"`
}

// Move is an area whose content only shifted. DX and DY are the position in the capture minus the
// position in the baseline.
type Move struct {
	Box
	DX int `json:"dx"`
	DY int `json:"dy"`
}

// Detection is the inputs of change detection that alignment and classification produced.
// RestoreComparison needs them to mark the same pixels without running those phases.
type Detection struct {
	// Seams are the areas around a change of offset, in which thresholds are higher.
	Seams []Box `json:"seams,omitempty"`
	// HasDisplacedBlock selects the strict thresholds, whatever the estimated noise.
	HasDisplacedBlock bool `json:"displaced_block,omitempty"`
	// RoundingShifts are the one-pixel moves that were attributed to layout rounding.
	RoundingShifts []Move `json:"rounding_shifts,omitempty"`
}

// Result is the outcome of a comparison.
type Result struct {
	Status  Status  `json:"status"`
	Verdict Verdict `json:"verdict"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	// ChangedPixels includes inserted and removed blocks.
	ChangedPixels int     `json:"changed_pixels"`
	ChangedPct    float64 `json:"changed_pct"`
	MaskedPixels  int     `json:"masked_pixels"`
	// NoisePixels is the number of pixels that differ and do not count as changed.
	NoisePixels int      `json:"noise_pixels"`
	Regions     []Region `json:"regions"`
	Moves       []Move   `json:"moves"`
	// RedrawnGlyphs is set if text is drawn differently, whatever the status. It lists a few of the glyphs
	// that were accepted as equal, the least well matched first.
	RedrawnGlyphs []RedrawnGlyph `json:"redrawn_glyphs,omitempty"`
	// UnusedMasks is read by IsMaskUnused.
	UnusedMasks []Mask `json:"unused_masks,omitempty"`
	// Columns is the row mapping. It is empty if the images are aligned as they are.
	Columns align.Layout `json:"columns,omitempty"`
	// Detection is zero if there are no regions.
	Detection Detection `json:"detection,omitzero"`
}

// NewResult returns a result with no regions and no moves.
func NewResult(status Status, verdict Verdict, size image.Point) Result {
	return Result{Status: status, Verdict: verdict, Width: size.X, Height: size.Y, Regions: []Region{}, Moves: []Move{}}
}
