package screen

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"redline/internal/format"
	"redline/internal/overview"
	"redline/internal/record"
	"redline/ui/imagecache"
	"redline/ui/state"
	"redline/ui/theme"
	"redline/ui/widgets"
)

const (
	// finishWidth fits the page at the window's minimum size.
	finishWidth       = 720
	finishCardPadding = 14
	finishTextWidth   = 290
	finishRowGap      = 8
)

var finishCloseupSize = fyne.NewSize(finishWidth-finishTextWidth-3*finishCardPadding, 140)

// finishPage lists what the review decided, beside the ways to hand it over.
type finishPage struct {
	app    *state.App
	loader *closeupLoader

	root   *fyne.Container
	header *pageHeader
	list   *widgets.List
	panel  *finishPanel

	rows []*finishRow
	// displayedKey identifies the summary that rows was built from.
	displayedKey record.Key
}

// finishRow is built when it first becomes visible.
type finishRow struct {
	height float32
	build  func() fyne.CanvasObject
	object fyne.CanvasObject
	// remark and closeup are nil for a row without images.
	remark  *overview.Remark
	closeup *closeupPair
}

func newFinishPage(options Options, loader *closeupLoader) *finishPage {
	p := &finishPage{app: options.App, loader: loader, header: newPageHeader(), panel: newFinishPanel(options)}
	p.list = widgets.NewList(func() widgets.Cell { return newFinishCell(p) })
	header := widgets.NewRow(0, widgets.WithFlexGrow(), widgets.WithMinSize(finishWidth+2*pageMargin, 0, p.header.root), widgets.WithFlexGrow())
	content := widgets.WithBackground(theme.Background, 0, widgets.NewColumn(0, header, widgets.WithFlexGrow(p.list)))
	p.root = widgets.NewPanes(widgets.WithFlexGrow(content), widgets.NewSeparator(), p.panel.root)
	return p
}

func (p *finishPage) applyChange(change state.Change) {
	if !change.HasAny(state.ChangeRows | state.ChangeStatus) {
		return
	}
	summary := p.app.Queue.Outline.Summary
	p.header.title.SetText(format.ReviewTitle(summary.Subject))
	p.header.details.SetText(strings.Join(append(format.ListReviewDetails(summary.Subject), format.ReviewCounts(summary)), labelSeparator))
	p.panel.updateFromSummary(summary)
	widgets.Relayout(p.root)
	if key := computeSummaryKey(summary); key != p.displayedKey {
		p.displayedKey = key
		p.rows = p.buildRows(summary)
		p.list.SetRows(len(p.rows), func(index int) float32 { return p.rows[index].height + finishRowGap })
	}
}

func computeSummaryKey(summary overview.Summary) record.Key {
	parts := []string{string(computeRemarksKey(summary.Objections)), string(computeRemarksKey(summary.Comments))}
	for _, approval := range summary.Approvals {
		parts = append(parts, fmt.Sprint(approval.Entry.ID, approval.Shots))
	}
	return record.ComputeKey(parts)
}

func (p *finishPage) buildRows(summary overview.Summary) []*finishRow {
	var rows []*finishRow
	addHeading := func(title string, rowCount int) {
		const height = 26
		if rowCount > 0 {
			rows = append(rows, &finishRow{height: height, build: func() fyne.CanvasObject {
				return widgets.NewColumn(0, widgets.WithFlexGrow(), widgets.NewText(title, widgets.StrongText))
			}})
		}
	}
	addRemarks := func(title string, remarks []overview.Remark) {
		addHeading(title, len(remarks))
		for index := range remarks {
			rows = append(rows, p.newRemarkRow(&remarks[index]))
		}
	}
	addRemarks("Objections", summary.Objections)
	addRemarks("Comments", summary.Comments)
	addHeading("Approved", len(summary.Approvals))
	for _, approval := range summary.Approvals {
		rows = append(rows, p.newApprovalRow(approval))
	}
	return rows
}

func (p *finishPage) newRemarkRow(remark *overview.Remark) *finishRow {
	subject := formatRemarkShots(&p.app.Session, *remark)
	if remark.Outdated {
		subject += ", in an earlier capture"
	}
	text := widgets.NewColumn(6,
		widgets.NewRow(6, newRemarkBadge(*remark), widgets.WithFlexGrow(widgets.NewText(subject, widgets.StrongText))),
		widgets.NewParagraph(format.DescribeRemark(*remark), widgets.CaptionText, finishTextWidth),
	)
	text.Objects = append(text.Objects, newUserText(remark.Text, finishTextWidth)...)
	row := &finishRow{remark: remark, height: max(text.MinSize().Height, finishCloseupSize.Height) + 2*finishCardPadding}
	row.build = func() fyne.CanvasObject {
		row.closeup = newCloseupPair()
		content := widgets.NewPanes(
			widgets.WithMinSize(finishTextWidth, 0, text),
			widgets.WithFlexGrow(),
			widgets.WithMinSize(finishCloseupSize.Width, finishCloseupSize.Height, row.closeup.root),
		)
		card := widgets.NewCard(cardRadius, widgets.WithPadding(finishCardPadding, finishCardPadding, content))
		return widgets.NewContentButton("Open "+subject, card, false, func() { p.app.Pages.OpenOccurrence(remark.Example) })
	}
	return row
}

func (p *finishPage) newApprovalRow(approval overview.Approval) *finishRow {
	const height, maxSwatchCount = 40, 3
	return &finishRow{height: height, build: func() fyne.CanvasObject {
		extent := format.Count(len(approval.Shots), "shot")
		if len(approval.Shots) == 1 {
			extent = truncateLabel(p.app.Session.Labels.Label(approval.Shots[0]), 40)
		}
		summary := format.DescribeEntry(approval.Entry)
		row := newIndicatorRow(theme.Approved, summary)
		row.Objects = append(row.Objects, newSwatches(approval.Entry.Colors, maxSwatchCount)...)
		row.Objects = append(row.Objects, widgets.NewText(extent, widgets.CaptionText))
		card := widgets.NewCard(cardRadius, widgets.WithPadding(finishCardPadding, 0, row))
		return widgets.NewContentButton("Open "+summary, card, false, func() { p.app.Pages.OpenEntry(approval.Entry.ID) })
	}}
}

func (p *finishPage) newRequest(remark *overview.Remark) imagecache.CloseupRequest {
	layout := newPairLayout(finishCloseupSize, remark.Example.Box)
	return p.loader.newRequest(p.app.Queue.FindItem(remark.Example.Shot), remark.Example, layout.panelSize)
}

func (p *finishPage) listRequests() []imagecache.CloseupRequest {
	var requests []imagecache.CloseupRequest
	first, end := p.list.VisibleRange()
	for _, row := range p.rows[first:end] {
		if row.remark != nil {
			requests = append(requests, p.newRequest(row.remark))
		}
	}
	return requests
}

func (p *finishPage) rebindCloseups() { p.list.RebindRows() }

// finishCell displays any row of the finish page, centered.
type finishCell struct {
	widget.BaseWidget
	page       *finishPage
	root, slot *fyne.Container
}

func newFinishCell(page *finishPage) *finishCell {
	c := &finishCell{page: page, slot: container.NewStack()}
	centered := widgets.NewPanes(widgets.WithFlexGrow(), widgets.WithMinSize(finishWidth, 0, c.slot), widgets.WithFlexGrow())
	c.root = widgets.WithPadding(0, finishRowGap/2, centered)
	c.ExtendBaseWidget(c)
	return c
}

// BindRow implements widgets.Cell.
func (c *finishCell) BindRow(index int) {
	row := c.page.rows[index]
	if row.object == nil {
		row.object = row.build()
	}
	widgets.SetChildren(c.slot, row.object)
	if row.remark != nil {
		row.closeup.showCloseup(c.page.loader, c.page.newRequest(row.remark), newPairLayout(finishCloseupSize, row.remark.Example.Box), closeupMarked)
		c.page.loader.scheduleRequests()
	}
}

// CreateRenderer implements fyne.Widget.
func (c *finishCell) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(c.root) }
