package format

import (
	"redline/internal/cause"
	"redline/internal/decision"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// NewRunDocument returns a report as --json and summary.json give it.
func NewRunDocument(report queue.Report) record.RunDocument {
	causes := cause.NewIndex(report.Results)
	document := record.RunDocument{
		Verdict:           report.Verdict,
		Run:               report.Run,
		Causes:            NewCauseDocuments(causes.CollectCauses(report.Results)),
		Results:           make([]record.ResultDocument, len(report.Results)),
		UncheckedVariants: report.Run.UncheckedVariants,
		Note:              report.Note,
		ProposedMasks:     report.ProposedMasks,
		ProposedHide:      report.ProposedHide,
	}
	for i, item := range report.Results {
		document.Results[i] = NewResultDocument(item, causes)
	}
	return document
}

// NewResultDocument returns an item with its reasons as sentences.
func NewResultDocument(item queue.Item, causes cause.Index) record.ResultDocument {
	document := record.ResultDocument{
		Result:      item.Result,
		Causes:      causes.ListCauses(item.Result),
		Regions:     newRegionDocuments(item.Result, causes),
		Moves:       newMoveDocuments(item.Result, causes),
		ReasonText:  Reason(item.Result),
		ReviewState: item.ReviewState,
	}
	if item.PixelVerdict != nil {
		document.WithoutModel = &record.VerdictWithReason{Verdict: item.PixelVerdict.Verdict, Reason: ReasonWithoutAdvice(item.Result)}
	}
	return document
}

// OutcomeDocument is a decision's outcome as --json prints it.
type OutcomeDocument struct {
	Decision         record.Decision `json:"decision"`
	Skipped          []SkipDocument  `json:"skipped"`
	SharedMasksMoved []shot.Name     `json:"moved_from_shared_masks,omitempty"`
	MasksDropped     []shot.Name     `json:"masks_dropped,omitempty"`
}

// SkipDocument is a skipped shot with its reason as a sentence.
type SkipDocument struct {
	Shot   shot.Name `json:"shot"`
	Reason string    `json:"reason"`
}

// NewOutcomeDocument returns an outcome with its reasons as sentences.
func NewOutcomeDocument(outcome decision.Outcome) OutcomeDocument {
	document := OutcomeDocument{
		Decision:         outcome.Decision,
		Skipped:          make([]SkipDocument, len(outcome.Skipped)),
		SharedMasksMoved: outcome.SharedMasksMoved,
		MasksDropped:     outcome.MasksDropped,
	}
	for i, skip := range outcome.Skipped {
		document.Skipped[i] = SkipDocument{Shot: skip.Shot, Reason: SkipReason(skip)}
	}
	return document
}
