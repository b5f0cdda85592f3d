// Package screen builds the content of the window from panes, each of which displays models of package state.
package screen

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/viewer"
	"redline/ui/widgets"
)

const minWidth, minHeight = 1060, 560

// Options are the dependencies of a Screen.
type Options struct {
	App      *state.App
	Actions  *Actions
	Controls *widgets.Controls
	// Logo and RecentProjects are for the welcome screen.
	Logo           fyne.Resource
	RecentProjects []string
	// ChooseDirectory opens a directory picker for the setup screen.
	ChooseDirectory func(onChosen func(path string))
	// SidebarWidth is 0 for the default. OnSidebarResized receives the width that the user drags it to.
	SidebarWidth     float32
	OnSidebarResized func(width float32)
}

// pane is a part of a Screen that follows the models.
type pane interface {
	applyChange(state.Change)
}

// Screen is the content of the window for one state.Screen and one theme.
type Screen struct {
	Root *fyne.Container
	// Viewer and the search fields are nil on a screen that has none.
	Viewer                         *viewer.Viewer
	SearchField, BranchSearchField *widgets.TextField
	// Grid is nil unless a page of tiles is displayed.
	Grid *widgets.Grid

	canvas    fyne.Canvas
	closeups  *closeupLoader
	panes     []pane
	composers []*composer
	sidebar   *sidebar
	// closed stops deferred updates, which would read the models of another screen.
	closed bool
}

// New builds the screen that options.App is on. It is empty until ApplyChange is called with state.ChangeAll.
func New(options Options) *Screen {
	s := &Screen{canvas: options.Controls.Canvas}
	var content fyne.CanvasObject
	switch options.App.Session.Screen {
	case state.ScreenWelcome:
		content = buildWelcome(options)
	case state.ScreenSetup:
		content = buildSetup(options)
	case state.ScreenPair:
		content = widgets.NewPanes(s.buildComparisonPanes(options)...)
	case state.ScreenReview, state.ScreenBaselines:
		content = s.buildProjectPanes(options)
	}
	toast := newToastPane(options)
	s.panes = append(s.panes, toast)
	layers := container.NewStack(widgets.NewRectangle(theme.Panel, 0), content, toast.root, options.Controls.Tooltip.Layer)
	s.Root = widgets.WithMinSize(minWidth, minHeight, layers)
	return s
}

func (s *Screen) buildProjectPanes(options Options) fyne.CanvasObject {
	topBar := newTopBar(options)
	sidebar := newSidebar(options, s)
	s.sidebar = sidebar
	s.SearchField = sidebar.searchField
	s.panes = append(s.panes, topBar, sidebar)
	columns := append([]fyne.CanvasObject{sidebar.root, widgets.NewSeparator()}, s.buildComparisonPanes(options)...)
	content := widgets.NewPanes(columns...)
	if options.App.Session.IsReviewScreen() {
		pages := newPageStack(options, s, content)
		// A page must be laid out before its panes scroll or take the focus.
		s.panes = slices.Insert(s.panes, 0, pane(pages))
		content = pages.root
	}
	return widgets.NewColumn(0, topBar.root, widgets.NewSeparator(), widgets.WithFlexGrow(content))
}

func (s *Screen) buildComparisonPanes(options Options) []fyne.CanvasObject {
	viewerPane := newViewerPane(options)
	s.Viewer = viewerPane.viewer
	inspector := newInspector(options, s)
	s.panes = append(s.panes, viewerPane, inspector)
	s.composers = append(s.composers, inspector.composer)
	return []fyne.CanvasObject{widgets.WithFlexGrow(viewerPane.root), widgets.NewSeparator(), inspector.root}
}

// ApplyChange updates the panes that change affects.
func (s *Screen) ApplyChange(change state.Change) {
	for _, pane := range s.panes {
		pane.applyChange(change)
	}
}

// HasAllCloseups reports whether a page of tiles is displayed, and each visible tile has its images.
func (s *Screen) HasAllCloseups() bool {
	if s.Grid == nil {
		return false
	}
	first, end := s.Grid.VisibleRange()
	return first < end && s.closeups.hasRendered(end-first)
}

// TypeInComposer passes char to the comment that is being written, if there is one. A click elsewhere takes
// the focus from its field, and the rest of the sentence must not be taken for shortcuts.
func (s *Screen) TypeInComposer(char rune) bool {
	for _, composer := range s.composers {
		if composer.isActive() {
			s.canvas.Focus(composer.field)
			composer.field.TypedRune(char)
			return true
		}
	}
	return false
}

// Close must be called when the screen is replaced.
func (s *Screen) Close() { s.closed = true }
