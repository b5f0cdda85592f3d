package state

// startPage shows the branches instead of an empty overview when a repository opens with nothing to
// review, and goes back to the overview as soon as results arrive.
type startPage struct {
	session  *Session
	queue    *Queue
	pages    *Pages
	branches *Branches

	hasReadQueue bool
	// isAutomatic is true until the user chooses a page, or results arrive.
	isAutomatic bool
}

func (s *startPage) handleNewItems() {
	isFirstRead := !s.hasReadQueue
	s.hasReadQueue = true
	switch {
	case len(s.queue.Items) > 0 || s.queue.RunID != 0:
		if s.isAutomatic && s.session.Page == PageBranches {
			s.session.Page = PageOverview
			s.session.emitChange(ChangePage)
		}
		s.isAutomatic = false
	case isFirstRead:
		s.branches.reloadListing()
	}
}

func (s *startPage) handleNewListing() {
	isChecking := s.session.Progress.Total > 0
	if s.isAutomatic && s.session.IsOnPage(PageOverview) && s.branches.Err == nil && !isChecking {
		s.pages.showPage(PageBranches)
	}
}
