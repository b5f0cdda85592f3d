package state

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"redline/compare"
	"redline/internal/decision"
	"redline/internal/overview"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
	"redline/ui/scene"
)

// Draft is a comment, or the note of a rejection, that the user is writing. It keeps its target when the
// user goes elsewhere.
type Draft struct {
	Text   string
	Anchor record.Anchor
	// Rejects is set if the draft was started as a rejection.
	Rejects bool
	// RestoreFiles also reverts a branch's images when the draft is submitted as a rejection.
	RestoreFiles bool
	// Items are the shots that a rejection applies to, unless Anchor is on a cause.
	Items []queue.Item
	// Original has an ID if the draft edits a comment.
	Original record.Comment

	location location
}

// location identifies what the window displays.
type location struct {
	page    Page
	shot    shot.Name
	entryID record.CauseID
}

// Comments holds the draft, and writes comments.
type Comments struct {
	// Draft is nil unless the composer is open.
	Draft *Draft

	session    *Session
	queue      *Queue
	list       *ShotList
	comparison *Comparison
	pages      *Pages
	sheet      *Sheet
	decisions  *Decisions
}

func (c *Comments) currentLocation() location {
	if c.session.IsOnPage(PageShot) {
		return location{page: PageShot, shot: c.list.Current}
	}
	return location{page: c.session.Page, entryID: c.pages.entryID}
}

// ListRemarks returns the objections and then the comments on the displayed shot or contact sheet.
func (c *Comments) ListRemarks() []overview.Remark {
	summary, entry := &c.queue.Outline.Summary, c.sheet.displayedEntry()
	item, hasItem := c.list.CurrentItem()
	return slices.DeleteFunc(slices.Concat(summary.Objections, summary.Comments), func(remark overview.Remark) bool {
		if hasItem {
			return !slices.Contains(remark.Shots, item.Shot)
		}
		return entry == nil || remark.Entry != entry
	})
}

// IsWriting reports whether the draft's target is displayed, in which case typed text belongs to it.
func (c *Comments) IsWriting() bool {
	return c.Draft != nil && c.session.IsReviewScreen() && c.Draft.location == c.currentLocation()
}

// CanComment reports whether a shot or a contact sheet is displayed.
func (c *Comments) CanComment() bool {
	_, hasItem := c.list.CurrentItem()
	return hasItem && !c.list.HasSelection() || c.sheet.displayedEntry() != nil
}

// CanStartRejection reports whether the selection, the current shot or the ticked occurrences can be rejected.
func (c *Comments) CanStartRejection() bool { return c.decisions.CanReject() || c.sheet.CanDecide() }

// StartComment opens the composer on the contact sheet's cause, or else on the selected change or the shot.
func (c *Comments) StartComment() { c.openDraft(c.newDraft()) }

// StartRejection is StartComment for the note of a rejection.
func (c *Comments) StartRejection() {
	draft := c.newDraft()
	draft.Rejects = true
	c.openDraft(draft)
}

// StartEditing opens the composer with the text of comment.
func (c *Comments) StartEditing(comment record.Comment) {
	if c.HasUnsavedText() {
		c.session.toasts.ShowError(errors.New("send or cancel the comment that you are writing first"))
		return
	}
	c.openDraft(Draft{Text: comment.Text, Anchor: comment.Anchor, Original: comment})
}

// HasUnsavedText reports whether closing the draft would lose text.
func (c *Comments) HasUnsavedText() bool {
	return c.Draft != nil && c.Draft.Text != c.Draft.Original.Text
}

// newDraft keeps any unsaved text.
func (c *Comments) newDraft() Draft {
	var draft Draft
	if c.HasUnsavedText() {
		draft.Text = c.Draft.Text
	}
	if entry := c.sheet.displayedEntry(); entry != nil {
		draft.Anchor = record.NewAnchor(record.AnchorCause, c.queue.ItemByName(entry.Example.Shot).Result, entry.Example.Box)
		draft.Anchor.Cause = entry.ID
		draft.Anchor.Signature = entry.Example.Signature
		return draft
	}
	draft.Items = c.list.TargetItems()
	draft.Anchor = record.NewAnchor(record.AnchorShot, draft.Items[0].Result, compare.Box{})
	if region, found := c.comparison.CurrentRegion(); found && !c.list.HasSelection() && !c.comparison.ShowsExport {
		draft.Anchor.Kind = record.AnchorRegion
		draft.Anchor.Box = region.Box
	}
	return draft
}

func (c *Comments) openDraft(draft Draft) {
	draft.location = c.currentLocation()
	c.Draft = &draft
	if len(draft.Items) == 1 && draft.Items[0].Capture.Width > 0 && !c.list.HasSelection() {
		c.comparison.UpdateOptions(func(options *scene.Options) { options.Tool = scene.Pin })
	}
	c.session.emitChange(ChangeDraft)
}

// PinDraft moves the draft to box in the current shot's capture. A box of one pixel is a point, and an
// empty one stands for the whole shot.
func (c *Comments) PinDraft(box image.Rectangle) {
	item, found := c.list.CurrentItem()
	if c.Draft == nil || !found {
		return
	}
	kind := record.AnchorRegion
	if box.Empty() {
		kind, box = record.AnchorShot, image.Rectangle{}
	} else if box.Size() == image.Pt(1, 1) {
		kind = record.AnchorPoint
	}
	c.Draft.Anchor = record.NewAnchor(kind, item.Result, compare.BoxFromRect(box))
	c.Draft.Items = []queue.Item{item}
	c.Draft.location = c.currentLocation()
	c.session.emitChange(ChangeDraft)
}

// UpdateDraft edits the open draft.
func (c *Comments) UpdateDraft(edit func(*Draft)) {
	if c.Draft != nil {
		edit(c.Draft)
		c.session.emitChange(ChangeDraft)
	}
}

// CloseDraft discards the draft.
func (c *Comments) CloseDraft() {
	c.Draft = nil
	c.releasePinTool()
	c.session.emitChange(ChangeDraft)
}

func (c *Comments) releasePinTool() {
	if c.comparison.Options.Tool == scene.Pin {
		c.comparison.UpdateOptions(func(options *scene.Options) { options.Tool = scene.Pan })
	}
}

// closeAbandonedDraft closes a draft without unsaved text once the user has left its target.
func (c *Comments) closeAbandonedDraft() {
	switch {
	case c.Draft == nil || c.IsWriting():
	case c.HasUnsavedText():
		c.releasePinTool()
	default:
		c.CloseDraft()
	}
}

// DraftEntry returns the cause that the draft is on, or nil.
func (c *Comments) DraftEntry() *overview.Entry {
	if c.Draft == nil || c.Draft.Anchor.Kind != record.AnchorCause {
		return nil
	}
	return c.queue.Outline.FindByID(c.Draft.Anchor.Cause)
}

// CanSubmitComment reports whether the draft has text.
func (c *Comments) CanSubmitComment() bool {
	return c.Draft != nil && strings.TrimSpace(c.Draft.Text) != ""
}

// CanSubmitRejection reports whether the draft's target can be rejected.
func (c *Comments) CanSubmitRejection() bool {
	if c.Draft == nil || c.Draft.Original.ID != "" {
		return false
	}
	return slices.ContainsFunc(c.Draft.Items, isRejectable) || c.queue.IsCurrent() && len(c.sheet.ListTicked(c.DraftEntry())) > 0
}

// SubmitDraft submits the draft as what it was started as, if that is possible.
func (c *Comments) SubmitDraft() {
	switch {
	case c.Draft == nil:
	case c.Draft.Rejects && c.CanSubmitRejection():
		c.SubmitRejection()
	case !c.Draft.Rejects && c.CanSubmitComment():
		c.SubmitComment()
	}
}

// takeDraft closes the draft, and returns it with the callback that reopens it if it cannot be stored.
func (c *Comments) takeDraft() (Draft, func(error)) {
	draft := *c.Draft
	c.CloseDraft()
	return draft, func(err error) {
		c.session.toasts.ShowError(err)
		if !c.HasUnsavedText() {
			c.Draft = &draft
			c.session.emitChange(ChangeDraft)
		}
	}
}

// SubmitComment stores the draft as a comment. It requires CanSubmitComment.
func (c *Comments) SubmitComment() {
	draft, reopenDraft := c.takeDraft()
	comment := draft.Original
	if comment.ID == "" {
		comment = record.Comment{ID: record.NewCommentID(), Branch: c.queue.Outline.subject.Run.Branch}
	}
	comment.Text = strings.TrimSpace(draft.Text)
	comment.Anchor = draft.Anchor
	c.decisions.submitRequest(decisionRequest{
		write: func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
			return service.SaveComment(ctx, comment)
		},
		onError: reopenDraft,
	})
}

// SubmitRejection rejects the draft's target with its text. It requires CanSubmitRejection.
func (c *Comments) SubmitRejection() {
	entry, isAtTarget := c.DraftEntry(), c.IsWriting()
	draft, reopenDraft := c.takeDraft()
	rejection := Rejection{Items: draft.Items, Note: strings.TrimSpace(draft.Text), RestoreFiles: draft.RestoreFiles}
	if entry != nil {
		c.sheet.rejectTicked(entry, rejection, reopenDraft)
		return
	}
	if draft.Anchor.Kind != record.AnchorShot {
		rejection.Region = &draft.Anchor.Box
	}
	c.decisions.submitRejection(rejection, decisionRequest{onError: reopenDraft})
	clear(c.list.Selected)
	c.list.rebuildRows()
	if isAtTarget {
		c.list.OpenNextUndecided()
	}
}

// DeleteComment removes the comment id. Undo brings it back.
func (c *Comments) DeleteComment(id record.CommentID) {
	c.decisions.submitDecision(func(ctx context.Context, service review.DecisionService) (decision.Outcome, error) {
		return service.DeleteComment(ctx, id)
	})
}
