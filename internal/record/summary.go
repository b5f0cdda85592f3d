package record

import (
	"encoding/json"
	"errors"
	"path"
	"strings"

	"redline/compare"
	"redline/internal/shot"
)

// The name and format version of the file in a report that an import reads.
const (
	SummaryFile   = "summary.json"
	SummaryFormat = 1
)

// Summary is the content of SummaryFile.
type Summary struct {
	Format int   `json:"format"`
	Shard  Shard `json:"shard,omitzero"`
	RunDocument
}

// RunDocument is a run as --json prints it.
type RunDocument struct {
	// Verdict counts approved results as passed.
	Verdict compare.Verdict `json:"verdict"`
	Run     Run             `json:"run"`
	// Causes lists those that are not approved.
	Causes            []CauseDocument  `json:"causes"`
	Results           []ResultDocument `json:"results"`
	UncheckedVariants []string         `json:"unchecked_variants,omitempty"`
	Note              string           `json:"note,omitempty"`
	ProposedMasks     []string         `json:"proposed_masks,omitempty"`
	ProposedHide      []string         `json:"proposed_hide,omitempty"`
}

// ResultDocument is a result as --json prints it: with its review state, and its reasons as sentences.
type ResultDocument struct {
	Result
	Causes []CauseID `json:"causes,omitempty"`
	// Regions and Moves replace those of Result.
	Regions []RegionDocument `json:"regions"`
	Moves   []MoveDocument   `json:"moves"`
	// Explanation hides that of Result, whose content the regions and the causes have.
	Explanation  struct{}           `json:"explanation,omitzero"`
	ReasonText   string             `json:"reason,omitempty"`
	WithoutModel *VerdictWithReason `json:"without_model,omitempty"`
	ReviewState
	// Files is set if a report was written.
	Files ResultFiles `json:"files,omitzero"`
}

// ResultFiles holds the paths of a result's images in a report.
type ResultFiles struct {
	Baseline string `json:"baseline,omitempty"`
	Capture  string `json:"capture,omitempty"`
	Diff     string `json:"diff,omitempty"`
}

// RegionFiles holds the paths of a region's crops in a report. Combined has both, and the diff, side by side.
type RegionFiles struct {
	Before   string `json:"before"`
	After    string `json:"after"`
	Combined string `json:"combined"`
}

// CauseDocument is a cause as --json prints it.
type CauseDocument struct {
	ID          CauseID        `json:"id"`
	Aspect      compare.Aspect `json:"aspect"`
	Summary     string         `json:"summary"`
	Shots       []shot.Name    `json:"shots"`
	RegionCount int            `json:"region_count"`
	Styles      []StyleChange  `json:"styles,omitempty"`
}

// RegionDocument is a region as --json prints it.
type RegionDocument struct {
	compare.Region
	// Sentence replaces that of Region.
	Sentence string         `json:"sentence"`
	Aspect   compare.Aspect `json:"aspect"`
	Cause    CauseID        `json:"cause"`
	Element  RegionElement  `json:"element,omitzero"`
	Files    RegionFiles    `json:"files,omitzero"`
}

// MoveDocument is a move as --json prints it. Cause is empty if no region of a changed shot accounts for it.
type MoveDocument struct {
	compare.Move
	Aspect compare.Aspect `json:"aspect"`
	Cause  CauseID        `json:"cause,omitempty"`
}

// VerdictWithReason is a verdict and the sentence that explains it.
type VerdictWithReason struct {
	Verdict compare.Verdict `json:"verdict"`
	Reason  string          `json:"reason,omitempty"`
}

// ReviewState is what is known about a result beyond its comparison.
type ReviewState struct {
	// Approved results count as passed, whatever their verdict was.
	Approved   bool        `json:"approved"`
	ApprovedBy Attribution `json:"approved_by,omitzero"`
	// CaptureOutdated is set for a capture from before git changed its baseline.
	CaptureOutdated bool `json:"leftover,omitempty"`
	// OtherCheckout is set for a capture from before a pull, a merge or a branch switch.
	OtherCheckout bool `json:"other_checkout,omitempty"`
	// Restored is set for a branch's rejected image whose file again equals the merge base's.
	Restored bool `json:"restored,omitempty"`
	// Flaky lists the areas of the capture that have changed differently in several runs.
	Flaky []compare.Box `json:"flaky,omitempty"`
}

// UnmarshalJSON also fills the regions and moves of Result. It refuses a result without a shot, so that a
// file of millions of empty results is not decoded to its end.
func (d *ResultDocument) UnmarshalJSON(data []byte) error {
	type plainDocument ResultDocument
	if err := json.Unmarshal(data, (*plainDocument)(d)); err != nil {
		return err
	}
	if d.Shot == "" {
		return errors.New(`a result has no "shot"`)
	}
	d.Result.Regions = make([]compare.Region, len(d.Regions))
	for i, document := range d.Regions {
		d.Result.Regions[i] = document.Region
		if document.Measurement.Type == "" {
			d.Result.Regions[i].Sentence = document.Sentence
		}
	}
	d.Result.Moves = make([]compare.Move, len(d.Moves))
	for i, document := range d.Moves {
		d.Result.Moves[i] = document.Move
	}
	return nil
}

// ReportImagesDirectory is the directory of a report that holds its captures and baselines.
const ReportImagesDirectory = "images"

// ReportPath returns the image's path inside a report.
func (m Image) ReportPath() string {
	return ReportImagesDirectory + "/" + string(m.Hash) + strings.ToLower(path.Ext(m.Path))
}
