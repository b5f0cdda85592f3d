package screen

import (
	"math"
	"strings"

	"fyne.io/fyne/v2"

	"redline/internal/format"
	"redline/internal/overview"
	"redline/ui/imagecache"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const (
	summaryLineHeight = 18
	cardFooterHeight  = 22
)

// overviewPage answers what changed, with a card for each entry.
type overviewPage struct {
	app    *state.App
	loader *closeupLoader
	// sheet is asked for the close-ups that the next contact sheet starts with.
	sheet *sheetPage

	root         *fyne.Container
	header       *pageHeader
	notices      *pageNotices
	marks        *markFilter
	reviewButton *widgets.Button
	grid         *widgets.Grid

	entries []*overview.Entry
	metrics tileMetrics
}

func newOverviewPage(options Options, loader *closeupLoader, sheet *sheetPage) *overviewPage {
	p := &overviewPage{app: options.App, loader: loader, sheet: sheet, notices: newPageNotices(), marks: newMarkFilter(&options.App.List)}
	p.reviewButton = options.Controls.NewActionButton(options.Actions.NextUndecided, widgets.ButtonProps{Label: "Review"})
	p.header = newPageHeader(p.marks.root, widgets.WithMinSize(0, 32, p.reviewButton))
	p.grid = widgets.NewGrid(p)
	p.grid.OnTilesBound = loader.scheduleRequests
	p.root = newGridPage(p.header.root, p.notices, p.grid)
	return p
}

func (p *overviewPage) applyChange(change state.Change) {
	if !change.HasAny(state.ChangeRows | state.ChangeStatus) {
		return
	}
	outline := &p.app.Queue.Outline
	p.entries = outline.ListMarkedEntries(p.app.List.Filter.Mark)
	p.header.title.SetText(format.ReviewTitle(outline.Summary.Subject))
	details := append(format.ListReviewDetails(outline.Summary.Subject), formatStatusCounts(&p.app.List))
	p.header.details.SetText(strings.Join(details, labelSeparator))
	p.marks.updateButtons(func(mark state.Mark) int { return len(outline.ListMarkedEntries(mark)) })
	undecidedCount := outline.CountUndecidedEntries()
	p.reviewButton.SetProps(widgets.ButtonProps{Label: "Review " + format.Count(undecidedCount, "change"), Key: "U", Emphasis: widgets.Primary})
	widgets.SetVisible(p.reviewButton, undecidedCount > 0)
	widgets.SetVisible(p.header.root, len(p.app.Queue.Items) > 0)
	p.notices.updateNotices(p.app.Session.Err, p.choosePlaceholder())
	widgets.Relayout(p.root)
	if change.HasAny(state.ChangeRows) {
		p.grid.Reload()
	}
}

func (p *overviewPage) choosePlaceholder() placeholder {
	switch {
	case len(p.entries) > 0:
		return placeholder{}
	case len(p.app.Queue.Items) == 0:
		return choosePlaceholder(p.app)
	case p.app.List.Filter.IsActive():
		return placeholder{"No change matches", "Press Esc to clear the filter."}
	case len(p.app.Queue.Outline.Entries) > 0:
		return placeholder{"Nothing new", "You have approved every one of these changes before."}
	}
	return placeholder{"Nothing changed", "Every shot passes. Press Space to see them all."}
}

// ComputeLayout implements widgets.GridSource. Every card has room for the longest summary.
func (p *overviewPage) ComputeLayout(size fyne.Size) widgets.GridLayout {
	const maxLineCount = 4
	p.metrics = tileMetrics{minWidth: 300, imageRatio: 0.5, minImageHeight: 130}
	longest := ""
	for _, entry := range p.entries {
		if summary := format.DescribeEntry(entry); len(summary) > len(longest) {
			longest = summary
		}
	}
	textWidth := float32(math.Floor(float64(size.Width)/float64(p.metrics.countColumns(size.Width, len(p.entries))))) - 2*tileInset
	// The slack allows for a shorter summary that has wider letters.
	const slack = 16
	lineCount := widgets.NewParagraph(longest, widgets.StrongText, textWidth-slack).MinSize().Height/summaryLineHeight + 0.5
	p.metrics.textHeight = theme.SpaceSmall + float32(min(max(int(lineCount), 1), maxLineCount))*summaryLineHeight + cardFooterHeight
	return p.metrics.computeLayout(size, len(p.entries))
}

// ActivateTile implements widgets.GridSource.
func (p *overviewPage) ActivateTile(index int) { p.app.Pages.OpenEntry(p.entries[index].ID) }

func (p *overviewPage) newPairLayout(entry *overview.Entry) pairLayout {
	return newPairLayout(p.metrics.computeImageArea(p.grid.Layout()), entry.Example.Box)
}

func (p *overviewPage) newRequest(entry *overview.Entry) imagecache.CloseupRequest {
	return p.loader.newRequest(p.app.Queue.FindItem(entry.Example.Shot), entry.Example, p.newPairLayout(entry).panelSize)
}

func (p *overviewPage) listRequests() []imagecache.CloseupRequest {
	var requests []imagecache.CloseupRequest
	first, end := extendRange(p.grid)
	for _, entry := range p.entries[first:end] {
		requests = append(requests, p.newRequest(entry))
	}
	sheetSize := p.grid.ContentSize().SubtractWidthHeight(inspectorWidth+1, 0)
	return append(requests, p.sheet.listInitialRequests(p.app.Pages.FindNextUndecided(), sheetSize)...)
}

func (p *overviewPage) rebindCloseups() { p.grid.RebindTiles() }

// entryCard is the tile of one entry.
type entryCard struct {
	page  *overviewPage
	index int

	root, summary, footer, swatches *fyne.Container
	frame                           *tileFrame
	closeup                         *closeupPair
	extent                          *widgets.Text
	comments, state                 *indicatorView

	// displayedEntry and displayedWidth are what summary and swatches were built from.
	displayedEntry *overview.Entry
	displayedWidth float32
}

// NewTile implements widgets.GridSource.
func (p *overviewPage) NewTile() widgets.Tile {
	c := &entryCard{
		page: p, summary: widgets.NewColumn(0), swatches: widgets.NewRow(6), closeup: newCloseupPair(),
		extent: widgets.NewText("", widgets.CaptionText), comments: newIndicatorView(), state: newIndicatorView(),
	}
	c.footer = widgets.NewRow(theme.SpaceSmall, c.swatches, widgets.WithFlexGrow(c.extent), c.comments.root, c.state.root)
	c.frame = newTileFrame(func() { p.ActivateTile(c.index) }, c.closeup.root, c.summary, c.footer)
	c.root = c.frame.newRoot()
	return c
}

// Object implements widgets.Tile.
func (c *entryCard) Object() fyne.CanvasObject { return c.root }

// BindTile implements widgets.Tile.
func (c *entryCard) BindTile(index int, isFocused bool) {
	const maxSwatchCount = 3
	page, app := c.page, c.page.app
	entry, outline := page.entries[index], &app.Queue.Outline
	imageArea := page.metrics.computeImageArea(page.grid.Layout())
	c.index = index
	if entry != c.displayedEntry || imageArea.Width != c.displayedWidth {
		c.displayedEntry = entry
		c.displayedWidth = imageArea.Width
		c.summary.Objects = []fyne.CanvasObject{widgets.NewParagraph(format.DescribeEntry(entry), widgets.StrongText, imageArea.Width)}
		c.swatches.Objects = newSwatches(entry.Colors, maxSwatchCount)
		widgets.SetVisible(c.swatches, len(entry.Colors) > 0)
	}
	c.frame.bindFrame("Open cause "+string(entry.ID), isFocused)
	c.closeup.showCloseup(page.loader, page.newRequest(entry), page.newPairLayout(entry), closeupMarked)
	c.extent.SetText(format.EntryExtent(entry, app.Session.Labels.Label(entry.Shots[0])))
	c.comments.setIndicator(newCommentIndicator(outline.CommentCountByEntry[entry.ID]))
	c.state.setIndicator(newTallyIndicator(outline.Tallies[entry.ID]))

	c.frame.setBounds(c.closeup.root, 0, imageArea.Height)
	c.frame.setBounds(c.summary, imageArea.Height+theme.SpaceSmall, page.metrics.textHeight-theme.SpaceSmall-cardFooterHeight)
	c.frame.setBounds(c.footer, imageArea.Height+page.metrics.textHeight-cardFooterHeight+2, cardFooterHeight)
	widgets.Relayout(c.summary)
	widgets.Relayout(c.footer)
}

func newCommentIndicator(count int) theme.Indicator {
	if count == 0 {
		return theme.Indicator{}
	}
	return theme.Indicator{Icon: theme.IconComment, Role: theme.Muted, Label: format.Number(count)}
}

// newTallyIndicator returns the zero Indicator if nothing is decided.
func newTallyIndicator(tally overview.Tally) theme.Indicator {
	undecided, rejected, approved := tally[overview.Undecided], tally[overview.Rejected], tally[overview.Approved]
	indicator := stateIndicators[tally.State()]
	switch {
	case undecided > 0 && rejected+approved > 0:
		return theme.Indicator{Icon: theme.IconRing, Role: theme.Muted, Label: format.Number(undecided) + " left"}
	case rejected > 0 && approved > 0:
		indicator.Label = format.Number(rejected) + " rejected"
	}
	return indicator
}
