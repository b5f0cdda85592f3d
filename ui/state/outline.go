package state

import (
	"context"

	"redline/compare"
	"redline/internal/overview"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
)

// Outline is the queue arranged by cause, with what has been decided and said about each.
type Outline struct {
	outlineSource
	Summary overview.Summary
	// States holds the state of each occurrence, for each entry.
	States  map[record.CauseID][]overview.State
	Tallies map[record.CauseID]overview.Tally
	// CommentCountByShot includes the comments on a shot's causes, and CommentCountByEntry those on
	// an entry's occurrences.
	CommentCountByShot  map[shot.Name]int
	CommentCountByEntry map[record.CauseID]int
	// approvedOnOpening holds the entries that were approved when openedRun, a run of two revisions, was first displayed.
	approvedOnOpening map[record.CauseID]bool
	openedRun         record.RunID
}

// outlineSource is the part of an Outline that is read in the background.
type outlineSource struct {
	overview.Catalog
	subject  overview.Subject
	comments []record.Comment
	// catalogKey identifies the results that Catalog was made from.
	catalogKey record.Key
}

// readOutlineSource runs in the background. It reuses the parts of previous that are still valid.
func readOutlineSource(ctx context.Context, service *review.Service, items []queue.Item, run record.Run, previous outlineSource) (outlineSource, error) {
	source := previous
	source.subject.Project = service.Project.Name()
	source.subject.Run = run
	if run.Commit != previous.subject.Run.Commit {
		source.subject.CommitTitle = service.Repository.ReadCommitTitle(ctx, run.Commit)
	}
	source.catalogKey = computeCatalogKey(items)
	if source.catalogKey != previous.catalogKey {
		source.Catalog = overview.NewCatalog(items)
	}
	var err error
	source.comments, err = service.Comments.ListComments()
	return source, err
}

func computeCatalogKey(items []queue.Item) record.Key {
	// A branch's rejection changes the verdict without changing the result's key.
	verdictByKey := map[record.Key]compare.Verdict{}
	for i := range items {
		if item := &items[i]; item.Status != compare.Identical || overview.WasFlagged(item) {
			verdictByKey[item.Key()] = item.Verdict
		}
	}
	return record.ComputeKey(verdictByKey)
}

// updateDecisions must be called whenever model.Items changes.
func (o *Outline) updateDecisions(model *Queue) {
	o.Summary = overview.Review{
		Subject: o.subject, Items: model.Items, FindItem: model.FindItem, Catalog: o.Catalog, Comments: o.comments,
	}.Summarize()
	o.States = make(map[record.CauseID][]overview.State, len(o.Entries))
	o.Tallies = make(map[record.CauseID]overview.Tally, len(o.Entries))
	for i := range o.Entries {
		entry := &o.Entries[i]
		o.States[entry.ID] = entry.ListStates(model.FindItem)
		o.Tallies[entry.ID] = overview.NewTally(o.States[entry.ID])
	}
	if o.openedRun != o.subject.Run.ID {
		o.recordEarlierApprovals()
	}
	o.CommentCountByShot = map[shot.Name]int{}
	o.CommentCountByEntry = map[record.CauseID]int{}
	for _, comment := range o.Summary.Comments {
		for _, name := range comment.Shots {
			o.CommentCountByShot[name]++
		}
		if comment.Entry != nil {
			o.CommentCountByEntry[comment.Entry.ID]++
		}
	}
}

func (o *Outline) recordEarlierApprovals() {
	o.openedRun = o.subject.Run.ID
	o.approvedOnOpening = map[record.CauseID]bool{}
	if !o.subject.Run.Reference().IsRevision() {
		return
	}
	for id, tally := range o.Tallies {
		o.approvedOnOpening[id] = tally.State() == overview.Approved
	}
}

// ListMarkedEntries returns the entries that have mark. MarkAny omits those that were approved earlier.
func (o *Outline) ListMarkedEntries(mark Mark) []*overview.Entry {
	var entries []*overview.Entry
	for i := range o.Entries {
		if entry := &o.Entries[i]; o.hasMark(entry.ID, mark) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (o *Outline) hasMark(id record.CauseID, mark Mark) bool {
	wasApprovedEarlier := o.approvedOnOpening[id] && o.Tallies[id].State() == overview.Approved
	switch mark {
	case MarkRejected:
		return o.Tallies[id][overview.Rejected] > 0
	case MarkCommented:
		return o.CommentCountByEntry[id] > 0
	case MarkApprovedEarlier:
		return wasApprovedEarlier
	}
	return !wasApprovedEarlier
}

// CountUndecidedEntries returns how many entries have an undecided occurrence.
func (o *Outline) CountUndecidedEntries() int {
	count := 0
	for _, tally := range o.Tallies {
		if tally.State() == overview.Undecided {
			count++
		}
	}
	return count
}
