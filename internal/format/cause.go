package format

import (
	"fmt"
	"slices"

	"redline/compare"
	"redline/internal/cause"
	"redline/internal/queue"
	"redline/internal/record"
)

// maxListedCauses limits the causes in text. JSON has all of them.
const maxListedCauses = 12

// DescribeCause says what changed, such as "84 px inserted".
func DescribeCause(change record.Cause) string {
	switch {
	case len(change.Styles) > 0:
		return formatStyleChanges(change.Styles)
	case change.Aspect == compare.AspectContent:
		return describeElementChange(change.Element, change.Region.Describe())
	case change.Example.Signature == compare.RedrawnSignature:
		return compare.RedrawnDescription
	case change.RegionCount == 0 && change.IsMoveUniform:
		return change.Move.Describe()
	case change.RegionCount == 0:
		move := change.Move
		return fmt.Sprintf("Content moved by up to %d px", max(move.DX, -move.DX, move.DY, -move.DY))
	case change.Region.Measurement.Type == compare.MeasurementSubstitution:
		return describeRecolor(change)
	default:
		return change.Region.Describe()
	}
}

// describeRecolor describes one new colour, or a palette.
func describeRecolor(change record.Cause) string {
	var oldColors, newColors []compare.Color
	for _, color := range change.Colors {
		oldColors = appendDistinctColor(oldColors, color.Before)
		newColors = appendDistinctColor(newColors, color.After)
	}
	switch {
	case len(newColors) > 1:
		return fmt.Sprintf("The palette changed (%s)", Count(len(newColors), "colour"))
	case len(oldColors) > 1:
		return fmt.Sprintf("%s became %s", Count(len(oldColors), "colour"), newColors[0].FormatCSS())
	default:
		return change.Region.Describe()
	}
}

func appendDistinctColor(colors []compare.Color, color compare.Color) []compare.Color {
	// Both may be estimates of a colour that lies between them.
	isNear := func(other compare.Color) bool { return other.MeasureDistance(color) <= 2*cause.ColorTolerance }
	if slices.ContainsFunc(colors, isNear) {
		return colors
	}
	return append(colors, color)
}

// CauseExtent names the shot of a cause, or counts its shots.
func CauseExtent(change record.Cause) string { return formatShots(change.Shots) }

// CauseList is the causes that fit in a short text.
type CauseList struct {
	Causes       []record.Cause
	OmittedCount int
}

// NewCauseList returns the most unusual and the widest causes of items.
func NewCauseList(items []queue.Item) CauseList {
	all := cause.GroupCauses(items)
	listed := cause.SelectListed(all, maxListedCauses)
	return CauseList{Causes: listed, OmittedCount: len(all) - len(listed)}
}

// FormatOmitted returns "and 3 more causes", or "" if none is omitted.
func (l CauseList) FormatOmitted() string {
	if l.OmittedCount == 0 {
		return ""
	}
	return "and " + Count(l.OmittedCount, "more cause")
}

// NewCauseDocuments returns causes as --json gives them.
func NewCauseDocuments(causes []record.Cause) []record.CauseDocument {
	documents := make([]record.CauseDocument, len(causes))
	for i, change := range causes {
		documents[i] = record.CauseDocument{
			ID:          change.ID,
			Aspect:      change.Aspect,
			Summary:     DescribeCause(change),
			Shots:       change.Shots,
			RegionCount: change.RegionCount,
			Styles:      change.Styles,
		}
	}
	return documents
}

// ComparisonDocument is a comparison of two files as --json prints it.
type ComparisonDocument struct {
	compare.Result
	Regions []record.RegionDocument `json:"regions"`
	Moves   []record.MoveDocument   `json:"moves"`
}

// NewComparisonDocument adds sentences, aspects and cause IDs to the result of one pair.
func NewComparisonDocument(result compare.Result) ComparisonDocument {
	item := queue.Item{Result: record.Result{Result: result}}
	document := NewResultDocument(item, cause.NewIndex([]queue.Item{item}))
	return ComparisonDocument{Result: result, Regions: document.Regions, Moves: document.Moves}
}

func newRegionDocuments(result record.Result, causes cause.Index) []record.RegionDocument {
	documents := make([]record.RegionDocument, len(result.Regions))
	for i, resolved := range causes.ResolveRegions(&result) {
		region := result.Regions[i]
		assignment := causes.FindCause(result.Shot, region.Signature)
		documents[i] = record.RegionDocument{Region: region, Sentence: resolved.Describe(), Aspect: resolved.Aspect(), Cause: assignment.Cause}
		documents[i].Element = result.Explanation.GetElement(i)
		if edits := result.Explanation.ListEdits(region.Signature); len(edits) > 0 {
			documents[i].Aspect = edits[0].Aspect
		}
		if assignment.IsPushed && resolved.Aspect() != compare.AspectRedrawn {
			documents[i].Aspect = compare.AspectPosition
		}
	}
	return documents
}

func newMoveDocuments(result record.Result, causes cause.Index) []record.MoveDocument {
	documents := make([]record.MoveDocument, len(result.Moves))
	for i, move := range result.Moves {
		documents[i] = record.MoveDocument{Move: move, Aspect: compare.AspectPosition, Cause: causes.FindMoveCause(result, move)}
	}
	return documents
}
