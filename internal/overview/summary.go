package overview

import (
	"image"
	"slices"

	"redline/compare"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
)

// Subject identifies what is under review. Any of its fields may be zero.
type Subject struct {
	Project     string
	Run         record.Run
	CommitTitle string
}

// Summary is the outcome of a review so far.
type Summary struct {
	Subject
	Approvals []Approval
	// Objections has one element for each note with which a cause or a shot was rejected.
	Objections []Remark
	// Comments is ordered oldest first.
	Comments       []Remark
	UndecidedShots []shot.Name
}

// Approval is an entry with the shots on which it was approved.
type Approval struct {
	Entry *Entry
	Shots []shot.Name
}

// Remark is an objection or a comment, with what it is about.
type Remark struct {
	record.Attribution
	Text string
	Kind record.AnchorKind
	// Entry is nil unless the remark is about a cause or one of its occurrences.
	Entry *Entry
	Shots []shot.Name
	// Example is the area to show. Its boxes are zero for a whole shot.
	Example record.Occurrence
	// Baseline and Capture are the current images of Example.Shot. Either may be absent.
	Baseline, Capture record.Image
	// Settings are those of their comparison, whose scaling the boxes refer to.
	Settings compare.Settings

	// Comment is zero for an objection. Number counts a review's comments from 1.
	Comment record.Comment
	Number  int
	// Outdated is set if the shot has been captured again since the comment.
	Outdated bool
}

// Review is the input of a Summary.
type Review struct {
	Subject
	Items []queue.Item
	// FindItem returns nil for a shot that is not among Items.
	FindItem ItemFinder
	Catalog  Catalog
	// Comments may include those of other reviews.
	Comments []record.Comment
}

// Summarize collects the decisions and the comments of the review.
func (r Review) Summarize() Summary {
	summary := Summary{Subject: r.Subject, Approvals: r.listApprovals(), Objections: r.listObjections(), Comments: r.listComments()}
	for i := range r.Items {
		if r.Items[i].IsUndecided() {
			summary.UndecidedShots = append(summary.UndecidedShots, r.Items[i].Shot)
		}
	}
	return summary
}

func (r Review) listApprovals() []Approval {
	var approvals []Approval
	for i := range r.Catalog.Entries {
		entry := &r.Catalog.Entries[i]
		var names []shot.Name
		for index, state := range entry.ListStates(r.FindItem) {
			if state == Approved {
				names = append(names, entry.Occurrences[index].Shot)
			}
		}
		slices.Sort(names)
		if len(names) > 0 {
			approvals = append(approvals, Approval{Entry: entry, Shots: slices.Compact(names)})
		}
	}
	return approvals
}

// listObjections merges the equal notes on one cause.
func (r Review) listObjections() []Remark {
	var objections []Remark
	for i := range r.Items {
		item := &r.Items[i]
		if item.Rejection == nil || item.Approved {
			continue
		}
		for _, note := range item.Rejection.ListNotes() {
			objection := r.newRemark(item, note.Region)
			objection.Attribution = item.Rejection.Attribution
			objection.Text = note.Note
			index := slices.IndexFunc(objections, func(other Remark) bool { return other.Entry == objection.Entry && other.Text == note.Note })
			if index < 0 || objection.Kind != record.AnchorRegion || objection.Entry == nil {
				objections = append(objections, objection)
			} else if !slices.Contains(objections[index].Shots, item.Shot) {
				objections[index].Shots = append(objections[index].Shots, item.Shot)
			}
		}
	}
	return objections
}

// newRemark describes box in the item's capture or, for a nil box, the whole shot.
func (r Review) newRemark(item *queue.Item, box *compare.Box) Remark {
	remark := Remark{
		Kind: record.AnchorShot, Shots: []shot.Name{item.Shot}, Example: record.Occurrence{Shot: item.Shot},
		Baseline: item.Baseline, Capture: item.Capture, Settings: item.EffectiveSettings(),
	}
	if box == nil {
		remark.Entry = r.Catalog.FindByChange(item.Shot, "")
		return remark
	}
	remark.Kind = record.AnchorRegion
	if box.Rect().Size() == image.Pt(1, 1) {
		remark.Kind = record.AnchorPoint
	}
	remark.Example.Box = *box
	remark.Example.BaselineBox = item.LocateInBaseline(compare.Region{Box: *box})
	for _, signature := range item.ListChanges(box) {
		entry := r.Catalog.FindByChange(item.Shot, signature)
		if entry == nil {
			continue
		}
		index := slices.IndexFunc(entry.Occurrences, func(other record.Occurrence) bool { return other.Shot == item.Shot && other.Box == *box })
		if index >= 0 {
			remark.Kind = record.AnchorRegion
			remark.Entry = entry
			remark.Example = entry.Occurrences[index]
			break
		}
	}
	return remark
}

func (r Review) listComments() []Remark {
	var remarks []Remark
	for _, comment := range r.Comments {
		anchor := comment.Anchor
		item := r.FindItem(anchor.Shot)
		if item == nil || !comment.AppliesTo(item.Result, r.Run.Branch) {
			continue
		}
		box := &anchor.Box
		if anchor.Box == (compare.Box{}) {
			box = nil
		}
		remark := r.newRemark(item, box)
		if entry := r.findCommentedEntry(anchor); entry != nil {
			remark.Kind = record.AnchorCause
			remark.Entry = entry
			remark.Shots = entry.Shots
		}
		remark.Attribution = comment.Attribution
		remark.Text = comment.Text
		remark.Comment = comment
		remark.Number = len(remarks) + 1
		remark.Outdated = anchor.Capture != item.Capture.Hash
		remarks = append(remarks, remark)
	}
	return remarks
}

// findCommentedEntry returns nil unless anchor is on a cause that the run still has.
func (r Review) findCommentedEntry(anchor record.Anchor) *Entry {
	if anchor.Kind != record.AnchorCause {
		return nil
	}
	if entry := r.Catalog.FindByChange(anchor.Shot, anchor.Signature); entry != nil {
		return entry
	}
	return r.Catalog.FindByID(anchor.Cause)
}
