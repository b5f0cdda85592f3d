package state

import (
	"context"
	"maps"
	"slices"

	"redline/compare"
	"redline/internal/decision"
	"redline/internal/overview"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/review"
	"redline/internal/shot"
)

// Sheet is the model of the contact sheet. A decision on it applies to the ticked occurrences of one entry.
type Sheet struct {
	IsBlinking, HidesMarks bool

	session   *Session
	queue     *Queue
	list      *ShotList
	pages     *Pages
	decisions *Decisions
	approvals *Approvals

	// unticked outlasts a decision on the other occurrences, so that repeating it cannot include these.
	unticked map[tickKey]bool
	// entryByDecision lets an undo return to the entry that it reopens.
	entryByDecision map[record.DecisionID]record.CauseID
}

// tickKey identifies the equal changes of one shot, which can only be decided together.
type tickKey struct {
	shot      shot.Name
	signature compare.Signature
}

func newTickKey(occurrence record.Occurrence) tickKey {
	return tickKey{occurrence.Shot, occurrence.Signature}
}

func newSheet(session *Session, queue *Queue, list *ShotList, pages *Pages, decisions *Decisions, approvals *Approvals) Sheet {
	return Sheet{
		session: session, queue: queue, list: list, pages: pages, decisions: decisions, approvals: approvals,
		unticked: map[tickKey]bool{}, entryByDecision: map[record.DecisionID]record.CauseID{},
	}
}

// ToggleBlink starts or stops alternating the two images of every occurrence.
func (s *Sheet) ToggleBlink() {
	s.IsBlinking = !s.IsBlinking
	s.session.emitChange(ChangeSheet)
}

// ToggleMarks shows or hides the outlines of the changed pixels.
func (s *Sheet) ToggleMarks() {
	s.HidesMarks = !s.HidesMarks
	s.session.emitChange(ChangeSheet)
}

// IsTicked reports whether the next decision on occurrence's entry includes it, if it is undecided.
func (s *Sheet) IsTicked(occurrence record.Occurrence) bool {
	return !s.unticked[newTickKey(occurrence)]
}

// ToggleTick ticks or unticks occurrence, and the equal changes of its shot.
func (s *Sheet) ToggleTick(occurrence record.Occurrence) {
	s.unticked[newTickKey(occurrence)] = s.IsTicked(occurrence)
	s.session.emitChange(ChangeSheet)
}

// SetAllTicked ticks or unticks every occurrence of the current entry.
func (s *Sheet) SetAllTicked(ticked bool) {
	for _, occurrence := range s.listOccurrences(s.displayedEntry(), overview.Undecided) {
		s.unticked[newTickKey(occurrence)] = !ticked
	}
	s.session.emitChange(ChangeSheet)
}

// displayedEntry returns nil unless the contact sheet is displayed.
func (s *Sheet) displayedEntry() *overview.Entry {
	if !s.session.IsOnPage(PageCause) {
		return nil
	}
	return s.pages.CurrentEntry()
}

// listOccurrences returns the occurrences of entry, which may be nil, that are in state.
func (s *Sheet) listOccurrences(entry *overview.Entry, state overview.State) []record.Occurrence {
	if entry == nil {
		return nil
	}
	var occurrences []record.Occurrence
	for index, other := range s.queue.Outline.States[entry.ID] {
		if other == state {
			occurrences = append(occurrences, entry.Occurrences[index])
		}
	}
	return occurrences
}

// ListTicked returns the undecided, ticked occurrences of entry, which may be nil.
func (s *Sheet) ListTicked(entry *overview.Entry) []record.Occurrence {
	return slices.DeleteFunc(s.listOccurrences(entry, overview.Undecided), func(occurrence record.Occurrence) bool { return !s.IsTicked(occurrence) })
}

// selectChanges returns the items of occurrences and, if entry is a cause, their changes.
func (s *Sheet) selectChanges(entry *overview.Entry, occurrences []record.Occurrence) ([]queue.Item, record.ChangeSet) {
	changes := record.NewChangeSet(occurrences)
	items := s.queue.ItemsByName(slices.Sorted(maps.Keys(changes)))
	if !entry.IsCause() {
		return items, nil
	}
	return items, changes
}

// CanDecide reports whether a ticked occurrence on the sheet has a comparison to approve or reject.
func (s *Sheet) CanDecide() bool {
	entry := s.displayedEntry()
	if entry == nil || !s.queue.IsCurrent() {
		return false
	}
	// The menus ask after every change, so this stops at the first instead of listing them all.
	for index, state := range s.queue.Outline.States[entry.ID] {
		occurrence := entry.Occurrences[index]
		if state == overview.Undecided && s.IsTicked(occurrence) && isRejectable(s.queue.ItemByName(occurrence.Shot)) {
			return true
		}
	}
	return false
}

// ApproveTicked approves the ticked occurrences as one decision, and opens the next undecided entry.
func (s *Sheet) ApproveTicked() {
	entry := s.pages.CurrentEntry()
	id := entry.ID
	s.submitApproval(entry, approvalCallbacks{
		onRecorded:    s.newDecisionRecorder(id),
		onUnconfirmed: func([]shot.Name) { s.pages.OpenEntry(id) },
		onConfirmed: func(outcome decision.Outcome) {
			s.newDecisionRecorder(id)(outcome)
			s.leaveConfirmedEntry(id)
		},
	})
	s.pages.OpenNextUndecided()
}

// leaveConfirmedEntry runs before the queue is reloaded, so the entry id still counts as undecided.
func (s *Sheet) leaveConfirmedEntry(id record.CauseID) {
	if entry := s.displayedEntry(); entry == nil || entry.ID != id {
		return
	}
	if next := s.pages.FindNextUndecided(); next != nil && next.ID != id {
		s.pages.OpenEntry(next.ID)
	} else {
		s.pages.showPage(PageFinish)
	}
}

func (s *Sheet) submitApproval(entry *overview.Entry, callbacks approvalCallbacks) {
	items, changes := s.selectChanges(entry, s.ListTicked(entry))
	if entry.IsCause() {
		s.approvals.submitChangeApproval(items, changes, callbacks)
	} else {
		s.approvals.submitShotApproval(items, decision.ApprovalOptions{Bulk: true, Removed: true, Rename: true}, callbacks)
	}
}

// rejectTicked rejects the ticked occurrences of entry with the note and options of rejection.
func (s *Sheet) rejectTicked(entry *overview.Entry, rejection Rejection, onError func(error)) {
	rejection.Items, rejection.Changes = s.selectChanges(entry, s.ListTicked(entry))
	s.decisions.submitRejection(rejection, decisionRequest{onRecorded: s.newDecisionRecorder(entry.ID), onError: onError})
	if s.displayedEntry() == entry {
		s.pages.OpenNextUndecided()
	} else {
		s.list.rebuildRows()
	}
}

// CanWithdraw reports whether the sheet has a rejected occurrence.
func (s *Sheet) CanWithdraw() bool {
	return s.queue.IsCurrent() && len(s.listOccurrences(s.displayedEntry(), overview.Rejected)) > 0
}

// WithdrawRejections makes the sheet's rejected occurrences undecided again.
func (s *Sheet) WithdrawRejections() {
	entry := s.pages.CurrentEntry()
	items, changes := s.selectChanges(entry, s.listOccurrences(entry, overview.Rejected))
	write := withdrawRejections
	if entry.IsCause() {
		write = func(ctx context.Context, service review.DecisionService, loaded []queue.Item) (decision.Outcome, error) {
			return service.WithdrawChanges(ctx, loaded, changes)
		}
	}
	s.decisions.submitRequest(decisionRequest{write: s.decisions.newItemWriter(items, write), onRecorded: s.newDecisionRecorder(entry.ID)})
}

func (s *Sheet) newDecisionRecorder(id record.CauseID) func(decision.Outcome) {
	return func(outcome decision.Outcome) { s.entryByDecision[outcome.Decision.ID] = id }
}

// reopenDecidedEntry shows the entry that an undo concerns, unless the user has gone to a page without sheets.
func (s *Sheet) reopenDecidedEntry(reversal record.Decision) {
	id, found := s.entryByDecision[reversal.Reverses]
	if !found {
		return
	}
	s.entryByDecision[reversal.ID] = id
	if s.session.IsOnPage(PageCause, PageFinish) {
		s.pages.OpenEntry(id)
	}
}
