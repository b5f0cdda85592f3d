package screen

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"redline/compare"
	"redline/internal/format"
	"redline/internal/shot"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

var rowHeights = map[state.RowKind]float32{state.RowHeading: 28, state.RowDirectory: 28, state.RowShot: 50}

// sidebar displays the shot list with its search field and filters.
type sidebar struct {
	app  *state.App
	list *state.ShotList

	root, statusChips *fyne.Container
	searchField       *widgets.TextField
	variantButton     *widgets.Button
	marks             *markFilter
	rows              *widgets.List

	// displayedCounts and displayedStatus are what statusChips was built from.
	displayedCounts []state.StatusCount
	displayedStatus compare.Status
	// scrolledTo is the last shot that was scrolled into view.
	scrolledTo shot.Name
}

func newSidebar(options Options, screen *Screen) *sidebar {
	list := &options.App.List
	s := &sidebar{app: options.App, list: list, statusChips: widgets.NewColumn(0), marks: newMarkFilter(list)}
	thumbnails := options.App.Session.NewThumbnails(theme.Backdrop(1), func() {
		if !screen.closed {
			s.rows.RebindRows()
		}
	})
	s.rows = widgets.NewList(func() widgets.Cell { return newRowCell(options, thumbnails, screen.Viewer) })
	s.searchField = widgets.NewTextField("Search shots", list.Filter.Search)
	s.searchField.OnChanged = func(text string) {
		if text != list.Filter.Search {
			list.UpdateFilter(func(filter *state.Filter) { filter.Search = text })
		}
	}
	s.variantButton = options.Controls.NewMenuButton("Variant", widgets.ButtonProps{}, s.buildVariantMenu)
	filters := widgets.NewColumn(theme.SpaceSmall, widgets.NewRow(theme.SpaceTiny, widgets.WithFlexGrow(s.searchField), s.variantButton), s.statusChips, s.marks.root)
	content := widgets.NewColumn(0, widgets.WithPadding(theme.SpaceMedium, 10, filters), widgets.NewSeparator(), widgets.WithFlexGrow(s.rows))
	s.root = newResizableSidebar(options, content, func() {
		s.displayedCounts = nil // the chips wrap at the new width
		s.updateStatusChips()
		widgets.Relayout(screen.Root)
		canvas.Refresh(screen.Root)
	})
	return s
}

func (s *sidebar) applyChange(change state.Change) {
	list := s.list
	if change.HasAny(state.ChangePage) {
		s.scrolledTo = ""
	}
	switch {
	case change.HasAny(state.ChangeRows):
		s.rows.SetRows(len(list.Rows), func(index int) float32 { return rowHeights[list.Rows[index].Kind] })
		if s.searchField.Text != list.Filter.Search {
			s.searchField.SetText(list.Filter.Search)
		}
		s.updateVariantButton()
		s.updateStatusChips()
		if s.app.Session.IsReviewScreen() {
			s.marks.updateButtons(list.CountMarked)
		}
		widgets.Relayout(s.root)
	case change.HasAny(state.ChangeSelection):
		s.rows.RebindRows()
	default:
		return
	}
	if s.scrolledTo != list.Current {
		s.scrolledTo = list.Current
		s.rows.ScrollToRow(list.CurrentRowIndex())
	}
}

func (s *sidebar) updateVariantButton() {
	const maxLabelLength = 14
	props := widgets.ButtonProps{Label: "Variants", HasMenu: true}
	if variant := s.list.Filter.Variant; variant != nil {
		label := []rune(variant.Label())
		props.Label = string(label[:min(len(label), maxLabelLength)])
		props.Checked = true
	}
	s.variantButton.SetProps(props)
	widgets.SetVisible(s.variantButton, len(s.list.Variants()) > 1 || props.Checked)
}

func (s *sidebar) updateStatusChips() {
	counts, activeStatus := s.list.CountByStatus(), s.list.Filter.Status
	if !slices.Equal(counts, s.displayedCounts) || activeStatus != s.displayedStatus {
		s.displayedCounts, s.displayedStatus = counts, activeStatus
		var chips []fyne.CanvasObject
		for _, count := range counts {
			chips = append(chips, s.newStatusChip(count, count.Status == activeStatus))
		}
		s.statusChips.Objects = []fyne.CanvasObject{widgets.NewFlow(s.root.MinSize().Width-2*theme.SpaceMedium, 0, chips...)}
	}
	widgets.SetVisible(s.statusChips, s.app.Session.IsReviewScreen() && len(s.app.Queue.Items) > 0)
}

func (s *sidebar) newStatusChip(count state.StatusCount, isActive bool) fyne.CanvasObject {
	indicator := theme.StatusIndicator(count.Status)
	content := widgets.NewRow(2,
		widgets.NewIconView(indicator.Icon, indicator.Role).Image,
		widgets.NewText(format.Number(count.Count)+" "+string(count.Status), widgets.CaptionText.WithRole(theme.Foreground)),
		widgets.WithMinSize(2, 1),
	)
	statusOnTap := count.Status
	if isActive {
		statusOnTap = ""
	}
	return widgets.NewContentButton("Show "+string(count.Status), widgets.WithPadding(3, 3, content), isActive, func() {
		s.list.UpdateFilter(func(filter *state.Filter) { filter.Status = statusOnTap })
	})
}

func (s *sidebar) buildVariantMenu() []*fyne.MenuItem {
	active := s.list.Filter.Variant
	newItem := func(label string, variant *shot.Variant, checked bool) *fyne.MenuItem {
		return &fyne.MenuItem{Label: label, Checked: checked, Action: func() {
			s.list.UpdateFilter(func(filter *state.Filter) { filter.Variant = variant })
		}}
	}
	items := []*fyne.MenuItem{newItem("All variants", nil, active == nil)}
	for _, variant := range s.list.Variants() {
		items = append(items, newItem(variant.Label(), &variant, active != nil && *active == variant))
	}
	return items
}

// FindShotAt returns the shot whose row of the sidebar is at position in the window, or "".
func (s *Screen) FindShotAt(position fyne.Position) shot.Name {
	if s.sidebar == nil || !s.sidebar.app.Session.ShowsShotList() {
		return ""
	}
	rows := s.sidebar.rows
	index, found := rows.FindRowAt(position.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(rows)))
	if !found || s.sidebar.list.Rows[index].Kind != state.RowShot {
		return ""
	}
	return s.sidebar.list.Rows[index].Shot
}
