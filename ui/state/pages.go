package state

import (
	"slices"

	"redline/internal/overview"
	"redline/internal/record"
	"redline/internal/shot"
)

// Pages navigates between the pages of the review screen.
type Pages struct {
	session    *Session
	queue      *Queue
	list       *ShotList
	comparison *Comparison

	// entryID is the entry of PageCause. It is kept while one of its shots is in the viewer.
	entryID record.CauseID
	// shotOrigin is the page from which PageShot was opened.
	shotOrigin Page
}

// CurrentEntry returns the entry of the contact sheet, or nil if there is none.
func (p *Pages) CurrentEntry() *overview.Entry { return p.queue.Outline.FindByID(p.entryID) }

// CurrentEntryIndex returns the index of CurrentEntry among the outline's, or NoIndex.
func (p *Pages) CurrentEntryIndex() int {
	return slices.IndexFunc(p.queue.Outline.Entries, func(entry overview.Entry) bool { return entry.ID == p.entryID })
}

func (p *Pages) showPage(page Page) {
	if page == PageShot && p.session.Page != PageShot {
		p.shotOrigin = p.session.Page
	}
	p.session.Page = page
	if page != PageShot {
		// Only the shot list displays these, and a hidden filter or selection would limit a bulk approval.
		p.list.Filter = Filter{Mark: p.list.Filter.Mark}
		clear(p.list.Selected)
	}
	p.session.emitChange(ChangePage)
	p.list.rebuildRows()
}

// OpenEntry displays the contact sheet of the entry id.
func (p *Pages) OpenEntry(id record.CauseID) {
	p.entryID = id
	if p.CurrentEntry() == nil {
		p.showPage(PageOverview)
	} else {
		p.showPage(PageCause)
	}
}

// StepEntry opens the next entry for direction 1, or the previous for -1, wrapping around.
func (p *Pages) StepEntry(direction int) {
	entries := p.queue.Outline.Entries
	p.OpenEntry(entries[(p.CurrentEntryIndex()+direction+len(entries))%len(entries)].ID)
}

// FindNextUndecided returns the first undecided entry or, on a contact sheet, the first after its own. It may be nil.
func (p *Pages) FindNextUndecided() *overview.Entry {
	outline := &p.queue.Outline
	startIndex := 0
	if p.session.IsOnPage(PageCause) {
		startIndex = p.CurrentEntryIndex() + 1
	}
	for offset := range outline.Entries {
		entry := &outline.Entries[(startIndex+offset)%len(outline.Entries)]
		if outline.Tallies[entry.ID].State() == overview.Undecided {
			return entry
		}
	}
	return nil
}

// OpenNextUndecided opens the entry of FindNextUndecided or, once all are decided, the finish page.
func (p *Pages) OpenNextUndecided() {
	if entry := p.FindNextUndecided(); entry != nil {
		p.OpenEntry(entry.ID)
	} else {
		p.showPage(PageFinish)
	}
}

// OpenShot displays the shot name in the viewer.
func (p *Pages) OpenShot(name shot.Name) { p.OpenOccurrence(record.Occurrence{Shot: name}) }

// OpenOccurrence displays the shot of occurrence in the viewer, with that change selected.
func (p *Pages) OpenOccurrence(occurrence record.Occurrence) {
	item := p.queue.FindItem(occurrence.Shot)
	if item == nil {
		return
	}
	if !p.list.matchesItem(item) {
		p.list.Filter = Filter{}
	}
	p.comparison.pendingOccurrence = occurrence
	p.list.Current = occurrence.Shot
	p.showPage(PageShot)
	p.list.OpenShot(occurrence.Shot)
}

// PrefetchShot loads the scene of a shot that the user is likely to open.
func (p *Pages) PrefetchShot(name shot.Name) {
	if item := p.queue.FindItem(name); item != nil {
		p.comparison.prefetchItem(*item)
	}
}

// ParentPage returns the page that GoBack displays.
func (p *Pages) ParentPage() Page {
	if p.session.Page == PageShot && (p.shotOrigin != PageCause || p.CurrentEntry() != nil) {
		return p.shotOrigin
	}
	return PageOverview
}

// CanGoBack reports whether the page was opened from another.
func (p *Pages) CanGoBack() bool { return p.session.IsOnPage(PageCause, PageShot, PageFinish) }

// GoBack returns to the page from which the current one was opened.
func (p *Pages) GoBack() { p.showPage(p.ParentPage()) }

// leaveMissingEntry returns to the overview if a new run lacks the entry of the contact sheet.
func (p *Pages) leaveMissingEntry() {
	if p.session.Page == PageCause && p.CurrentEntry() == nil {
		p.session.Page = PageOverview
		p.session.emitChange(ChangePage)
	}
}
