package screen

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/ui/state"
	"redline/ui/widgets"
)

// stackedPage is one page of the review screen. Only root is required.
type stackedPage struct {
	root     *fyne.Container
	pane     pane
	grid     *widgets.Grid
	closeups closeupPage
}

// pageStack displays one page of the review screen, and updates only that. All are built once, so that
// opening one is immediate and returning to one finds it as it was left.
type pageStack struct {
	session *state.Session
	screen  *Screen
	tooltip *widgets.Tooltip
	loader  *closeupLoader
	root    *fyne.Container
	pages   map[state.Page]stackedPage
	// displayed is nil until the first change.
	displayed *fyne.Container
}

func newPageStack(options Options, screen *Screen, shotPanes *fyne.Container) *pageStack {
	loader := newCloseupLoader(options, screen)
	sheet := newSheetPage(options, loader)
	overview := newOverviewPage(options, loader, sheet)
	shots := newShotGridPage(options, loader)
	finish := newFinishPage(options, loader)
	branches := newBranchListPage(options)
	inbox := newInboxPage(options)
	screen.BranchSearchField = branches.searchField
	s := &pageStack{session: &options.App.Session, screen: screen, tooltip: options.Controls.Tooltip, loader: loader, root: container.NewStack()}
	s.pages = map[state.Page]stackedPage{
		state.PageOverview: {root: overview.root, pane: overview, grid: overview.grid, closeups: overview},
		state.PageGrid:     {root: shots.root, pane: shots, grid: shots.grid, closeups: shots},
		state.PageCause:    {root: sheet.root, pane: sheet, grid: sheet.grid, closeups: sheet},
		state.PageFinish:   {root: finish.root, pane: finish, closeups: finish},
		state.PageBranches: {root: branches.root, pane: branches, grid: branches.grid},
		state.PageInbox:    {root: inbox.root, pane: inbox, grid: inbox.grid},
		state.PageShot:     {root: shotPanes},
	}
	screen.closeups = loader
	screen.composers = append(screen.composers, sheet.panel.composer)
	return s
}

func (s *pageStack) applyChange(change state.Change) {
	page := s.pages[s.session.Page]
	isNewPage := page.root != s.displayed
	if isNewPage {
		s.displayed = page.root
		s.screen.Grid = page.grid
		s.screen.canvas.Unfocus()
		s.tooltip.HideLabel()
		s.loader.setPage(page.closeups)
		s.root.Objects = []fyne.CanvasObject{page.root}
		change = state.ChangeAll
	}
	if page.pane != nil {
		page.pane.applyChange(change)
	}
	if isNewPage {
		widgets.SetChildren(s.root, page.root)
	}
}
