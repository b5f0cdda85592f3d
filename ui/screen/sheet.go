package screen

import (
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/internal/overview"
	"redline/internal/record"
	"redline/ui/imagecache"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/viewer"
	"redline/ui/widgets"
)

const occurrenceHeaderHeight = 24

var occurrenceTileMetrics = tileMetrics{minWidth: 300, textHeight: occurrenceHeaderHeight, imageRatio: 0.4, minImageHeight: 124}

// sheetPage is the contact sheet of one entry: a tile for each occurrence.
type sheetPage struct {
	app     *state.App
	loader  *closeupLoader
	tooltip *widgets.Tooltip
	toolbar *widgets.Toolbar

	root    *fyne.Container
	header  *pageHeader
	notices *pageNotices
	grid    *widgets.Grid
	panel   *sheetPanel

	// entry is nil until a sheet has been opened.
	entry *overview.Entry
	// blinkTimer is nil unless a blink is scheduled.
	blinkTimer       *time.Timer
	blinkShowsBefore bool
}

func newSheetPage(options Options, loader *closeupLoader) *sheetPage {
	actions, toolbar := options.Actions, options.Controls.NewToolbar()
	p := &sheetPage{app: options.App, loader: loader, tooltip: options.Controls.Tooltip, toolbar: toolbar, notices: newPageNotices()}
	p.header = newPageHeader(
		widgets.ButtonGroup(toolbar.AddButton(actions.ToggleMarks, "Marks"), toolbar.AddButton(actions.BlinkSheet, "Blink")),
		widgets.NewRow(0, toolbar.AddButton(actions.PreviousCause, ""), toolbar.AddButton(actions.NextCause, "")),
	)
	p.grid = widgets.NewGrid(p)
	p.grid.OnTilesBound = loader.scheduleRequests
	p.panel = newSheetPanel(options)
	p.root = widgets.NewPanes(widgets.WithFlexGrow(newGridPage(p.header.root, p.notices, p.grid)), widgets.NewSeparator(), p.panel.root)
	return p
}

func (p *sheetPage) applyChange(change state.Change) {
	p.panel.applyChange(change)
	if !change.HasAny(state.ChangeRows | state.ChangeSheet | state.ChangeStatus) {
		return
	}
	previous, outline := p.entry, &p.app.Queue.Outline
	p.entry = p.app.Pages.CurrentEntry()
	p.header.title.SetText(format.DescribeEntry(p.entry))
	p.header.details.SetText(p.formatDetails())
	p.toolbar.SyncButtons()
	p.notices.updateNotices(p.app.Session.Err, placeholder{})
	widgets.Relayout(p.root)
	if !change.HasAny(state.ChangeRows | state.ChangeSheet) {
		return
	}
	p.grid.Reload()
	if previous == nil || previous.ID != p.entry.ID {
		p.grid.ResetView(max(slices.Index(outline.States[p.entry.ID], overview.Undecided), 0))
	}
	p.scheduleBlink()
}

func (p *sheetPage) formatDetails() string {
	details := fmt.Sprintf("%d of %d", p.app.Pages.CurrentEntryIndex()+1, len(p.app.Queue.Outline.Entries))
	details += labelSeparator + format.EntryExtent(p.entry, p.app.Session.Labels.Label(p.entry.Shots[0]))
	if p.entry.IsCause() && len(p.entry.Occurrences) > 2 {
		details += labelSeparator + "least typical first"
	}
	return details
}

func (p *sheetPage) scheduleBlink() {
	if p.blinkTimer != nil || !p.app.Sheet.IsBlinking {
		return
	}
	p.blinkTimer = time.AfterFunc(viewer.BlinkInterval, func() {
		fyne.Do(func() {
			p.blinkTimer = nil
			if p.loader.screen.closed || p.loader.page != closeupPage(p) {
				return
			}
			p.blinkShowsBefore = !p.blinkShowsBefore
			p.loader.rebindPage()
			p.scheduleBlink()
		})
	})
}

func (p *sheetPage) currentStyle() closeupStyle {
	switch sheet := &p.app.Sheet; {
	case sheet.IsBlinking && p.blinkShowsBefore:
		return closeupBlinked
	case sheet.IsBlinking || sheet.HidesMarks:
		return closeupUnmarked
	}
	return closeupMarked
}

// ComputeLayout implements widgets.GridSource.
func (p *sheetPage) ComputeLayout(size fyne.Size) widgets.GridLayout {
	if p.entry == nil {
		return widgets.GridLayout{ColumnCount: 1}
	}
	return occurrenceTileMetrics.computeLayout(size, len(p.entry.Occurrences))
}

// ActivateTile implements widgets.GridSource.
func (p *sheetPage) ActivateTile(index int) { p.app.Pages.OpenOccurrence(p.entry.Occurrences[index]) }

// newSheetPairLayout arranges all occurrences of entry alike, so that the eye can run down the sheet.
func newSheetPairLayout(entry *overview.Entry, layout widgets.GridLayout) pairLayout {
	return newPairLayout(occurrenceTileMetrics.computeImageArea(layout), entry.Example.Box)
}

func (p *sheetPage) newRequest(occurrence record.Occurrence, layout pairLayout) imagecache.CloseupRequest {
	return p.loader.newRequest(p.app.Queue.FindItem(occurrence.Shot), occurrence, layout.panelSize)
}

func (p *sheetPage) listRequests() []imagecache.CloseupRequest {
	var requests []imagecache.CloseupRequest
	first, end := extendRange(p.grid)
	for _, occurrence := range p.entry.Occurrences[first:end] {
		requests = append(requests, p.newRequest(occurrence, newSheetPairLayout(p.entry, p.grid.Layout())))
	}
	return append(requests, p.listInitialRequests(p.app.Pages.FindNextUndecided(), p.grid.ContentSize())...)
}

// listInitialRequests returns the close-ups that the sheet of entry, which may be nil, displays when it opens
// in a grid whose content has size.
func (p *sheetPage) listInitialRequests(entry *overview.Entry, size fyne.Size) []imagecache.CloseupRequest {
	if entry == nil || size.Width <= 0 || size.Height <= 0 {
		return nil
	}
	layout := occurrenceTileMetrics.computeLayout(size, len(entry.Occurrences))
	visibleCount := layout.ColumnCount * (int(size.Height/layout.TileSize.Height) + 1)
	var requests []imagecache.CloseupRequest
	for _, occurrence := range entry.Occurrences[:min(visibleCount, len(entry.Occurrences))] {
		requests = append(requests, p.newRequest(occurrence, newSheetPairLayout(entry, layout)))
	}
	return requests
}

func (p *sheetPage) rebindCloseups() { p.grid.RebindTiles() }

// occurrenceTile is the tile of one occurrence.
type occurrenceTile struct {
	page       *sheetPage
	occurrence record.Occurrence

	root, header *fyne.Container
	frame        *tileFrame
	closeup      *closeupPair
	checkbox     *widgets.Checkbox
	name         *widgets.Text
	state        *indicatorView
}

// NewTile implements widgets.GridSource.
func (p *sheetPage) NewTile() widgets.Tile {
	t := &occurrenceTile{page: p, closeup: newCloseupPair(), name: widgets.NewText("", widgets.BodyText), state: newIndicatorView()}
	t.checkbox = widgets.NewCheckbox(func() { p.app.Sheet.ToggleTick(t.occurrence) })
	t.header = widgets.NewRow(theme.SpaceTiny, widgets.WithFlexGrow(t.name), t.state.root, t.checkbox.Button)
	t.frame = newTileFrame(func() { p.app.Pages.OpenOccurrence(t.occurrence) }, t.header, t.closeup.root)
	t.frame.onHover = func(hovered bool) {
		p.tooltip.HideLabel()
		if hovered {
			previewShot(p.app, p.tooltip, t.frame, t.occurrence.Shot)
		}
	}
	t.root = t.frame.newRoot()
	return t
}

// Object implements widgets.Tile.
func (t *occurrenceTile) Object() fyne.CanvasObject { return t.root }

// BindTile implements widgets.Tile.
func (t *occurrenceTile) BindTile(index int, isFocused bool) {
	page, app := t.page, t.page.app
	layout := page.grid.Layout()
	imageArea := occurrenceTileMetrics.computeImageArea(layout)
	t.occurrence = page.entry.Occurrences[index]
	decided := app.Queue.Outline.States[page.entry.ID][index]
	t.frame.bindFrame(fmt.Sprintf("Open occurrence %d", index+1), isFocused)
	t.name.SetText(app.Session.Labels.Label(t.occurrence.Shot))
	t.state.setIndicator(stateIndicators[decided])
	t.checkbox.Name = fmt.Sprintf("Tick occurrence %d", index+1)
	t.checkbox.SetTicked(app.Sheet.IsTicked(t.occurrence))
	widgets.SetVisible(t.checkbox.Button, decided == overview.Undecided)
	pair := newSheetPairLayout(page.entry, layout)
	t.closeup.showCloseup(page.loader, page.newRequest(t.occurrence, pair), pair, page.currentStyle())
	t.frame.setBounds(t.header, -theme.SpaceTiny, occurrenceHeaderHeight+2)
	t.frame.setBounds(t.closeup.root, occurrenceHeaderHeight, imageArea.Height)
	widgets.Relayout(t.header)
}
