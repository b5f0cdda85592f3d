package state

import (
	"maps"
	"slices"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/overview"
	"redline/internal/queue"
	"redline/internal/record"
	"redline/internal/shot"
	"redline/ui/scene"
)

// ShotCause is the changes of the displayed scene that have one cause.
type ShotCause struct {
	Summary string
	// Entry is nil for a change that needs no decision, and in a scene that is not a result's.
	Entry *overview.Entry
	State overview.State
	// ChangeIndexes refer to Scene.Changes.
	ChangeIndexes []int
}

// ShotCauses groups the changes in the viewer by cause, and approves those causes.
type ShotCauses struct {
	queue      *Queue
	list       *ShotList
	comparison *Comparison
	sheet      *Sheet
	approvals  *Approvals

	// sceneCatalog holds the causes of groupedScene alone, for changes that are not in the queue.
	sceneCatalog overview.Catalog
	groupedScene *scene.Scene
}

// ListCauses returns the scene's causes, in the order of the overview. Moves without a cause come last.
func (s *ShotCauses) ListCauses() []ShotCause {
	var causes []ShotCause
	indexByID := map[record.CauseID]int{}
	for changeIndex, occurrence := range s.comparison.listOccurrences() {
		id, cause := s.describeChange(changeIndex, occurrence)
		if _, isListed := indexByID[id]; !isListed {
			indexByID[id] = len(causes)
			causes = append(causes, cause)
		}
		listed := &causes[indexByID[id]]
		listed.ChangeIndexes = append(listed.ChangeIndexes, changeIndex)
	}
	rankByEntry := map[*overview.Entry]int{nil: len(s.queue.Outline.Entries)}
	for rank := range s.queue.Outline.Entries {
		rankByEntry[&s.queue.Outline.Entries[rank]] = rank
	}
	slices.SortStableFunc(causes, func(a, b ShotCause) int { return rankByEntry[a.Entry] - rankByEntry[b.Entry] })
	for i := range causes {
		causes[i].State = s.findState(causes[i].Entry)
	}
	return causes
}

func (s *ShotCauses) describeChange(changeIndex int, occurrence record.Occurrence) (record.CauseID, ShotCause) {
	if entry := s.findEntry(occurrence); entry != nil {
		return entry.ID, ShotCause{Summary: format.DescribeEntry(entry), Entry: entry}
	}
	if entry := s.groupScene().FindByChange("", occurrence.Signature); entry != nil {
		return entry.ID, ShotCause{Summary: format.DescribeEntry(entry)}
	}
	result := s.comparison.Scene.Comparison
	id := record.CauseID(occurrence.Signature)
	if occurrence.Signature == compare.RedrawnSignature {
		return id, ShotCause{Summary: compare.RedrawnDescription}
	}
	if moveIndex := changeIndex - len(result.Regions); moveIndex >= 0 {
		return id, ShotCause{Summary: result.Moves[moveIndex].Describe()}
	}
	return id, ShotCause{Summary: result.Regions[changeIndex].Describe()}
}

func (s *ShotCauses) findEntry(occurrence record.Occurrence) *overview.Entry {
	if _, hasItem := s.list.CurrentItem(); !hasItem || s.comparison.ShowsExport || occurrence.Signature == "" {
		return nil
	}
	return s.queue.Outline.FindByChange(occurrence.Shot, occurrence.Signature)
}

func (s *ShotCauses) groupScene() overview.Catalog {
	if s.groupedScene != s.comparison.Scene {
		s.groupedScene = s.comparison.Scene
		result := record.Result{Result: s.groupedScene.Comparison.Result}
		result.Verdict = compare.VerdictFail
		s.sceneCatalog = overview.NewCatalog([]queue.Item{{Result: result}})
	}
	return s.sceneCatalog
}

// findState returns the state of entry, which may be nil, on the current shot.
func (s *ShotCauses) findState(entry *overview.Entry) overview.State {
	if entry == nil {
		return overview.Undecided
	}
	var tally overview.Tally
	for index, state := range s.queue.Outline.States[entry.ID] {
		if entry.Occurrences[index].Shot == s.list.Current {
			tally[state]++
		}
	}
	return tally.State()
}

// SelectedEntry returns the cause of the selected change, or nil.
func (s *ShotCauses) SelectedEntry() *overview.Entry {
	return s.findEntry(s.comparison.currentOccurrence())
}

// ListApprovalShots returns the shots on which ApproveSelected would approve entry.
func (s *ShotCauses) ListApprovalShots(entry *overview.Entry) []shot.Name {
	changes := record.NewChangeSet(s.sheet.ListTicked(entry))
	changes[s.list.Current] = nil
	return slices.Collect(maps.Keys(changes))
}

// CanApproveSelected reports whether the current shot has a cause to approve.
func (s *ShotCauses) CanApproveSelected() bool {
	return s.queue.IsCurrent() && !s.comparison.ShowsExport && s.list.currentItemSatisfies(func(item queue.Item) bool {
		return item.IsChangedOrMoved() && item.HasOpenChanges() && (item.IsUndecided() || item.Rejection != nil)
	})
}

// ApproveSelected approves the selected change's cause on every shot where it is ticked, and then selects
// the next undecided change. If there is nothing to approve for that change, it only selects the next.
func (s *ShotCauses) ApproveSelected() {
	if !s.approvals.requireDisplayedShot() {
		return
	}
	name := s.list.Current
	if entry := s.SelectedEntry(); entry != nil && s.findState(entry) == overview.Undecided {
		delete(s.sheet.unticked, newTickKey(s.comparison.currentOccurrence()))
		s.sheet.submitApproval(entry, approvalCallbacks{onUnconfirmed: s.list.openFirstOf, onConfirmed: s.approvals.leaveApprovedShot})
	}
	if s.list.Current == name {
		s.selectUndecidedChange()
	}
}

func (s *ShotCauses) selectUndecidedChange() {
	item, _ := s.list.CurrentItem()
	occurrences := s.comparison.listOccurrences()
	for _, cause := range s.ListCauses() {
		index := slices.IndexFunc(cause.ChangeIndexes, func(changeIndex int) bool { return !item.IsChangeAccepted(occurrences[changeIndex].Signature) })
		if cause.Entry != nil && cause.State == overview.Undecided && index >= 0 {
			s.comparison.SelectChange(cause.ChangeIndexes[index])
			return
		}
	}
	s.list.OpenNextUndecided()
}
