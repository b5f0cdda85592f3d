package record

import (
	"slices"

	"redline/compare"
)

// Explanation is what the DOM snapshots of a result's images say about its changes.
type Explanation struct {
	// Elements has one entry for each of the result's regions.
	Elements []RegionElement `json:"elements,omitempty"`
	Edits    []StyleEdit     `json:"edits,omitempty"`
	// Origins has the changes that Edits account for.
	Origins map[compare.Signature]StyleOrigin `json:"origins,omitempty"`
}

// RegionElement is the element that a region shows. The texts are set if its text changed.
type RegionElement struct {
	Selector   string `json:"selector"`
	TextBefore string `json:"text_before,omitempty"`
	TextAfter  string `json:"text_after,omitempty"`
}

// StyleChange is a declaration that differs. Before or After is empty if only one side has it.
type StyleChange struct {
	Selector string `json:"selector"`
	Property string `json:"property"`
	Before   string `json:"before"`
	After    string `json:"after"`
	// Source is "file:line", only the file if the line is unknown, or empty.
	Source string `json:"source,omitempty"`
}

// RuleID is equal for the edits of one rule or custom property.
type RuleID string

// StyleEdit is a StyleChange with what groups it across shots.
type StyleEdit struct {
	StyleChange
	Rule   RuleID         `json:"rule"`
	Aspect compare.Aspect `json:"aspect"`
}

// StyleOrigin links a change to the edits that produced it.
type StyleOrigin struct {
	// Edits are indexes into Explanation.Edits, the main one first.
	Edits []int `json:"edits"`
	// IsPushed is set if the change is only content that those edits moved.
	IsPushed bool `json:"pushed,omitempty"`
}

// ListEdits returns the edits that produced the changes with signature, the main one first.
func (e Explanation) ListEdits(signature compare.Signature) (edits []StyleEdit) {
	for _, index := range e.Origins[signature].Edits {
		if index >= 0 && index < len(e.Edits) {
			edits = append(edits, e.Edits[index])
		}
	}
	return edits
}

// GetElement returns the element of the region at regionIndex, which is zero if it is unknown.
func (e Explanation) GetElement(regionIndex int) RegionElement {
	if regionIndex >= len(e.Elements) {
		return RegionElement{}
	}
	return e.Elements[regionIndex]
}

// NewSnapshotRegion returns a region for a change that DOM snapshots prove. Equal identities share a signature.
func NewSnapshotRegion(box compare.Box, identity string) compare.Region {
	// signatureLength equals the length of the engine's signatures.
	const signatureLength = 16
	return compare.Region{
		Box:         box,
		Kind:        compare.KindChanged,
		Signature:   compare.Signature(HashBytes([]byte(identity))[:signatureLength]),
		Measurement: compare.Measurement{Type: compare.MeasurementSize, Size: compare.Size{Width: box.Width, Height: box.Height}},
	}
}

// AddRegion appends to a copy of Regions, which the cache of comparisons shares.
func (r *Result) AddRegion(region compare.Region) { r.Regions = append(slices.Clip(r.Regions), region) }

// FailWithRegion adds a region that the pixel comparison did not find, and fails the result.
func (r *Result) FailWithRegion(region compare.Region) {
	r.AddRegion(region)
	r.Status = compare.Changed
	r.Verdict = compare.VerdictFail
}
